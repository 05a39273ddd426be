"""The picture of a sweep: a line where one setting varied, and a heat map where two did."""

from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from casino._stats.figures import FIGURES
from casino.core.errors import BadValue, quote
from casino.plot import canvas
from casino.plot.canvas import INK, LOSS, WIN
from casino.plot.curves import Array
from casino.search import Sweep
from casino.search.values import point_text, value_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# A 95% interval reaches this many standard errors to each side.
_Z_95 = 1.96


class _Grid(NamedTuple):
    """The points of a sweep that are drawn. Each array has a dimension for each of ``names``."""

    #: The one or two settings that vary in the picture.
    names: list[str]
    #: The figure that the sweep ranks by.
    values: Array
    #: Half the width of each value's 95% interval.
    margins: Array
    is_best: Array
    #: Whether a point cannot be told from the best.
    is_tied: Array


class _Drawing(NamedTuple):
    """The axes that were drawn on, and where each point of the grid is on them."""

    ax: "Axes"
    x: Array
    y: Array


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
    grid = _grid_to_draw(found)
    title = f"Best: {point_text(found.best)}"
    if len(grid.names) == 2:
        drawing = _heat_map(ax, found, title, grid)
    elif _are_numbers(found.vary[grid.names[0]]):
        drawing = _line(ax, found, title, grid)
    else:
        drawing = _rows(ax, found, title, grid)
    _mark_the_best(drawing, grid)

    # The title is lifted to leave the legend a line of its own.
    ax = drawing.ax
    ax.set_title(ax.get_title("left"), loc="left", fontsize="medium", parse_math=False, pad=24)
    ax.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return ax


def _grid_to_draw(found: Sweep) -> _Grid:
    """The first two settings that vary, with each other one held at its best value."""
    varied = [name for name, values in found.vary.items() if len(values) > 1]
    names = varied[:2] if varied else list(found.vary)[:1]

    is_best = found.grid("rank") == 1
    best_indexes = np.argwhere(is_best)[0]
    selectors: list[slice | int] = []
    for name, best_index in zip(found.vary, best_indexes, strict=True):
        selectors.append(slice(None) if name in names else best_index)
    shown = tuple(selectors)

    return _Grid(
        names,
        values=found.grid("value")[shown],
        margins=_Z_95 * found.grid("stderr")[shown],
        is_best=is_best[shown],
        is_tied=found.grid("tied")[shown] & ~is_best[shown],
    )


def _are_numbers(values: tuple[Any, ...]) -> bool:
    # Compare exact types, so that True and False are not taken for numbers.
    return all(type(value) in (int, float, Decimal, Fraction) for value in values)


def _line(ax: "Axes | None", found: Sweep, title: str, grid: _Grid) -> _Drawing:
    """For one setting whose values are numbers: a line, in a band that shows its error."""
    (name,) = grid.names
    ax = canvas.axes(ax, title, canvas.label(name), _figure_title(found))
    x = np.array(found.vary[name], float)
    order = x.argsort()
    marker = "o" if len(x) <= 60 else ""
    ax.plot(x[order], grid.values[order], color=WIN, marker=marker, markersize=4)
    low = grid.values - grid.margins
    high = grid.values + grid.margins
    ax.fill_between(x[order], low[order], high[order], color=WIN, alpha=0.2, linewidth=0)
    _format_figure_axis(ax.yaxis, found)
    return _Drawing(ax, x, grid.values)


def _rows(ax: "Axes | None", found: Sweep, title: str, grid: _Grid) -> _Drawing:
    """For one setting whose values have no order: a row for each, with an error bar."""
    (name,) = grid.names
    tried = found.vary[name]
    ax = canvas.axes(ax, title, _figure_title(found), canvas.label(name), rows=len(tried))
    rows = np.arange(len(tried))
    ax.errorbar(grid.values, rows, xerr=grid.margins, fmt="o", color=WIN)
    _label_ticks(ax.yaxis, tried, most=40)
    # The limits are reversed, so that the first value is at the top.
    ax.set_ylim(len(tried) - 0.5, -0.5)
    _format_figure_axis(ax.xaxis, found)
    return _Drawing(ax, grid.values, rows)


def _heat_map(ax: "Axes | None", found: Sweep, title: str, grid: _Grid) -> _Drawing:
    """For two settings: a cell for each pair of values. The better cells are brighter."""
    y_name, x_name = grid.names
    ax = canvas.axes(ax, title, canvas.label(x_name), canvas.label(y_name))
    colours = "viridis_r" if found.lowest else "viridis"
    image = ax.imshow(grid.values, colours, aspect="auto", origin="lower", interpolation="none")
    colour_bar = ax.figure.colorbar(image, ax=ax)
    colour_bar.set_label(_figure_title(found), parse_math=False)
    _format_figure_axis(colour_bar.ax.yaxis, found)

    _label_ticks(ax.yaxis, found.vary[y_name], most=20)
    _label_ticks(ax.xaxis, found.vary[x_name], most=20)
    x_labels = ax.get_xticklabels()
    characters_needed = sum(len(label.get_text()) + 2 for label in x_labels)
    if characters_needed > 45:
        for label in x_labels:
            label.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")

    rows, columns = grid.values.shape
    x, y = np.meshgrid(range(columns), range(rows))
    return _Drawing(ax, x, y)


def _mark_the_best(drawing: _Drawing, grid: _Grid) -> None:
    """A star on the best point, and a ring on each that cannot be told from it."""
    ax, x, y = drawing

    def mark(points: Array, marker: str, size: int, colour: str, label: str) -> None:
        ax.plot(
            x[points],
            y[points],
            marker=marker,
            markersize=size,
            color=colour,
            label=label,
            linestyle="",
            markeredgecolor=INK,
            zorder=3,
        )

    mark(grid.is_best, "*", 15, LOSS, "best")
    if grid.is_tied.any():
        ring_size = 7 if grid.values.size <= 400 else 3
        mark(grid.is_tied, "o", ring_size, "white", "cannot be told from it")


def _figure_title(found: Sweep) -> str:
    """What to call the figure that the sweep ranks by."""
    if found.by not in FIGURES:
        return canvas.label(found.by)
    title = FIGURES[found.by].title
    if found.by.startswith("p_"):
        return f"{title} ({found.by})"
    return title


def _format_figure_axis(axis: "Axis", found: Sweep) -> None:
    """Show percentages on an axis, if that is how reports show the ranked figure."""
    if found.by in FIGURES and FIGURES[found.by].form.endswith("%"):
        canvas.percent_axis(axis)


def _label_ticks(axis: "Axis", values: tuple[Any, ...], most: int) -> None:
    """Label positions 0, 1, 2 and so on with these values, skipping some if there are too many."""
    step = ceil(len(values) / most)
    positions = range(0, len(values), step)
    labels = canvas.labels([value_text(values[position]) for position in positions], 30)
    axis.set_ticks(positions, labels, parse_math=False)
