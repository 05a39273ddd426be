"""A mistake that leaves no trace in the figures is put into words. Sound code hears nothing."""

import warnings
from decimal import Decimal
from itertools import permutations
from math import prod

import attrs
import pytest

from casino import craps, exact, roulette, sim
from casino.core import Session
from casino.core.progressions import Flat

WHEEL, DICE = roulette.Game(), craps.Game()
EVENING = Session(bankroll=300, events=100)
SHORT = Session(bankroll=5000, events=10)


def said_by(run):
    """What a run gives, and the text of each warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer = run()
    return answer, [str(each.message) for each in caught]


class Doubler:
    def __init__(self, guard):
        self.guard = guard
        self.stake = 10

    def play(self, player):
        if player.lost("red"):
            self.stake *= 2
        elif player.won("red"):
            self.stake = 10
        if self.guard(player, self.stake):
            player.keep("red", self.stake)


def or_leave(player, stake):
    return player.has(stake) or player.leave()


HIDING = [
    lambda player, stake: player.has(stake),
    lambda player, stake: player.bankroll >= stake,
    lambda player, stake: player.spendable - stake >= 0,
    or_leave,
]


@pytest.mark.parametrize("engine", ["auto", "table", "numba"])
@pytest.mark.parametrize("guard", HIDING)
def test_a_guard_that_hides_ruin_is_told_once_and_is_in_the_report(guard, engine):
    results, said = said_by(
        lambda: sim.simulate(WHEEL, Doubler(guard), EVENING, 200, 1, engine=engine)
    )
    (sentence,) = said
    assert "hides ruin" in sentence
    assert "can_afford" in sentence
    assert results.summary().warnings == (sentence,)


def test_the_solvers_are_told_of_a_guard_too():
    session = Session(bankroll=70, events=20)
    with pytest.warns(RuntimeWarning, match="hides ruin"):
        exact.solve(WHEEL, Doubler(HIDING[0]), session)
    with pytest.warns(RuntimeWarning, match="hides ruin"):
        exact.bankroll_needed(WHEEL, Doubler(HIDING[0]), events=20, unit=10)


def waits_for_black(player):
    if player.would_have_won("black") and player.has(5):
        player.keep("red", 5)


def quits_ahead(player):
    if player.bankroll >= 320:
        player.leave()
    else:
        player.keep("red", 10)


def keeps_half_back(player):
    if player.bankroll > 150:
        player.keep("red", 10)


@pytest.mark.parametrize(
    "strategy",
    [
        waits_for_black,
        quits_ahead,
        keeps_half_back,
        Doubler(lambda player, stake: player.can_afford(stake)),
    ],
)
def test_a_strategy_that_stands_aside_by_choice_is_not_warned(strategy):
    assert said_by(lambda: sim.simulate(WHEEL, strategy, EVENING, 200, 1))[1] == []


NEVER_TRUE = [
    (WHEEL, lambda player: player.event == 17, r"\.name"),
    (WHEEL, lambda player: player.event in range(13, 25), r"\.name"),
    (WHEEL, lambda player: player.event == "red", r"\.name"),
    (DICE, lambda player: player.event == 7, r"\.total"),
    (DICE, lambda player: "inside" in player.bets, "it is a spread"),
    (DICE, lambda player: player.bets.get("plce 6"), "did you mean 'place 6'"),
    (DICE, lambda player: 6 in player.bets, "give the bet's name"),
]


@pytest.mark.parametrize("engine", ["auto", "table"])
@pytest.mark.parametrize(("game", "question", "way_out"), NEVER_TRUE)
def test_a_question_that_is_never_true_stays_false_and_is_told_once(
    game, question, way_out, engine
):
    def bets_if_so(player):
        if question(player):
            player.keep(next(iter(game.bets)), 5)

    with pytest.warns(RuntimeWarning, match=way_out) as caught:
        results = sim.simulate(game, bets_if_so, SHORT, 50, 1, engine=engine)
    assert len(caught) == 1
    assert str(caught[0].message) in results.summary().warnings
    assert not results.wagered.any()


def test_at_a_live_table_the_warning_points_to_the_users_line():
    table = roulette.Table()
    event = table.spin(17).event
    with pytest.warns(RuntimeWarning) as caught:
        assert event != 17
    assert caught[0].filename == __file__


def test_a_name_made_from_the_state_is_an_ordinary_question():
    def asks(player):
        total = player.event and player.event.total
        if f"place {total}" in player.bets or f"place {player.state.point}" in player.bets:
            player.keep("field", 1)

    assert said_by(lambda: sim.simulate(DICE, asks, SHORT, 50, 1))[1] == []


def test_the_report_shows_the_memory_that_a_tried_strategy_starts_with():
    strategy = Doubler(lambda player, stake: True)
    table = roulette.Table()
    table.add_player("Ann", 1000, strategy)
    for _ in range(3):
        table.spin(0)
    results = sim.simulate(WHEEL, strategy, Session(bankroll=1000, events=1), 5, 1)
    assert set(results.wagered) == {40}
    assert "stake=40" in str(results.summary())


@pytest.mark.parametrize("engine", ["auto", "table", "numpy"])
def test_an_amount_times_a_float_gets_a_note_with_the_fix(engine):
    with pytest.raises(TypeError) as error:
        sim.simulate(WHEEL, lambda it: it.keep("red", it.bankroll * 0.05), SHORT, 5, engine=engine)
    assert any('Decimal("0.05")' in note for note in error.value.__notes__)


def test_the_fix_in_that_note_works():
    def a_twentieth(player):
        player.keep("red", player.bankroll * Decimal("0.05"))

    results = sim.simulate(WHEEL, a_twentieth, Session(bankroll=100, events=1), 5, 1)
    assert set(results.wagered) == {5}


@attrs.frozen
class ThreeFields(craps.SideBet):
    """Pays 10 to 1 for three of 3, 4, 10 and 11 before a 7."""

    def settle(self, throw, state, /):
        seen = self.progress or frozenset()
        if throw.total == 7:
            return self.lose()
        if throw.total not in (3, 4, 10, 11) or throw.total in seen:
            return None
        return self.win(10) if len(seen) == 2 else self.advance(seen | {throw.total})


def test_a_bet_too_large_to_price_is_marked_as_an_estimate_until_the_limit_is_raised():
    game = craps.Game(extra_bets=[ThreeFields("three")])
    results = sim.simulate(game, Flat("three", 1), Session(bankroll=500, events=50), 400, 1)
    # Each new number must come before a 7, which has six ways.
    ways = {3: 2, 4: 3, 10: 3, 11: 2}
    chance = sum(
        prod(ways[n] / (16 - sum(ways[m] for m in order[:i])) for i, n in enumerate(order))
        for order in permutations(ways, 3)
    )
    priced = results.by_bet()
    assert priced["three"].edge == pytest.approx(1 - 11 * chance)
    assert "estimate" not in str(priced)

    estimated = results.by_bet(limit=2)
    assert "estimate" in str(estimated)
    assert 0 < abs(estimated["three"].loss - priced["three"].loss) < 4 * estimated["three"].stderr
