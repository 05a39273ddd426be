"""How large a problem may be. Each limit is some seconds of work, or a few hundred megabytes."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from casino.core import CasinoError
from casino.core._dealer.scorecard import Member

#: Settlements and plays that are worked out by the table's own code.
MOST_STEPS = 250_000
#: Settlements of one bet, where no strategy plays. The replay bet needs 460,000.
MOST_BET_STEPS = 500_000
#: Pairs of a position and an amount of money.
MOST_STATES = 2_500_000
#: Transitions from one of those states to another.
MOST_LINKS = 20_000_000
#: Links followed, over all the events of a session.
MOST_WORK = 8_000_000_000
#: States in the equations of a session with no count of events or hands.
MOST_UNKNOWNS = 400_000
#: Work on fractions, in machine words.
MOST_ARITHMETIC = 3_000_000

#: The fixed cost of handling an array, however small, as a number of links.
OVERHEAD = 20_000


class TooLarge(CasinoError):
    """The problem is past one of the solver's limits. The simulator has none."""

    # The function that estimates what could not be solved.
    _estimator = "sim.simulate"

    def __str__(self) -> str:
        cause, *advice = self.args
        way_out = f"Try {advice[0]}; or estimate" if advice else "Estimate"
        return f"this is too large to solve exactly: {cause}. {way_out} it with {self._estimator}"


@contextmanager
def estimated_by(function: str) -> Iterator[None]:
    """Make any :class:`TooLarge` that is raised inside point to this function for an estimate."""
    try:
        yield
    except TooLarge as refusal:
        refusal._estimator = function  # noqa: SLF001 - the class is in this module
        raise


@contextmanager
def advising(advice: Callable[[], str]) -> Iterator[None]:
    """Add advice to any :class:`TooLarge` that is raised inside, unless it already has some."""
    try:
        yield
    except TooLarge as refusal:
        if len(refusal.args) == 1:
            refusal.args += (advice(),)
        raise


def advise_caps(refusal: TooLarge, uncapped: Collection[Member]) -> None:
    """Put ``up_to=`` first in a refusal's advice, if the strategy reads a count without it."""
    members = (Member.HITS, Member.MISSES, Member.STREAK)
    names = [f"player.{member}" for member in members if member in uncapped]
    if names:
        cause, *advice = refusal.args
        refusal.args = cause, ", ".join([f"up_to= on {' and '.join(names)}", *advice])


def rounded(count: float) -> str:
    """A count for use in advice, rounded down to its first digit: 4,721 gives ``4,000``."""
    digits = str(max(int(count), 1))
    round_count = int(digits[0].ljust(len(digits), "0"))
    return f"{round_count:,}"


def check(size: float, limit: int, what: str) -> None:
    """Raise :class:`TooLarge` if ``size`` is over ``limit``. ``what`` names the things counted."""
    if size > limit:
        raise TooLarge(f"it needs more than the limit of {limit:,} {what}")


def check_arithmetic(work: int) -> None:
    """Raise :class:`TooLarge` if this is too much work on fractions."""
    check(work, MOST_ARITHMETIC, "operations on fractions")


def require_stored(stored: object) -> int:
    """The number that a chain gave to a node or a move. A chain that is full gives no number."""
    if not isinstance(stored, int):
        raise TooLarge("its situations do not fit in memory")
    return stored


class WorkBudget:
    """Counts the arithmetic spent on a problem. The unit is the time taken to follow one link."""

    def __init__(self) -> None:
        #: The work of the present pass. A problem may need several, and each has the whole limit.
        self.spent = 0
        self._spent_in_all = 0
        self._limit = MOST_WORK

    def start_pass(self) -> None:
        """Begin another pass over the problem's states."""
        self.spent = 0

    def spend(self, links: int) -> None:
        """Count one operation on arrays, and refuse the problem if it is over the limit."""
        self.spent += links + OVERHEAD
        self._spent_in_all += links + OVERHEAD
        check(self.spent, self._limit, "multiplications")

    def expect(self, links: float) -> None:
        """Refuse the problem now, if this much more work would pass the limit."""
        check(self.spent + links, self._limit, "multiplications")
        if self._spent_in_all > MOST_WORK // 4:
            # It is too late for a quick refusal, and an answer is worth more than a slow one.
            # Forecasts run low, so allow for that.
            self._limit = 8 * MOST_WORK
