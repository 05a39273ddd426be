"""A strategy that bets with ``player.say`` plays alike in every engine, and in the solver."""

from contextlib import suppress

import pytest

from casino import craps, exact
from casino.core import BetRefused, Session


def says(*phrases):
    def talker(player):
        for phrase in phrases:
            with suppress(BetRefused):
                player.say(phrase)

    return talker


@pytest.mark.parametrize(
    "phrases",
    [
        ("same bet", "take pass to 10 and take place 8 to 6", "max odds", "come 5"),
        ("power press the 8", "half press it", "take hard 6 to 1", "place 8 6; working"),
        ("same bet", "take me down, then 5 on the field and 1 yo", "same bet", "nonsense"),
        ("again", "take pass to 5", "double odds", "come 5", "take come odds"),
    ],
)
def test_every_engine_hears_the_same(as_at_the_table, phrases):
    as_at_the_table(craps.Game(), says(*phrases), Session(bankroll=90, events=10), n=60)


def test_the_solver_hears_a_phrase():
    def field(player):
        player.say("same bet" if player.settlements else "18 on the field")

    answer = exact.solve(craps.Game(), field, Session(bankroll=100, events=3))
    # The field takes 1 in 18.
    assert answer.mean == pytest.approx(100 - 3)
