"""How each kind of saved thing plays on. A record holds these keys: add more, but change none."""

import pickle
from random import Random

from casino import core, craps, roulette, sim
from casino.core.progressions import Flat

from .records import Keys, growing, public_values
from .samples import code_for


def play_on(name, thing):
    """What is seen of a thing as it is used. It may be changed."""
    assert str(thing)
    assert repr(thing)
    return globals()[f"_{name.partition('/')[0]}"](thing, name)


def again(thing):
    return pickle.loads(pickle.dumps(thing))


def reloaded(table, name):
    strategies = {each.name: each.strategy for each in table.players.values() if each.strategy}
    return type(table).loads(table.dumps(), strategies=strategies, **code_for(name))


def _tried(action, *arguments):
    try:
        return action(*arguments)
    except core.BetRefused as refusal:
        return refusal.reason


def _position(player):
    bets = [
        f"{name} {each['stake']} {each['working']} {each['can_take_down']} {each['progress']}"
        for name, each in player.to_dict()["bets"].items()
    ]
    return [player.name, player.bankroll, player.equity, player.left, player.new_hand, bets]


def _player(player, name):
    seen = Keys(position=_position(player), settled=[str(each) for each in player.settlements[:5]])
    seen["sees"] = [player.game, player.state, player.event, player.strategy]
    seen["undo"] = [[_tried(player.undo), player.bankroll, len(player.bets)] for _ in range(6)]
    seen["repeat"] = [_tried(player.repeat_bets), player.bankroll, len(player.bets)]
    return seen


def _is_unpredictable(source, draw):
    one, other = again(source), again(source)
    return any(draw(one) != draw(other) for _ in range(40))


def _table(table, name):
    seen = Keys(game=table.game, state=table.state, house=table.house)
    seen["report"] = table.report and str(table.report).splitlines()[:6]
    seen["players"] = [_player(player, name) for player in table.players.values()]
    given = [None] * 30
    if "system rng" in name:
        seen["unpredictable"] = _is_unpredictable(table, lambda each: each.play().event)
        names, stream = sorted(event.name for event in table.game.events), Random(1)
        given = [names[int(stream.random() * len(names))] for _ in given]
    seen["events"] = [str(table.play(event)).splitlines() for event in given]
    seen["at the end"] = [table.house, *map(_position, table.players.values())]
    return seen


def _game(game, name):
    table = core.Table(game, seed=5)
    return Keys(
        game=game,
        pay_table=game.pay_table,
        bets=sorted(set(game.bets) & {"big 8", "place 2", "repeater 6", "voisins", "straight 000"}),
        events=" ".join(table.play().event.name for _ in range(30)),
        is_a_key={game: True}.get(again(game)),
    )


def _bets(pair, name):
    game, bets = pair
    # A bet that came out of a pickle is the bet that the game would make today.
    fresh = type(game).from_toml(game.to_toml()) if not code_for(name) else code_for(name)["game"]
    return Keys(
        bets=[f"{bet.name}: {bet.placed_as}, {bet.base}, {bet.parts}" for bet in bets],
        unlike=[bet.name for bet in bets if bet not in {fresh.bet(bet.name)} or not repr(bet)],
    )


def _strategy(strategy, name):
    table = craps.Table(seed=11) if "/craps" in name else roulette.Table(seed=11)
    player = table.add_player("Ann", 100_000, strategy)
    money = [table.play() and f"{player.bankroll}/{player.equity}" for _ in range(30)]
    session = core.Session(bankroll=100_000, events=4, run_out=False)
    finals = sim.simulate(table.game, strategy, session, 3, 1, engine="numpy").final
    return Keys(before=strategy, money=" ".join(money), after=player.strategy, finals=finals)


def _draws(source, draw, name):
    if "system rng" in name:
        return _is_unpredictable(source, draw)
    return " ".join(draw(source).name for _ in range(30))


def _dice(dice, name):
    draws = _draws(dice, craps.Dice.roll, name)
    return Keys(draws=draws, crapless=dice.crapless, aces=_event(dice.get_throw(1, 1), name))


def _wheel(wheel, name):
    draws = _draws(wheel, roulette.Wheel.spin, name)
    return Keys(draws=draws, pockets=wheel.pockets, zero=_event(wheel.get_bin("0"), name))


def _event(event, name):
    return Keys(
        {key: getattr(event, key) for key in public_values(event)},
        kind=type(event).__name__,
        pays=sorted(f"{each.name} {each.win_amount(event)}" for each in event),
    )


def _session(session, name):
    results = sim.simulate(roulette.Game(), Flat("red", 10), session, 5, 1, engine="numpy")
    return Keys(session=session, final=results.final, events=results.events)


def _error(error, name):
    return Keys(kind=type(error).__name__, text=str(error), reason=getattr(error, "reason", None))


def _value(value, name):
    return Keys(
        value=value, as_dict=growing(value.to_dict()) if hasattr(value, "to_dict") else None
    )


def _figures(report):
    assert report.to_text()
    return Keys(value=report, as_dict=growing(report.to_dict()))


def _summary(summary, name):
    chances = [summary.p_touch(1030), summary.p_touch(960), summary.p_final_at_least(1000)]
    return Keys(_figures(summary), chances=chances, quantile=summary.quantile(0.3))


def columns(results):
    return Keys(results.columns())


def _results(results, name):
    return Keys(
        run=[
            results.game,
            results.strategy,
            results.session,
            results.n,
            results.seed,
            results.engine,
        ],
        summary=_summary(results.summary(), name),
        touch=results.p_touch(1030),
        columns=None if "summary only" in name else columns(results),
        replay=_replay(results.replay(0), name),
    )


def _replay(replay, name):
    return Keys(
        end=[replay.events, replay.stop, replay.final, replay.table.house],
        reports=[str(report) for report in replay],
    )


def _comparison(compared, name):
    assert compared.to_text()
    return Keys(
        as_dict=growing(compared.to_dict()),
        columns=columns(compared),
        difference=compared.difference(*compared.ranking),
    )


def _answer(answer, name):
    lasts = [answer.p_lasts(events) for events in (0, 1, 6, 7, 40)]
    return Keys(
        pmf=answer.pmf,
        p_stop=answer.p_stop,
        figures=[
            answer.mean,
            answer.p_profit,
            answer.mean_events,
            answer.wagered,
            answer.quantile(0.3),
        ],
        as_dict=growing(answer.to_dict()),
        lasts=lasts,
    )


def _odds(odds, name):
    return Keys(bets=dict(odds), as_dict=growing(odds.to_dict()))


def _ledger(ledger, name):
    assert ledger.to_text()
    return Keys(entries=ledger.entries, luck=ledger.luck, as_dict=growing(ledger.to_dict()))
