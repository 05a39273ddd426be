"""The manual's systems on the scorecard, beside their twins that keep their own books."""

from pathlib import Path
from runpy import run_path
from unittest.mock import patch

import pytest
import scorecard_systems

from casino import craps, roulette, sim
from casino.core import Session

BY_HAND = run_path(str(Path(__file__).parents[2] / "benchmarks/systems.py"))
SYSTEMS = BY_HAND["SYSTEMS"]


class RegressesOnThePointToo(BY_HAND["RegressThenPress"]):
    """The twin overlooks a hit that makes the point, since it returns early. ``hits`` counts it."""

    def play(self, player):
        if player.state.point is None and player.won("inside"):
            self.level = min(self.level + 1, 2)
        super().play(player)


class ResetsAtAnEqualHighToo(BY_HAND["Randall"]):
    """The twin waits to pass its high. ``behind`` is 0 as soon as the player is level with it."""

    def play(self, player):
        if player.bankroll == self.best:
            self.units = 1
        super().play(player)


@pytest.mark.parametrize(
    ("name", "system", "twin"),
    [
        ("Regress, then press", scorecard_systems.RegressThenPress, RegressesOnThePointToo),
        ("Randall", scorecard_systems.Randall, ResetsAtAnEqualHighToo),
        ("Sleeping dozen", scorecard_systems.SleepingDozen, BY_HAND["SleepingDozen"]),
    ],
)
def test_a_system_plays_the_same_sessions_as_its_twin(on_a_tree, name, system, twin):
    game, _, session = SYSTEMS[name]
    by_hand = sim.simulate(game, twin(), session, 40, seed=1, engine="table")
    at_the_table = sim.simulate(game, system(), session, 40, seed=1, engine="table")
    for results in at_the_table, on_a_tree(game, system(), session, n=40):
        for figure, column in by_hand.columns().items():
            assert getattr(results, figure).tolist() == column.tolist()


def why_slow(run, *question, n):
    with patch("casino.sim.results._SLOW", 100):
        return run(*question, n=n, seed=1).why_slow


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("Regress, then press", "player.hand_net"),
        ("Randall", "player.behind"),
        ("Sleeping dozen", "player.misses"),
    ],
)
def test_a_system_that_keeps_its_own_books_is_told_what_to_ask_instead(on_a_tree, name, member):
    assert member in why_slow(sim.simulate, *SYSTEMS[name], n=40)
    assert member in why_slow(on_a_tree, *SYSTEMS[name], n=40)


def test_the_advice_outlasts_a_change_to_the_table():
    with patch("casino.sim.results._SLOW", 100):
        results = sim.simulate(*SYSTEMS["Sleeping dozen"], 100, seed=1)
    assert results.engine == "table"
    assert "player.misses" in results.why_slow
    # A spin is a hand, so these would raise.
    assert "hand_net" not in results.why_slow
    assert "hits" not in results.why_slow


def backs_the_coldest(player):
    player.keep(max(["17", "20", "23"], key=player.misses), 1)


def bets_by_its_net(player):
    player.keep("field", 5 + abs(player.net) // 10)


def counts_every_number(player):
    hits = [player.hits(f"place {number}", up_to=9) for number in (4, 5, 6, 8, 9, 10)]
    player.keep("across", 32 * (1 + max(hits)))


@pytest.mark.parametrize(
    ("game", "strategy", "advice"),
    [
        (roulette.Game(), backs_the_coldest, "up_to=, with the largest"),
        (craps.Game(), bets_by_its_net, "reads player.net"),
        (craps.Game(), counts_every_number, "several counts"),
    ],
)
def test_a_slow_use_of_the_scorecard_is_named(on_a_tree, game, strategy, advice):
    question = game, strategy, Session(bankroll=1000, events=50)
    assert advice in why_slow(sim.simulate, *question, n=20)
    assert advice in why_slow(on_a_tree, *question, n=20)
