"""Drawing what is printed on a table's cloth: each area's outline and lettering."""

from collections.abc import Mapping

from casino.core import Area
from casino.svg.markup import CLOCKWISE, LETTER_WIDTH, escaped, number, path_data, tag, text
from casino.svg.pieces import dice

# The red of a pocket is too dark to be read on green.
_INKS = {"red": "#ff6f61"}


def printed(area: Area, title: str, button: Mapping[str, object]) -> str:
    """An area. If it has a bet, its outline takes the clicks and shows the ``title``.

    :param button: More attributes for the outline of a bet.
    """
    is_faint = area.minor and not area.colour
    parts = [_outline(area, title, button, is_faint)]
    if area.shape == "diamond":
        parts.append(_diamond(area))
    parts.append(_lettering(area, is_faint))
    return "".join(parts)


def _outline(area: Area, title: str, button: Mapping[str, object], is_faint: bool) -> str:
    """An area's background and border."""
    attributes: dict[str, object] = {"data_bet": area.bet, "d": _outline_path(area), "fill": "none"}
    # A diamond's colour fills the diamond, and not the box around it.
    if area.colour and area.shape != "diamond":
        attributes["fill"] = area.colour

    has_border = area.shape not in ("spot", "sign")
    if has_border:
        attributes["stroke"] = "white"
        attributes["stroke_width"] = 1 if area.minor else 2
        if is_faint:
            attributes["stroke_opacity"] = 0.45

    if not area.bet:
        return tag("path", **attributes)
    tooltip = tag("title", escaped(title))
    return tag("path", tooltip, **attributes, **button, pointer_events="fill", cursor="pointer")


def _outline_path(area: Area) -> str:
    width = area.width
    height = area.height
    if area.shape == "round":
        # Two halves of an ellipse, from its left-hand end and back.
        radii = (width / 2, height / 2)
        return path_data(
            ("M", area.x, area.y + height / 2),
            ("a", *radii, *CLOCKWISE, width, 0),
            ("a", *radii, *CLOCKWISE, -width, 0),
            ("z",),
        )
    if area.shape == "bend":
        # The upright of an L, with a rounded corner. It is open where the band joins it.
        return path_data(
            ("M", area.x + width, area.y + height),
            ("a", width, width, *CLOCKWISE, -width, -width),
            ("V", area.y),
            ("h", width),
            ("v", height - width),
        )
    three_sides = path_data(("M", area.x, area.y), ("h", width), ("v", height), ("h", -width))
    if area.shape == "band":
        # The foot of an L. It is open at the left, where the bend joins it.
        return three_sides
    return three_sides + "z"


def _diamond(area: Area) -> str:
    x, y = area.middle
    half_width = 0.36 * area.width
    half_height = 0.36 * area.height
    corners = path_data(
        ("M", x - half_width, y),
        ("L", x, y - half_height),
        ("L", x + half_width, y),
        ("L", x, y + half_height),
        ("z",),
    )
    return tag("path", d=corners, fill=area.colour or "none", stroke="white", stroke_width=1.5)


def _lettering(area: Area, is_faint: bool) -> str:
    """An area's label or dice, and its note. They run upwards if that is how they fit."""
    is_narrow = area.height > 2 * area.width
    label_width = LETTER_WIDTH * 24 * len(area.label)
    if is_narrow and label_width > area.width:
        x, y = area.middle
        turn = f"rotate(-90 {number(x)} {number(y)})"
        lettering = _label_and_note(area, area.height, area.width, is_faint)
    else:
        turn = None
        lettering = _label_and_note(area, area.width, area.height, is_faint)

    needs_a_group = turn is not None or is_faint
    if lettering and needs_a_group:
        return tag("g", lettering, transform=turn, opacity=0.8 if is_faint else None)
    return lettering


def _label_and_note(area: Area, width: float, height: float, is_faint: bool) -> str:
    """The label or the dice, with the note below, sized to fit this width and height."""
    x, middle_y = area.middle
    room = width - 10
    note_size = min(14, 0.27 * height) if area.note else 0
    # The label moves up to make room for the note.
    label_y = middle_y - 0.55 * note_size

    if area.dice:
        size = min(0.6 * (height - note_size), room / (1.15 * len(area.dice)))
        label = dice(area.dice, x, label_y, size)
    else:
        size = _label_size(area, height, note_size, is_faint)
        label = text(area.label, x, label_y, size, room, fill=_INKS.get(area.ink, area.ink))

    note_y = label_y + size / 2 + 0.75 * note_size
    return label + text(area.note, x, note_y, note_size, room, fill="white")


def _label_size(area: Area, height: float, note_size: float, is_faint: bool) -> float:
    """The font size of a label: as large as fits, up to a limit for each kind of area."""
    largest = 0.3 * height if is_faint else 56
    is_tall_with_a_note = note_size > 0 and height > 60
    if area.colour or is_tall_with_a_note:
        largest = min(largest, 30)
    return min(0.56 * (height - note_size), largest)
