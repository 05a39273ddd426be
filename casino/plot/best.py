"""The picture of a best play."""

from typing import TYPE_CHECKING

import numpy as np

from casino.core.errors import BadValue, quote
from casino.plot import canvas
from casino.plot.canvas import INK
from casino.search import Plan

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = "#2a7f62", "#c8553d", "#e0a030", "#4f86c6", "#8e6bb8", "#58b6c0", "#d980b0", "#8c6d4f"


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
    columns, what = found.columns(), "Best chance" if found.is_chance else "Best mean goal"
    aim = f" of reaching {found.session.target:f}" if found.is_chance else ""
    ax = canvas.axes(ax, f"{what}{aim}, and the opening stake", "Bankroll", what)
    bankrolls, start = columns["bankroll"], float(found.session.bankroll)
    ax.plot(bankrolls, columns["value"], color=INK, linewidth=2, label=what.lower())
    here = f"{found.value:.2%}" if found.is_chance else f"{found.value:.4g}"
    ax.plot(start, found.value, "o", color=INK, label=f"{here} from {found.session.bankroll:f}")
    if found.is_chance:
        ax.set_ylim(0, 1.03)
        canvas.percent_axis(ax.yaxis)

    stakes = ax.twinx()
    names, counts = np.unique(columns["bet"][columns["stake"] > 0], return_counts=True)
    by_use = names[np.argsort(-counts, kind="stable")]
    kinds = [(name, columns["bet"] == name) for name in by_use[: len(_COLOURS)]]
    if len(by_use) > len(_COLOURS):
        kinds[-1] = "other bets", np.isin(columns["bet"], by_use[len(_COLOURS) - 1 :])
    for (name, these), colour in zip(kinds, _COLOURS, strict=False):
        points = bankrolls[these], columns["stake"][these]
        stakes.plot(*points, ".", markersize=5, color=colour, label=canvas.label(name, 24))
    stakes.set_ylabel("Opening stake")
    stakes.set_ylim(0, 1.1 * columns["stake"].max() or 1)
    stakes.spines[["top", "left"]].set_visible(False)
    # Below the axes, since the stakes can fall anywhere on them.
    legend = stakes.legend(
        handles=[*ax.lines[-2:], *stakes.lines],
        loc="upper center",
        bbox_to_anchor=(0.5, -0.15),
        ncols=4,
        fontsize="small",
        frameon=False,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return ax
