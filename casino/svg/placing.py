"""Sharing each area between its lettering and its chips, so that nothing hides anything else.

Most chips lie inside their area, and its lettering moves or shrinks if it must. *Loose* chips lie
on a line between areas, or beside their own. They are placed first, and the areas that they
touch make room for them, as for the puck.
"""

from collections.abc import Mapping, Sequence
from math import dist
from typing import NamedTuple

from casino.core import Area
from casino.core.felt import MARKERS, bounds
from casino.svg.boxes import Box
from casino.svg.chips import Stake, Tray
from casino.svg.lettering import Lettering, has_lettering

# The bare cloth inside an area's border.
_PADDING = 2
# The room of loose chips, and the larger rooms that a spot may take if its neighbours are empty.
_LOOSE = (36, 30)
_SPREAD = ((46, 30), (30, 44), (62, 30), (30, 58), (94, 30))
# How far loose chips may spread into another area.
_OVERHANG = 15
# The shares of an area that its lettering may keep, beside or above chips.
_SHARES = (0.3, 0.38, 0.46, 0.54, 0.62, 0.7, 0.8)


class Placed(NamedTuple):
    """An area, and where its lettering and any chips go."""

    area: Area
    lettering: Lettering
    tray: Tray | None


def extent(areas: Sequence[Area]) -> Box:
    """The box around some areas, and around any chips that could lie beside them."""
    loose_rooms = [Area(None, *_loose_room(area)) for area in areas if _is_loose(area)]
    left, top, right, bottom = bounds([*areas, *loose_rooms])
    return Box(left, top, right - left, bottom - top)


def place(areas: Sequence[Area], stakes: Mapping[str, Sequence[Stake]]) -> list[Placed]:
    """Lay out each printed area, in order. ``stakes`` are by bet."""
    printed = [area for area in areas if area.shape not in MARKERS]
    # Where a bet has two areas, its chips go on the first.
    unplaced = dict(stakes)
    stakes_at = {}
    for index, area in enumerate(printed):
        if area.bet is not None and area.bet in unplaced:
            stakes_at[index] = unplaced.pop(area.bet)

    loose = _loose_trays(printed, stakes_at)
    # The dolly is transparent, so nothing needs to make room for it.
    pieces = [Box.of(area) for area in areas if area.shape in ("puck", "dice")]
    pieces += [tray.extent for tray in loose.values()]
    signs = {
        index: Box.of(area)
        for index, area in enumerate(printed)
        if area.bet is None and has_lettering(area)
    }

    placed = []
    for index, area in enumerate(printed):
        inside = _inside(area)
        signs_on_top = [box for later, box in signs.items() if later > index]
        obstacles = [box for box in pieces + signs_on_top if box.overlaps(inside)]
        free = inside.clear_of(obstacles)
        lettering = Lettering(area, inside)
        if any(lettering.extent.overlaps(box) for box in obstacles):
            lettering = Lettering(area, free)

        if index in stakes_at and index not in loose:
            placed.append(_share(area, stakes_at[index], free, lettering))
        else:
            placed.append(Placed(area, lettering, loose.get(index)))
    return placed


def _inside(area: Area) -> Box:
    """The part of an area that lettering and chips may use."""
    if area.shape == "round":
        return Box.around(*area.middle, 0.74 * area.width, 0.74 * area.height)
    return Box.of(area).inset(_PADDING)


def _chips_point(area: Area) -> tuple[float, float]:
    across, down = area.chips_at
    return area.x + across * area.width, area.y + down * area.height


def _is_loose(area: Area) -> bool:
    is_beside = not all(0 <= share <= 1 for share in area.chips_at)
    return is_beside or (area.shape == "spot" and not has_lettering(area))


def _loose_room(area: Area) -> Box:
    if area.shape == "spot":
        return Box.around(*_chips_point(area), area.width, area.height)
    return Box.around(*_chips_point(area), *_LOOSE)


def _loose_trays(areas: list[Area], stakes_at: Mapping[int, Sequence[Stake]]) -> dict[int, Tray]:
    """The loose chips, by the index of their area. A crowded spot spreads along its line."""
    rooms = {index: _loose_room(areas[index]) for index in stakes_at if _is_loose(areas[index])}
    middles = [Box.of(area).inset(_OVERHANG) for area in areas if area.shape != "spot"]
    trays = {}
    for index, room in rooms.items():
        stakes = stakes_at[index]
        tray = Tray(stakes, room)
        if areas[index].shape == "spot":
            taken = middles + [box for other, box in rooms.items() if other != index]
            for size in _SPREAD:
                larger = Tray(stakes, Box.around(*room.middle, *size))
                is_much_better = larger.merit > 1.25 * tray.merit
                if is_much_better and not any(larger.extent.overlaps(box) for box in taken):
                    tray = larger
        rooms[index] = tray.extent
        trays[index] = tray
    return trays


def _share(area: Area, stakes: Sequence[Stake], free: Box, lettering: Lettering) -> Placed:
    """The best way to put both lettering and chips in the ``free`` part of an area."""
    home = _chips_point(area)

    def tray_in(room: Box) -> Tray:
        tray = Tray(stakes, room)
        tray.move_towards(*home)
        return tray

    if not has_lettering(area):
        return Placed(area, lettering, tray_in(free))

    # Of ways that are equally good the first is taken, so start with those that leave the
    # lettering where it is, and the chips nearest to their own place.
    trays = [tray_in(room) for room in free.beside(lettering.extent)]
    trays.sort(key=lambda tray: dist(tray.extent.middle, home))
    ways = [(lettering, tray) for tray in trays]
    for share in _SHARES:
        for words_room, chips_room in (free.cut_down(share), free.cut_across(share)):
            ways.append((Lettering(area, words_room), tray_in(chips_room)))
    return Placed(area, *max(ways, key=lambda way: _merit(*way)))


def _merit(lettering: Lettering, tray: Tray) -> float:
    """A product, so that neither the lettering nor the chips are made tiny to suit the other."""
    return lettering.merit * tray.merit
