"""Drawing what lies on a table: chips, off buttons, the puck, the dolly and the dice."""

from collections.abc import Sequence

from casino.core import Area
from casino.svg.markup import circle, number, rect, tag, text

CHIP_RADIUS = 15
_SANS = "Helvetica, Arial, sans-serif"
_CHIP_COLOURS = (
    "#1f6fe0",
    "#f07f13",
    "#9b3fd1",
    "#e8418f",
    "#0fb3c4",
    "#8a9a12",
    "#8b5a2b",
    "#697586",
)

# Where the pips of each face are, on a grid from -1 to 1.
_PIPS = {
    1: [(0, 0)],
    2: [(1, -1), (-1, 1)],
    3: [(1, -1), (-1, 1), (0, 0)],
    4: [(1, -1), (1, 1), (-1, 1), (-1, -1)],
    5: [(1, -1), (1, 1), (-1, 1), (-1, -1), (0, 0)],
    6: [(1, -1), (1, 0), (1, 1), (-1, 1), (-1, 0), (-1, -1)],
}


def chip_colour(seat: int) -> str:
    """The colour of a player's chips. Seats count from 0."""
    if seat < len(_CHIP_COLOURS):
        return _CHIP_COLOURS[seat]
    # A step of 137 degrees never comes back to the same hue at any likely table.
    hue = seat * 137 % 360
    return f"hsl({hue}, 60%, 42%)"


def _shadow(x: float, y: float, radius: float) -> str:
    return circle(x + 1, y + 2.5, radius + 0.5, "#000", opacity=0.4)


def chip(x: float, y: float, colour: str, amount: str, *, ringed: bool = False) -> str:
    """A chip that is centred on a point, and shows an amount."""
    parts = [_shadow(x, y, CHIP_RADIUS)]
    if ringed:
        parts.append(circle(x, y, CHIP_RADIUS + 3.5, "#ffd92e"))
    body = circle(x, y, CHIP_RADIUS, colour, stroke="black", stroke_width=0.8)
    stripes = circle(x, y, 12.6, "none", stroke="#fff", stroke_width=3, stroke_dasharray="4 9.2")
    inlay = circle(x, y, 10, "#fff")
    lettering = text(amount, x, y, 12, 22, fill="black", font_family=_SANS)
    parts += [body, stripes, inlay, lettering]
    return "".join(parts)


def off_button(x: float, y: float) -> str:
    """The button for a bet that is not working. It lies on the top edge of a chip at this point."""
    button = rect(x - 12, y - 21, 24, 12, rx=6, fill="black", stroke="white", stroke_width=0.8)
    return button + text("OFF", x, y - 15, 8.5, 20, fill="white", font_family=_SANS)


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
    radius = min(area.width, area.height) / 2
    if area.shape == "dice":
        parts = [dice(area.dice, x, y, 0.9 * area.height, thrown=True)]
    elif area.shape == "dolly":
        parts = _dolly(x, y, radius)
    else:
        parts = _puck(area, radius)
    shows = area.label or "-".join(map(str, area.dice))
    return tag("g", *parts, data_marker=area.shape, data_shows=shows)


def _dolly(x: float, y: float, radius: float) -> list[str]:
    # It is glass, so the number and the chips show through.
    return [
        circle(x, y, radius, "#fff", fill_opacity=0.22, stroke="gold", stroke_width=4),
        circle(x, y, radius - 4, "none", stroke="#fff", stroke_width=1),
    ]


def _puck(area: Area, radius: float) -> list[str]:
    x, y = area.middle
    return [
        _shadow(x, y, radius),
        circle(x, y, radius, area.colour or "white", stroke="#888"),
        circle(x, y, radius - 3, "none", stroke=area.ink, stroke_width=0.8),
        text(area.label, x, y, 0.75 * radius, 1.5 * radius, fill=area.ink, font_family=_SANS),
    ]
