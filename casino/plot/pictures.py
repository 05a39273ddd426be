"""The four pictures."""

from typing import TYPE_CHECKING

import numpy as np

from casino.core.errors import BadValue, quote
from casino.core.money import whole
from casino.plot import canvas, curves
from casino.plot.canvas import INK, LOSS, WIN
from casino.plot.curves import Findings
from casino.sim import Comparison, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    canvas.percent_axis(ax)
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
    ax = canvas.axes(ax, "Chance of still playing", f"{noun}s", "Chance")
    lines = [ax.plot(*curves.still_playing(each), linewidth=2)[0] for each in figures]
    if isinstance(outcome, Comparison):
        for text in ax.legend(lines, map(canvas.label, by_name), frameon=False).get_texts():
            text.set_parse_math(False)
    else:
        lines[0].set_color(INK)
    ax.set_ylim(0, 1.03)
    canvas.percent_axis(ax)
    return ax


def comparison(compared: Comparison, ax: "Axes | None" = None) -> "Axes":
    """Each strategy's net result: its mean, its middle half, and its 5% and 95% points.

    :param compared: What ``compare`` returned.
    :param ax: Where to draw; by default, on a new figure.
    :returns: The axes drawn on.
    :raises BadValue: If given anything else to draw.
    :raises ImportError: If matplotlib is not installed.
    """
    if not isinstance(compared, Comparison):
        raise BadValue(f"give what compare returned, not {quote(compared)}")
    ax = canvas.axes(
        ax, "Net result: mean, middle 50% and middle 90%", "Net result of a session", ""
    )
    for row, name in enumerate(compared.ranking):
        summary = compared[name].summary()
        start = float(summary.session.bankroll)
        for shares, thickness in (((0.05, 0.95), 2), ((0.25, 0.75), 12)):
            low, high = (summary.quantile(share) - start for share in shares)
            ax.hlines(row, low, high, color=WIN, linewidth=thickness)
        net = summary.mean - start
        ax.plot(net, row, "o", color="white", markeredgecolor=INK)
        ax.annotate(f"{net:+,.2f}", (net, row), (0, 10), textcoords="offset points", ha="center")
    ax.axvline(0, color=INK, linewidth=0.8, alpha=0.4, zorder=0)
    names = [canvas.label(name) for name in compared.ranking]
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.6)
    return ax
