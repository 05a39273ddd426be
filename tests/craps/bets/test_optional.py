"""The side bets that a house must ask for."""

import pickle
from fractions import Fraction

import attrs
import pytest

from casino import core, craps, exact, sim
from casino.core import BadValue, Reason

EVERY = ["repeater", "different doubles", "sharp shooter", "ride the line", "replay"]
EVERY += ["low dice", "high dice", "under 7", "over 7"]
HOUSE = craps.Game(side_bets=EVERY)
REPEATERS = {2: 18.367, 3: 21.875, 4: 19.753, 5: 18.080, 6: 20.621}
PUBLISHED = {
    **{f"repeater {n}": edge for low, edge in REPEATERS.items() for n in (low, 14 - low)},
    "sharp shooter": 21.874,
    "ride the line": 10.604,
    "replay": 24.806,
    "different doubles": 100 * 43 / 154,
    **dict.fromkeys(["low dice", "high dice"], 100 / 18),
    **dict.fromkeys(["under 7", "over 7"], 100 / 6),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_has_its_published_edge(name):
    assert 100 * exact.house_edge(HOUSE, name) == pytest.approx(PUBLISHED[name], abs=5e-4)


def test_none_is_offered_unless_asked_for():
    assert HOUSE.bets.keys() - craps.Game().bets.keys() == PUBLISHED.keys()
    one = craps.Game(side_bets=["Repeater-6"])
    assert one.bets.keys() - craps.Game().bets.keys() == {"repeater 6"}
    assert craps.Game.from_toml(HOUSE.to_toml()) == HOUSE == pickle.loads(pickle.dumps(HOUSE))


@pytest.mark.parametrize(
    ("name", "throws", "net"),
    [
        ("repeater 3", [3, 4, 3, 3], 49),
        ("repeater 2", [2, 7], -1),
        ("different doubles", [(1, 1), (2, 2), (2, 2), (5, 5), 7], 4),
        ("different doubles", [(n, n) for n in range(1, 7)], 100),
        ("sharp shooter", [7, 4, 4, 4, 4, 11, 6, 6, 5, 7], 5),
        ("sharp shooter", [6] * 20, 299),
        ("ride the line", [7, 11, 2, 4, 4, 7, 5, 7], 2),
        ("replay", [6] * 6 + [5] * 6 + [4, 7], 95),
        ("replay", [5] * 6 + [6] * 10 + [4, 7], 100),
        ("replay", [6] * 8 + [8] * 8 + [4, 7], 100),
        ("replay", [10] * 8, 1000),
        ("replay", [4, 4, 4, 4, 10, 10, 5, 7], -1),
    ],
)
def test_each_is_paid_on_its_last_roll_and_survives_snapshots(sit, name, throws, net):
    table, ann = sit(side_bets=EVERY)
    ann.bet(name, 1)
    for throw in throws[:-1]:
        assert not table.results(throw)
        table = type(table).loads(table.dumps())
    assert table.results(throws[-1])[name][1] == net


def test_a_natural_sets_ride_the_line_going(sit, refused):
    table, ann = sit(side_bets=EVERY)
    ann.bet({"ride the line": 1, "sharp shooter": 1})
    table.rolls(11)
    assert refused(ann.bet, "ride the line", 1) is Reason.WRONG_TIME
    assert refused(ann.take_down, "ride the line") is Reason.CONTRACT_BET
    assert refused(ann.bet, "repeater 2", 1) is Reason.WRONG_TIME
    ann.bet("sharp shooter", 1)
    table.rolls(4)
    assert refused(ann.bet, "replay", 1) is Reason.WRONG_TIME


def test_payouts_reach_them():
    game = craps.Game(side_bets=EVERY, payouts={"repeater 2": "49 for 1", "low dice 2": 7})
    assert exact.house_edge(game, "repeater 2") == exact.house_edge(game, "low dice") == 0
    assert "48:1" in game.describe("repeater 2")


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"side_bets": ["repeeter"]}, "did you mean 'repeater'"),
        ({"side_bets": "repeater"}, "must be a list"),
        ({"side_bets": ["replay"], "crapless": True}, "crapless"),
        ({"payouts": {"sharp shooter 3": 6}}, "in side_bets"),
    ],
)
def test_impossible_houses_are_refused(rules, words):
    with pytest.raises(BadValue, match=words):
        craps.Game(**rules)


def test_a_users_own_bet_keeps_its_name():
    @attrs.frozen
    class Mine(craps.SideBet):
        def settle(self, throw, state):
            return self.lose()

    game = craps.Game(side_bets=["repeater"], extra_bets=[Mine("Repeater 2")])
    assert exact.house_edge(game, "repeater 2") == 1
    assert exact.house_edge(game, "repeater 12") == Fraction(9, 49)


def test_the_engines_agree():
    def everything(player):
        for name in ("repeater 4", "different doubles", "ride the line", "high dice"):
            player.keep(name, 1)

    session = core.Session(bankroll=100, events=20)
    table, quick = (
        sim.simulate(HOUSE, everything, session, 30, 1, engine=engine).final.tolist()
        for engine in ("table", "numpy")
    )
    assert table == quick
