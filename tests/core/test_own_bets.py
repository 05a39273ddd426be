"""Bets and games that users write are held to the table's rules too."""

import copy
import pickle
from random import SystemRandom
from typing import NamedTuple

import attrs
import pytest

from casino import core, craps, roulette
from casino.core import BetRefused, CasinoError, CompoundBet, Outcome, OutcomeBet
from casino.core.progressions import Labouchere


@attrs.frozen
class Pays(core.Bet):
    odds: float

    def settle(self, throw, state):
        return self.win(self.odds) if throw.total == 7 else self.lose(0.5)


@attrs.frozen
class Moves(core.Bet):
    to: str

    def settle(self, throw, state):
        return self.travel(self.to)


@attrs.frozen
class Behind(core.Bet):
    """Counts rolls, and so is a contract after the first."""

    behind: str

    def settle(self, throw, state):
        return self.advance((self.progress or 0) + 1)

    @property
    def base(self):
        return self.behind


def seated(*bets, **rules):
    table = craps.Table(craps.Game(extra_bets=bets, **rules))
    return table, table.add_player("Ann", 200)


def test_odds_and_shares_may_be_floats():
    table, ann = seated(Pays("mine", 4.5))
    for dice in (3, 4), (1, 1):
        ann.bet("mine", 10)
        table.roll(*dice)
    assert ann.bankroll == 200 + 45 - 5


def spread(*names):
    return CompoundBet("mine", [craps.Game().bet(name) for name in names])


@pytest.mark.parametrize(
    ("saved", "given"),
    [(Pays("mine", 4.5), Pays("mine", 1.5)), (spread("yo", "aces"), spread("yo", "field"))],
)
def test_a_snapshot_knows_its_own_bet_from_another_of_that_name(saved, given):
    text = seated(saved)[0].dumps()
    assert craps.Table.loads(text, game=craps.Game(extra_bets=[saved])).game.bet("mine") == saved
    with pytest.raises(CasinoError, match="extra_bets"):
        craps.Table.loads(text, game=craps.Game(extra_bets=[given]))


@pytest.mark.parametrize(
    ("bet", "cause"),
    [
        (OutcomeBet("lucky", Outcome("Lucky", 5)), "could never win"),
        (Behind("mine", "Pass"), "canonical"),
    ],
)
def test_a_bet_that_could_not_work_is_refused_with_the_game(bet, cause):
    with pytest.raises(CasinoError, match=cause):
        craps.Game(extra_bets=[bet])


@pytest.mark.parametrize(
    ("bet", "cause"),
    [
        (spread("place 5", "place 6"), "can outlast an event"),
        (Moves("mine", "buy 4"), "cannot travel"),
        (Moves("mine", "nowhere"), "cannot travel"),
    ],
)
def test_a_decision_that_cannot_be_carried_out_changes_nothing(bet, cause):
    table, ann = seated(bet)
    ann.bet("mine", 200)
    with pytest.raises(CasinoError, match=cause):
        table.roll(2, 2)
    assert (ann.bankroll, ann.bets, table.point) == (0, {"mine": 200}, None)


def test_a_stake_that_travelled_past_the_maximum_can_still_be_lowered():
    table, ann = seated(Moves("mine", "place 4"), maximum=100)
    ann.keep({"mine": 100, "place 4": 100})
    table.roll(1, 1)
    ann.take_down("place 4", 10)
    assert ann.bets == {"place 4": 190}


def test_a_bet_goes_back_when_its_base_is_decided_even_as_it_makes_progress():
    table, ann = seated(Behind("mine", "field"))
    ann.keep({"field": 10, "mine": 10})
    assert [done.result for done in table.roll(3, 3).settlements] == ["lose", "returned"]
    assert (ann.bankroll, ann.bets) == (190, {})


def test_a_base_must_stay_while_a_contract_stands_behind_it():
    table, ann = seated(Behind("mine", "big 6"))
    ann.keep({"big 6": 10, "mine": 10})
    table.roll(1, 1)
    assert not ann.can_take_down("big 6")
    assert not ann.keep("big 6", 0)
    with pytest.raises(BetRefused, match="mine is a contract"):
        ann.take_down("big 6")
    assert ann.leave() == ()


class Tally(NamedTuple):
    heads: int = 0


@attrs.frozen(kw_only=True)
class Coin(core.Game):
    first_state = Tally()

    def make_events(self):
        return [core.RandomEvent([], side) for side in (0, 1)]

    def make_bets(self):
        return []

    def next_state(self, state, event):
        return Tally(state.heads + event.event_id)


def test_a_state_that_is_a_named_tuple_is_saved():
    table = core.Table(Coin())
    table.play(1)
    table.play(1)
    assert core.Table.loads(table.dumps(), game=Coin()).state.heads == 2


def test_a_builder_cannot_make_two_outcomes_of_one_name():
    class Patch(craps.ThrowBuilder):
        def build_throws(self, dice):
            super().build_throws(dice)
            dice.add_throw(craps.CrapsThrow(6, 6, [craps.OutcomeField(twelve=3)]))

    with pytest.raises(CasinoError, match="two different outcomes called 'Field'"):
        craps.Game(builder=Patch())


def test_games_are_equal_whatever_their_rule_is_called_or_their_class_is():
    @attrs.frozen(kw_only=True)
    class Mine(craps.Game):
        pass

    assert Mine() == Mine()
    assert roulette.Game(zero_rule="surrender") == roulette.Game(zero_rule="la partage")


def test_a_copy_of_a_table_has_players_of_its_own():
    table, ann = seated()
    ann.bet("field", 10)
    other = copy.copy(table)
    other.roll(1, 1)
    assert (ann.equity, other.players["Ann"].equity) == (200, 220)


def test_dice_and_wheels_on_the_systems_source_can_be_pickled():
    dice, wheel = pickle.loads(
        pickle.dumps([kind(rng=SystemRandom()) for kind in (craps.Dice, roulette.Wheel)])
    )
    assert dice.roll() in dice.throws
    assert wheel.spin() in wheel.bins


def test_a_generator_is_no_strategy():
    def lazy(player):
        yield player.keep("pass", 10)

    with pytest.raises(CasinoError, match="no yield"):
        craps.Table().add_player("Ann", 10, lazy)


def test_a_line_whose_first_bet_is_over_the_maximum_is_held_to_it():
    table = roulette.Table(roulette.Game(maximum=20))
    table.add_player("Ann", 100, Labouchere("red", 5))
    assert table.spin(1).settlements[0].stake == 20


@attrs.frozen
class AtLeastTen(Behind):
    """From 10 up to the stake on its base."""

    def limits(self, game, state, base):
        return game.chip_range(10, None)[0], base


@pytest.mark.parametrize(("base", "left"), [(11, 11), (10, 10), (9, None)])
def test_a_smaller_base_trims_the_bet_behind_it_and_returns_it_if_under_its_minimum(base, left):
    _, ann = seated(AtLeastTen("mine", "place 6"))
    ann.keep({"place 6": 30, "mine": 30})
    ann.keep("place 6", base)
    assert ann.bets.get("mine") == left
    assert ann.equity == 200


@attrs.frozen
class WithThePoint(core.Bet):
    """Even money that a point is on."""

    def settle(self, throw, state):
        return self.lose() if state.point is None else self.win(1)


def test_the_pieces_of_a_compound_bet_see_the_state_and_may_add_up_to_a_push():
    table, ann = seated(CompoundBet("mine", [WithThePoint("on"), craps.Game().bet("field")]))
    settled = []
    for dice in (2, 2), (2, 2):
        ann.bet("mine", 10)
        settled += table.roll(*dice).settlements
    assert [(done.result, done.net) for done in settled] == [("push", 0), ("win", 10)]


def test_a_piece_with_two_parts_is_held_to_its_limits_in_whole_chips():
    _, ann = seated(spread("yo", "yo"), chip=1, prop_minimum=5, prop_maximum=11)
    limits = ann.limits("mine")
    assert (limits.least, limits.most) == (6, 10)


def test_the_unit_of_a_compound_bet_divides_into_its_parts():
    _, ann = seated(spread("yo", "yo"), chip=1)
    assert ann.limits("mine").unit == 2


@attrs.frozen
class Charged(core.Bet):
    """Pushes on a 7, and wins even money on anything else, for a commission of 3."""

    in_advance: bool

    def settle(self, throw, state):
        return self.push() if throw.total == 7 else self.win(1)

    def commission(self, stake):
        return 3 if stake else 0

    @property
    def prepaid(self):
        return self.in_advance


@pytest.mark.parametrize("in_advance", [True, False])
def test_a_push_costs_no_commission(in_advance):
    table, ann = seated(Charged("mine", in_advance), chip=1)
    ann.bet("mine", 10)
    table.roll(3, 4)
    assert ann.bankroll == 200


@pytest.mark.parametrize(("stake", "net"), [(1, 0), (3, 0), (4, 1)])
def test_a_commission_on_a_win_takes_the_whole_win_at_most(stake, net):
    table, ann = seated(Charged("mine", in_advance=False), chip=1)
    ann.bet("mine", stake)
    table.roll(1, 1)
    assert ann.bankroll == 200 + net


@attrs.frozen
class EverySecondRoll(core.Bet):
    """Wins every second roll, and stays up. It is off unless it is called on."""

    can_be_called = True

    def settle(self, throw, state):
        return self.win(1, stays_up=True) if self.progress else self.advance("one roll")

    def works(self, state):
        return False


def test_a_bet_that_wins_and_stays_up_starts_again_and_keeps_its_call():
    table, ann = seated(EverySecondRoll("mine"))
    ann.bet("mine", 10)
    ann.set_working("mine", True)
    assert [len(table.roll(1, 1).settlements) for _ in range(4)] == [0, 1, 0, 1]
    assert (ann.bets, ann.equity) == ({"mine": 10}, 220)


def test_a_name_that_two_events_share_means_neither():
    heads, tails = Outcome("Heads", 1), Outcome("Tails", 1)

    class Toss(core.Game):
        def make_events(self):
            return [core.RandomEvent([side], name="toss") for side in (heads, tails)]

        def make_bets(self):
            return [OutcomeBet("heads", heads)]

    with pytest.raises(CasinoError, match="several events"):
        Toss().event("toss")


@attrs.frozen
class AnswersYesOrNo(core.Bet):
    def settle(self, throw, state):
        return throw.total > 7


@pytest.mark.parametrize("faces", [(5, 5), (1, 2)])
def test_a_settle_that_returns_no_decision_is_refused_and_nothing_is_paid(faces):
    table = craps.Table(craps.Game(extra_bets=[AnswersYesOrNo("high")]))
    ann = table.add_player("Ann", 100)
    ann.bet("high", 5)
    with pytest.raises(CasinoError, match=r"AnswersYesOrNo\.settle must return self\.win"):
        table.roll(*faces)
    assert ann.equity == 100


def test_a_bets_class_in_place_of_a_bet_is_refused():
    with pytest.raises(CasinoError, match="the class AnswersYesOrNo: give an instance"):
        craps.Game(extra_bets=[AnswersYesOrNo])
