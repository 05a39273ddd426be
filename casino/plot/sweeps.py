"""The picture of a sweep: a line for one name, and a heat map for two."""

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from casino._stats.figures import FIGURES
from casino.core.errors import BadValue, quote
from casino.plot import canvas
from casino.plot.canvas import INK, LOSS, WIN
from casino.search import Sweep
from casino.search.values import point_text, value_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


def sweep(found: Sweep, ax: "Axes | None" = None) -> "Axes":
    """The ranked figure: a line if one name varied, and a heat map if more did.

    A star marks the best point, and rings those that cannot be told from it. A point that failed
    is a gap. Any names past the first two are held at their best values.

    :param found: What ``sweep`` returned.
    :param ax: Where to draw; by default, on a new figure.
    :returns: The axes drawn on.
    :raises BadValue: If given anything else to draw.
    :raises ImportError: If matplotlib is not installed.
    """
    if not isinstance(found, Sweep):
        raise BadValue(f"give what sweep returned, not {quote(found)}")
    names = [name for name, values in found.vary.items() if len(values) > 1][:2] or [*found.vary][
        :1
    ]
    best = np.argwhere(found.grid("rank") == 1)[0]
    shown = tuple(slice(None) if n in names else k for n, k in zip(found.vary, best, strict=True))
    grids = {name: found.grid(name)[shown] for name in ("value", "stderr", "rank", "tied")}
    draw = _line if len(names) == 1 else _heat_map
    ax, across, up = draw(ax, found, f"Best: {point_text(found.best)}", names, grids)

    star = grids["rank"] == 1
    ring = grids["tied"] & ~star
    look: dict[str, Any] = {"linestyle": "", "markeredgecolor": INK, "zorder": 3}
    ax.plot(across[star], up[star], marker="*", ms=15, color=LOSS, label="best", **look)
    if ring.any():
        size, label = 7 if ring.size <= 400 else 3, "cannot be told from it"
        ax.plot(across[ring], up[ring], marker="o", ms=size, color="white", label=label, **look)
    # The title is lifted to leave the legend a line of its own.
    ax.set_title(ax.get_title("left"), loc="left", fontsize="medium", parse_math=False, pad=24)
    ax.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return ax


def _line(
    ax: "Axes | None", found: Sweep, title: str, names: list[str], grids: dict[str, Any]
) -> tuple["Axes", Any, Any]:
    tried, values, reach = found.vary[names[0]], grids["value"], 1.96 * grids["stderr"]
    if not all(type(each) in (int, float, Decimal, Fraction) for each in tried):
        # Names have no order, so no line joins them; and they are read best down the side.
        ax = canvas.axes(ax, title, _figure(found), canvas.label(names[0]), rows=len(tried))
        rows = np.arange(len(tried))
        ax.errorbar(values, rows, xerr=reach, fmt="o", color=WIN)
        _name_ticks(ax.yaxis, tried, 40)
        ax.set_ylim(len(tried) - 0.5, -0.5)
        _as_percent(ax.xaxis, found)
        return ax, values, rows
    ax = canvas.axes(ax, title, canvas.label(names[0]), _figure(found))
    across = np.array(tried, float)
    order = across.argsort()
    ax.plot(across[order], values[order], color=WIN, marker="o" if len(tried) <= 60 else "", ms=4)
    low, high = (values - reach)[order], (values + reach)[order]
    ax.fill_between(across[order], low, high, color=WIN, alpha=0.2, lw=0)
    _as_percent(ax.yaxis, found)
    return ax, across, values


def _heat_map(
    ax: "Axes | None", found: Sweep, title: str, names: list[str], grids: dict[str, Any]
) -> tuple["Axes", Any, Any]:
    ax = canvas.axes(ax, title, canvas.label(names[1]), canvas.label(names[0]))
    colours = "viridis_r" if found.lowest else "viridis"
    image = ax.imshow(grids["value"], colours, aspect="auto", origin="lower", interpolation="none")
    bar = ax.figure.colorbar(image, ax=ax)
    bar.set_label(_figure(found), parse_math=False)
    _as_percent(bar.ax.yaxis, found)
    _name_ticks(ax.yaxis, found.vary[names[0]], 20)
    _name_ticks(ax.xaxis, found.vary[names[1]], 20)
    if sum(len(each.get_text()) + 2 for each in ax.get_xticklabels()) > 45:
        for each in ax.get_xticklabels():
            each.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
    up, across = np.indices(grids["value"].shape)
    return ax, across, up


def _figure(found: Sweep) -> str:
    title = FIGURES[found.by].title if found.by in FIGURES else canvas.label(found.by)
    return f"{title} ({found.by})" if found.by.startswith("p_") and found.by in FIGURES else title


def _name_ticks(axis: "Axis", values: tuple[Any, ...], most: int) -> None:
    places = range(0, len(values), -(-len(values) // most))
    labels = canvas.labels([value_text(values[k]) for k in places], 30)
    axis.set_ticks(places, labels, parse_math=False)


def _as_percent(axis: "Axis", found: Sweep) -> None:
    if found.by in FIGURES and FIGURES[found.by].form.endswith("%"):
        canvas.percent_axis(axis)
