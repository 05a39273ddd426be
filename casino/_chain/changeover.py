"""The fast engines: a chain for as long as it pays, and then a tree.

A step along a chain is some thirty times quicker than one along a tree, but a chain has far more
to learn where several bets vary at once. The choice is made from counts, never from the clock.
"""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from math import prod

from casino._chain import hindrances
from casino._chain.chain import Chain
from casino._chain.compiled import NoNumba
from casino._chain.engines import Contender, Job, OnChain, Record
from casino._chain.tally import Batch
from casino._chain.tree.engine import MOST_COLUMNS, OnTree
from casino._chain.tree.grower import load_loop
from casino._chain.walk import WIDTH
from casino.core.game import rulebook
from casino.core.session import Stops

_SCOUTS = 256
# Costs, in answers worked out for a chain.
_STEPS_OF_A_TREE, _GROWING_A_TREE, _LOADING_NUMBA = 1 / 300, 10_000, 20_000
# Past this, a strategy's rare stakes would make it look more varied than it is.
_FIRST_LOOK, _EARLY = 1000, 8000


def likely_length(stops: Stops) -> int:
    """A guess, for choosing an engine and for sizing tasks."""
    by_money = None if (stops.target, stops.floor, stops.trailing) == (None,) * 3 else 10_000
    return min(filter(None, (stops.events, stops.hands and 10 * stops.hands, by_money)))


class Outgrown(Exception):
    """A tree would be quicker from here on."""


class Quickest:
    width = WIDTH

    def __init__(self, job: Job, contender: Contender, sessions: int) -> None:
        self.job, self.contender = job, contender
        self.engine: OnChain | OnTree = OnChain(job, contender, self._review)
        self.seen, self._earlier_misses = self.engine.seen, 0
        self._sessions, self._played, self._steps = sessions, 0, 0
        self._first: Batch | None = None
        self._wanted_a_tree = self._checked = False
        self._hindrance: str | None = None
        self._due, self._last_look = _FIRST_LOOK, (0, 0)
        self._length = likely_length(self.engine.chain.stops)

    @property
    def misses(self) -> int:
        return self._earlier_misses + self.engine.misses

    def turn_to(self, job: Job, contender: Contender) -> None:
        """Go on to another seed or session. The game, the strategy and the terms are the same."""
        self.job, self.contender = job, contender
        self.engine.turn_to(job, contender)
        self._first, self._earlier_misses = None, -self.engine.misses

    def play(self, first: int, count: int) -> Batch:
        if count > 2 * _SCOUTS and not self._played:
            # A few go ahead, so that thousands do not all stop at the same gaps in the chain.
            scouts = self.play(first, _SCOUTS)
            return Batch.join([scouts, self.play(first + _SCOUTS, count - _SCOUTS)])
        try:
            batch = self.engine.play(first, count)
        except Outgrown:
            assert isinstance(self.engine, OnChain)
            self._earlier_misses = self.misses
            self.engine = OnTree(self.job, self.contender, self.engine)
            self._checked = False
            batch = self.engine.play(first, count)
        self._played, self._steps = self._played + count, self._steps + int(batch.events.sum())
        self._first = self._first or batch
        self._length = self._steps // self._played
        return batch

    def wind_up(self, record: Record, first: int, last: int) -> None:
        """An engine is checked against the table once, however many runs it serves."""
        if not self._checked:
            self._check(record, first, last)
            self._checked, self._hindrance = True, record.hindrance
        record.hindrance = self._hindrance

    def _check(self, record: Record, first: int, last: int) -> None:
        if isinstance(self.engine, OnTree):
            assert self._first is not None
            self.engine.wind_up(record, first, self._first)
            return
        self.engine.wind_up(record, first, last)
        if self._wanted_a_tree:
            record.hindrance = hindrances.NO_TREE

    def _review(self, chain: Chain, steps: int) -> None:
        """Called as the chain learns, with the ``steps`` that the present sessions have taken."""
        # A tree follows one bet at a time, so it cannot add several up to a total.
        if rulebook(chain.game).totals:
            return
        if self._wanted_a_tree or (work := chain.misses + chain.plays) < self._due:
            return
        steps += self._steps
        work_then, steps_then = self._last_look
        self._due, self._last_look = 2 * work, (work, steps)
        to_come = max(self._sessions * self._length - steps, 0)
        at_this_rate = to_come * (work - work_then) / max(steps - steps_then, 1)
        tree = _GROWING_A_TREE + to_come * _STEPS_OF_A_TREE
        tree += _LOADING_NUMBA * (self.job.engine != "numba")
        variety = _variety(chain)
        will_multiply = work <= 2 * _EARLY and work * prod(variety[:-1]) ** 2 > tree
        if at_this_rate > 2 * tree and (will_multiply or (work > tree and len(variety) > 1)):
            self._wanted_a_tree = chain.width <= MOST_COLUMNS
            if self._wanted_a_tree and (self.job.automatic or self.job.engine == "numba"):
                with suppress(NoNumba):
                    load_loop()
                    raise Outgrown


def _variety(chain: Chain) -> list[int]:
    """How many different wagers each bet has had, from the least to the most."""
    wagers: dict[str, set[Hashable]] = defaultdict(set)
    for position in chain.positions[:_EARLY]:
        for name, (bet, stake, _) in position.layout.items():
            wagers[name].add((bet.progress, stake))
    return sorted(map(len, wagers.values()))
