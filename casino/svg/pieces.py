"""Drawing the markers: the puck, the dolly and the dice."""

from collections.abc import Sequence

from casino.core import Area
from casino.svg.markup import SANS, circle, number, rect, tag, text

# Where the pips of each face are, on a grid from -1 to 1.
_PIPS = {
    1: [(0, 0)],
    2: [(1, -1), (-1, 1)],
    3: [(1, -1), (-1, 1), (0, 0)],
    4: [(1, -1), (1, 1), (-1, 1), (-1, -1)],
    5: [(1, -1), (1, 1), (-1, 1), (-1, -1), (0, 0)],
    6: [(1, -1), (1, 0), (1, 1), (-1, 1), (-1, 0), (-1, -1)],
}


def dice(faces: Sequence[int], x: float, y: float, size: float, *, thrown: bool = False) -> str:
    """Dice side by side, centred on a point.

    Dice that are printed on the cloth are white. Dice that were ``thrown`` are red, and tilted.
    """
    spacing = 1.3 * size if thrown else 1.15 * size
    middle_index = (len(faces) - 1) / 2
    drawn = []
    for index, face in enumerate(faces):
        die_x = x + spacing * (index - middle_index)
        tilt = None
        if thrown:
            degrees = -11 if index % 2 == 0 else 14
            tilt = f"rotate({degrees} {number(die_x)} {number(y)})"
        drawn.append(tag("g", *_die(face, die_x, y, size, thrown), transform=tilt))
    return "".join(drawn)


def _die(face: int, x: float, y: float, size: float, thrown: bool) -> list[str]:
    """One die's body and pips."""
    box = (x - size / 2, y - size / 2, size, size)
    if thrown:
        parts = [rect(*box, rx=size / 7, fill="red", stroke="#ffd9d4")]
        pip_colour = "#fff"
    else:
        parts = [rect(*box, rx=size / 7, fill="white")]
        pip_colour = "black"
    step = 0.26 * size
    for across, down in _PIPS[face]:
        parts.append(circle(x + across * step, y + down * step, size / 10.5, pip_colour))
    return parts


def marker(area: Area) -> str:
    """The thrown dice, the dolly or the puck, as the area's shape says."""
    x, y = area.middle
    if area.shape == "dice":
        parts = [dice(area.dice, x, y, 0.9 * area.height, thrown=True)]
    elif area.shape == "dolly":
        parts = [_dolly(area)]
    else:
        parts = _puck(area)
    shows = area.label or "-".join(map(str, area.dice))
    return tag("g", *parts, data_marker=area.shape, data_shows=shows)


def _dolly(area: Area) -> str:
    # It is a frame of glass, so the number shows through.
    box = (area.x, area.y, area.width, area.height)
    return rect(*box, rx=8, fill="#fff", fill_opacity=0.22, stroke="gold", stroke_width=5)


def _puck(area: Area) -> list[str]:
    x, y = area.middle
    radius = min(area.width, area.height) / 2
    return [
        circle(x + 0.5, y + 1.5, radius, "#000", opacity=0.4),
        circle(x, y, radius, area.colour or "white", stroke="#888"),
        circle(x, y, 0.9 * radius, "none", stroke=area.ink, stroke_width=0.8),
        text(area.label, x, y, 0.9 * radius, 1.5 * radius, fill=area.ink, font_family=SANS),
    ]
