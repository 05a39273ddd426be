"""Getting matplotlib, and the look that the pictures share."""

from itertools import takewhile
from typing import TYPE_CHECKING

from casino._report.render import printable
from casino.core import CasinoError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

WIN, LOSS, INK = "#2a7f62", "#c8553d", "#33415c"


class NoMatplotlib(CasinoError, ImportError):
    pass


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise NoMatplotlib(
            "pictures need matplotlib: run 'pip install matplotlib', "
            "or install casino-games with its 'plot' extra"
        ) from None


def axes(ax: "Axes | None", title: str, across: str, up: str, rows: int = 0) -> "Axes":
    """A new figure is made large enough for so many ``rows`` of names."""
    require_matplotlib()
    if ax is None:
        from matplotlib import pyplot

        width, height = pyplot.rcParams["figure.figsize"]
        size = max(width, 9 if rows else 0), max(height, height_for(rows))
        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.set_title(label(title, 70), loc="left", fontsize="medium", parse_math=False)
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def height_for(rows: int) -> float:
    """In inches."""
    return min(1.2 + 0.25 * rows, 100)


def labels(texts: list[str], longest: int = 40) -> list[str]:
    """Short labels. Where shortening would make two alike, what all begin with goes first."""
    short = [label(text, longest) for text in texts]
    if len(set(short)) == len(set(texts)):
        return short
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    start = max(len(list(shared)) - 8, 0)
    short = [label("..." * bool(start) + text[start:], longest) for text in texts]
    return short if len(set(short)) == len(set(texts)) else [label(t, 2 * longest) for t in texts]


def label(text: str, longest: int = 40) -> str:
    text = printable(text)
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[: half - 2]}...{text[1 - half :]}"


def percent_axis(axis: "Axis") -> None:
    from matplotlib.ticker import PercentFormatter

    axis.set_major_formatter(PercentFormatter(1))
