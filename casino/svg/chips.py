"""Drawing the players' chips on one bet, side by side, as large as their room allows."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Context, Decimal
from math import ceil, pi
from typing import NamedTuple

from casino.svg.boxes import Box
from casino.svg.markup import LINE_HEIGHT, SANS, circle, fitted_size, rect, tag, text, text_width

LARGEST_CHIP = 42
LARGEST_FIGURE = 22
# An amount that would be smaller than this in full is abbreviated.
_LEGIBLE = 12
# A figure may shrink to this size, if its chip can then stay round.
_AMPLE = 14
_SUFFIXES = ("", "K", "M", "B", "T")
_RING = "#ffd92e"
_COLOURS = (
    "#1f6fe0",
    "#f07f13",
    "#9b3fd1",
    "#e8418f",
    "#0fb3c4",
    "#8a9a12",
    "#8b5a2b",
    "#697586",
)


class Stake(NamedTuple):
    """One player's chips on one bet."""

    bet: str
    player: str
    amount: Decimal
    colour: str
    is_ringed: bool
    is_off: bool


def chip_colour(seat: int | None) -> str:
    """The colour of a player's chips. Seats count from 0, and in a crowd some have no number."""
    if seat is None:
        return "black"
    if seat < len(_COLOURS):
        return _COLOURS[seat]
    # A step of 137 degrees keeps each hue far from the one before.
    hue = seat * 137 % 360
    return f"hsl({hue}, 60%, 42%)"


class Tray:
    """The stakes on one bet, in whichever grid of equal cells gives the largest figures."""

    def __init__(self, stakes: Sequence[Stake], room: Box) -> None:
        self._stakes = stakes
        self._longest = max((stake.amount for stake in stakes), key=lambda each: len(_exact(each)))
        self._any_off = any(stake.is_off for stake in stakes)
        self._room = room

        count = len(stakes)
        grids = {ceil(count / rows) for rows in range(1, count + 1)}
        self._columns = max(sorted(grids, reverse=True), key=self._merit)
        self._cell = self._cell_for(self._columns)
        #: How well the stakes can be seen: up to 1, for chips and figures of the largest size.
        self.merit = self._merit(self._columns)
        width = self._columns * self._cell.width
        height = ceil(count / self._columns) * self._cell.height
        #: The box that the chips cover. At first it is in the middle of the room.
        self.extent = Box.around(*room.middle, width, height)

    def move_towards(self, x: float, y: float) -> None:
        """Move the chips as near to a point as their room allows."""
        wanted = Box.around(x, y, self.extent.width, self.extent.height)
        self.extent = wanted.moved_into(self._room)

    def draw(self) -> list[str]:
        parts = []
        for index, stake in enumerate(self._stakes):
            row, column = divmod(index, self._columns)
            x = self.extent.x + column * self._cell.width
            y = self.extent.y + row * self._cell.height
            parts.append(_draw_stake(stake, self._cell._replace(x=x, y=y)))
        return parts

    def _cell_for(self, columns: int) -> Box:
        """The room of each stake, if there are this many columns."""
        rows = ceil(len(self._stakes) / columns)
        widest = max(LARGEST_CHIP, LARGEST_FIGURE * text_width(_exact(self._longest)) + 8)
        width = min(self._room.width / columns, widest)
        tallest = 1.4 * LARGEST_CHIP if self._any_off else LARGEST_CHIP
        return Box(0, 0, width, min(self._room.height / rows, tallest))

    def _merit(self, columns: int) -> float:
        cell = self._cell_for(columns)
        if self._any_off:
            _, cell = _button_and_chip(cell)
        figure, size = _figure(self._longest, cell)
        if figure != _exact(self._longest):
            # An abbreviation, however large, is worth less than the full amount at a legible size.
            size = 0.8 * min(size, _LEGIBLE)
        diameter = min(cell.width, cell.height, LARGEST_CHIP)
        return 0.8 * size / LARGEST_FIGURE + 0.2 * diameter / LARGEST_CHIP


def _exact(amount: Decimal) -> str:
    """An amount in full: "25", "7.50", "1000", "1,234,567.50"."""
    written = f"{amount:,f}" if amount >= 10_000 else f"{amount:f}"
    return written.removesuffix(".00")


def _abbreviated(amount: Decimal, digits: int) -> str:
    """An amount of 1000 or more, rounded down to some digits: "1.23M"."""
    context = Context(prec=digits, rounding=ROUND_DOWN)
    thousands = amount.adjusted() // 3
    if thousands >= len(_SUFFIXES):
        return f"{context.normalize(amount):e}".replace("+", "")
    if amount.adjusted() % 3 >= digits:
        # Keep every digit before the point: 125K, not 120K.
        return _abbreviated(amount, digits + 1)
    scaled = context.scaleb(amount, -3 * thousands)
    return f"{context.normalize(scaled):f}{_SUFFIXES[thousands]}"


def _figure(amount: Decimal, cell: Box) -> tuple[str, float]:
    """The fullest form of an amount that is legible in a cell, and its font size."""
    forms = [_exact(amount)]
    if amount >= 1000:
        forms += [_abbreviated(amount, 3), _abbreviated(amount, 2)]
    largest = min(LARGEST_FIGURE, cell.height / LINE_HEIGHT - 0.05 * cell.height)
    sizes = {form: fitted_size(form, largest, _figure_room(cell)) for form in forms}
    best = max(forms, key=lambda form: min(sizes[form], _LEGIBLE))
    return best, sizes[best]


def _figure_room(cell: Box) -> float:
    """The width that is left for a figure, inside the rim of its chip."""
    return cell.width - 0.26 * min(cell.width, cell.height)


def _button_and_chip(cell: Box) -> tuple[Box, Box]:
    """A cell's parts for an OFF button and for a chip."""
    if cell.width > 1.7 * cell.height:
        chip, button = cell.cut_down(0.6)
        return button, chip
    return cell.cut_across(0.32)


def _draw_stake(stake: Stake, cell: Box) -> str:
    button = ""
    if stake.is_off:
        button_box, cell = _button_and_chip(cell)
        button = _off_button(button_box)
    x, y = cell.middle
    radius = min(cell.width, cell.height, LARGEST_CHIP) / 2

    figure, size = _figure(stake.amount, cell)
    room = _figure_room(cell)
    # A short figure goes in the chip's white middle, and a long one on a plaque.
    size_on_chip = min(size, 1.15 * radius, 1.4 * radius / text_width(figure))
    if size_on_chip >= min(size, 1.15 * radius, _AMPLE):
        size = size_on_chip
        piece = disc(x, y, radius, stake.colour, is_ringed=stake.is_ringed)
    else:
        piece = _plaque(stake, cell, size * text_width(figure), size)
    amount = text(figure, x, y, size, room, fill="black", font_family=SANS)
    return tag("g", piece, amount, button, data_chips=stake.bet, data_player=stake.player)


def disc(x: float, y: float, radius: float, colour: str, *, is_ringed: bool) -> str:
    """A blank chip, with a gold edge if it ``is_ringed``."""
    edge = circle(x, y, radius, _RING if is_ringed else "black")
    body = radius * (0.88 if is_ringed else 0.96)
    inlay = 0.66 * radius
    # Six stripes lie on the rim, between the inlay and the edge.
    rim = (body + inlay) / 2
    sixth = 2 * pi * rim / 6
    stripes = circle(
        x,
        y,
        rim,
        "none",
        stroke="#fff",
        stroke_width=body - inlay,
        stroke_dasharray=f"{0.2 * sixth:.2f} {0.8 * sixth:.2f}",
    )
    return edge + circle(x, y, body, colour) + stripes + circle(x, y, inlay, "#fff")


def _plaque(stake: Stake, cell: Box, figure_width: float, size: float) -> str:
    """A white oblong with a border in the player's colour, for a figure wider than its chip."""
    border = 0.1 * min(cell.width, cell.height)
    width = min(cell.width, figure_width + 3 * border)
    height = min(cell.height, size + 2 * border)
    box = Box.around(*cell.middle, width, height)
    edge = rect(*box, rx=height / 4, fill=_RING if stake.is_ringed else "black")
    body = rect(*box.inset(0.4 * border), rx=height / 5, fill=stake.colour)
    return edge + body + rect(*box.inset(1.3 * border), rx=height / 8, fill="#fff")


def _off_button(room: Box) -> str:
    """The button for a bet that is not working."""
    height = min(room.height, room.width / 1.8, 18)
    box = Box.around(*room.middle, min(room.width, 2.4 * height), height)
    button = rect(*box, rx=height / 3, fill="black")
    size = height / LINE_HEIGHT
    return button + text("OFF", *box.middle, size, 0.9 * box.width, fill="white", font_family=SANS)
