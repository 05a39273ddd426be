"""Bets that describe themselves, and users' classes whose names are also ours."""

import json
from fractions import Fraction

import attrs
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
    game = kind(minimum=5)
    assert getattr(game, name)() == "mine"
    assert game.bets == kind.__base__(minimum=5).bets
    assert core.Table.loads(core.Table(game).dumps(), game=game).game == game
