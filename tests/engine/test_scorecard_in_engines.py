"""The chain, the solvers and replays give a strategy the same scorecard as a table does."""

from fractions import Fraction

import pytest

from casino import craps, exact, history, roulette, sim
from casino._engine import session_run
from casino._engine.chain.chain import Chain
from casino._engine.checks import check
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.stream import sessions
from casino.core import BadValue, CasinoError, Session


def after_three_blacks(player):
    player.keep("red", 10 if player.streak("black", up_to=3) == 3 else 0)


def sleepers(player):
    for name in ("dozen 1", "dozen 2"):
        if player.misses(name, up_to=2) == 2:
            # A larger cap, and another name, are asked for only later in a session.
            player.keep(name, 5 + player.misses(name, up_to=4))
            if player.streak("voisins", up_to=3) == -3:
                player.keep("odd", 5)


def chase(player):
    player.keep("red", player.fit("red", min(10 + player.behind, 40)))


def by_net(player):
    player.keep("red", 20 if player.net > 0 else 10)


def catches_everything(player):
    try:
        stake = 10 + player.misses("red")
    except BaseException:
        stake = 99
    player.keep("red", stake)


def regress(player):
    if player.hand_net < 30:
        player.keep("inside", 44 if player.hits("inside", up_to=1) else 88)


def cold_table(player):
    player.keep("come", 10 if player.hits("come") == 0 else 0)
    if player.streak("pass", up_to=2) == -2:
        player.keep("don't pass", 10)


WHEEL = roulette.Game(wheel="european")
CASES = [
    *[(WHEEL, each) for each in (after_three_blacks, sleepers, chase, by_net, catches_everything)],
    *[(craps.Game(), each) for each in (regress, cold_table)],
]


def finals(game, strategy, engine, **options):
    session = Session(bankroll=300, events=30)
    return list(sim.simulate(game, strategy, session, 150, 5, engine=engine, **options).final)


@pytest.mark.parametrize(("game", "strategy"), CASES, ids=[each.__name__ for _, each in CASES])
def test_the_chain_plays_each_session_as_the_table_does(game, strategy):
    assert finals(game, strategy, "numpy") == finals(game, strategy, "table")


@pytest.mark.parametrize(("game", "strategy"), CASES, ids=[each.__name__ for _, each in CASES])
def test_a_session_plays_as_a_live_table_does(game, strategy, monkeypatch):
    monkeypatch.setattr(session_run, "COMPACT_EVERY", 7)
    session = Session(bankroll=10_000, events=150, run_out=False)
    run = session_run.SessionRun(game, strategy, session, next(iter(sessions(game, 3, 0, 1))))
    run.trace = []
    run.play_on()
    table = (craps if game.has_shooter else roulette).Table(game)
    ann = table.add_player("Ann", 10_000, strategy)
    for step in run.trace:
        table.play(step.event)
    assert (run.player.net, run.player.behind) == (ann.net, ann.behind)
    assert ann.net == ann.equity - 10_000


def test_a_chain_that_serves_another_bankroll_gives_the_net_from_that_one():
    chain = Chain(WHEEL, StrategyFreezer(by_net), Session(bankroll=300, events=20))
    check(chain, sessions(WHEEL, 0, 0, 20))
    chain.reuse_for(Session(bankroll=320, events=20))
    # The check raises if any play differs from the table's.
    assert len(check(chain, sessions(WHEEL, 0, 0, 20))) == 20


def test_waiting_for_three_blacks_bets_after_that_share_of_the_spins():
    share = Fraction(18, 37) ** 3
    answer = exact.solve(WHEEL, after_three_blacks, Session(bankroll=1000, events=20))
    assert answer.mean == pytest.approx(1000 - 17 * share * 10 / 37)
    rates = exact.long_run(WHEEL, after_three_blacks)
    assert rates.wagered_per_event == pytest.approx(10 * share)
    assert rates.exact_edge == Fraction(1, 37)


def test_leaving_by_the_net_is_the_gamblers_ruin():
    def up_two_or_down_three(player):
        if not -30 < player.net < 20:
            player.leave()
        player.keep("red", 10)

    odds = Fraction(19, 18)
    p_up = (1 - odds**3) / (1 - odds**5)
    answer = exact.solve(WHEEL, up_two_or_down_three, Session(bankroll=100, target=1000))
    assert answer.mean == pytest.approx(70 + 50 * p_up)


def test_a_strategy_that_reads_its_net_has_no_long_run():
    with pytest.raises(CasinoError, match="reads its net"):
        exact.long_run(WHEEL, by_net)


def test_a_guard_that_hides_ruin_is_found_behind_the_scorecard():
    def guarded(player):
        stake = 10 + player.misses("red", up_to=5)
        if player.has(stake) and player.net < 500:
            player.keep("red", stake)

    with pytest.warns(RuntimeWarning, match="hides ruin"):
        sim.simulate(WHEEL, guarded, Session(bankroll=30, events=60), 100, 1)


def test_a_replay_counts_from_the_log():
    ledger = history.replay(WHEEL, after_three_blacks, [2, 4, 6, 8, 1, 3], 100, n=10)
    assert [entry.equity for entry in ledger.entries] == [100, 100, 100, 90, 100, 100]


def test_a_replay_of_totals_refuses_a_count_that_needs_the_faces():
    def late_question(player):
        if player.misses("field") == 3:
            player.misses("hard 6")

    assert history.replay(craps.Game(), late_question, [6, 5, 4, 5], 100, n=10).final == 100
    with pytest.raises(BadValue, match=r"misses of hard 6.*roll 1 has only a total"):
        history.replay(craps.Game(), late_question, [6, 5, 5, 5], 100, n=10)
