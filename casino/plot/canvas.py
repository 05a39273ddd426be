"""Getting matplotlib, and the look that the pictures share."""

from typing import TYPE_CHECKING

from casino._sheet.render import printable
from casino.core import CasinoError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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


def axes(ax: "Axes | None", title: str, across: str, up: str) -> "Axes":
    require_matplotlib()
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained")
    ax.set_title(label(title, 70), loc="left", fontsize="medium", parse_math=False)
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def label(text: str, longest: int = 40) -> str:
    text = printable(text)
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[: half - 2]}...{text[1 - half :]}"


def percent_axis(ax: "Axes") -> None:
    from matplotlib.ticker import PercentFormatter

    ax.yaxis.set_major_formatter(PercentFormatter(1))
