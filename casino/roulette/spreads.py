"""The calls that put chips on several spots, where each then stands on its own."""

from collections.abc import Container, Iterable
from itertools import combinations

from casino.roulette.layout import NUMBERS, Spot, spots
from casino.roulette.pockets import WHEELS

_SNAKE = 1, 5, 9, 12, 14, 16, 19, 23, 27, 30, 32, 34
# Any two digits; and the three splits that cross into the next ten, as croupiers call them.
_ENDINGS = *combinations(range(10), 2), (7, 10), (8, 11), (9, 12)


def spreads(wheel: str, offered: Container[str]) -> dict[str, dict[str, int]]:
    ring = WHEELS[wheel]
    inside = [spot for spot in spots(wheel) if spot.inside and spot.name in offered]
    found = {"snake": _straights(_SNAKE)}
    for place, pocket in enumerate(ring):
        if on_it := {spot.name: len(spot.pockets) for spot in inside if pocket in spot.pockets}:
            found[f"complete {pocket}"] = on_it
        for reach in range(1, (len(ring) + 1) // 2):
            around = _straights(ring[(place + by) % len(ring)] for by in range(-reach, reach + 1))
            found[f"neighbours {pocket} by {reach}"] = around
            found[f"neighbors {pocket} by {reach}"] = around
    for first, second in _ENDINGS:
        found[f"final {first}-{second}"] = _finals(first, second, inside)
    return found


def _straights(pockets: Iterable[object]) -> dict[str, int]:
    return {f"straight {pocket}": 1 for pocket in pockets}


def _finals(first: int, second: int, inside: list[Spot]) -> dict[str, int]:
    """A split where the two endings touch, and a straight on each number that is left."""
    covered = {str(n) for start in (first, second) for n in range(start, NUMBERS.stop, 10)}
    splits = [spot for spot in inside if spot.kind == "split" and covered.issuperset(spot.pockets)]
    alone = covered.difference(*(spot.pockets for spot in splits))
    return {spot.name: 1 for spot in splits} | _straights(sorted(alone))
