"""The edge of one bet, against the published figures."""

import json
from fractions import Fraction as F
from math import sqrt

import pytest
from chuck_a_luck import ChuckALuck
from repeater import Repeater

from casino import craps, exact, roulette
from casino.core import BetRefused, CasinoError

CRAPS = craps.Game()


def each(table):
    """``{"place 4/10": "1/15"}`` as a name and an edge for each bet."""
    for names, edge in table.items():
        for name in names.split(", "):
            first, *others = name.split("/")
            yield first, F(edge)
            yield from ((f"{first.rpartition(' ')[0]} {n}", F(edge)) for n in others)


STANDARD = {
    "pass, come": "7/495",
    "dont pass, dont come": "3/220",
    "put 4/10": "1/3",
    "put 5/9": "1/5",
    "put 6/8, big 6/8, hard 6/8": "1/11",
    "pass odds, come odds 4/5/6/8/9/10, put odds 4/5/6/8/9/10": "0",
    "dont pass odds, dont come odds 4/5/6/8/9/10": "0",
    "place 4/10": "1/15",
    "place 5/9": "1/25",
    "place 6/8": "1/66",
    "place to lose 4/10": "1/33",
    "place to lose 5/9": "1/40",
    "place to lose 6/8": "1/55",
    "buy 4/5/6/8/9/10": "1/21",
    "lay 4/10": "1/41",
    "lay 5/9": "1/31",
    "lay 6/8": "1/25",
    "hard 4/10, number 3/11, any craps, c and e, hop 2-5/1-2": "1/9",
    "field": "1/18",
    "number 2/12, hi lo, hop 3-3": "5/36",
    "any 7": "1/6",
    "horn": "1/8",
    "horn high 2/12": "23/180",
    "horn high 3/11": "11/90",
    "world": "2/15",
}


@pytest.mark.parametrize(("bet", "edge"), list(each(STANDARD)), ids=str)
def test_every_craps_bet_has_its_published_edge(bet, edge):
    found = exact.house_edge(CRAPS, bet)
    assert (found, type(found)) == (edge, F)


@pytest.mark.parametrize(
    ("bet", "percent"), [("fire", 20.763), ("small", 18.303), ("tall", 18.303), ("all", 20.609)]
)
def test_every_side_bet_has_its_published_edge(bet, percent):
    assert round(100 * float(exact.house_edge(CRAPS, bet)), 3) == percent


class TripleTwelve(craps.ThrowBuilder):
    def field(self):
        return craps.OutcomeField(twelve=3)


@pytest.mark.parametrize(
    ("rules", "table"),
    [
        ({"crapless": True}, {"pass, come": "373/6930", "pass odds, come odds 2/11": "0"}),
        ({"crapless": True}, {"place 2/12": "1/14", "place 3/11": "1/16"}),
        ({"commission_on_win": True}, {"buy 4/10": "1/60", "buy 5/9": "1/50", "buy 6/8": "1/44"}),
        ({"commission_on_win": (4, 10)}, {"buy 4/10": "1/60", "buy 5/9": "1/21"}),
        ({"commission": 0}, {"buy 4, lay 6": "0"}),
        ({"payouts": {"field 12": 3}}, {"field": "1/36"}),
        ({"payouts": {"field 2": 3, "field 12": 3}}, {"field": "0"}),
        ({"payouts": {"number 2": 31}}, {"number 2": "1/9", "horn": "17/144"}),
        ({"payouts": {"any 7": 6}}, {"any 7": "-1/6"}),
        ({"builder": TripleTwelve()}, {"field": "1/36"}),
        ({"bar": 2}, {"dont pass": "3/220"}),
    ],
    ids=str,
)
def test_a_house_rule_changes_the_edge(rules, table):
    game, edges = craps.Game(**rules), dict(each(table))
    assert {bet: exact.house_edge(game, bet) for bet in edges} == edges


@pytest.mark.parametrize("rules", [{"chip": 1}, {"chip": 5, "minimum": 25, "maximum": 50}])
def test_with_no_amount_a_stake_is_found_that_is_paid_without_rounding(rules):
    game, edges = craps.Game(**rules), dict(each(STANDARD))
    assert {bet: exact.house_edge(game, bet) for bet in edges} == edges


@pytest.mark.parametrize(
    ("bet", "amount", "edge"),
    [
        ("place 6", 5, "1/11"),
        ("place 6", 6, "1/66"),
        # 39 wins 78 once in three, and the commission of 1.95 is rounded down to 1.
        ("buy 4", 39, "1/40"),
        # Odds of 1 win 2 on the 4 and 10, but only 1 on the others.
        ("pass odds", 1, F(8, 24) * F(1, 5) + F(10, 24) * F(1, 11)),
    ],
)
def test_with_an_amount_the_rounding_of_whole_dollars_counts(bet, amount, edge):
    assert exact.house_edge(craps.Game(chip=1), bet, amount=amount) == F(edge)


@pytest.mark.parametrize(
    ("wheel", "edge"), [("european", F(1, 37)), ("american", F(1, 19)), ("triple zero", F(1, 13))]
)
def test_every_bet_on_a_wheel_has_one_edge_but_the_american_top_line(wheel, edge):
    game = roulette.Game(wheel=wheel)
    expected = dict.fromkeys(game.bets, edge) | (
        {"top line": F(3, 38)} if wheel == "american" else {}
    )
    assert {bet: odds.edge for bet, odds in exact.odds_table(game).items()} == expected


@pytest.mark.parametrize(
    ("wheel", "rule", "edge", "dozen"),
    [
        ("european", "la partage", "1/74", "1/37"),
        ("american", "surrender", "1/38", "1/19"),
        ("european", "en prison", "19/1369", "1/37"),
    ],
)
def test_a_zero_rule_lowers_the_edge_of_even_money_bets_alone(wheel, rule, edge, dozen):
    game = roulette.Game(wheel=wheel, zero_rule=rule)
    edges = dict(each({"red, black, odd, even, low, high": edge, "dozen 1": dozen}))
    assert {bet: exact.house_edge(game, bet) for bet in edges} == edges


def test_loaded_dice_and_a_biased_wheel_are_priced():
    game = craps.Game(weights={(3, 4): 2, (4, 3): 2})
    wins = F(8 + 2, 38) + sum(2 * F(ways, 38) * F(ways, ways + 8) for ways in (3, 4, 5))
    assert exact.house_edge(game, "pass") == 1 - 2 * wins
    assert exact.house_edge(game, "any 7") == 1 - 5 * F(8, 38)
    assert exact.house_edge(roulette.Game(weights={"17": 2}), "straight 17") == 1 - 36 * F(2, 39)


@pytest.mark.parametrize(("number", "ways", "times", "odds"), [(2, 1, 2, 40), (6, 5, 6, 90)])
def test_a_users_side_bet_is_priced(number, ways, times, odds):
    game = craps.Game(extra_bets=[Repeater("repeater", number, times, odds)])
    assert exact.house_edge(game, "repeater") == 1 - (odds + 1) * F(ways, ways + 6) ** times


@pytest.mark.parametrize(
    ("bet", "edge"), [("single 1", "17/216"), ("triple", "5/36"), ("big", "1/36")]
)
def test_a_third_game_is_priced(bet, edge):
    assert exact.house_edge(ChuckALuck(), bet) == F(edge)


def test_the_pass_line_wins_244_495_after_557_165_rolls():
    odds = exact.bet_odds(CRAPS, "Pass")
    assert odds.chances == {"win": F(244, 495), "lose": F(251, 495)}
    assert (odds.bet, odds.mean_events) == ("pass", F(557, 165))
    assert odds.edge_per_event == F(7, 495) / F(557, 165)
    assert odds.stdev == pytest.approx(sqrt(1 - (7 / 495) ** 2))


def test_a_push_is_a_decision():
    chances = {"win": F(949, 1980), "lose": F(244, 495), "push": F(1, 36)}
    assert exact.bet_odds(CRAPS, "dont pass").chances == chances


def test_a_bet_with_several_payouts_has_a_chance_for_each():
    odds = exact.bet_odds(CRAPS, "field")
    assert odds.pmf == {-1: F(20, 36), 1: F(14, 36), 2: F(2, 36)}
    assert odds.stdev == pytest.approx(sqrt(42 / 36 - (1 / 18) ** 2))
    assert odds.pays == "1:1, 2:1"


@pytest.mark.parametrize(
    ("bet", "wins", "rolls"),
    [
        ("place 6", "5/11", "36/11"),
        ("hard 4", "1/9", "4"),
        ("hard 8", "1/11", "36/11"),
        ("pass odds", "67/165", "196/55"),
        ("come 4", "1/3", "4"),
        ("hop 2-5", "1/18", "1"),
    ],
)
def test_a_bet_is_followed_from_when_it_can_be_made_working_all_the_while(bet, wins, rolls):
    odds = exact.bet_odds(CRAPS, bet)
    assert (odds.chances["win"], odds.mean_events) == (F(wins), F(rolls))


@pytest.mark.parametrize(
    ("game", "bet", "amount", "reason"),
    [
        (CRAPS, "plase 6", None, "unknown_bet"),
        (craps.Game(excluded=["field"]), "field", None, "unknown_bet"),
        (CRAPS, "pass", 0, "bad_amount"),
        (CRAPS, "horn", "0.05", "bad_amount"),
        (craps.Game(minimum=10), "pass", 5, "below_minimum"),
        (craps.Game(maximum=10), "come", 11, "above_maximum"),
    ],
)
def test_a_bet_that_the_table_would_refuse_is_not_priced(game, bet, amount, reason):
    with pytest.raises(BetRefused) as caught:
        exact.house_edge(game, bet, amount)
    assert caught.value.reason == reason


@pytest.mark.parametrize(("total", "bet"), [(5, "place 6"), (7, "come"), (7, "pass odds")])
def test_a_bet_that_these_dice_never_allow_or_never_decide_is_refused(total, bet):
    faces = range(1, 7)
    game = craps.Game(weights={(a, b): int(a + b == total) for a in faces for b in faces})
    with pytest.raises(CasinoError, match="may never be made and decided"):
        exact.house_edge(game, bet)


def test_the_table_of_odds_lists_what_a_player_can_start_with_like_bets_on_one_row():
    table = exact.odds_table(craps.Game(excluded=["fire", "all"]))
    assert {"pass odds", "small"} <= table.keys()
    assert not {"fire", "come 6"} & table.keys()
    assert [
        "place 6/8",
        "7:6",
        "45.45%",
        "1.515%",
        "1/66",
        "3.27",
        "0.463%",
        "1.08",
    ] in table.rows()
    assert "place 6/8" in str(table)
    bets = json.loads(json.dumps(table.to_dict(), allow_nan=False))["bets"]
    assert {each["bet"]: each["exact_edge"] for each in bets}["pass"] == "7/495"


def test_a_bets_name_is_shown_as_text_in_a_notebook():
    game = craps.Game(excluded=["fire", "all"], extra_bets=[Repeater("<b>", 6, 2, 3)])
    assert "&lt;b&gt;" in exact.odds_table(game)._repr_html_()
