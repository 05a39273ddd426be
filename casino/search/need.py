"""The result of a search for a bankroll, and its report."""

from decimal import Decimal
from typing import Any

import attrs

from casino._report.printable import Block, Printable


@attrs.frozen(kw_only=True, repr=False)
class Need(Printable):
    """How much to bring: the result of :func:`bankroll_needed`. Its amounts are in currency."""

    #: The strategy, in words.
    strategy: str
    #: How many events the money must last.
    events: int
    #: The chance that is acceptable.
    risk: float
    #: The least bankroll that is ruined no more often than ``risk``.
    amount: Decimal
    #: The 95% interval of ``amount``, or ``None`` if that is exact. The upper end is infinite if
    #: the sample shows no bankroll to be enough beyond doubt.
    interval: tuple[Decimal, Decimal] | None
    #: The bankroll with which the player can pay for every bet, but for ``risk``. It is always
    #: simulated. It is ``None`` if it has no meaning for the strategy, or the sample is too small.
    in_full: Decimal | None
    #: The 95% interval of ``in_full``, if there is such a figure.
    in_full_interval: tuple[Decimal, Decimal] | None
    #: Why ``in_full`` is ``None``, if it is.
    why_no_in_full: str | None
    #: The share of the simulated sessions in which the strategy leaves, given ``amount``.
    #: To leave by choice is not ruin.
    p_left: float
    #: The number of sessions that were simulated.
    n: int
    #: The seed that repeats them.
    seed: int
    #: What the user should know about the strategy, or about these figures.
    warnings: tuple[str, ...]

    @property
    def is_exact(self) -> bool:
        """Whether ``amount`` was solved, rather than simulated."""
        return self.interval is None

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :returns: Each attribute by its name. Amounts are floats, and an infinite one is ``None``.
        """
        figures = attrs.asdict(self, recurse=False)
        return {"is_exact": self.is_exact} | {name: _plain(each) for name, each in figures.items()}

    def _blocks(self) -> list[Block]:
        in_full = f"no figure: {self.why_no_in_full}"
        if self.in_full is not None:
            in_full = _with_method(self.in_full, self.in_full_interval)
            in_full += ", to be able to pay for every bet"
        rows = [
            ("Strategy", self.strategy),
            ("Session", f"{self.events:,} events, at a risk of {100 * self.risk:g}%"),
            ("Bring", _with_method(self.amount, self.interval) + ", not to be ruined"),
            ("In full", in_full),
        ]
        if self.p_left:
            rows.append(("Leaves", f"in {self.p_left:.1%} of the sessions, which is not ruin"))
        rows.append(("Sample", f"{self.n:,} sessions, seed {self.seed}"))
        rows += [("Warning", warning) for warning in self.warnings]
        return [rows]


def _with_method(amount: Decimal, interval: tuple[Decimal, Decimal] | None) -> str:
    if interval is None:
        return f"{amount:,f} (exact)"
    low, high = interval
    if high.is_infinite():
        return f"{amount:,f} (simulated; 95% interval {low:,f} or more)"
    return f"{amount:,f} (simulated; 95% interval {low:,f} to {high:,f})"


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, Decimal):
        return float(value) if value.is_finite() else None
    return value
