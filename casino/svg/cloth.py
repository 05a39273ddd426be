"""What is printed on the cloth: each area's outline and lettering."""

from casino.core import Area
from casino.svg.markup import LETTER_WIDTH, number, path, plain, tag, text
from casino.svg.pieces import dice

# The red of a pocket is too dark to be read on green.
_INKS = {"red": "#ff6f61"}


def printed(area: Area, title: str) -> str:
    """An area. If it has a bet, its outline takes the clicks and shows the ``title``."""
    faint = area.minor and not area.colour
    lined = area.shape not in ("spot", "sign")
    children = [tag("title", plain(title))] if area.bet else []
    outline = tag(
        "path",
        *children,
        data_bet=area.bet,
        d=_outline(area),
        fill=area.colour if area.colour and area.shape != "diamond" else "none",
        stroke="white" if lined else None,
        stroke_width=(1 if area.minor else 2) if lined else None,
        stroke_opacity=0.45 if faint and lined else None,
        pointer_events="fill" if area.bet else None,
        cursor="pointer" if area.bet else None,
    )
    diamond = _diamond(area) if area.shape == "diamond" else ""
    return outline + diamond + _lettering(area, faint)


def _outline(area: Area) -> str:
    x, y, width, height = area.x, area.y, area.width, area.height
    if area.shape == "round":
        radii = width / 2, height / 2
        steps = "M{} {}a{} {} 0 0 1 {} 0a{} {} 0 0 1 {} 0z"
        return path(steps, x, y + height / 2, *radii, width, *radii, -width)
    if area.shape == "bend":
        # It is open at its foot, where a band that is open at the left carries it on.
        steps = "M{} {}a{} {} 0 0 1 {} {}V{}h{}v{}"
        foot = x + width, y + height
        return path(steps, *foot, width, width, -width, -width, y, width, height - width)
    return path("M{} {}h{}v{}h{}", x, y, width, height, -width) + "z" * (area.shape != "band")


def _diamond(area: Area) -> str:
    (x, y), across, up = area.middle, 0.36 * area.width, 0.36 * area.height
    steps = path("M{} {}L{} {}L{} {}L{} {}z", x - across, y, x, y - up, x + across, y, x, y + up)
    return tag("path", d=steps, fill=area.colour or "none", stroke="white", stroke_width=1.5)


def _lettering(area: Area, faint: bool) -> str:
    (x, y), along, across = area.middle, area.width, area.height
    # Words run up an area that is tall and narrow.
    upright = across > 2 * along and LETTER_WIDTH * 24 * len(area.label) > along
    if upright:
        along, across = across, along
    note_size = min(14, 0.27 * across) if area.note else 0
    size = min(0.56 * (across - note_size), 0.3 * across if faint else 56)
    if area.colour or (note_size and across > 60):
        size = min(size, 30)
    top, room = y - 0.55 * note_size, along - 10
    parts = [text(area.label, x, top, size, room, fill=_INKS.get(area.ink, area.ink))]
    if area.dice:
        size = min(0.6 * (across - note_size), room / (1.15 * len(area.dice)))
        parts = [dice(area.dice, x, top, size)]
    parts.append(
        text(area.note, x, top + size / 2 + 0.75 * note_size, note_size, room, fill="white")
    )
    turn = f"rotate(-90 {number(x)} {number(y)})" if upright else None
    if not (turn or faint) or not any(parts):
        return "".join(parts)
    return tag("g", *parts, transform=turn, opacity=0.8 if faint else None)
