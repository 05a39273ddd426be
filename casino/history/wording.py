"""Formatting the tables and sentences of a printed report on fairness."""

from collections.abc import Sequence
from itertools import zip_longest
from textwrap import fill
from typing import TYPE_CHECKING

from casino.history.significance import LEVEL

if TYPE_CHECKING:
    from casino.history.report import ColdPocket, Fit, HotPocket, OrderTest, Sector, Sevens

#: The width at which sentences are wrapped.
WIDTH = 78


def p_text(value: float) -> str:
    """A p-value to two significant figures, such as ``p = 0.050``."""
    if value < 0.0001:
        return "p < 0.0001"
    return f"p = {value:#.2g}"


def once_in(chance: float) -> str:
    """The N of "once in N", with at most two decimal places."""
    return f"{1 / chance:,.2f}".rstrip("0").rstrip(".")


def fit_table(fit: "Fit") -> str:
    """The observed and expected counts in two halves, side by side, above the test's result."""
    heading = f"{fit.by.capitalize():>6} {'Observed':>12} {'Expected':>13}"
    rows = [f"{each.name:>6} {each.observed:>12,} {each.expected:>13,.1f}" for each in fit.counts]
    half = (len(rows) + 1) // 2
    left_half = [heading, *rows[:half]]
    right_half = [heading, *rows[half:]]

    lines = []
    for left, right in zip_longest(left_half, right_half, fillvalue=""):
        lines.append(f"{left}      {right}".rstrip())
    lines.append(
        f"Fit by {fit.by}: statistic {fit.statistic:,.1f}, {p_text(fit.p_value)} ({fit.method})"
    )
    return "\n".join(lines)


def sevens_text(sevens: "Sevens") -> str:
    """The number of sevens, with its p-value and its confidence interval."""
    if sevens.share:
        seen = f"{sevens.observed:,}, or one in {once_in(sevens.share)} rolls"
    else:
        seen = "none"

    if sevens.low:
        interval = f"{once_in(sevens.high)} to {once_in(sevens.low)}"
    else:
        interval = f"{once_in(sevens.high)} or rarer"
    return (
        f"Sevens: {seen}, against one in {once_in(sevens.chance)} expected; "
        f"{p_text(sevens.p_value)} (exact). The {1 - LEVEL:.0%} interval is one in {interval}."
    )


def pocket_table(
    title: str, pockets: "Sequence[HotPocket | ColdPocket]", number_of_pockets: int
) -> str:
    """A table of hot or cold pockets, which were picked from ``number_of_pockets``."""
    lines = [
        f"{title} {'Observed':>11} {'Expected':>13}   {'Alone':<13}As one of {number_of_pockets}"
    ]
    for pocket in pockets:
        lines.append(f"{pocket.name:>6} {_figures(pocket)}")
    return "\n".join(lines)


def sector_table(sectors: "Sequence[Sector]") -> str:
    """A table of sectors, each named by its first and last pockets."""
    lines = [f"Sector, clockwise {'Observed':>17} {'Expected':>13}   {'Alone':<13}As one of all"]
    for sector in sectors:
        pockets = sector.pockets
        name = f"{pockets[0]} to {pockets[-1]} ({len(pockets)} pockets)"
        lines.append(f"{name:<22} {_figures(sector)}")
    return "\n".join(lines)


def order_table(tests: "Sequence[OrderTest]") -> str:
    """The p-value of each test of order, beside its finding."""
    lines = ["Order"]
    for test in tests:
        margin = f"{p_text(test.p_value):<13}"
        lines.append(
            fill(test.finding, WIDTH, initial_indent=margin, subsequent_indent=" " * len(margin))
        )
    return "\n".join(lines)


def _figures(result: "HotPocket | ColdPocket | Sector") -> str:
    """The observed and expected counts, and the p-value before and after its correction."""
    return (
        f"{result.observed:>12,} {result.expected:>13,.1f}   "
        f"{p_text(result.p_alone):<13}{p_text(result.p_value)}"
    )
