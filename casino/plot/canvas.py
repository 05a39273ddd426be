"""Importing matplotlib, and the look that the pictures share.

Matplotlib is optional and slow to load, so it is imported only inside functions. Text that may
come from a user is drawn with ``parse_math=False``, so that ``$`` does not start a formula.
"""

from typing import TYPE_CHECKING

from casino._report.render import escape_controls
from casino.core import CasinoError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.legend import Legend

# Green, red and dark blue.
WIN = "#2a7f62"
LOSS = "#c8553d"
INK = "#33415c"


class NoMatplotlib(CasinoError, ImportError):
    """A picture was asked for, and matplotlib is not installed."""


def require_matplotlib() -> None:
    """Raise an error that says how to install matplotlib, if it is missing."""
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise NoMatplotlib(
            "pictures need matplotlib: run 'pip install matplotlib', "
            "or install casino-games with its 'plot' extra"
        ) from None


def axes(ax: "Axes | None", title: str, x_label: str, y_label: str, rows: int = 0) -> "Axes":
    """Give ``ax`` its title and labels, or make new axes if it is ``None``.

    :param rows: How many rows of names a new figure must have room for.
    """
    require_matplotlib()
    if ax is None:
        from matplotlib import pyplot

        width, height = pyplot.rcParams["figure.figsize"]
        if rows:
            width = max(width, 9)
        height = max(height, height_for(rows))
        _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    ax.set_title(label(title, 70), loc="left", fontsize="medium", parse_math=False)
    ax.set_xlabel(x_label, parse_math=False)
    ax.set_ylabel(y_label, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def height_for(rows: int) -> float:
    """The height, in inches, of a figure with so many rows of names."""
    return min(1.2 + 0.25 * rows, 100)


def labels(texts: list[str], longest: int = 40) -> list[str]:
    """Shorten some texts, keeping different texts different where that is possible."""
    different_texts = len(set(texts))
    shortened = [label(text, longest) for text in texts]
    if len(set(shortened)) == different_texts:
        return shortened

    # Drop the beginning that they all share, but for its last 8 characters.
    start = _shared_prefix_length(texts) - 8
    if start > 0:
        shortened = [label("..." + text[start:], longest) for text in texts]
        if len(set(shortened)) == different_texts:
            return shortened

    return [label(text, 2 * longest) for text in texts]


def _shared_prefix_length(texts: list[str]) -> int:
    length = 0
    for characters in zip(*texts, strict=False):
        if len(set(characters)) > 1:
            break
        length += 1
    return length


def label(text: str, longest: int = 40) -> str:
    """Text that is safe to draw. If it is too long, its middle is replaced by dots."""
    text = escape_controls(text)
    if len(text) <= longest:
        return text
    half = longest // 2
    beginning = text[: half - 2]
    end = text[-(half - 1) :]
    return f"{beginning}...{end}"


def show_literally(legend: "Legend") -> None:
    """Stop matplotlib from reading formulas in a legend's labels."""
    for text in legend.get_texts():
        text.set_parse_math(False)


def percent_axis(axis: "Axis") -> None:
    """Label an axis from 0 to 1 as 0% to 100%."""
    from matplotlib.ticker import PercentFormatter

    axis.set_major_formatter(PercentFormatter(1))
