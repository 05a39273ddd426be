"""A strategy's exception reaches the caller, with all that is needed to see it again."""

import re
import traceback

import pytest

from casino import craps, roulette, sim
from casino.core import BetRefused, Session

GAME, SESSION = roulette.Game(), Session(bankroll=100, events=12)
WAYS = [
    {"engine": "table"},
    {"engine": "numpy"},
    {"engine": "numba"},
    {"engine": "table", "workers": 2},
    {"engine": "numpy", "workers": 2},
]


def blamed(error):
    """The seed and the session that an error names."""
    return map(int, re.search(r"seed=(\d+), k=(\d+)", "\n".join(error.__notes__)).groups())


@pytest.mark.parametrize("how", WAYS, ids=str)
def test_an_exception_comes_with_its_traceback_and_a_session_that_repeats_it(how):
    def fails_when_far_ahead(player):
        player.keep("red", 1)
        if player.can_afford(107):
            raise ZeroDivisionError("too lucky")

    with pytest.raises(ZeroDivisionError, match="too lucky") as caught:
        sim.simulate(GAME, fails_when_far_ahead, SESSION, n=2000, seed=42, **how)
    assert "in fails_when_far_ahead" in "".join(traceback.format_exception(caught.value))
    seed, k = blamed(caught.value)
    assert seed == 42
    with pytest.raises(ZeroDivisionError, match="too lucky"):
        sim.replay(GAME, fails_when_far_ahead, SESSION, seed=seed, k=k)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_session_late_in_a_run_is_named_by_its_place_in_the_whole_run(workers):
    session = Session(bankroll=100, events=4)

    def fails_after_three_wins(player):
        if player.can_afford(200):
            raise ZeroDivisionError
        player.keep("straight 17", 1)

    with pytest.raises(ZeroDivisionError) as caught:
        sim.simulate(GAME, fails_after_three_wins, session, n=400_000, seed=3, workers=workers)
    seed, k = blamed(caught.value)
    assert k > 8192
    with pytest.raises(ZeroDivisionError):
        sim.replay(GAME, fails_after_three_wins, session, seed=seed, k=k)


@pytest.mark.parametrize("how", WAYS, ids=str)
def test_a_refusal_on_the_first_play_keeps_its_reason_and_names_a_drawn_seed(how):
    with pytest.raises(BetRefused, match="did you mean 'place 6'") as caught:
        sim.simulate(craps.Game(), lambda player: player.keep("plase 6", 6), SESSION, n=4, **how)
    assert caught.value.reason == "unknown_bet"
    assert list(blamed(caught.value))[1] in range(4)


def test_an_exception_that_cannot_be_rebuilt_still_arrives_from_a_worker():
    class OverBudgetError(Exception):
        def __init__(self, spent, budget):
            super().__init__(f"spent {spent} of {budget}")

    def overspends(player):
        raise OverBudgetError(7, 5)

    with pytest.raises(Exception) as caught:  # noqa: PT011
        sim.simulate(GAME, overspends, SESSION, n=4, seed=42, workers=2)
    shown = "".join(traceback.format_exception(caught.value))
    for words in ("spent 7 of 5", "in overspends", "seed 42"):
        assert words in shown


@pytest.mark.parametrize("engine", ["table", "numpy", "numba"])
def test_an_exception_does_not_count_where_the_session_had_already_stopped(engine):
    def fails_past_the_limits(player):
        assert player.can_afford(98)
        assert not player.can_afford(103)
        player.keep("red", 1)

    session = Session(bankroll=100, floor=97, target=103)
    results = sim.simulate(GAME, fails_past_the_limits, session, n=100, seed=1, engine=engine)
    assert set(results.final) == {97, 103}
