"""What the table, chain and tree engines have in common. Callers use no more than this."""

from typing import NamedTuple, Protocol

from casino._engine.job import Job, StrategyEntry
from casino._stats.aggregate import Batch
from casino._stats.trace import Step


class RunCosts(NamedTuple):
    """How a run stands, for an engine that is deciding whether to carry on."""

    #: What the run has cost so far, in the unit of :attr:`Engine.effort`.
    effort: float
    #: The events that have been played so far.
    events_played: int
    #: An estimate of the events in the whole run.
    events_expected: int


class Findings(NamedTuple):
    """What an engine has learnt about a strategy, apart from the figures of its sessions."""

    #: The steps of the first few sessions.
    traces: list[list[Step]]
    #: Why the engine had many misses, if it did, and what would help.
    slow_reason: str
    #: Whether a session may have ended idle for lack of money, without the engine recording it.
    may_hide_ruin: bool


class ChangeEngine(Exception):
    """Another engine would be quicker from here on: the tree, or else the table."""

    def __init__(self, *, to_a_tree: bool) -> None:
        self.to_a_tree = to_a_tree


class Engine(Protocol):
    """Plays the sessions of one strategy. Every engine gives the same figures for a session."""

    @property
    def name(self) -> str:
        """What users call it: ``"table"``, ``"numpy"`` or ``"numba"``."""

    @property
    def width(self) -> int:
        """The most sessions that one call of :meth:`play` should be given."""

    @property
    def misses(self) -> int:
        """How many steps it has worked out with the table's code, rather than looked up."""

    @property
    def effort(self) -> float:
        """What its misses have cost. The unit is the time of one event at the table."""

    def play(self, first: int, count: int) -> Batch:
        """Play ``count`` sessions, from the one numbered ``first``.

        :raises ChangeEngine: If it gives up half-way. None of these sessions is then played.
        """

    def review(self, costs: RunCosts) -> None:
        """Decide whether to carry on.

        :raises ChangeEngine: If another engine would finish the run sooner.
        """

    def conclude(self, first: int, sample: list[Batch]) -> Findings:
        """Check its work against the table, and add its counts of bets to the run's.

        :param first: The number of the first session in ``sample``.
        :param sample: The first batches that it played. There may be none.
        :raises PlaysDiffer: If the strategy plays those sessions differently at the table.
        """

    def reuse_for(self, job: Job, entry: StrategyEntry) -> None:
        """Go on to another run, and keep what has been learnt.

        The seed and the stops may differ. The game, the strategy and ``Stops.terms`` may not.
        """

    def release(self) -> None:
        """Free any memory that dropping the engine would not free. It is not used again."""
