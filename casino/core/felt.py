"""A table's cloth as data: where each bet goes, and what is printed there."""

from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

import attrs

from casino.core import options
from casino.core.bet import Bet
from casino.core.errors import BadValue, quote
from casino.core.frozen import FrozenDict

#: Shapes of things that lie on the cloth. All other shapes are printed on it.
MARKERS = ("puck", "dolly", "dice")
SHAPES = ("box", "round", "diamond", "spot", "sign", "band", "bend", *MARKERS)

# The bets that a felt leaves out are drawn in a grid below it, of these sizes.
_CELL_WIDTH = 150
_CELL_HEIGHT = 48
_GAP_ABOVE_GRID = 20
_FEWEST_COLUMNS = 4


def _shape(name: str) -> str:
    return options.choice(name, "shape", SHAPES)


def _faces(dice: Iterable[int]) -> tuple[int, ...]:
    return tuple(dice)


@attrs.frozen
class Area:
    """A part of a :class:`Felt`. For scale, a chip is up to 42 units across.

    >>> from casino.core import Area
    >>> Area("big", 0, 0, 200, 80, "BIG", note="11 to 17").middle
    (100.0, 40.0)

    :raises BadValue: If it has no size, or there is no such shape.
    """

    #: The canonical name of the bet that is made here. ``None`` for lettering, or a marker.
    bet: str | None
    #: Its left edge.
    x: float
    #: Its top edge: ``y`` grows downwards.
    y: float
    #: How wide it is.
    width: float
    #: How high it is.
    height: float
    #: What is printed on it, as large as will fit.
    label: str = attrs.field(default="", converter=str)
    #: Small print under the label, such as what it pays.
    note: str = attrs.field(default="", converter=str, kw_only=True)
    #: The faces of dice, from 1 to 6, to show in place of a label.
    dice: tuple[int, ...] = attrs.field(default=(), converter=_faces, kw_only=True)
    #: ``"box"``, ``"round"``, ``"diamond"`` (in a box), ``"spot"`` (unmarked, as for a split),
    #: ``"sign"`` (lettering alone), or ``"band"`` and ``"bend"`` (the foot and the arm of an L).
    #: A marker lies on the cloth: ``"puck"``, ``"dice"``, or ``"dolly"``, whose label names
    #: the pocket of the wheel that holds a ball.
    shape: str = attrs.field(default="box", converter=_shape, kw_only=True)
    #: Its background: ``"red"``, ``"black"``, ``"green"``, ``"gold"`` or any SVG colour.
    colour: str | None = attrs.field(default=None, kw_only=True)
    #: The colour of its label.
    ink: str = attrs.field(default="white", kw_only=True)
    #: Where chips go, as shares of its width and its height. If they would hide its lettering
    #: there, they go to one side and the lettering makes room.
    chips_at: tuple[float, float] = attrs.field(default=(0.5, 0.5), kw_only=True)
    #: Whether it is printed faintly, and left out of a terminal until it has chips.
    minor: bool = attrs.field(default=False, kw_only=True)

    @property
    def middle(self) -> tuple[float, float]:
        """Its centre, which no other bet's area should cover."""
        return self.x + self.width / 2, self.y + self.height / 2

    def __attrs_post_init__(self) -> None:
        box = self.x, self.y, self.width, self.height
        all_numbers = all(isinstance(length, int | float) and isfinite(length) for length in box)
        if not all_numbers or self.width <= 0 or self.height <= 0:
            raise BadValue(f"an area needs x, y, and a width and height above 0, not {quote(box)}")
        if not set(self.dice) <= {1, 2, 3, 4, 5, 6}:
            raise BadValue(f"an area's dice have faces from 1 to 6, not {quote(self.dice)}")


def _rows(rows: Iterable[Iterable[Area]]) -> tuple[tuple[Area, ...], ...]:
    return tuple(options.list_of(row, "each row of a felt", Area) for row in rows)


def _wheel(pockets: Mapping[str, str]) -> Mapping[str, str]:
    return FrozenDict({str(pocket): colour for pocket, colour in pockets.items()})


@attrs.frozen(repr=False)
class Felt:
    """What :meth:`Game.make_felt` gives: all that a picture of the table needs to know.

    >>> from casino.core import Area, Felt
    >>> Felt([[Area("small", 0, 0, 200, 80, "SMALL"), Area("big", 200, 0, 200, 80, "BIG")]])
    <Felt of 2 areas>

    :raises BadValue: If a row is not a list of areas.
    """

    #: Its areas in reading order. A terminal prints a row to a line, and in a picture a later
    #: area lies over an earlier one. Where a bet has two areas, its chips go on the first.
    rows: tuple[tuple[Area, ...], ...] = attrs.field(default=(), converter=_rows)
    #: If the game has a wheel: the colour of each pocket, by name, clockwise.
    wheel: Mapping[str, str] = attrs.field(default=FrozenDict(), converter=_wheel)

    @property
    def areas(self) -> tuple[Area, ...]:
        """The areas of every row, in order."""
        return tuple(area for row in self.rows for area in row)

    def __repr__(self) -> str:
        return f"<Felt of {len(self.areas)} areas>"


def bounds(areas: Iterable[Area]) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the box around some areas. All are 0 for no areas."""
    areas = list(areas)
    left = min((area.x for area in areas), default=0)
    top = min((area.y for area in areas), default=0)
    right = max((area.x + area.width for area in areas), default=0)
    bottom = max((area.y + area.height for area in areas), default=0)
    return left, top, right, bottom


def felt_of(game: Any, state: Any, event: Any) -> Felt:
    """A game's felt, with an area for each bet that this house offers, and for no other."""
    felt = game.make_felt(state, event)
    if not isinstance(felt, Felt):
        raise BadValue(f"make_felt() must give a Felt, not {quote(felt)}")
    rows = [[_as_offered(area, game.bets) for area in row] for row in felt.rows]
    placed = {area.bet for row in rows for area in row}
    left_out = [bet for name, bet in game.bets.items() if name not in placed]
    return Felt(rows + _grid(left_out, felt.areas), felt.wheel)


def _as_offered(area: Area, bets: Mapping[str, Bet]) -> Area:
    """The area with its bet's canonical name, or blanked if the house lacks that bet."""
    if area.bet is None:
        return area
    if area.bet in bets:
        return attrs.evolve(area, bet=bets[area.bet].name)
    # A coloured area is a pocket. It keeps its number, which the bets around it refer to.
    label = area.label if area.colour else ""
    return attrs.evolve(area, bet=None, label=label, note="", dice=())


def _grid(bets: list[Bet], above: tuple[Area, ...]) -> list[list[Area]]:
    """Rows of plain areas for some bets, as wide as the areas ``above`` them."""
    left, _, right, bottom = bounds(above)
    columns = max(_FEWEST_COLUMNS, int((right - left) // _CELL_WIDTH))
    width = max(_CELL_WIDTH, (right - left) / columns)
    rows: list[list[Area]] = []
    for index, bet in enumerate(bets):
        row, column = divmod(index, columns)
        if column == 0:
            rows.append([])
        x = left + column * width
        y = bottom + _GAP_ABOVE_GRID + row * _CELL_HEIGHT
        label = str(bet.label).upper()
        rows[-1].append(Area(bet.name, x, y, width, _CELL_HEIGHT, label, chips_at=(0.85, 0.7)))
    return rows
