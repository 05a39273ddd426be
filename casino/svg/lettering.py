"""Drawing what is printed in an area: its label, dice or diamond, and the note below that."""

from casino.core import Area
from casino.svg.boxes import Box
from casino.svg.cloth import is_faint
from casino.svg.markup import LINE_HEIGHT, fitted_size, number, path_data, tag, text, text_width
from casino.svg.pieces import dice

# The red of a pocket is too dark to be read on green.
_INKS = {"red": "#ff6f61"}
_LARGEST_NOTE = 20
# Lettering gains nothing by being larger than this, at the cost of smaller chips.
_AMPLE = 28
# The width of a die with its gap, and of a diamond, as shares of their heights.
_DIE_WIDTH = 1.15
_DIAMOND_WIDTH = 2.2


def has_lettering(area: Area) -> bool:
    return bool(area.label or area.note or area.dice) or area.shape == "diamond"


class Lettering:
    """An area's lettering, as large as fits in a box. It runs upwards in a narrow area."""

    def __init__(self, area: Area, box: Box) -> None:
        self._area = area
        self._middle = box.middle
        is_narrow = area.height > 2 * area.width
        self._is_turned = is_narrow and 24 * text_width(area.label) > area.width
        length = box.width
        height = box.height
        if self._is_turned:
            length = box.height
            height = box.width
        # Leave a gap at each end, so that the words of neighbouring areas do not run together.
        self._room = max(0.94 * length, length - 12)

        self._note_size = 0.0
        if area.note:
            largest = min(_LARGEST_NOTE, 0.42 * height / LINE_HEIGHT)
            self._note_size = fitted_size(area.note, largest, self._room)
        self._size = self._label_size(height / LINE_HEIGHT - self._note_size)

    @property
    def merit(self) -> float:
        """How well it can be read. Its smallest print counts most."""
        smallest = min(self._size, self._note_size or self._size)
        return min(smallest, _AMPLE) + 0.1 * min(self._size, _AMPLE)

    @property
    def extent(self) -> Box:
        """The box that it covers."""
        note_width = self._note_size * text_width(self._area.note)
        width = max(self._size * self._label_width(), note_width)
        height = LINE_HEIGHT * (self._size + self._note_size)
        if self._is_turned:
            return Box.around(*self._middle, height, width)
        return Box.around(*self._middle, width, height)

    def draw(self) -> str:
        area = self._area
        x, y = self._middle
        label = self._draw_label(x, y - LINE_HEIGHT * self._note_size / 2)
        note_y = y + LINE_HEIGHT * self._size / 2
        drawn = label + text(area.note, x, note_y, self._note_size, self._room, fill="white")

        turn = f"rotate(-90 {number(x)} {number(y)})" if self._is_turned else None
        opacity = 0.8 if is_faint(area) else None
        if drawn and (turn or opacity):
            return tag("g", drawn, transform=turn, opacity=opacity)
        return drawn

    def _label_width(self) -> float:
        """The width of the label, dice or diamond, at a size of 1."""
        if self._area.dice:
            return _DIE_WIDTH * len(self._area.dice)
        if self._area.shape == "diamond":
            return max(_DIAMOND_WIDTH, text_width(self._area.label))
        return text_width(self._area.label)

    def _label_size(self, most: float) -> float:
        """As large as fits, up to a limit for each kind of area."""
        area = self._area
        if area.dice or area.shape == "diamond":
            return min(most, self._room / self._label_width())
        largest: float = 56
        if is_faint(area):
            largest = 22
        elif area.colour or area.note:
            largest = 38
        elif area.shape not in ("sign", "round"):
            largest = min(largest, 0.6 * min(area.width, area.height))
        return fitted_size(area.label, min(most, largest), self._room)

    def _draw_label(self, x: float, y: float) -> str:
        area = self._area
        if area.dice:
            return dice(area.dice, x, y, self._size)
        label = text(area.label, x, y, self._size, self._room, fill=_INKS.get(area.ink, area.ink))
        if area.shape == "diamond":
            return _diamond(x, y, self._size, area.colour) + label
        return label


def _diamond(x: float, y: float, height: float, colour: str | None) -> str:
    half_width = _DIAMOND_WIDTH * height / 2
    corners = path_data(
        ("M", x - half_width, y),
        ("L", x, y - height / 2),
        ("L", x + half_width, y),
        ("L", x, y + height / 2),
        ("z",),
    )
    return tag("path", d=corners, fill=colour or "none", stroke="white", stroke_width=1.5)
