"""Drawing a wheel from above. Its centre is at (0, 0), and its first pocket is at the top."""

from collections.abc import Container, Iterator
from math import cos, pi, sin

from casino.core import BadValue, Game, RandomEvent
from casino.core.felt import felt_of
from casino.core.game import require_game
from casino.svg.markup import (
    ANTICLOCKWISE,
    CLOCKWISE,
    circle,
    escaped,
    number,
    path_data,
    picture,
    rect,
    tag,
    text,
)

# The outer radius of each part, from the outside in.
BOWL = 250
NUMBERS = 196
POCKETS = 162
CONE = 126

_BRASS = "#d9b457"
_DARK_BRASS = "#8a6a1f"
_LIGHT_WOOD = "#8f5527"


def wheel(game: Game, pocket: RandomEvent | str | int | None = None) -> str:
    """Draw a game's wheel. Each pocket has ``data-pocket``, its name.

    >>> from casino import roulette, svg
    >>> 'data-ball="17"' in svg.wheel(roulette.Game(), pocket=17)
    True

    :param game: A game whose :class:`~casino.core.Felt` has a wheel.
    :param pocket: Where the ball lies: ``17``, ``"00"``, or an event, such as ``report.event``.
    :returns: SVG text, which a notebook displays.
    :raises BadValue: If the game has no wheel, or the wheel has no such pocket.
    """
    require_game(game)
    colours = felt_of(game, game.first_state, None).wheel
    if not colours:
        raise BadValue(f"{game.name} has no wheel to draw")
    with_a_ball = _pockets_with_a_ball(game, colours, pocket)

    # Each pocket is drawn at the top, and then turned to its place.
    pockets = []
    for index, (name, colour) in enumerate(colours.items()):
        parts = _pocket(name, colour, len(colours), has_ball=name in with_a_ball)
        turn = _rotation(360 * index / len(colours))
        pockets.append(tag("g", *parts, data_pocket=name, transform=turn, pointer_events="fill"))

    label = f"{game.name} wheel"
    if with_a_ball:
        label += ": " + ", ".join(with_a_ball)
    box = (-BOWL, -BOWL, 2 * BOWL, 2 * BOWL)
    return picture(label, box, *_bowl(), *pockets, *_cone(), *_turret())


def _pockets_with_a_ball(
    game: Game, pockets: Container[str], landed: RandomEvent | str | int | None
) -> list[str]:
    if landed is None:
        return []
    if str(landed) in pockets:
        return [str(landed)]
    # An event may have several balls. The felt has a dolly for each.
    areas = felt_of(game, game.first_state, game.event(landed)).areas
    return [area.label for area in areas if area.shape == "dolly"]


def _rotation(degrees: float) -> str:
    """A ``transform`` that turns something clockwise about the centre of the wheel."""
    return f"rotate({number(degrees)})"


def _bowl() -> Iterator[str]:
    """The fixed outer part, with the ball's track and eight diamond-shaped deflectors."""
    yield circle(0, 0, BOWL, "leather")
    yield circle(0, 0, BOWL - 5, "wood")
    yield circle(0, 0, BOWL - 20, "#b27a3f", stroke="leather", stroke_width=3)
    yield circle(0, 0, BOWL - 32, _LIGHT_WOOD)
    deflector = path_data(("M", 0, -NUMBERS - 16)) + "l9 4-9 4-9-4z"
    for eighth in range(8):
        yield tag("path", d=deflector, fill=_BRASS, transform=_rotation(45 * eighth + 22.5))
    yield circle(0, 0, NUMBERS + 3, _BRASS)


def _wedge(outer: float, inner: float, count: int) -> str:
    """The path of the top one of ``count`` equal slices of the ring between two radii."""
    half_angle = pi / count
    # The direction of its right-hand edge.
    x = sin(half_angle)
    y = -cos(half_angle)
    return path_data(
        ("M", -outer * x, outer * y),
        ("A", outer, outer, *CLOCKWISE, outer * x, outer * y),
        ("L", inner * x, inner * y),
        ("A", inner, inner, *ANTICLOCKWISE, -inner * x, inner * y),
        ("z",),
    )


def _pocket(name: str, colour: str, count: int, *, has_ball: bool) -> Iterator[str]:
    """One of ``count`` pockets: its colour, its shaded hollow, its number, and any ball."""
    yield tag("title", escaped(name))
    yield tag("path", d=_wedge(NUMBERS, CONE, count), fill=colour, stroke=_BRASS, stroke_width=1.2)
    yield tag("path", d=_wedge(POCKETS, CONE, count), fill="#000", fill_opacity=0.3, stroke=_BRASS)
    room = 2 * pi * POCKETS / count
    ink = "gold" if has_ball else "white"
    yield text(name, 0, -(NUMBERS + POCKETS) / 2, 19, room, fill=ink)
    if has_ball:
        y = -(POCKETS + CONE) / 2
        ball = circle(0, y, 9.5, "#d8d8d2", stroke="#555")
        shine = circle(-1.5, y - 1.5, 6.5, "#fff")
        yield tag("g", ball, shine, data_ball=name)


def _cone() -> Iterator[str]:
    """The wooden middle, in eighths that are light and dark by turns."""
    yield circle(0, 0, CONE, _LIGHT_WOOD, stroke=_BRASS, stroke_width=3)
    eighth = _wedge(CONE - 2, 1, 8)
    for quarter in range(4):
        yield tag("path", d=eighth, fill="#7a451e", transform=_rotation(90 * quarter))


def _turret() -> Iterator[str]:
    """The four-armed handle at the centre."""
    yield circle(0, 0, 44, "wood", stroke=_BRASS, stroke_width=2)
    arm = rect(-4, -76, 8, 76, fill=_BRASS)
    knob = circle(0, -78, 9, "gold", stroke=_DARK_BRASS)
    for quarter in range(4):
        yield tag("g", arm, knob, transform=_rotation(90 * quarter + 45))
    yield circle(0, 0, 21, _BRASS, stroke=_DARK_BRASS)
    yield circle(0, 0, 11, "gold", stroke=_DARK_BRASS)
