"""Writing SVG elements as text.

All text and every attribute is escaped here, so that a player's name cannot inject markup.
"""

import unicodedata
from html import escape

from casino.core._names import is_safe_to_show

#: The shades that are drawn for these names. Any other colour is written as it is given.
PALETTE = {
    "red": "#c8202f",
    "black": "#17181c",
    "green": "#12884f",
    "gold": "#f3cf6b",
    "white": "#f7f3e6",
    "cloth": "#0b5a38",
    "wood": "#5a2f17",
    "leather": "#26150c",
}
SANS = "Helvetica, Arial, sans-serif"
#: The height of a line of text, as a share of the font size.
LINE_HEIGHT = 1.2
# The reader's font is unknown, so allow for the widest common ones: bold DejaVu Sans and Serif.
# Each width is a share of the font size.
_WIDTHS = {
    " .,:'·": 0.39,
    "Iijlft-()/": 0.48,
    "0123456789": 0.7,
    "abcdeghknopqrsuvxyz": 0.73,
    "ABCEFJLPSTVXYZ": 0.8,
    "DGKNOQRU": 0.92,
    "H&w": 0.96,
    "MWm": 1.13,
}


class Picture(str):
    """SVG text, which a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)


def number(value: float) -> str:
    """A number to two decimal places, without trailing zeros."""
    # Adding 0 turns -0.0 into 0.0, so that every machine writes the same text.
    rounded = round(value, 2) + 0
    return f"{rounded:.2f}".rstrip("0").rstrip(".")


def escaped(words: object) -> str:
    """Text as XML can hold it: escaped, and with each unprintable character replaced."""
    characters = []
    for character in str(words):
        if is_safe_to_show(character) or character == "\n":
            characters.append(character)
        else:
            characters.append("\N{REPLACEMENT CHARACTER}")
    return escape("".join(characters))


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element, whose ``children`` are markup already.

    An attribute such as ``stroke_width`` is written ``stroke-width``. A ``None`` is left out.
    """
    opening = name
    for key, value in attributes.items():
        if value is None:
            continue
        if key in ("fill", "stroke"):
            value = PALETTE.get(str(value), value)
        shown = number(value) if isinstance(value, int | float) else escaped(value)
        attribute = key.replace("_", "-")
        opening += f' {attribute}="{shown}"'

    if not children:
        return f"<{opening}/>"
    content = "".join(children)
    return f"<{opening}>{content}</{name}>"


def text_width(words: str) -> float:
    """The most room that some words are likely to take, at a font size of 1."""
    return sum(_character_width(character) for character in words)


def _character_width(character: str) -> float:
    for characters, width in _WIDTHS.items():
        if character in characters:
            return width
    category = unicodedata.category(character)
    if category == "Mn":
        # An accent lies over the letter before it.
        return 0
    if category in ("Lu", "So"):
        # Such as a Cyrillic capital, or an emoji.
        return 1.4
    return 1.12


def fitted_size(words: str, size: float, room: float) -> float:
    """The largest font size, up to ``size``, at which :func:`text` fits words in ``room``."""
    width = text_width(words)
    if width == 0:
        return size
    return min(size, room / width)


def text(words: str, x: float, y: float, size: float, room: float, **attributes: object) -> str:
    """Words centred on a point, made smaller if they would be wider than ``room``."""
    if not words:
        return ""
    size = fitted_size(words, size, room)
    # SVG places text by its baseline, which is about a third of the size below its middle.
    baseline = y + 0.34 * size
    return tag("text", escaped(words), x=x, y=baseline, font_size=size, **attributes)


def circle(x: float, y: float, radius: float, fill: str, **attributes: object) -> str:
    return tag("circle", cx=x, cy=y, r=radius, fill=fill, **attributes)


def rect(x: float, y: float, width: float, height: float, **attributes: object) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, **attributes)


def path_data(*commands: tuple[str, *tuple[float, ...]]) -> str:
    """The ``d`` attribute of a path. Each command is a letter, and then its numbers.

    ``M`` moves to a point, ``L`` draws a line, ``H`` and ``V`` draw a horizontal and a vertical
    line, ``A`` draws an arc, and ``Z`` closes the path. A capital takes a position, and a small
    letter takes an offset from the last point.

    >>> path_data(("M", 0, 0), ("h", 2.5), ("z",))
    'M0 0h2.5z'
    """
    written = ""
    for command in commands:
        written += command[0] + " ".join(number(value) for value in command[1:])
    return written


#: The three numbers of an arc that follow its radii. They choose the shorter way round.
CLOCKWISE = (0, 0, 1)
ANTICLOCKWISE = (0, 0, 0)


def picture(label: str, box: tuple[float, float, float, float], *parts: str) -> Picture:
    """A whole picture, with one part to a line.

    :param label: What a screen reader says for it.
    :param box: The x, y, width and height of what is shown.
    """
    lines = [f"{part}\n" for part in parts if part]
    svg = tag(
        "svg",
        "\n" + "".join(lines),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(number, box)),
        role="group",
        aria_label=label,
        font_family="'Times New Roman', 'Liberation Serif', Times, serif",
        font_weight="bold",
        text_anchor="middle",
        # Only the areas of bets turn clicks back on, so a click passes through whatever covers one.
        pointer_events="none",
    )
    return Picture(svg)
