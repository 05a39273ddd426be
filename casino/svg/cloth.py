"""Drawing the outline of an area of a table's cloth."""

from collections.abc import Mapping

from casino.core import Area
from casino.svg.markup import CLOCKWISE, escaped, path_data, tag


def is_faint(area: Area) -> bool:
    return area.minor and not area.colour


def outline(area: Area, title: str, button: Mapping[str, object]) -> str:
    """An area's background and border. If it has a bet, it takes clicks and shows the ``title``.

    :param button: More attributes for the area of a bet.
    """
    attributes: dict[str, object] = {"data_bet": area.bet, "d": _outline_path(area), "fill": "none"}
    # A diamond's colour fills the diamond, and not the box around it.
    if area.colour and area.shape != "diamond":
        attributes["fill"] = area.colour

    has_border = area.shape not in ("spot", "sign")
    if has_border:
        attributes["stroke"] = "white"
        attributes["stroke_width"] = 1 if area.minor else 2
        if is_faint(area):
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
