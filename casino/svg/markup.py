"""Writing SVG. All text and every attribute is escaped here, so that a name stays a name."""

from html import escape

#: The house's shades of the colours that a felt may ask for.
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
# About how wide a bold capital is, for its size.
LETTER_WIDTH = 0.7


class Picture(str):
    """SVG text, which a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)


def number(value: float) -> str:
    # Adding 0 turns -0.0 into 0.0, so that every machine writes the same text.
    return f"{round(value, 2) + 0:.2f}".rstrip("0").rstrip(".")


def plain(words: object) -> str:
    """Text as XML can hold it."""
    return escape("".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in str(words)))


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element. ``stroke_width`` is written ``stroke-width``, and a ``None`` is left out."""
    written = ""
    for key, value in attributes.items():
        if key in ("fill", "stroke"):
            value = PALETTE.get(str(value), value)
        if value is not None:
            shown = number(value) if isinstance(value, int | float) else plain(value)
            written += f' {key.replace("_", "-")}="{shown}"'
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def text(words: str, x: float, y: float, size: float, room: float, **attributes: object) -> str:
    """Words centred on a point, made smaller if they would be wider than ``room``."""
    if not words:
        return ""
    size = min(size, room / (LETTER_WIDTH * len(words)))
    return tag("text", plain(words), x=x, y=y + 0.34 * size, font_size=size, **attributes)


def circle(x: float, y: float, radius: float, fill: str, **attributes: object) -> str:
    return tag("circle", cx=x, cy=y, r=radius, fill=fill, **attributes)


def rect(x: float, y: float, width: float, height: float, **attributes: object) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, **attributes)


def path(steps: str, *values: float) -> str:
    """The ``d`` of a path, with a value for each ``{}``."""
    return steps.format(*map(number, values))


def picture(label: str, box: tuple[float, float, float, float], *parts: str) -> Picture:
    """A whole picture. The ``label`` is for those who cannot see it."""
    svg = tag(
        "svg",
        "\n".join(["", *filter(None, parts), ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(number, box)),
        role="group",
        aria_label=label,
        font_family="'Times New Roman', 'Liberation Serif', Times, serif",
        font_weight="bold",
        text_anchor="middle",
        # Only the areas of bets ask for clicks, so nothing that lies on one can hide it.
        pointer_events="none",
    )
    return Picture(svg)
