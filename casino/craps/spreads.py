"""The names that players have for several bets at once."""

from itertools import combinations_with_replacement

from casino.craps.pay_table import POINTS
from casino.craps.throws import FACES, HARD_WAYS

INSIDE = (5, 6, 8, 9)
OUTSIDE = (4, 5, 9, 10)


def _place_shares(numbers: tuple[int, ...]) -> dict[int, int]:
    """The shares on each number. The 6 and the 8 pay in sixths, and the others in fifths."""
    return {number: 6 if number in (6, 8) else 5 for number in numbers}


#: The spreads of place bets, each with its shares by number.
PLACED = {
    "inside": _place_shares(INSIDE),
    "outside": _place_shares(OUTSIDE),
    "across": _place_shares(POINTS),
}


def spreads() -> dict[str, dict[str, int]]:
    """Each spread, with the shares of the total that go on each of its bets."""
    found = {}
    for name, shares in PLACED.items():
        found[name] = {f"place {number}": share for number, share in shares.items()}

    found["hardways"] = {f"hard {number}": 1 for number in HARD_WAYS}

    # "hop 7" is every hop that adds up to 7.
    for low, high in combinations_with_replacement(FACES, 2):
        hops = found.setdefault(f"hop {low + high}", {})
        hops[f"hop {low}-{high}"] = 1
    return found
