"""How large a problem may be. Each limit is some seconds of work, or a few hundred megabytes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from casino.core import CasinoError

#: Settlements and plays worked out by the table's own code.
MOST_STEPS = 250_000
#: Settlements of one bet, where no strategy plays. The replay bet needs 460,000.
MOST_BET_STEPS = 500_000
#: Pairs of a position and an amount of money, and the ways from one to another.
MOST_STATES = 2_500_000
MOST_LINKS = 20_000_000
#: Links followed, over all the events of a session.
MOST_WORK = 8_000_000_000
#: States in the equations of a session with no count of events or hands.
MOST_UNKNOWNS = 400_000
#: Work on fractions, in machine words.
MOST_ARITHMETIC = 3_000_000

#: Even a tiny array takes time to handle: as much as this many links.
OVERHEAD = 20_000


class TooLarge(CasinoError):
    """The problem is past one of the solver's limits. The simulator has none."""

    def __str__(self) -> str:
        cause, *advice = self.args
        way_out = f"Try {advice[0]}; or estimate" if advice else "Estimate"
        return f"this is too large to solve exactly: {cause}. {way_out} it with sim.simulate"


@contextmanager
def advising(advice: Callable[[], str]) -> Iterator[None]:
    """Have a refusal say what would bring the question in range, unless it already does."""
    try:
        yield
    except TooLarge as refusal:
        if len(refusal.args) == 1:
            refusal.args += (advice(),)
        raise


def rounded(count: float) -> str:
    """A count to advise, rounded down to its first digit."""
    digits = str(max(int(count), 1))
    return f"{int(digits[0].ljust(len(digits), '0')):,}"


def within(size: float, limit: int, what: str) -> None:
    if size > limit:
        raise TooLarge(f"it needs more than the limit of {limit:,} {what}")


def on_chain(stored: object) -> int:
    """The number of a node or a move, which a full chain does not give."""
    if not isinstance(stored, int):
        raise TooLarge("its situations do not fit in memory")
    return stored


class Work:
    """The arithmetic spent on one problem, in links followed or their worth in time."""

    def __init__(self) -> None:
        #: On the present flow. A problem may have several, and each has the whole limit.
        self.spent = 0
        self._in_all, self._limit = 0, MOST_WORK

    def spend(self, links: int) -> None:
        self.spent += links + OVERHEAD
        self._in_all += links + OVERHEAD
        within(self.spent, self._limit, "multiplications")

    def expect(self, links: float) -> None:
        """Refuse now, if so much more would pass the limit."""
        within(self.spent + links, self._limit, "multiplications")
        if self._in_all > MOST_WORK // 4:
            # Forecasts run low, and it is too late for a quick refusal: an answer is worth more.
            self._limit = 8 * MOST_WORK
