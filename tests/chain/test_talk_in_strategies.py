from contextlib import suppress

import numpy as np
import pytest

from casino import craps, exact, sim
from casino.core import BetRefused, Session


def talker(player):
    if not player.bets and player.state.point is None:
        player.say("10 on the line and 22 inside" if player.has(32) else "1 on the field")
    for phrase in "same bet", "max odds", "power press the 8", "half press it", "come 5":
        with suppress(BetRefused):
            player.say(phrase)
    if player.lost("come"):
        with suppress(BetRefused):
            player.say("take me down, then 1 yo")


@pytest.mark.parametrize("engine", ["numpy", "numba"])
def test_every_engine_hears_the_same(engine):
    if engine == "numba":
        pytest.importorskip("numba")
    question = craps.Game(), talker, Session(bankroll=2000, events=12)
    slow, fast = (sim.simulate(*question, n=40, seed=1, engine=e) for e in ("table", engine))
    assert np.array_equal(slow.final, fast.final)


def test_the_solver_hears_a_phrase():
    def field(player):
        player.say("same bet" if player.settlements else "18 on the field")

    answer = exact.solve(craps.Game(), field, Session(bankroll=100, events=3))
    # The field takes 1 in 18.
    assert answer.mean == pytest.approx(100 - 3)
