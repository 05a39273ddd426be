"""A picture of a wheel, from above. It is drawn about (0, 0), with the first pocket at the top."""

from collections.abc import Iterator
from math import cos, pi, sin

from casino.core import BadValue, Game, RandomEvent
from casino.core.felt import felt_of
from casino.core.game import require_game
from casino.svg.markup import circle, number, path, picture, plain, rect, tag, text

# From the outside in: the bowl, the ring of numbers, the pockets, and the cone.
BOWL, NUMBERS, POCKETS, CONE = 250, 196, 162, 126
_BRASS = "#d9b457"


def wheel(game: Game, pocket: RandomEvent | str | int | None = None) -> str:
    """Draw a game's wheel. Each pocket has ``data-pocket``, its name.

    >>> from casino import roulette, svg
    >>> 'data-ball="17"' in svg.wheel(roulette.Game(), pocket=17)
    True

    :param game: One whose :class:`~casino.core.Felt` has a wheel.
    :param pocket: Where the ball lies: ``17``, ``"00"``, or an event, such as ``report.event``.
    :returns: SVG text, which a notebook displays.
    :raises BadValue: If the game has no wheel, or the wheel has no such pocket.
    """
    require_game(game)
    ring = felt_of(game, game.first_state, None).wheel
    if not ring:
        raise BadValue(f"{game.name} has no wheel to draw")
    balls = [] if pocket is None else [str(pocket)]
    if balls and balls[0] not in ring:
        # An event may have several balls. The felt has a dolly for each.
        areas = felt_of(game, game.first_state, game.event(pocket)).areas
        balls = [area.label for area in areas if area.shape == "dolly"]
    pockets = [
        tag(
            "g",
            *_pocket(name, colour, len(ring), ball=name in balls),
            data_pocket=name,
            transform=f"rotate({number(360 * index / len(ring))})",
            pointer_events="fill",
        )
        for index, (name, colour) in enumerate(ring.items())
    ]
    label = f"{game.name} wheel" + (f": {', '.join(balls)}" if balls else "")
    return picture(label, (-BOWL, -BOWL, 2 * BOWL, 2 * BOWL), *_bowl(), *pockets, *_cone())


def _bowl() -> Iterator[str]:
    yield circle(0, 0, BOWL, "leather")
    yield circle(0, 0, BOWL - 5, "wood")
    yield circle(0, 0, BOWL - 20, "#b27a3f", stroke="leather", stroke_width=3)
    yield circle(0, 0, BOWL - 32, "#8f5527")
    for eighth in range(8):
        deflector = path("M0 {}l9 4-9 4-9-4z", -NUMBERS - 16)
        yield tag("path", d=deflector, fill=_BRASS, transform=f"rotate({45 * eighth + 22.5})")
    yield circle(0, 0, NUMBERS + 3, _BRASS)


def _wedge(outer: float, inner: float, count: int) -> str:
    across, up = sin(pi / count), -cos(pi / count)
    rim = -outer * across, outer * up, outer, outer, outer * across, outer * up
    hub = inner * across, inner * up, inner, inner, -inner * across, inner * up
    return path("M{} {}A{} {} 0 0 1 {} {}L{} {}A{} {} 0 0 0 {} {}z", *rim, *hub)


def _pocket(name: str, colour: str, count: int, *, ball: bool) -> Iterator[str]:
    yield tag("title", plain(name))
    yield tag("path", d=_wedge(NUMBERS, CONE, count), fill=colour, stroke=_BRASS, stroke_width=1.2)
    yield tag("path", d=_wedge(POCKETS, CONE, count), fill="#000", fill_opacity=0.3, stroke=_BRASS)
    room = 2 * pi * POCKETS / count
    yield text(name, 0, -(NUMBERS + POCKETS) / 2, 19, room, fill="gold" if ball else "white")
    if ball:
        y = -(POCKETS + CONE) / 2
        shine = circle(-1.5, y - 1.5, 6.5, "#fff")
        yield tag("g", circle(0, y, 9.5, "#d8d8d2", stroke="#555"), shine, data_ball=name)


def _cone() -> Iterator[str]:
    yield circle(0, 0, CONE, "#8f5527", stroke=_BRASS, stroke_width=3)
    for eighth in range(0, 8, 2):
        yield tag(
            "path", d=_wedge(CONE - 2, 1, 8), fill="#7a451e", transform=f"rotate({45 * eighth})"
        )
    yield circle(0, 0, 44, "wood", stroke=_BRASS, stroke_width=2)
    for quarter in range(4):
        arm = rect(-4, -76, 8, 76, fill=_BRASS), circle(0, -78, 9, "gold", stroke="#8a6a1f")
        yield tag("g", *arm, transform=f"rotate({90 * quarter + 45})")
    yield circle(0, 0, 21, _BRASS, stroke="#8a6a1f")
    yield circle(0, 0, 11, "gold", stroke="#8a6a1f")
