from functools import cache

import pytest

from casino import craps, exact, roulette, sim
from casino.core import CasinoError, Session
from casino.core.progressions import (
    DAlembert,
    Fibonacci,
    Flat,
    Labouchere,
    Martingale,
    OneThreeTwoSix,
    OscarsGrind,
    Paroli,
    ShareOfBankroll,
    Triggered,
)

# For a bet on red, or on the first two dozens: a win, a loss and a zero.
POCKETS = {"W": 1, "L": 35, "0": 0}
house = cache(roulette.Game)


def stakes(strategy, spins, bankroll=10_000, **rules):
    """What is staked on each of these spins, and on one spin more."""
    table = roulette.Table(house(chip=1, **rules))
    table.add_player("Ann", bankroll, strategy)
    reports = [table.spin(POCKETS[spin]) for spin in spins + "L"]
    return [sum(done.stake for done in report.settlements) for report in reports]


def craps_stakes(strategy, rolls, bet):
    """The stake each time that this bet is decided."""
    table = craps.Table()
    table.add_player("Ann", 1000, strategy)
    settled = [done for roll in rolls.split() for done in table.play(roll).settlements]
    return [done.stake for done in settled if done.placed_as == bet and done.result != "travel"]


@pytest.mark.parametrize(
    ("strategy", "spins", "expected"),
    [
        (Flat("red", 5), "LWL", [5, 5, 5, 5]),
        (Martingale("red", 5), "LLLWW", [5, 10, 20, 40, 5, 5]),
        (Martingale("red", 5, factor=3), "LLW", [5, 15, 45, 5]),
        (Martingale("red", 10, factor=1.5), "LLL", [10, 15, 22, 33]),
        (Paroli("red", 5), "WWWWLL", [5, 10, 20, 5, 10, 5, 5]),
        (Paroli("red", 5, wins=2), "WWW", [5, 10, 5, 10]),
        (OneThreeTwoSix("red", 5), "WWWWWWL", [5, 15, 10, 30, 5, 15, 10, 5]),
        (DAlembert("red", 5), "LLWLWWW", [5, 10, 15, 10, 15, 10, 5, 5]),
        (Fibonacci("red", 1), "LLLLLWLWWW", [1, 1, 2, 3, 5, 8, 3, 5, 2, 1, 1]),
        # 1 2 3 4, 1 2 3 4 5, 2 3 4, 2 3 4 6, 3 4, and then a new line.
        (Labouchere("red", 1), "LWLWW", [5, 6, 6, 8, 7, 5]),
        # 1 2 3, 2, 2 2, and then a new line.
        (Labouchere("red", 5, line=[1, 2, 3]), "WLW", [20, 10, 20, 20]),
        # Down 1, 2, 3, 2, 4, 2; then 3 finishes the series.
        (OscarsGrind("red", 1), "LLLWLWW", [1, 1, 1, 1, 2, 2, 3, 1]),
        # Level after the first win, so one unit is enough.
        (OscarsGrind("red", 5), "LWWW", [5, 5, 5, 5, 5]),
    ],
    ids=str,
)
def test_each_system_stakes_as_its_description_says(strategy, spins, expected):
    assert stakes(strategy, spins) == expected


@pytest.mark.parametrize(
    ("strategy", "bankroll", "spins", "expected"),
    [
        (Flat("red", 5), 9, "L", [5, 0]),
        (Flat({"dozen 1": 5, "dozen 2": 5}), 19, "L", [10, 0]),
        (Martingale("red", 5), 34, "LLW", [5, 10, 0, 0]),
        (Paroli("red", 5), 9, "L", [5, 0]),
        (OneThreeTwoSix("red", 5), 9, "W", [5, 0]),
        (DAlembert("red", 5), 29, "LL", [5, 10, 0]),
        (Fibonacci("red", 5), 19, "LL", [5, 5, 0]),
        (Labouchere("red", 1), 10, "L", [5, 0]),
        (OscarsGrind("red", 5), 9, "L", [5, 0]),
    ],
    ids=str,
)
def test_short_of_money_for_the_next_stake_it_bets_nothing(strategy, bankroll, spins, expected):
    assert stakes(strategy, spins, bankroll) == expected


@pytest.mark.parametrize(
    ("kind", "spins", "hold", "restart", "leave"),
    [
        (Martingale, "LLLW", [10, 20, 25, 25, 10], [10, 20, 10, 20, 10], [10, 20, 0, 0, 0]),
        (DAlembert, "LLLW", [10, 20, 25, 25, 20], [10, 20, 10, 20, 10], [10, 20, 0, 0, 0]),
        (Fibonacci, "LLLL", [10, 10, 20, 25, 25], [10, 10, 20, 10, 10], [10, 10, 20, 0, 0]),
        (Paroli, "WWW", [10, 20, 25, 10], [10, 20, 10, 20], [10, 20, 0, 0]),
        (OneThreeTwoSix, "WWW", [10, 25, 20, 25], [10, 10, 10, 10], [10, 0, 0, 0]),
    ],
)
def test_at_the_maximum_it_holds_starts_again_or_leaves(kind, spins, hold, restart, leave):
    assert stakes(kind("red", 10), spins, maximum=25) == hold
    for choice, expected in {"hold": hold, "restart": restart, "leave": leave}.items():
        assert stakes(kind("red", 10, at_maximum=choice), spins, maximum=25) == expected


def test_a_stake_of_exactly_the_maximum_is_not_over_it():
    assert stakes(Martingale("red", 10, at_maximum="leave"), "LW", maximum=20) == [10, 20, 10]


def test_labouchere_held_at_the_maximum_writes_down_only_what_it_lost():
    # 2 3, 2 3 5, 2 3 5 6, 3 5, 3 5 6, 5.
    assert stakes(Labouchere("red", 1, (2, 3)), "LLWLW", maximum=6) == [5, 6, 6, 6, 6, 5]


def test_several_bets_are_judged_on_their_summed_net():
    strategy = Martingale({"dozen 1": 5, "dozen 2": 5}, factor=3)
    assert stakes(strategy, "LLW") == [10, 30, 90, 10]
    assert stakes(Martingale({"red": 5, "black": 5}), "0WL") == [10, 20, 20, 20]


def test_a_half_lost_to_la_partage_is_a_loss():
    assert stakes(Martingale("red", 10), "0", zero_rule="la partage") == [10, 20]


def test_a_push_changes_nothing():
    strategy = Martingale("dont pass", 10)
    assert craps_stakes(strategy, "3-4 6-6 5-6 1-1 1-1", "dont pass") == [10, 20, 20, 40, 10]


def test_a_progression_waits_out_a_point():
    assert craps_stakes(Martingale("Pass", 10), "2-2 5-6 3-4 3-3 1-1 3-3 3-4", "pass") == [
        10,
        20,
        10,
    ]


def test_a_progression_follows_a_come_bet_to_its_number():
    # A come bet goes to the 5, and a 3 takes the next; an 11 wins in the box, and it starts again.
    rolls = "2-2 2-3 1-2 5-6 1-1"
    assert craps_stakes(Martingale("come", 10), rolls, "come") == [10, 20, 10]
    # Two bets of 10 are lost with the 7 that wins 10 in the box: a net loss.
    rolls = "2-2 2-3 3-3 3-4 2-2 5-6"
    assert craps_stakes(Martingale("come", 10), rolls, "come") == [10, 10, 10, 20]


def test_a_progression_presses_and_regresses_a_bet_that_stays_up():
    assert craps_stakes(Paroli("place 6", 6), "2-2 3-3 3-3 3-3 3-3", "place 6") == [6, 12, 24, 6]


def test_in_a_sum_a_progression_minds_only_its_own_bets():
    strategy = Flat("any 7", 100) + Martingale("field", 5)
    assert craps_stakes(strategy, "3-4 1-2 1-2", "field") == [5, 10, 5]


@pytest.mark.parametrize(
    ("bankroll", "spins", "rules", "expected"),
    [
        (1000, "WLL", {}, [100, 110, 99, 89]),
        (1000, "WLL", {"maximum": 105}, [100, 105, 99, 89]),
        (1000, "WLL", {"zero_rule": "la partage"}, [100, 110, 98, 88]),  # a unit of 2
        (25, "LL", {"minimum": 10}, [10, 10, 0]),
    ],
)
def test_a_share_of_the_bankroll_is_rounded_down_and_held_to_the_limits(
    bankroll, spins, rules, expected
):
    assert stakes(ShareOfBankroll("red", "10%"), spins, bankroll, **rules) == expected


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Flat("red"), "its stake"),
        (lambda: Flat({"red": 5}, 5), "mapping alone"),
        (lambda: Flat("red", 0), "stake"),
        (lambda: Martingale("red", 5, factor=0.5), "factor"),
        (lambda: Martingale("red", 5, at_maximum="cry"), "'hold', 'restart', 'leave'"),
        (lambda: Paroli("red", 5, wins=0), "wins"),
        (lambda: Labouchere("red", 5, line=()), "line"),
        (lambda: Labouchere("red", 5, line=(1, 0)), "line"),
        (lambda: ShareOfBankroll("red", 5), "share"),
        (lambda: stakes(Martingale("rde", 5), ""), "did you mean 'red'"),
        (lambda: stakes(Martingale("red", 5), "", minimum=10), "at least 10"),
    ],
)
def test_a_mistake_in_a_progression_is_raised(make, message):
    with pytest.raises(CasinoError, match=message):
        make()


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        (DAlembert("lay 4", 40), [40, 40]),
        (Fibonacci("lay 4", 40), [40, 40, 40]),
        (Labouchere("lay 4", 40, line=[1]), [40, 40]),
    ],
    ids=str,
)
def test_a_win_of_less_than_a_unit_is_still_a_win(strategy, expected):
    assert craps_stakes(strategy, "3-4 " * len(expected), "lay 4") == expected


def test_fibonacci_goes_back_to_the_first_of_its_two_ones():
    assert stakes(Fibonacci("red", 5), "LWLL") == [5, 5, 5, 5, 10]


def test_a_factor_of_one_and_a_share_of_everything_are_allowed():
    assert stakes(Martingale("red", 5, factor=1), "LL") == [5, 5, 5]
    assert stakes(ShareOfBankroll("red", 1), "WL", bankroll=10) == [10, 20, 0]


@pytest.mark.parametrize("share", [0, "101%"])
def test_a_share_of_nothing_or_of_more_than_everything_is_refused(share):
    with pytest.raises(CasinoError, match="above 0 and at most 1"):
        ShareOfBankroll("red", share)


def test_a_share_of_the_bankroll_counts_the_stake_that_is_already_up():
    # Half of 120, through a roll that decides nothing; then half of 120 + 70, in sixes.
    table = craps.Table(craps.Game(chip=1))
    table.add_player("Ann", 120, ShareOfBankroll("Place-6", "50%"))
    reports = [table.play(roll) for roll in ("2-2", "2-3", "3-3", "3-3")]
    assert [done.stake for report in reports for done in report.settlements] == [60, 90]


def test_a_share_is_rounded_down_however_near_the_next_chip():
    assert stakes(ShareOfBankroll("red", "10%"), "", bankroll=99) == [9]


def test_all_in_stakes_what_is_left_if_the_house_takes_it():
    system = Martingale("red", 10, when_short="all in")
    assert stakes(system, "LLW", bankroll=45) == [10, 20, 15, 10]
    assert stakes(system, "LL", bankroll=34, minimum=5) == [10, 20, 0]
    assert stakes(Flat({"red": 20, "odd": 10}, when_short="all in"), "", bankroll=15) == [15]
    with pytest.raises(CasinoError, match="when_short"):
        Flat("red", 5, when_short="borrow")


def test_all_in_counts_the_commission_and_what_is_already_up():
    table = craps.Table(craps.Game(chip=1))
    ann = table.add_player("Ann", 63)
    ann.bet("buy 4", 20)
    Flat("buy 4", 100, when_short="all in").play(ann)
    assert (ann.bets["buy 4"], ann.bankroll) == (60, 0)


def test_only_a_short_win_crosses_off_the_end_of_the_line():
    system = Labouchere("red", 1, (3, 4, 5), when_short="all in")
    assert stakes(system, "W", bankroll=6) == [6, 6]
    assert stakes(system, "WW", bankroll=8, maximum=6) == [6, 4, 6]


@pytest.mark.parametrize(("bankroll", "percent"), [(5, 72.9), (10, 58.2)])
def test_labouchere_goes_broke_as_published(bankroll, percent):
    system = Labouchere("red", 1, [1] * 10, when_short="all in")
    answer = exact.solve(house(chip=1), system, Session(bankroll=bankroll, target=bankroll + 10))
    assert round(100 * answer.p_ruin, 1) == percent


def test_labouchere_from_twenty_has_too_many_lines_to_solve_and_is_simulated():
    system = Labouchere("red", 1, [1] * 10, when_short="all in")
    results = sim.simulate(house(chip=1), system, Session(bankroll=20, target=30), 2000, seed=1)
    ruin = results.summary().p_ruin
    assert ruin.low < 0.422 < ruin.high


@pytest.mark.parametrize(
    ("game", "system", "bankroll", "target", "percent"),
    [
        (craps.Game(), DAlembert("pass", 1, when_short="all in"), 10, 11, 89.518),
        (house(), Martingale("black", 1, when_short="all in"), 256, 336, 64.358),
    ],
)
def test_all_in_reaches_its_target_as_published(game, system, bankroll, target, percent):
    answer = exact.solve(game, system, Session(bankroll=bankroll, target=target))
    assert round(100 * (1 - answer.p_ruin), 3) == percent


def test_a_progression_takes_a_spread():
    assert stakes(Martingale("snake", 12), "LLW") == [12, 24, 48, 12]


def test_a_triggered_series_outlasts_the_streak_and_then_waits():
    # Here W is red, so it is a loss for black.
    system = Triggered(Martingale("black", 5), "red", 2)
    assert stakes(system, "W0WWW0LWW") == [0, 0, 0, 0, 5, 10, 20, 0, 0, 5]
    assert stakes(Triggered(Flat("red", 5), "red", 1), "WWL") == [0, 5, 5, 0]


def test_a_trigger_counts_decisions_and_takes_down_what_stays_up():
    system = Triggered(Martingale("dont pass", 10), "pass", 2)
    rolls = "2-2 1-2 2-2 3-3 5-6 3-3 3-4 1-1 1-1"
    assert craps_stakes(system, rolls, "dont pass") == [10, 20]
    system = Triggered(Martingale("place 6", 6), "field", 1)
    assert craps_stakes(system, "2-2 3-3 3-3", "place 6") == [6]
