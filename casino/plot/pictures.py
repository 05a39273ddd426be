"""Pictures of many sessions: how they end, how they go, how long they last, and who does best."""

from typing import TYPE_CHECKING

import numpy as np

from casino.core.errors import BadValue, quote
from casino.core.money import whole
from casino.plot import canvas, curves
from casino.plot.canvas import INK, LOSS, WIN
from casino.plot.curves import Array, Findings
from casino.sim import Comparison, Results, Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

# Matplotlib has ten colours, so each ten lines have a dash pattern of their own.
_COLOUR_COUNT = 10
_DASHES = ("-", "--", ":", "-.")
_POINTS_PER_INCH = 72


def finals(outcome: Findings, ax: "Axes | None" = None) -> "Axes":
    """The distribution of final bankrolls.

    >>> from casino import exact, plot, roulette
    >>> from casino.core import Session
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> from matplotlib.figure import Figure
    >>> answer = exact.solve(roulette.Game(), on_red, Session(bankroll=100, events=5))
    >>> plot.finals(answer, Figure().subplots()).get_xlabel()
    'Final bankroll'

    :param outcome: What ``simulate`` or ``solve`` returned, or a summary.
    :param ax: Where to draw; by default, on a new figure.
    :returns: The axes drawn on.
    :raises BadValue: If given anything else to draw.
    :raises ImportError: If matplotlib is not installed.
    """
    figures = curves.figures_of(outcome)
    ax = canvas.axes(ax, f"How it ends: {figures.strategy}", "Final bankroll", "Chance")
    lows, highs, chances = curves.final_bars(figures, 50)
    middles = (lows + highs) / 2
    start = float(figures.session.bankroll)
    width = _bar_width(middles, start)

    p_profit = float(figures.p_profit)
    is_profit = lows > start
    groups = [
        (~is_profit, LOSS, f"no profit: {1 - p_profit:.1%}"),
        (is_profit, WIN, f"profit: {p_profit:.1%}"),
    ]
    for in_group, colour, label in groups:
        if in_group.any():
            ax.bar(middles[in_group], chances[in_group], width, color=colour, label=label)

    _mark_break_even(ax, start)
    ax.axvline(figures.mean, color=INK, linestyle="--", label=f"mean: {figures.mean:,.2f}")
    canvas.percent_axis(ax.yaxis)
    ax.legend(frameon=False)
    return ax


def _bar_width(middles: Array, start: float) -> float:
    """A little less than the usual gap between bars, and at most a twentieth of the picture."""
    extent = max(middles[-1], start) - min(middles[0], start)
    if extent == 0:
        extent = 1
    width = extent / 20
    if len(middles) > 1:
        width = min(width, np.median(np.diff(middles)))
    return float(0.9 * width)


def _mark_break_even(ax: "Axes", x: float) -> None:
    ax.axvline(x, color=INK, linewidth=0.8, alpha=0.4, zorder=0)


def paths(results: Results, ax: "Axes | None" = None, *, sessions: int = 300) -> "Axes":
    """A fan of bankroll paths.

    :param results: What ``simulate`` returned.
    :param ax: Where to draw; by default, on a new figure.
    :param sessions: How many to replay, from the first; fewer are used if they are long.
    :returns: The axes drawn on.
    :raises BadValue: If given anything else to draw, or ``sessions`` is below 1.
    :raises ImportError: If matplotlib is not installed.
    """
    if not isinstance(results, Results):
        raise BadValue(f"give what simulate returned, not {quote(results)}")
    canvas.require_matplotlib()
    equities = curves.equity_paths(results, whole(sessions, "sessions", 1))
    title = f"Bankroll along the way, in {len(equities):,} of the sessions"
    ax = canvas.axes(ax, title, f"{results.game.event_noun.capitalize()}s", "Bankroll")

    # Draw at most 2,000 points of each path.
    length = equities.shape[1]
    events = np.arange(0, length, length // 2000 + 1)
    equities = equities[:, events]

    for share, opacity in ((0.9, 0.15), (0.5, 0.3)):
        low, high = np.quantile(equities, [(1 - share) / 2, (1 + share) / 2], axis=0)
        label = f"middle {share:.0%}"
        ax.fill_between(events, low, high, color=WIN, alpha=opacity, linewidth=0, label=label)
    examples = equities[:8]
    ax.plot(events, examples.T, color=INK, alpha=0.35, linewidth=0.7)
    ax.plot(events, np.median(equities, axis=0), color=INK, linewidth=2, label="median")
    ax.legend(frameon=False, loc="upper left")
    return ax


def survival(outcome: Findings | Comparison, ax: "Axes | None" = None) -> "Axes":
    """The chance of still playing, over time; for a comparison, a line for each strategy.

    :param outcome: What ``simulate``, ``compare`` or ``solve`` returned, or a summary.
    :param ax: Where to draw; by default, on a new figure.
    :returns: The axes drawn on.
    :raises BadValue: If given anything else to draw.
    :raises ImportError: If matplotlib is not installed.
    """
    if isinstance(outcome, Comparison):
        names = list(outcome)
        all_figures = [curves.figures_of(outcome[name]) for name in names]
    else:
        names = []
        all_figures = [curves.figures_of(outcome)]
    noun = all_figures[0].game.event_noun.capitalize()
    ax = canvas.axes(ax, "Chance of still playing", f"{noun}s", "Chance", rows=len(names))

    lines = []
    for index, figures in enumerate(all_figures):
        events, chances = curves.still_playing(figures)
        dashes = _DASHES[index // _COLOUR_COUNT % len(_DASHES)]
        lines += ax.plot(events, chances, linewidth=2, linestyle=dashes)

    if names:
        _name_lines(ax, lines, names)
    else:
        lines[0].set_color(INK)
    ax.set_ylim(0, 1.03)
    canvas.percent_axis(ax.yaxis)
    return ax


def _name_lines(ax: "Axes", lines: list["Line2D"], names: list[str]) -> None:
    """Add a legend. A long one goes beside the axes, where it hides nothing."""
    labels = canvas.labels(names)
    if len(labels) <= 4:
        legend = ax.legend(lines, labels, frameon=False)
    else:
        legend = ax.legend(
            lines, labels, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small"
        )
    canvas.show_literally(legend)


def comparison(compared: Comparison, ax: "Axes | None" = None) -> "Axes":
    """Each strategy's net result: its mean, its middle half, and its 5% and 95% points.

    The mean is written beside its row, with the chance of the target if there is one.

    :param compared: What ``compare`` returned.
    :param ax: Where to draw; by default, on a new figure.
    :returns: The axes drawn on.
    :raises BadValue: If given anything else to draw.
    :raises ImportError: If matplotlib is not installed.
    """
    if not isinstance(compared, Comparison):
        raise BadValue(f"give what compare returned, not {quote(compared)}")
    rows = len(compared)
    title = "Net result: mean, middle 50% and middle 90%"
    ax = canvas.axes(ax, title, "Net result of a session", "", rows)

    # The bars and the text must fit their rows, on axes of any height. Sizes are in points.
    row_height = 0.85 * ax.bbox.height * _POINTS_PER_INCH / ax.figure.dpi / rows
    font_size = min(row_height, 10)
    bar_thickness = min(0.7 * row_height, 12)
    for row, name in enumerate(compared.ranking):
        _draw_row(ax, row, compared[name].summary(), bar_thickness, font_size)

    _mark_break_even(ax, 0)
    names = canvas.labels(list(compared.ranking))
    ax.set_yticks(range(rows), names, parse_math=False, fontsize=font_size)
    # The limits are reversed, so that the best is at the top.
    ax.set_ylim(rows - 0.5, -0.5)
    return ax


def _draw_row(
    ax: "Axes", row: int, summary: Summary, bar_thickness: float, font_size: float
) -> None:
    """One strategy of a comparison: a thin bar, a thick bar, a dot at the mean, and a note."""
    start = float(summary.session.bankroll)
    for low_share, high_share, thickness in ((0.05, 0.95, 2), (0.25, 0.75, bar_thickness)):
        low = summary.quantile(low_share) - start
        high = summary.quantile(high_share) - start
        ax.hlines(row, low, high, color=WIN, linewidth=thickness)
    net = summary.mean - start
    ax.plot(net, row, "o", color="white", markeredgecolor=INK)

    note = f"{net:+,.2f}"
    if summary.session.target:
        note += f", target {summary.p_target:.1%}"
    # With this transform x is a share of the axes' width, so the note is just to their right.
    ax.text(1.02, row, note, transform=ax.get_yaxis_transform(), va="center", fontsize=font_size)
