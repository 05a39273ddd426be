"""A chain keeps to its room, however many situations a strategy has."""

import tracemalloc
from dataclasses import dataclass

import attrs
import pytest

from casino import roulette, sim
from casino.core import Session, Strategy
from casino.core.progressions import Labouchere, ShareOfBankroll

ROOM = 1_000_000
GAME = roulette.Game()


class Remembers(Strategy):
    """Keeps its whole history, so that every step is a new situation."""

    __slots__ = ()

    def play(self, player):
        history = (*self.history, player.would_have_won("red"))
        player.keep("red", 1 + sum(history[-5:]))
        return type(self)(history)


@attrs.frozen
class Historian(Remembers):
    history: tuple = ()


@dataclass(frozen=True)
class DataclassHistorian(Remembers):
    history: tuple = ()


def tips(player):
    player.keep("straight 17", 1)


def peak_bytes(strategy, session, n):
    """The most memory that Python had allocated during a run."""
    tracemalloc.start()
    try:
        sim.simulate(GAME, strategy, session, n, seed=1, engine="numpy", per_session=False)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture(autouse=True)
def small_room(monkeypatch):
    monkeypatch.setattr("casino._engine.chain.chain.ROOM", ROOM)
    monkeypatch.setattr("casino.core._rules.memo._MOST_REMEMBERED", 100)


@pytest.mark.parametrize("strategy", [Historian(), Labouchere("red", 1), ShareOfBankroll("red")])
def test_endless_situations_give_the_tables_results(as_at_the_table, strategy):
    results, _ = as_at_the_table(GAME, strategy, Session(bankroll=1000, events=50), n=50)
    assert results.chain_share < 0.9


@pytest.mark.parametrize("strategy", [Historian(), ShareOfBankroll("red")])
def test_endless_situations_take_bounded_memory(strategy):
    # With room for all, the share of the bankroll takes forty times as much.
    assert peak_bytes(strategy, Session(bankroll=10**6, events=200), n=30) < 4 * ROOM


LONG = (False,) * 2000


@pytest.mark.parametrize(
    "strategy",
    [Historian(LONG), Historian(LONG) + tips, tips + Historian(LONG), DataclassHistorian(LONG)],
    ids=["alone", "before a function", "after a function", "as a dataclass"],
)
def test_a_strategys_own_memory_counts_against_the_room(strategy):
    # Each of these 600 steps makes a strategy of 16 kB, and the purity check holds 100 more.
    assert peak_bytes(strategy, Session(bankroll=10**6, events=100), n=6) < 6 * ROOM


def test_a_summary_alone_takes_no_more_memory_for_more_sessions():
    session = Session(bankroll=100, events=2)
    fewer, more = (peak_bytes(tips, session, n) for n in (200_000, 1_000_000))
    assert more < 1.2 * fewer
