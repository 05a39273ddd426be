"""What lies on the cloth: chips, off buttons, the puck, the dolly and the dice."""

from collections.abc import Sequence

from casino.core import Area
from casino.svg.markup import circle, number, rect, tag, text

CHIP = 15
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

# Where the pips are, on a grid from -1 to 1. Each has a twin across the centre.
_PIPS = {1: [], 2: [(1, -1)], 4: [(1, -1), (1, 1)], 6: [(1, -1), (1, 0), (1, 1)]}
_PIPS |= {3: _PIPS[2], 5: _PIPS[4]}


def chip_colour(seat: int) -> str:
    if seat < len(_CHIP_COLOURS):
        return _CHIP_COLOURS[seat]
    # A step of 137 degrees never comes back to the same hue at any likely table.
    return f"hsl({seat * 137 % 360}, 60%, 42%)"


def _shadow(x: float, y: float, radius: float) -> str:
    return circle(x + 1, y + 2.5, radius + 0.5, "#000", opacity=0.4)


def chip(x: float, y: float, colour: str, amount: str, *, stressed: bool = False) -> str:
    return "".join(
        [
            _shadow(x, y, CHIP),
            circle(x, y, CHIP + 3.5, "#ffd92e") if stressed else "",
            circle(x, y, CHIP, colour, stroke="black", stroke_width=0.8),
            circle(x, y, 12.6, "none", stroke="#fff", stroke_width=3, stroke_dasharray="4 9.2"),
            circle(x, y, 10, "#fff"),
            text(amount, x, y, 12, 22, fill="black", font_family=_SANS),
        ]
    )


def off_button(x: float, y: float) -> str:
    """It lies on the edge of the chip at this point."""
    button = rect(x - 12, y - 21, 24, 12, rx=6, fill="black", stroke="white", stroke_width=0.8)
    return button + text("OFF", x, y - 15, 8.5, 20, fill="white", font_family=_SANS)


def dice(faces: Sequence[int], x: float, y: float, size: float, *, thrown: bool = False) -> str:
    """Dice side by side, centred on a point: printed in white, or thrown, and red."""
    body, pip = ("red", "#fff") if thrown else ("white", "black")
    drawn = []
    for index, face in enumerate(faces):
        middle = x + (1.3 if thrown else 1.15) * size * (index - (len(faces) - 1) / 2)
        pips = [*_PIPS[face], *((-a, -b) for a, b in _PIPS[face]), *[(0, 0)] * (face % 2)]
        box = middle - size / 2, y - size / 2, size, size
        parts = [rect(*box, rx=size / 7, fill=body, stroke="#ffd9d4" if thrown else None)]
        step = 0.26 * size
        parts += [circle(middle + a * step, y + b * step, size / 10.5, pip) for a, b in pips]
        tilt = f"rotate({14 if index % 2 else -11} {number(middle)} {number(y)})"
        drawn.append(tag("g", *parts, transform=tilt if thrown else None))
    return "".join(drawn)


def marker(area: Area) -> str:
    (x, y), radius = area.middle, min(area.width, area.height) / 2
    if area.shape == "dice":
        drawn = [dice(area.dice, x, y, 0.9 * area.height, thrown=True)]
    elif area.shape == "dolly":
        # It is glass, so the number and the chips show through.
        drawn = [
            circle(x, y, radius, "#fff", fill_opacity=0.22, stroke="gold", stroke_width=4),
            circle(x, y, radius - 4, "none", stroke="#fff", stroke_width=1),
        ]
    else:
        drawn = [
            _shadow(x, y, radius),
            circle(x, y, radius, area.colour or "white", stroke="#888"),
            circle(x, y, radius - 3, "none", stroke=area.ink, stroke_width=0.8),
            text(area.label, x, y, 0.75 * radius, 1.5 * radius, fill=area.ink, font_family=_SANS),
        ]
    shows = area.label or "-".join(map(str, area.dice))
    return tag("g", *drawn, data_marker=area.shape, data_shows=shows)
