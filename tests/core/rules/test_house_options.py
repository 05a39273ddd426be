"""Limits by bet, rounding, pay tables, and minimums for several bets together."""

from fractions import Fraction

import attrs
import pytest
from click.testing import CliRunner

from casino import craps, exact, history, roulette, search, sim
from casino.cli.program import casino
from casino.core import BadValue, BetRefused, Reason, Result, Session
from casino.core.progressions import Flat, Martingale, ShareOfBankroll
from casino.craps.strategies import PassLine

TOTAL = roulette.Game(chip=1, minimum=20, inside_total=15)
SHORT = Session(bankroll=100, events=3)


def seat(game, bankroll=1000, strategy=None):
    table = (craps if game.name == "craps" else roulette).Table(game, seed=1)
    return table, table.add_player("Ann", bankroll, strategy)


def ends(limits):
    return limits.least, limits.most


def test_a_bets_limits_come_before_its_familys_and_those_before_the_general():
    limits = {"Straight": (2, 30), 17: (None, 50), "dozen": (1, None)}
    _, ann = seat(roulette.Game(chip=1, minimum=10, maximum=500, limits=limits))
    legal = ann.legal_bets()
    assert [ends(legal[name]) for name in ("5", "17", "dozen 2", "red", "neighbours 17")] == [
        (2, 30),
        (2, 50),
        (1, 500),
        (10, 500),
        (10, 150),
    ]
    assert ann.refusal("5", 31).reason is Reason.ABOVE_MAXIMUM
    assert "at least 2 and at most 50" in ann.game.describe("17")


@pytest.mark.parametrize(("flat", "most"), [(10, 30), (100, 100)])
def test_odds_keep_to_their_multiple_and_their_limits(flat, most):
    table, ann = seat(craps.Game(limits={"pass odds": (10, 100)}))
    ann.bet("pass", flat)
    table.roll(2, 2)
    assert ends(ann.limits("pass odds")) == (10, most)


@pytest.mark.parametrize(("flat", "bankroll"), [(2, 100), (10, 15)])
def test_a_strategy_goes_without_odds_that_it_cannot_bring_to_their_least(flat, bankroll):
    game = craps.Game(limits={"pass odds": (10, None)})
    table, ann = seat(game, bankroll, PassLine(flat, odds="max"))
    table.roll(2, 2), table.roll(1, 2)
    assert dict(ann.bets) == {"pass": flat}


def test_limits_reach_the_solver_and_the_cheapest_bet():
    game = craps.Game(chip=1, limits={"place": (25, None)})
    assert exact.bet_odds(game, "place 6").stake == 30
    house = roulette.Game(chip=1, minimum=10, inside_minimum=10, limits={"column": (2, None)})
    assert exact.solve(house, Flat("column 1", 2), Session(bankroll=4, events=1)).pmf.keys() == {
        2,
        8,
    }


def test_limits_reach_the_best_play():
    game = roulette.Game(chip=1, limits={"red": (None, 30)})
    plan = search.best_play(game, Session(bankroll=57, target=100), "red", 1)
    assert plan.value == pytest.approx(0.521579, abs=1e-6)


def test_wins_may_be_rounded_up():
    game = craps.Game(chip=1, win_rounding="up")
    # 5 on the 6 wins 35/6, paid as 6: the true odds.
    assert exact.house_edge(game, "place 6", 5) == 0
    assert exact.house_edge(game, "place 6", 6) == Fraction(1, 66)
    half = roulette.Game.preset("french", chip=1, win_rounding="up")
    assert exact.house_edge(half, "red", 1) == Fraction(1, 37)
    plan = search.best_play(game, Session(bankroll=5, target=11), "place 6", 5)
    assert plan.value == pytest.approx(5 / 11)


def test_payouts_read_for_one_and_have_every_field_number():
    assert craps.Game(payouts={"number 2": "31 for 1", "field 3": 1}) == craps.Game()
    game = craps.Game(payouts={"field 3": "3 FOR 1", "field 12": 3})
    assert exact.house_edge(game, "field") == Fraction(1, 36) - Fraction(2, 36)
    assert "field 3" not in craps.Game().pay_table


def test_place_and_buy_bets_may_work_on_a_come_out():
    table, ann = seat(craps.Game(place_working=True))
    ann.bet({"place 6": 6, "buy 4": 20, "hard 8": 1})
    assert [each.bet for each in table.roll(3, 4).settlements] == ["place 6", "buy 4"]


@pytest.mark.parametrize(
    ("rule", "edge"), [("lose", "19/1369"), ("hold", "1/74"), ("win", "18/1369")]
)
def test_a_second_zero(rule, edge):
    game = roulette.Game(wheel="european", zero_rule="en prison", second_zero=rule)
    assert exact.house_edge(game, "red") == Fraction(edge)


def test_less_than_the_inside_total_is_handed_back():
    table, ann = seat(TOTAL, strategy=Flat("black", 20))
    ann.bet({"17": 4, "neighbours 5": 10})
    results = [each.result for each in table.spin(17).settlements]
    assert (results, ann.bankroll) == ([Result.RETURNED, Result.RETURNED, Result.WIN], 1020)
    ann.bet({"17": 5, "neighbours 9": 10})
    table.spin(17)
    assert ann.bankroll == 1040 + 5 * 35 - 10
    assert exact.house_edge(TOTAL, "17") == Fraction(1, 19)


@pytest.mark.parametrize(
    "play",
    [
        lambda few: seat(TOTAL, strategy=few)[0].spin(),
        lambda few: sim.simulate(TOTAL, few, SHORT, 5, engine="table"),
        lambda few: sim.simulate(TOTAL, few, SHORT, 5, engine="numpy"),
        lambda few: exact.solve(TOTAL, few, SHORT),
        lambda few: exact.long_run(TOTAL, few),
        lambda few: history.replay(TOTAL, few, ["1"], 100, n=100),
    ],
)
def test_a_strategy_that_leaves_less_raises(play):
    with pytest.raises(BetRefused, match="add up to at least 15; the strategy left 14"):
        play(Flat({"17": 7, "18": 7}))
    play(Flat({"17": 7, "18": 8}))


def test_to_go_all_in_with_less_than_the_total_is_the_end():
    game = roulette.Game(chip=1, inside_total=15)
    found = exact.solve(
        game, Martingale("17", 15, when_short="all in"), attrs.evolve(SHORT, bankroll=25)
    )
    assert found.pmf[10] == pytest.approx(37 / 38)


def test_a_share_of_the_bankroll_is_held_to_the_total():
    table, _ = seat(TOTAL, 100, ShareOfBankroll("17"))
    assert table.spin(1).settlements[0].stake == 15


def test_the_best_play_keeps_to_the_total_or_refuses():
    session = Session(bankroll=20, target=21)
    # She has one bet of 15 or more, where stakes of 1 would give her twenty.
    assert search.best_play(TOTAL, session, "straight", 1).value == pytest.approx(1 / 38)
    with pytest.raises(BadValue, match="at_once=1"):
        search.best_play(TOTAL, session, ["17", "18"], 1, at_once=2)


@pytest.mark.parametrize(
    "game",
    [
        craps.Game.preset("bubble", limits={"pass odds": (10, None)}, win_rounding="up"),
        craps.Game(payouts={"field 9": "5 for 2"}),
        roulette.Game.preset("strip", limits={"split 17-20": "2.00-"}),
        roulette.Game(zero_rule="en prison", second_zero="hold"),
    ],
)
def test_the_options_are_saved(game):
    table, _ = seat(game)
    assert type(game).from_toml(game.to_toml()) == game == type(table).loads(table.dumps()).game


@pytest.mark.parametrize(
    ("kind", "rules", "words"),
    [
        (craps, {"limits": {"hardd": (1, 2)}}, "did you mean 'hard'"),
        (craps, {"limits": {"hard": 5}}, "a least and a most"),
        (craps, {"limits": {"hard": (0, 5)}}, "more than 0"),
        (craps, {"limits": {"hard": (600, None)}, "maximum": 500}, "hard 4 .600. is above"),
        (craps, {"limits": {"pass odds": (9, 5)}}, "is above"),
        (craps, {"limits": {"hard": (1.5, 5)}, "chip": 1}, "hard 4.*whole chips"),
        (craps, {"limits": {"yo": (1, 5), "number 11": (1, 6)}}, "twice"),
        (craps, {"win_rounding": "nearest"}, "win_rounding"),
        (craps, {"payouts": {"any 7": "1 for 1"}}, "more than 0"),
        (craps, {"payouts": {"any 7": "five for 1"}}, "five for 1"),
        (roulette, {"second_zero": "hold"}, "en prison"),
        (roulette, {"inside_total": 1.5, "chip": 1}, "inside_total"),
    ],
)
def test_impossible_houses_are_refused(kind, rules, words):
    with pytest.raises(BadValue, match=words):
        kind.Game(**rules)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(craps, name) for name in ("limits", "win_rounding", "side_bets", "place_working")]
    + [(roulette, name) for name in ("second_zero", "inside_total")],
)
def test_a_users_own_option_keeps_its_name(kind, name):
    subclass = attrs.make_class(
        "Mine", {name: attrs.field(default="up")}, (kind.Game,), frozen=True
    )
    with pytest.warns(RuntimeWarning, match=f"Mine.{name} hides"):
        mine = subclass()
    assert getattr(mine, name) == "up"
    assert dict(mine.bets) == dict(kind.Game().bets)
    assert all(mine.describe(bet) == kind.Game().describe(bet) for bet in [*mine.bets][:3])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("odds|craps|repeater 2|--side-bet|repeater|--payout|repeater 2=49 for 1", "48:1"),
        ("odds|craps|low dice|over 7|--rules|bubble|--side-bet|over-7|--place-off", "1/18"),
        ("odds|craps|hard 4|--limit|hard=5-|--win-rounding|up", "'hard': [5, 'usual']"),
        ("odds|roulette|red|--rules|european|--zero-rule|en-prison|--second-zero|hold", "1/74"),
        ("odds|roulette|17|--inside-total|15", "inside_total=15"),
    ],
)
def test_the_command_line_has_them(typed, shown):
    result = CliRunner().invoke(casino, typed.split("|"))
    assert (result.exit_code, shown in result.output) == (0, True), result.output


@pytest.mark.parametrize(
    "vary",
    [
        "limit.pass=1-30,none",
        "side-bet=repeater,none",
        "win-rounding=down,up",
        "place-working=yes,no",
    ],
)
def test_a_sweep_varies_them(vary):
    typed = ["sweep", "craps", "pass-line", "--bankroll", "50", "--events", "3", "--exact"]
    result = CliRunner().invoke(casino, [*typed, "--vary", vary])
    assert result.exit_code == 0, result.output
