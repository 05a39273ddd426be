"""The picture of a best play: how good each bankroll's prospects are, and what to bet from it."""

from typing import TYPE_CHECKING

import numpy as np

from casino.core.errors import BadValue, quote
from casino.plot import canvas
from casino.plot.canvas import INK
from casino.plot.curves import Array
from casino.search import Plan

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = ("#2a7f62", "#c8553d", "#e0a030", "#4f86c6", "#8e6bb8", "#58b6c0", "#d980b0", "#8c6d4f")


def plan(found: Plan, ax: "Axes | None" = None) -> "Axes":
    """The best chance, and the opening stake, against the bankroll.

    :param found: What ``best_play`` returned.
    :param ax: Where to draw; by default, on a new figure.
    :returns: The axes of the chance. The stakes have their own scale, on the right.
    :raises BadValue: If given anything else to draw.
    :raises ImportError: If matplotlib is not installed.
    """
    if not isinstance(found, Plan):
        raise BadValue(f"give what best_play returned, not {quote(found)}")
    session = found.session
    if found.is_chance:
        measure = "Best chance"
        title = f"{measure} of reaching {session.target:f}, and the opening stake"
        value_at_start = f"{found.value:.2%}"
    else:
        measure = "Best mean goal"
        title = f"{measure}, and the opening stake"
        value_at_start = f"{found.value:.4g}"
    ax = canvas.axes(ax, title, "Bankroll", measure)

    columns = found.columns()
    (curve,) = ax.plot(
        columns["bankroll"], columns["value"], color=INK, linewidth=2, label=measure.lower()
    )
    start_label = f"{value_at_start} from {session.bankroll:f}"
    (start,) = ax.plot(float(session.bankroll), found.value, "o", color=INK, label=start_label)
    if found.is_chance:
        ax.set_ylim(0, 1.03)
        canvas.percent_axis(ax.yaxis)

    stakes = ax.twinx()
    _draw_stakes(stakes, columns["bankroll"], columns["bet"], columns["stake"])

    # The legend goes below the axes, since the stakes can fall anywhere on them.
    legend = stakes.legend(
        handles=[curve, start, *stakes.lines],
        loc="upper center",
        bbox_to_anchor=(0.5, -0.15),
        ncols=4,
        fontsize="small",
        frameon=False,
    )
    canvas.show_literally(legend)
    return ax


def _draw_stakes(ax: "Axes", bankrolls: Array, bets: Array, stakes: Array) -> None:
    """A dot for the opening stake at each bankroll, coloured by the bet that it goes on."""
    for (name, in_group), colour in zip(_groups(bets, stakes), _COLOURS, strict=False):
        label = canvas.label(name, 24)
        ax.plot(bankrolls[in_group], stakes[in_group], ".", markersize=5, color=colour, label=label)
    ax.set_ylabel("Opening stake")
    highest = stakes.max()
    ax.set_ylim(0, 1.1 * highest if highest else 1)
    ax.spines[["top", "left"]].set_visible(False)


def _groups(bets: Array, stakes: Array) -> list[tuple[str, Array]]:
    """Each bet that is made, most used first, with a mask of the bankrolls that make it.

    If there are more bets than colours, the least used share the last group.
    """
    names, counts = np.unique(bets[stakes > 0], return_counts=True)
    by_use = names[np.argsort(-counts, kind="stable")]
    if len(by_use) <= len(_COLOURS):
        return [(name, bets == name) for name in by_use]

    named = len(_COLOURS) - 1
    groups = [(name, bets == name) for name in by_use[:named]]
    groups.append(("other bets", np.isin(bets, by_use[named:])))
    return groups
