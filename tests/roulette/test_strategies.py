import pytest

from casino.core import CasinoError
from casino.roulette.strategies import FixedBets, JamesBond, WaitForStreak

RED, BLACK = 1, 2


@pytest.fixture
def layouts(sit):
    """What a strategy has on the layout for each spin, and for one spin more."""

    def layouts(strategy, pockets, bankroll=1000):
        table, ann = sit(bankroll)
        ann.strategy = strategy
        reports = [table.spin(pocket) for pocket in (*pockets, 0)]
        return [{done.bet: done.stake for done in report.settlements} for report in reports]

    return layouts


def test_fixed_bets_are_made_on_every_spin_all_or_none(layouts):
    bets = {"red": 10, "split 17-20": 1}
    assert layouts(FixedBets(bets), [RED, 17]) == [bets] * 3
    assert layouts(FixedBets(bets), [BLACK], bankroll=21) == [bets, {}]


def test_james_bond_spreads_twenty_units_all_or_none(layouts):
    bets = {"high": 140, "line 13-14-15-16-17-18": 50, "straight 0": 10}
    assert layouts(JamesBond(10), [5], bankroll=399) == [bets, {}]


@pytest.mark.parametrize(("pocket", "net"), [(19, 80), (36, 80), (13, 100), (0, 160), (12, -200)])
def test_james_bond_wins_on_all_but_the_first_dozen(sit, pocket, net):
    table, ann = sit(1000, wheel="european")
    ann.strategy = JamesBond(10)
    table.spin(pocket)
    assert ann.bankroll == 1000 + net


def test_after_seven_reds_black_is_bet_until_the_streak_ends(layouts):
    black = {"black": 5}
    assert layouts(WaitForStreak(5), [RED] * 8 + [BLACK]) == [{}] * 7 + [black, black, {}]


@pytest.mark.parametrize("other", [BLACK, 0, "00"])
def test_anything_but_red_breaks_the_streak(layouts, other):
    assert layouts(WaitForStreak(5), [RED] * 6 + [other] + [RED] * 6) == [{}] * 14


def test_any_streak_can_be_waited_for_while_the_money_lasts(layouts):
    strategy = WaitForStreak(5, watch="dozen 1", length=2, bet="high")
    assert layouts(strategy, [1, 2, 3], bankroll=9) == [{}, {}, {"high": 5}, {}]


def test_waiting_for_a_streak_leaves_another_strategys_bet_alone(layouts):
    assert layouts(FixedBets({"black": 10}) + WaitForStreak(5), [RED]) == [{"black": 10}] * 2


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        (FixedBets, ({},), "by name"),
        (FixedBets, ({17: 5},), "by name"),
        (FixedBets, ({"red": 0},), "stake"),
        (JamesBond, (-1,), "stake"),
        (WaitForStreak, (5, "red", 0), "length"),
    ],
)
def test_an_impossible_strategy_is_refused_when_it_is_made(kind, arguments, message):
    with pytest.raises(CasinoError, match=message):
        kind(*arguments)
