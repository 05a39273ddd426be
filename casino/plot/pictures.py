"""The pictures of a run, and of a comparison."""

from typing import TYPE_CHECKING, Any

import numpy as np

from casino.core.errors import BadValue, quote
from casino.core.money import whole
from casino.plot import canvas, curves
from casino.plot.canvas import INK, LOSS, WIN
from casino.plot.curves import Findings
from casino.sim import Comparison, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DASHES = "-", "--", ":", "-."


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
    middles, profit = (lows + highs) / 2, float(figures.p_profit)
    start = float(figures.session.bankroll)
    reach = max(middles[-1], start) - min(middles[0], start) or 1
    width = 0.9 * min(np.median(np.diff(middles)) if len(middles) > 1 else reach, reach / 20)
    for these, colour, label in (
        (lows <= start, LOSS, f"no profit: {1 - profit:.1%}"),
        (lows > start, WIN, f"profit: {profit:.1%}"),
    ):
        if these.any():
            ax.bar(middles[these], chances[these], width, color=colour, label=label)
    ax.axvline(start, color=INK, linewidth=0.8, alpha=0.4, zorder=0)
    ax.axvline(figures.mean, color=INK, linestyle="--", label=f"mean: {figures.mean:,.2f}")
    canvas.percent_axis(ax.yaxis)
    ax.legend(frameon=False)
    return ax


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
    events = np.arange(0, equities.shape[1], equities.shape[1] // 2000 + 1)
    equities = equities[:, events]
    for share, shade in ((0.9, 0.15), (0.5, 0.3)):
        low, high = np.quantile(equities, [(1 - share) / 2, (1 + share) / 2], axis=0)
        ax.fill_between(
            events, low, high, color=WIN, alpha=shade, lw=0, label=f"middle {share:.0%}"
        )
    ax.plot(events, equities[:8].T, color=INK, alpha=0.35, linewidth=0.7)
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
    by_name = dict(outcome) if isinstance(outcome, Comparison) else {"": outcome}
    figures = [curves.figures_of(each) for each in by_name.values()]
    noun = figures[0].game.event_noun.capitalize()
    rows = len(by_name) if isinstance(outcome, Comparison) else 0
    ax = canvas.axes(ax, "Chance of still playing", f"{noun}s", "Chance", rows)
    # There are ten colours, so each ten lines have a dash of their own.
    lines = [
        ax.plot(*curves.still_playing(each), linewidth=2, linestyle=_DASHES[k // 10 % 4])[0]
        for k, each in enumerate(figures)
    ]
    if rows:
        beside: dict[str, Any] = {
            "loc": "upper left",
            "bbox_to_anchor": (1, 1),
            "fontsize": "small",
        }
        names = canvas.labels(list(by_name))
        for text in ax.legend(
            lines, names, frameon=False, **beside if rows > 4 else {}
        ).get_texts():
            text.set_parse_math(False)
    else:
        lines[0].set_color(INK)
    ax.set_ylim(0, 1.03)
    canvas.percent_axis(ax.yaxis)
    return ax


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
    title, rows = "Net result: mean, middle 50% and middle 90%", len(compared)
    ax = canvas.axes(ax, title, "Net result of a session", "", rows)
    # In points. The bars and the text must fit their rows, on axes of any height.
    room = 0.85 * ax.bbox.height * 72 / ax.figure.dpi / rows
    size, notes = min(room, 10), []
    for row, name in enumerate(compared.ranking):
        summary = compared[name].summary()
        start = float(summary.session.bankroll)
        for shares, thickness in (((0.05, 0.95), 2), ((0.25, 0.75), min(0.7 * room, 12))):
            low, high = (summary.quantile(share) - start for share in shares)
            ax.hlines(row, low, high, color=WIN, linewidth=thickness)
        net = summary.mean - start
        ax.plot(net, row, "o", color="white", markeredgecolor=INK)
        target = f", target {summary.p_target:.1%}" if summary.session.target else ""
        notes.append(f"{net:+,.2f}{target}")
    ax.axvline(0, color=INK, linewidth=0.8, alpha=0.4, zorder=0)
    names = canvas.labels(list(compared.ranking))
    ax.set_yticks(range(rows), names, parse_math=False, fontsize=size)
    ax.set_ylim(rows - 0.5, -0.5)
    for row, note in enumerate(notes):
        # Level with its own row, and clear of the bars.
        ax.text(1.02, row, note, transform=ax.get_yaxis_transform(), va="center", fontsize=size)
    return ax
