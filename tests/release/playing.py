"""How each kind of saved thing plays on. A record holds these keys: add more, but change none."""

import pickle
from random import Random

from casino import core, craps, exact, history, roulette, sim
from casino.core.progressions import Flat

from .records import Keys, Wording, growing, public_values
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


def _settled(settlements):
    return [
        f"{each.player} {each.bet} {each.result.value} {each.stake} {each.net} {each.becomes}"
        for each in settlements
    ]


def _outcome(report):
    return [report.number, report.event, report.hand_ended, _settled(report.settlements)]


def seats(table):
    """Who is here, who has the dice, and what has come lately."""
    recent = " ".join(event.name for event in table.recent)
    return [list(table.players), table.shooter and table.shooter.name, recent]


def positions(table):
    return [table.house, *map(_position, table.players.values())]


def _player(player, name):
    seen = Keys(position=_position(player), settled=Wording(map(str, player.settlements[:5])))
    seen["settlements"] = _settled(player.settlements[:5])
    seen["sees"] = [player.game, player.state, player.event, player.strategy]
    seen["undo"] = [[_tried(player.undo), player.bankroll, len(player.bets)] for _ in range(6)]
    seen["repeat"] = [_tried(player.repeat_bets), player.bankroll, len(player.bets)]
    return seen


def _is_unpredictable(source, draw):
    one, other = again(source), again(source)
    return any(draw(one) != draw(other) for _ in range(40))


def _table(table, name):
    seen = Keys(game=table.game, state=table.state, house=table.house)
    seen["report"] = Wording(str(table.report).splitlines()[:6]) if table.report else None
    seen["last outcome"] = table.report and _outcome(table.report)
    seen["seats"] = seats(table)
    seen["players"] = [_player(player, name) for player in table.players.values()]
    given = [None] * 30
    if "system rng" in name:
        seen["unpredictable"] = _is_unpredictable(table, lambda each: each.play().event)
        names, stream = sorted(event.name for event in table.game.events), Random(1)
        given = [names[int(stream.random() * len(names))] for _ in given]
    reports = [table.play(event) for event in given]
    seen["events"] = Wording(str(report).splitlines() for report in reports)
    seen["outcomes"] = [_outcome(report) for report in reports]
    seen["at the end"] = positions(table)
    seen["seats at the end"] = seats(table)
    # Those who had cashed out go at once, and the others stay.
    for player in table.players.values():
        player.leave()
    seen["after all have left"] = list(table.players)
    return seen


def _returning(pair, name):
    player, table = pair
    seen = Keys(position=_position(player), seats=seats(table))
    player.rejoin()
    player.buy_chips(100)
    player.bet("field", 10)
    seen["outcomes"] = [_outcome(table.play()) for _ in range(5)]
    seen["at the end"] = [_position(player), seats(table)]
    return seen


def _limits(game):
    """What a newcomer may bet, for one bet of each family."""
    legal = core.Table(game).add_player("Ann", 100_000).legal_bets()
    names = {game.bet(name).family: name for name in legal}.values()
    return Keys({name: [legal[name].least, legal[name].most, legal[name].unit] for name in names})


def _game(game, name):
    table = core.Table(game, seed=5)
    return Keys(
        game=game,
        pay_table=game.pay_table,
        bets=sorted(set(game.bets) & {"big 8", "place 2", "repeater 6", "voisins", "straight 000"}),
        events=" ".join(table.play().event.name for _ in range(30)),
        is_a_key={game: True}.get(again(game)),
        limits=_limits(game),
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


def _system(strategy, name):
    table = craps.Table(seed=11) if "/craps" in name else roulette.Table(seed=11)
    # A Triggered in mid-streak looks at the last event, so there must have been one.
    table.play()
    player = table.add_player("Ann", 100_000, strategy)
    money = [table.play() and f"{player.bankroll}/{player.equity}" for _ in range(40)]
    return Keys(before=strategy, money=" ".join(money), after=player.strategy)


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


def _randomizer(source, name):
    return Keys(draws=_draws(source, core.Randomizer.draw, name), ways=len(source.ways))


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
    # A private class may be renamed, so long as the same ``except`` catches it.
    kinds = core.BetRefused, core.BadValue, exact.TooLarge, core.CasinoError
    kind = next(each for each in kinds if isinstance(error, each))
    # The text is in the pickle, so it stays the same when the message is reworded.
    return Keys(kind=kind.__name__, text=str(error), reason=getattr(error, "reason", None))


def _value(value, name):
    return Keys(
        value=value, as_dict=growing(value.to_dict()) if hasattr(value, "to_dict") else None
    )


def _figures(report):
    assert report.to_text()
    return Keys(value=report, as_dict=growing(report.to_dict()))


def _summary(summary, name):
    chances = [summary.p_touch(1030), summary.p_touch(960), summary.p_final_at_least(1000)]
    seen = Keys(_figures(summary), chances=chances, quantile=summary.quantile(0.3))
    seen["is warned"] = bool(summary.warnings)
    return seen


def _costs(costs, name):
    # A look-up takes any spelling.
    by_bet = Keys({bet: costs[bet.upper()] for bet in costs})
    return Keys(order=list(costs), bets=by_bet, total=costs.total, as_dict=growing(costs.to_dict()))


def _by_bet(found, name):
    try:
        return _costs(found.by_bet(), name)
    except core.CasinoError:
        # An answer of the first release does not hold what is needed.
        return None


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
        by_bet=_by_bet(results, name),
    )


def _replay(replay, name):
    table = replay.table
    seen = Keys(
        end=[replay.events, replay.stop, replay.final, table.house],
        reports=Wording(map(str, replay)),
        outcomes=[_outcome(report) for report in replay],
        positions=positions(table),
    )
    # Its table has no seed, so the event is given, and the player's strategy is taken away.
    for player in table.players.values():
        player.strategy = None
    seen["one more"] = _outcome(table.play(replay[0].event))
    return seen


def _comparison(compared, name):
    assert compared.to_text()
    return Keys(
        as_dict=growing(compared.to_dict()),
        columns=columns(compared),
        difference=compared.difference(*compared.ranking),
        ranking=compared.ranking,
        by_bet=_by_bet(compared[compared.ranking[0]], name),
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
        by_bet=_by_bet(answer, name),
    )


def _odds(odds, name):
    return Keys(bets=dict(odds), as_dict=growing(odds.to_dict()))


def _ledger(ledger, name):
    assert ledger.to_text()
    return Keys(entries=ledger.entries, luck=ledger.luck, as_dict=growing(ledger.to_dict()))


def _sweep(sweep, name):
    assert sweep.to_text()
    return Keys(
        asked=[sweep.vary, sweep.by, sweep.lowest, sweep.n, sweep.seed],
        best=[sweep.best, sweep.value, sweep.again],
        ranking=sweep.ranking,
        ties=sweep.ties,
        failed=[point for point, _ in sweep.failed],
        # A point that failed has nan, which equals nothing.
        ranks=str(sweep.grid("rank").tolist()),
        as_dict=growing(sweep.to_dict()),
    )


def _plan(plan, name):
    assert plan.card(full=True)
    table, session = core.Table(plan.game, seed=2), plan.session
    advice = [
        plan.advice(table.add_player(f"With {amount}", amount), session.events)
        for amount in (10, 30, 45)
    ]
    results = sim.simulate(plan.game, plan.strategy, session, 10, 1, engine="numpy")
    return Keys(
        asked=[plan.game, session, plan.bets, plan.unit, plan.at_once, plan.is_chance],
        value=plan.value,
        advice=advice,
        finals=results.final,
        as_dict=growing(plan.to_dict()),
    )


def _counts(counts, name):
    verdict = history.fairness(craps.Game(), counts)
    totals = [counts[total] for total in range(2, 13)]
    return Keys(totals=totals, count=counts.total(), p_value=verdict.p_value)


def _tally(log, name):
    return Keys(count=log.count, passed_over=log.passed_over, skipped=log.skipped, left=list(log))


def _lines(lines, name):
    assert all(map(str, lines))
    return Keys(lines=[[line.number, line.text] for line in lines])


def _mapping(mapping, name):
    # A look-up takes any spelling.
    found = [mapping[bet.upper()] for bet in mapping]
    return Keys(names=list(mapping), found=found, has_nonsense="nonsense" in mapping)


def _felt(felt, name):
    areas = list(felt.areas)
    return Keys(
        wheel=felt.wheel,
        bets=[area.bet for area in areas],
        some_areas=areas[::25],
        is_whole=felt == again(felt),
    )


def _picture(picture, name):
    return Keys(length=len(picture), in_a_notebook=picture._repr_svg_() == picture)
