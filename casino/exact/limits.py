"""How large a problem may be. Each limit is some seconds of work, or a few hundred megabytes."""

from casino.core import CasinoError

#: Settlements and plays worked out by the table's own code.
MOST_STEPS = 250_000
#: Pairs of a position and an amount of money, and the ways from one to another.
MOST_STATES = 2_500_000
MOST_LINKS = 20_000_000
#: Links followed, over all the events of a session.
MOST_WORK = 8_000_000_000
#: States in the equations of a session with no count of events or hands.
MOST_UNKNOWNS = 400_000
#: Work on fractions, in machine words.
MOST_ARITHMETIC = 3_000_000


class TooLarge(CasinoError):
    """The problem is past one of the solver's limits. The simulator has none."""

    def __str__(self) -> str:
        return f"this is too large to solve exactly: {self.args[0]}. Estimate it with sim.simulate"


def within(size: int, limit: int, what: str) -> None:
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
        self._spent = 0

    def spend(self, links: int) -> None:
        # Even a tiny array takes time to handle.
        self._spent += links + 20_000
        within(self._spent, MOST_WORK, "multiplications")
