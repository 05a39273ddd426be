"""A figure that is true to the letter must not give a false idea."""

import json
from fractions import Fraction

import attrs
import pytest

from casino import craps, exact, history, roulette, sim
from casino.core import CasinoError, Session, Stop
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import PassLine, ThreePointMolly

ENGINES = "numpy", "numba", "table"
AMERICAN, EUROPEAN = roulette.Game(), roulette.Game(wheel="european")
MISS = 20 / 38


def near(chance, n):
    return pytest.approx(chance, abs=4 * (chance * (1 - chance) / n) ** 0.5)


def words(report):
    return " ".join(str(report).split())


# Ruin.


def all_in(player):
    player.keep("red", player.bankroll)


def test_one_who_has_lost_everything_is_short():
    answer = exact.solve(EUROPEAN, all_in, Session(bankroll=100, events=5))
    assert answer.p_ruin == pytest.approx(1 - (18 / 37) ** 5)
    # A loss on the fifth spin is ruin too, but the session had run its length.
    assert answer.p_stop[Stop.SHORT] == pytest.approx(1 - (18 / 37) ** 4)
    assert answer.p_stop[Stop.EVENTS] == pytest.approx((18 / 37) ** 4)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("per_session", [True, False])
def test_every_session_that_ends_with_nothing_counts_as_ruin(engine, per_session):
    problem = EUROPEAN, all_in, Session(bankroll=100, events=5), 300, 1
    finals = sim.simulate(*problem).final
    summary = sim.simulate(*problem, engine=engine, per_session=per_session).summary()
    assert summary.p_ruin == (finals == 0).mean() == near(1 - (18 / 37) ** 5, 300)
    assert summary.p_stop[Stop.EVENTS] == near((18 / 37) ** 4, 300)


def test_less_than_the_house_takes_is_as_good_as_nothing():
    def while_she_can(player):
        if player.has(10):
            player.keep("red", 10)

    game = roulette.Game(minimum=10, inside_minimum=1)
    answer = exact.solve(game, while_she_can, Session(bankroll=10.5, events=2))
    assert answer.p_stop[Stop.SHORT] == answer.p_ruin == pytest.approx(MISS)


def test_a_last_stake_lost_in_the_run_out_is_ruin():
    problem = craps.Game(), PassLine(10), Session(bankroll=10, events=1)
    answer = exact.solve(*problem)
    assert (answer.p_stop[Stop.EVENTS], answer.p_ruin) == pytest.approx((1, 251 / 495))
    for engine in ENGINES:
        results = sim.simulate(*problem, 200, seed=1, engine=engine)
        assert set(results.stop) == {"events"}
        assert results.summary().p_ruin == (results.final == 0).mean() == near(251 / 495, 200)


def test_a_stake_that_is_still_up_is_not_ruin():
    session = Session(bankroll=10, events=1, run_out=False)
    assert exact.solve(craps.Game(), PassLine(10), session).p_ruin == pytest.approx(4 / 36)


def test_the_bankroll_needed_counts_ruin_on_the_last_spin():
    # Three losses in a row, one time in seven, take all of 30.
    assert exact.bankroll_needed(AMERICAN, Flat("red", 10), events=3, risk=0.01, unit=10) == 40
    assert exact.bankroll_needed(AMERICAN, Flat("red", 10), events=3, risk=0.15, unit=10) == 30


def test_a_stop_loss_is_not_printed_as_ruin_without_saying_so():
    problem = AMERICAN, Flat("red", 10), Session(bankroll=100, floor=90, events=1)
    for figures in exact.solve(*problem), sim.simulate(*problem, 100, seed=1).summary():
        assert figures.p_ruin == near(MISS, 100)
        lines = [line for line in str(figures).lower().splitlines() if "ruin" in line]
        assert all("floor" in line or "stop-loss" in line for line in lines)
        assert "floor" in str(figures).lower()


# Rare, large results.

SEEDS = 10


def martingale(bankroll):
    """To win 10 once. Returns the problem, and its mean final equity."""
    steps = (bankroll // 10 + 1).bit_length() - 1
    mean = bankroll + 10 - 10 * 2**steps * MISS**steps
    return (AMERICAN, Martingale("red", 10), Session(bankroll=bankroll, target=bankroll + 10)), mean


def one_hand_of_fire():
    game = craps.Game()
    mean = 100 - float(exact.house_edge(game, "fire"))
    return (game, Flat("fire", 1), Session(bankroll=100, hands=1)), mean


@pytest.mark.parametrize(
    ("case", "n"),
    [
        (martingale(1_000_000), 10_000),
        (martingale(10_230), 100),
        (martingale(10_230), 1000),
        (one_hand_of_fire(), 100),
    ],
)
def test_a_sample_covers_the_truth_or_warns(case, n):
    problem, truth = case
    summaries = [sim.simulate(*problem, n, seed).summary() for seed in range(SEEDS)]
    honest = [bool(each.warnings) or each.mean.low <= truth <= each.mean.high for each in summaries]
    assert sum(honest) >= 0.9 * SEEDS


def test_a_flat_pass_line_seldom_warns():
    problem = craps.Game(), PassLine(10), Session(bankroll=1000, events=100)
    warned = [bool(sim.simulate(*problem, 1000, seed).summary().warnings) for seed in range(SEEDS)]
    assert sum(warned) <= 0.05 * SEEDS


def test_a_martingale_that_never_lost_is_warned_of_wherever_it_is_shown():
    (game, strategy, session), _ = martingale(1_000_000)
    summary = sim.simulate(game, strategy, session, 200, seed=1).summary()
    assert summary.mean == 1_000_010
    assert isinstance(summary.warnings, tuple)
    assert summary.warnings
    assert json.loads(json.dumps(summary.to_dict()))["warnings"] == list(summary.warnings)

    entered = {"doubler": strategy, "flat": (Flat("red", 10), Session(bankroll=500, events=20))}
    both = sim.compare(game, entered, session, 200, seed=1)
    assert list(both.to_dict()["strategies"]["doubler"]["warnings"]) == list(summary.warnings)
    assert not both["flat"].summary().warnings
    for sentence in summary.warnings:
        assert words(sentence) in words(summary)
        assert words(sentence) in words(both)


@pytest.mark.parametrize(
    "options", [{"engine": "numba"}, {"engine": "table"}, {"per_session": False}, {"workers": 2}]
)
def test_the_warning_does_not_depend_on_how_the_run_was_made(options):
    problem, _ = martingale(1_000_000)
    warnings = sim.simulate(*problem, 200, seed=1, engine="numpy").summary().warnings
    assert sim.simulate(*problem, 200, seed=1, **options).summary().warnings == warnings != ()


def test_sessions_that_all_play_down_to_their_floor_have_missed_nothing():
    session = Session(bankroll=100, floor=50)
    summary = sim.simulate(AMERICAN, lambda p: p.keep("red", 5), session, 1000, 1).summary()
    assert (summary.mean, summary.warnings) == (50, ())


def test_one_who_never_bets_is_not_warned():
    results = sim.simulate(AMERICAN, lambda player: None, Session(bankroll=10, events=5), 50, 1)
    assert results.summary().warnings == ()


# Targets.


def test_reaching_the_target_is_told_from_leaving_with_it():
    def line_and_field(player):
        player.keep({"pass": 10, "field": 10})

    # The field wins on 16 throws. Craps cancels it on a 3; 2 and 12 pay at least double.
    problem = craps.Game(), line_and_field, Session(bankroll=100, target=110, events=1)
    reached = (1 + 1 + 2 + 3 + 4 + 3) / 36
    # On a 4, 9 or 10 she must then make the point. A point of 5, 6 or 8 can at best break even.
    kept = (1 + 1 + 2 + 3 * (3 / 9) + 4 * (4 / 10) + 3 * (3 / 9)) / 36
    answer = exact.solve(*problem)
    assert (answer.p_target, answer.p_kept_target) == pytest.approx((reached, kept))
    assert answer.to_dict()["p_kept_target"] == answer.p_kept_target
    for engine in ENGINES:
        results = sim.simulate(*problem, 400, seed=1, engine=engine)
        assert results.summary().p_kept_target == (results.final >= 110).mean() == near(kept, 400)


def test_the_report_shows_both_chances():
    session = Session(bankroll=300, target=400)
    results = sim.simulate(craps.Game(), ThreePointMolly(10), session, 100, seed=1)
    summary = results.summary()
    assert summary.p_kept_target == (results.final >= 400).mean() < summary.p_target
    assert summary.to_dict()["p_kept_target"]["value"] == summary.p_kept_target
    for chance in summary.p_target, summary.p_kept_target:
        assert f"{100 * chance:.0f}." in str(summary)


# Asking about money.


def waits_for_black(ask):
    def play(player):
        stake = 500 if getattr(player, ask)(500) else 5
        if player.would_have_won("black"):
            player.keep("red", stake)

    return play


def test_has_is_a_plain_comparison_with_the_chips_in_hand():
    ann = roulette.Table().add_player("Ann", 100)
    ann.bet("red", 30)
    assert [ann.has(amount) for amount in (0, 70, "70.01", 100)] == [True, True, False, False]


def test_has_never_ends_a_session():
    problem = AMERICAN, waits_for_black("has"), Session(bankroll=300, events=10)
    answer = exact.solve(*problem)
    assert (answer.p_ruin, answer.wagered) == pytest.approx((0, 9 * 5 * 18 / 38))
    for engine in ENGINES:
        assert set(sim.simulate(*problem, 20, seed=1, engine=engine).events) == {10}


def test_can_afford_still_ends_one_and_the_report_says_what_she_could_not_afford():
    problem = AMERICAN, waits_for_black("can_afford"), Session(bankroll=300, events=10)
    summaries = [sim.simulate(*problem, 20, seed=1, engine=each).summary() for each in ENGINES]
    for figures in exact.solve(*problem), *summaries:
        assert figures.p_ruin == 1
        assert "500" in str(figures)


# The order of the dice.


def after_a_first_die_of_six(player):
    if player.event and player.event.d1 == 6:
        player.keep("field", 1)


@attrs.frozen
class FirstDieSix(craps.SideBet):
    """The first die must show a 6."""

    def settle(self, throw, state):
        return self.win(4) if throw.d1 == 6 else self.lose()


def every_throw():
    return [(d1, d2) for d1 in range(1, 7) for d2 in range(1, 7)]


def test_a_strategy_sees_the_first_die_alike_everywhere():
    bets = 0
    for faces in every_throw():
        table = craps.Table()
        table.add_player("Ann", 10, after_a_first_die_of_six)
        table.roll(*faces)
        bets += len(table.roll(1, 1).settlements)
    problem = craps.Game(), after_a_first_die_of_six, Session(bankroll=10, events=2)
    assert exact.solve(*problem).wagered == pytest.approx(bets / 36)
    for engine in ENGINES:
        assert sim.simulate(*problem, 600, 1, engine=engine).wagered.mean() == near(bets / 36, 600)


def test_a_users_bet_sees_the_first_die_alike_everywhere():
    game, wins = craps.Game(extra_bets=[FirstDieSix("first six")]), 0
    table = craps.Table(game)
    table.add_player("Ann", 100, Flat("first six", 1))
    for faces in every_throw():
        wins += table.roll(*faces).settlements[0].result == "win"
    assert exact.house_edge(game, "first six") == 1 - 5 * Fraction(wins, 36)
    problem = game, Flat("first six", 1), Session(bankroll=10, events=1)
    assert exact.solve(*problem).p_profit == pytest.approx(wins / 36)
    for engine in ENGINES:
        results = sim.simulate(*problem, 600, seed=1, engine=engine)
        assert results.summary().p_profit == near(wins / 36, 600)


# Spellings.


@pytest.mark.parametrize(
    ("table", "spelling"),
    [(craps.Table, "don't pass"), (craps.Table, "Place 6"), (roulette.Table, "17")],
)
def test_a_bet_is_looked_up_as_it_was_spelt(table, spelling):
    ann = table().add_player("Ann", 100)
    assert spelling not in ann.bets
    assert spelling in ann.legal_bets()
    ann.bet(spelling, 12)
    assert spelling in ann.bets
    assert ann.bets[spelling] == ann.bets.get(spelling) == 12
    assert list(ann.bets) == [ann.game.bet(spelling).name]
    with pytest.warns(RuntimeWarning, match="never in player.bets"):
        assert "no such bet" not in ann.bets


# Logs of totals.


@pytest.mark.parametrize(("hop", "total"), [("1-5", 6), ("2-4", 6), ("2-5", 7), ("3-5", 8)])
def test_totals_cannot_answer_a_question_about_the_faces(hop, total):
    def follows_a_hop(player):
        player.keep("field", 10 if player.would_have_won(f"hop {hop}") else 5)

    with pytest.raises(CasinoError, match="totals"):
        history.replay(craps.Game(), follows_a_hop, [total, 4, 9], 100, n=5)


def test_totals_answer_a_question_about_the_total():
    def follows_a_seven(player):
        player.keep("field", 10 if player.would_have_won("any 7") else 5)

    ledger = history.replay(craps.Game(), follows_a_seven, [7, 4, 6], 100, n=5)
    assert [entry.equity for entry in ledger.entries] == [95, 105, 100]
