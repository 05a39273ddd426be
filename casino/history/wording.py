"""The parts of a report on fairness, as text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from casino.history.significance import LEVEL

if TYPE_CHECKING:
    from casino.history.report import ColdPocket, Fit, HotPocket, Sector, Sevens

WIDTH = 78


def p_text(value: float) -> str:
    return "p < 0.0001" if value < 0.0001 else f"p = {value:#.2g}"


def once_in(chance: float) -> str:
    return f"{1 / chance:,.2f}".rstrip("0").rstrip(".")


def fit_lines(fit: "Fit") -> Iterator[str]:
    """The counts in two columns, then the test."""
    heading = f"{fit.by.capitalize():>6} {'Observed':>12} {'Expected':>13}"
    cells = [f"{each.name:>6} {each.observed:>12,} {each.expected:>13,.1f}" for each in fit.counts]
    half = (len(cells) + 1) // 2
    left, right = [heading, *cells[:half]], [heading, *cells[half:], ""]
    yield from (f"{one}      {two}".rstrip() for one, two in zip(left, right, strict=False))
    yield f"Fit by {fit.by}: statistic {fit.statistic:,.1f}, {p_text(fit.p_value)} ({fit.method})"


def sevens_text(sevens: "Sevens") -> str:
    seen = (
        f"{sevens.observed:,}, or one in {once_in(sevens.share)} rolls" if sevens.share else "none"
    )
    most = f"to {once_in(sevens.low)}" if sevens.low else "or rarer"
    return (
        f"Sevens: {seen}, against one in {once_in(sevens.chance)} expected; "
        f"{p_text(sevens.p_value)} (exact). The {1 - LEVEL:.0%} interval is one in "
        f"{once_in(sevens.high)} {most}."
    )


def pocket_lines(
    title: str, pockets: "Sequence[HotPocket | ColdPocket]", looks: int
) -> Iterator[str]:
    yield f"{title} {'Observed':>11} {'Expected':>13}   {'Alone':<13}As one of {looks}"
    yield from (f"{pocket.name:>6} {_figures(pocket)}" for pocket in pockets)


def sector_lines(sectors: "Sequence[Sector]") -> Iterator[str]:
    yield f"Sector, clockwise {'Observed':>17} {'Expected':>13}   {'Alone':<13}As one of all"
    for sector in sectors:
        first, *_, last = sector.pockets
        name = f"{first} to {last} ({len(sector.pockets)} pockets)"
        yield f"{name:<22} {_figures(sector)}"


def _figures(found: "HotPocket | ColdPocket | Sector") -> str:
    return (
        f"{found.observed:>12,} {found.expected:>13,.1f}   "
        f"{p_text(found.p_alone):<13}{p_text(found.p_value)}"
    )
