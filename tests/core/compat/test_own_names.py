"""Bets that describe themselves, and users' classes whose names are also ours."""

import json
import pickle
from fractions import Fraction

import attrs
import cloudpickle
import pytest

from casino import core, craps, exact, roulette, sim
from casino.core.progressions import Flat, Progression


@pytest.mark.parametrize(
    ("game", "name", "family", "label", "numbers"),
    [
        (craps.Game(), "place 6", "place", "Place 6", (6,)),
        (craps.Game(), "dont come odds 10", "dont come odds", "Don't come odds 10", (10,)),
        (craps.Game(), "hop 5-2", "hop", "Hop 2-5", (2, 5)),
        (craps.Game(), "field", "field", "Field", ()),
        (craps.Game(), "small", "small", "Small", (2, 3, 4, 5, 6)),
        (roulette.Game(), "00", "straight", "Straight 00", ("00",)),
        (roulette.Game(), "dozen 1", "dozen", "Dozen 1", tuple(map(str, range(1, 13)))),
        (roulette.Game(), "final 7", "final", "Final 7", ("7", "17", "27")),
    ],
)
def test_a_bet_knows_its_family_label_and_numbers(game, name, family, label, numbers):
    bet = game.bet(name)
    assert (bet.family, bet.label, bet.numbers) == (family, label, numbers)


@pytest.mark.parametrize(
    ("game", "name", "words"),
    [
        (craps.Game(payouts={"field 12": 3}), "field", "on 2 at 2:1; on 12 at 3:1"),
        (craps.Game(payouts={"hard 6": "19:2"}), "hard 6", "19:2"),
        (craps.Game(bar=2), "dont pass", "pushes on 2"),
        (craps.Game(commission_on_win=True), "buy 4", "2:1 less 5% of the stake (paid only on a"),
        (craps.Game(), "hop 2-5", "on 2-5 at 15:1"),
        (roulette.Game(payouts={"straight": 34}), "17", "on 17 at 34:1"),
        (roulette.Game(zero_rule="surrender"), "red", "only half"),
    ],
)
def test_a_description_gives_this_houses_rule(game, name, words):
    assert words in game.describe(name)


@pytest.mark.parametrize("slots", [True, False])
def test_a_users_own_fields_come_before_a_bets_properties(slots):
    @attrs.frozen(slots=slots)
    class Mine(core.Bet):
        numbers: frozenset
        family: int
        label: None

        def settle(self, throw, state):
            return self.win(2) if throw.total in self.numbers else self.lose()

    game = craps.Game(extra_bets=[Mine("mine 1", frozenset({6, 8}), 3, None)])
    assert exact.house_edge(game, "mine 1") == 1 - Fraction(3 * 10, 36)
    assert "mine 1" in str(exact.odds_table(game, ["mine 1"]))
    session = core.Session(bankroll=10, events=1)
    assert "mine 1: 1" in str(sim.simulate(game, Flat("mine 1", 1), session, n=1))


def test_a_snapshot_knows_a_bet_made_of_outside_bets_by_its_first_digest():
    house = roulette.Game()
    both = core.CompoundBet("both", [house.bet("red"), house.bet("dozen 1"), house.bet("17")])
    saved = json.loads(roulette.Table(roulette.Game(extra_bets=[both])).dumps())
    assert saved["code"] == {"extra_bets": "34882c5a541d1d9f"}  # as release 0.1.0 wrote it


@attrs.frozen
class Doubling(Progression):
    def units(self, losses):
        return 2 ** (losses or 0)

    def after(self, losses, net):
        return None if net > 0 else (losses or 0) + 1


@attrs.frozen
class DoublingLadder(Doubling):
    is_ladder = True


def test_a_users_martingale_has_a_long_run_at_a_table_with_a_maximum():
    game, lose = roulette.Game(maximum=40), 20 / 38
    mean_stake = (1 - lose) * (10 + 20 * lose) + 40 * lose**2
    found = exact.long_run(game, Doubling("red", 10))
    assert (found.edge, found.wagered_per_event) == pytest.approx((1 / 19, mean_stake), rel=1e-12)
    assert exact.long_run(game, DoublingLadder("red", 10)).exact_edge == Fraction(1, 19)


@pytest.mark.parametrize(
    ("table", "kind", "method"),
    [(craps.Table(), craps.Dice, "roll"), (roulette.Table(), roulette.Wheel, "spin")],
)
def test_a_table_throws_its_dice_or_spins_its_wheel(table, kind, method, monkeypatch):
    last = table.randomizer.ways[-1]
    monkeypatch.setattr(kind, method, lambda self: last)
    assert [table.play().event for _ in range(9)] == [last] * 9


def test_a_tables_dice_have_its_games_weights():
    weights = {(a, b): int((a, b) == (2, 5)) for a in range(1, 7) for b in range(1, 7)}
    assert craps.Table(craps.Game(weights=weights)).dice.roll().name == "2-5"


class WithAMethod(craps.Game):
    def limits(self):
        return "mine"


class WithAProperty(craps.Game):
    @property
    def side_bets(self):
        return lambda: "mine"


@attrs.frozen(kw_only=True, eq=False)
class FrozenWithAMethod(roulette.Game):
    def inside_total(self):
        return "mine"


@pytest.mark.parametrize(
    ("kind", "name"),
    [(WithAMethod, "limits"), (WithAProperty, "side_bets"), (FrozenWithAMethod, "inside_total")],
)
def test_a_games_own_method_keeps_its_name_where_an_option_has_it_too(kind, name):
    with pytest.warns(RuntimeWarning, match=f"{kind.__name__}.{name} hides"):
        game = kind(minimum=5)
    assert getattr(game, name)() == "mine"
    assert game.bets == kind.__base__(minimum=5).bets
    assert core.Table.loads(core.Table(game).dumps(), game=game).game == game


def rounding_up(decorate):
    """A new class, which has not been warned about, that tries to set an option in its body."""

    @decorate
    class Generous(craps.Game):
        win_rounding: str = "up"

    return Generous


def win_on_place_6(game):
    """What a stake of 5 wins at 7:6, which is 5.83 before rounding."""
    table = craps.Table(game)
    table.add_player("Ann", 100).bet("place 6", 5)
    table.roll(2, 2)
    return table.roll(3, 3).settlements[0].net


WAYS_TO_DECLARE = pytest.mark.parametrize(
    "decorate",
    [
        pytest.param(lambda kind: kind, id="attribute"),
        pytest.param(attrs.frozen(kw_only=True, eq=False), id="field"),
        pytest.param(attrs.frozen(kw_only=True, eq=False, slots=False), id="field without slots"),
    ],
)


@WAYS_TO_DECLARE
def test_a_hidden_option_is_ignored_and_the_warning_says_how_to_set_it(decorate):
    with pytest.warns(RuntimeWarning) as caught:
        game = rounding_up(decorate)(chip=1, win_rounding="up")
    (warning,) = caught
    assert "Generous.win_rounding hides the game's option" in str(warning.message)
    assert "Generous(win_rounding=...)" in str(warning.message)
    assert game.win_rounding == "up"
    assert win_on_place_6(game) == 5
    assert win_on_place_6(craps.Game(chip=1, win_rounding="up")) == 6


@WAYS_TO_DECLARE
@pytest.mark.parametrize("make", [lambda kind: kind(), lambda kind: kind.preset("strip")])
def test_the_warning_points_at_the_line_that_makes_the_game(decorate, make):
    with pytest.warns(RuntimeWarning) as caught:
        make(rounding_up(decorate))
    assert (caught[0].filename, caught[0].lineno) == (__file__, make.__code__.co_firstlineno)


@WAYS_TO_DECLARE
def test_a_clash_is_warned_about_once(decorate):
    kind = rounding_up(decorate)
    with pytest.warns(RuntimeWarning):
        game = kind()

    class Child(kind):
        pass

    # The suite makes an error of any other warning.
    assert kind() == attrs.evolve(game) == pickle.loads(cloudpickle.dumps(game))
    assert Child().win_rounding == "up"


def test_each_clash_has_a_warning_of_its_own():
    class Mine(craps.Game):
        limits = "mine"
        side_bets = "mine too"

    with pytest.warns(RuntimeWarning) as caught:
        game = Mine(limits={"field": (5, 50)})
    assert [str(each.message).split()[0] for each in caught] == ["Mine.limits", "Mine.side_bets"]
    assert game.bet_range(game.bet("field"), game.first_state) == (1, None)


def test_a_child_keeps_its_own_attribute_after_its_parent_has_made_a_game():
    class Parent(craps.Game):
        limits = "parent's"

    class Child(Parent):
        limits = "child's"

    with pytest.warns(RuntimeWarning):
        found = [Parent().limits, Child().limits]
    assert found == ["parent's", "child's"]


def test_a_plain_attribute_does_not_set_an_option_and_is_warned_about():
    class HighLimit(craps.Game):
        minimum = 25

    with pytest.warns(RuntimeWarning, match=r"HighLimit.minimum is ignored.*\(minimum=\.\.\.\)"):
        assert HighLimit().minimum is None
    assert HighLimit(minimum=10).minimum == 10


def test_a_subclass_that_hides_no_option_gets_no_warning():
    class Plain(craps.Game):
        motto = "no clash"

    @attrs.frozen(kw_only=True, eq=False)
    class HighLimit(craps.Game):
        minimum: int = 25
        bonus: int = 2

    assert win_on_place_6(Plain(chip=1, win_rounding="up")) == 6
    assert craps.Table(HighLimit()).add_player("Ann", 100).limits("pass").least == 25


def test_a_field_overrides_roulettes_builder_with_no_warning():
    class Lucky17(roulette.BinBuilder):
        def make_outcome(self, name, odds):
            return core.Outcome(name, 37 if name == "Straight 17" else odds)

    @attrs.frozen(kw_only=True, eq=False)
    class Lucky(roulette.Game):
        builder: roulette.BinBuilder = attrs.field(factory=Lucky17)

    assert exact.house_edge(Lucky(), "17") == 0
