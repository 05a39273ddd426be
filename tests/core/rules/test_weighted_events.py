import json
import pickle
from fractions import Fraction
from hashlib import sha256

import attrs
import pytest
from multiplier import Multiplier, european

from casino import core, craps, exact, history, roulette, sim
from casino.core import BadValue
from casino.core.progressions import Flat

HEADS = core.Outcome("heads", 1)
UP, DOWN = core.RandomEvent([HEADS], 1, "up"), core.RandomEvent([], 0, "down")


def coin(events, **options):
    class Coin(core.Game):
        def make_events(self):
            return events

        def make_bets(self):
            return [core.OutcomeBet("heads", HEADS)]

    return Coin(**options)


def tosses(table):
    return [table.play().event.name for _ in range(60)]


@pytest.mark.parametrize(
    "events", [{UP: 2, DOWN: 3}, [(UP, 2), (DOWN, 3)], [UP, (UP, 1), (DOWN, 3)]]
)
def test_weights_are_the_same_as_repeating_the_events(events):
    game, repeated = coin(events), coin([UP] * 2 + [DOWN] * 3)
    assert exact.house_edge(game, "heads") == Fraction(1, 5)
    assert tosses(core.Table(game, 1)) == tosses(core.Table(repeated, 1))
    run = Flat("heads", 1), core.Session(bankroll=20, events=9), 50, 1
    one, two = (sim.simulate(each, *run, engine="numpy") for each in (game, repeated))
    assert one.summary().mean == two.summary().mean


def test_the_houses_weights_multiply_the_games():
    assert coin({UP: 2, DOWN: 3}, weights={"up": 5}).events == {UP: 10, DOWN: 3}


@pytest.mark.parametrize("events", [{UP: 0.5}, {UP: -1}, {UP: 0}, [(1, UP)], UP, {UP: 10**13}])
def test_bad_weights_are_refused(events):
    with pytest.raises(BadValue, match=r"weight|make_events"):
        coin(events)


def test_a_weighted_table_is_saved_and_plays_on():
    table = roulette.Table(european, 3)
    table.spin()
    copies = roulette.Table.loads(table.dumps(), game=european), pickle.loads(pickle.dumps(table))
    assert tosses(copies[0]) == tosses(copies[1]) == tosses(table)


def test_a_snapshot_knows_when_the_weights_have_changed():
    with pytest.raises(BadValue, match="differs"):
        core.Table.loads(core.Table(coin({UP: 2, DOWN: 3})).dumps(), game=coin({UP: 2, DOWN: 4}))


def test_the_digest_of_repeated_events_lists_each_of_them():
    listed = ["Coin", [["up", [["heads", "1"]]]] * 2 + [["down", []]], ["heads"]]
    saved = json.loads(core.Table(coin([UP, UP, DOWN])).dumps())
    assert saved["code"]["class"] == sha256(json.dumps(listed).encode()).hexdigest()[:16]


def test_weighted_throws_can_have_a_ratio_of_sevens():
    class Shaved(craps.Game):
        def make_events(self):
            return [(throw, throw.d1) for throw in super().make_events()]

    assert exact.house_edge(Shaved(rolls_per_seven=5), "any 7") == 0


def test_events_with_no_colour_are_reported_and_halved():
    table = roulette.Table(Multiplier(wheel="european", zero_rule="la partage"))
    table.add_player("Ann", 100, Flat("red", 10))
    assert table.spin("0@49").settlements[0].net == -5
    assert table.spin("17@29").settlements[0].net == -10
    assert table.to_dict()["report"]["call"] == "17@29"
    with pytest.raises(BadValue, match="no spin of this game is called"):
        table.spin(17)


@pytest.mark.parametrize("name", ["neighbours 0", "final 7", "snake", "neighbours 5 by 1"])
def test_announced_bets_and_spreads_pay_the_houses_straights(name):
    table = roulette.Table(european)
    ann = table.add_player("Ann", 1000)
    ann.bet(name, 60)
    pocket = {"neighbours 0": 0, "final 7": 7}.get(name, 5)
    chips = {"neighbours 0": 5, "snake": 12}.get(name, 3)
    table.spin(f"{pocket}@299")
    assert ann.bankroll == 940 + 60 // chips * 300


def test_an_announced_bet_of_own_straights_tells_00_from_0():
    assert Multiplier().bet("neighbours 00").numbers == ("00", "1", "10", "13", "27")


@pytest.mark.parametrize(
    ("name", "stake", "net"),
    [("horn", 4, 47), ("world", 5, 46), ("hi lo", 2, 49), ("horn high 2", 5, 97)],
)
def test_the_horn_and_its_kin_pay_the_houses_numbers(name, stake, net):
    @attrs.frozen
    class Aces(core.Bet):
        def settle(self, throw, state):
            return self.win(50) if throw.total == 2 else self.lose()

    class House(craps.Game):
        def make_bets(self):
            return [Aces(b.name) if b.name == "number 2" else b for b in super().make_bets()]

    table = craps.Table(House())
    table.add_player("Ann", 100).bet(name, stake)
    assert table.roll(1, 1).settlements[0].net == net


def test_fairness_takes_any_game():
    tested = history.fairness(coin({UP: 2, DOWN: 3}), ["up"] * 60 + [DOWN] * 40)
    assert tested.fits[0].statistic == pytest.approx(20**2 / 40 + 20**2 / 60)
    assert tested.suspect
    assert "100 events" in str(tested)
