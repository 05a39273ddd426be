"""Strategies and bets that are legal but unusual."""

import random
from fractions import Fraction

import attrs
import pytest

from casino import core, craps, exact, sim
from casino.core import BetRefused, Session, Strategy

GAME = craps.Game()


def test_a_strategy_that_changes_itself_starts_each_session_afresh():
    class Counting(Strategy):
        stake = 0

        def play(self, player):
            self.stake += 1
            player.keep("field", self.stake)

    results = sim.simulate(GAME, Counting(), Session(bankroll=99, events=3), 3, engine="table")
    assert list(results.wagered) == [1 + 2 + 3] * 3


def test_chance_in_a_rare_situation_is_caught():
    whim = random.Random(1)

    def when_ahead(player):
        player.keep("pass", 10)
        if player.can_afford(100):
            player.keep("field", whim.choice([1, 2, 3]))

    question = GAME, when_ahead, Session(bankroll=30, events=20), 3000, 3
    with pytest.warns(RuntimeWarning, match="whim"):
        assert sim.simulate(*question).engine == "table"


def test_a_bet_that_cannot_be_paid_for_raises_and_points_to_keep():
    with pytest.raises(BetRefused, match=r"player\.keep returns False"):
        sim.simulate(GAME, lambda player: player.bet("field", 10), Session(bankroll=5, events=3))


def test_a_bet_that_cannot_be_called_on_is_priced_with_its_time_off():
    @attrs.frozen
    class Sleepy(core.Bet):
        def works(self, state):
            return state.point is not None

        def settle(self, throw, state):
            if throw.total == 6 or (throw.total == 7 and state.point is None):
                return self.win(1)
            return self.lose() if throw.total == 7 else None

    # Only rolls with a point on count: five ways to win against six to lose.
    assert exact.house_edge(craps.Game(extra_bets=[Sleepy("mine")]), "mine") == Fraction(1, 11)


@pytest.mark.parametrize(("engine", "ran"), [("auto", "table"), ("numpy", "numpy")])
def test_a_strategy_that_never_repeats_itself_goes_to_the_table_by_default(engine, ran):
    @attrs.frozen
    class Historian(Strategy):
        seen: tuple = ()

        def play(self, player):
            player.keep("field", 1)
            return Historian((*self.seen, player.event))

    results = sim.simulate(
        GAME, Historian(), Session(bankroll=99, events=12), 250, 1, engine=engine
    )
    assert results.engine == ran
    assert set(results.wagered) == {12}
