"""The names that put chips on several spots at once. Each spot is then a bet of its own."""

from collections.abc import Container, Iterable
from itertools import combinations

from casino.roulette.layout import NUMBERS, Spot, spots
from casino.roulette.pockets import WHEELS, neighbours

_SNAKE = (1, 5, 9, 12, 14, 16, 19, 23, 27, 30, 32, 34)
# The pairs that "final 1-4" and the like may name: any two digits, and the three splits that cross
# into the next ten, as croupiers call them.
_ENDINGS = (*combinations(range(10), 2), (7, 10), (8, 11), (9, 12))


def spreads(wheel: str, offered: Container[str]) -> dict[str, dict[str, int]]:
    """Each spread of a wheel, with the shares of the total that go on each of its bets.

    :param offered: The names of the bets that the house offers.
    """
    inside = [spot for spot in spots(wheel) if spot.inside and spot.name in offered]
    # Any further, and the two sides of a pocket would overlap.
    longest_reach = (len(WHEELS[wheel]) - 1) // 2

    found = {"snake": _straights(_SNAKE)}
    for pocket in WHEELS[wheel]:
        complete = _complete(pocket, inside)
        if complete:
            found[f"complete {pocket}"] = complete
        for reach in range(1, longest_reach + 1):
            around = _straights(neighbours(wheel, pocket, reach))
            found[f"neighbours {pocket} by {reach}"] = around
            found[f"neighbors {pocket} by {reach}"] = around
    for first, second in _ENDINGS:
        found[f"final {first}-{second}"] = _finals(first, second, inside)
    return found


def _complete(pocket: str, inside: list[Spot]) -> dict[str, int]:
    """Every inside bet that covers a pocket, with a share for each number that the bet covers."""
    return {spot.name: len(spot.pockets) for spot in inside if pocket in spot.pockets}


def _straights(pockets: Iterable[object]) -> dict[str, int]:
    return {f"straight {pocket}": 1 for pocket in pockets}


def _finals(first: int, second: int, inside: list[Spot]) -> dict[str, int]:
    """The numbers with either ending: a split where two touch, and a straight on each other one."""
    numbers = [*range(first, NUMBERS.stop, 10), *range(second, NUMBERS.stop, 10)]
    covered = {str(number) for number in numbers}

    shares = {}
    left_over = set(covered)
    for spot in inside:
        if spot.kind == "split" and covered.issuperset(spot.pockets):
            shares[spot.name] = 1
            left_over -= set(spot.pockets)
    shares.update(_straights(sorted(left_over)))
    return shares
