"""The names that players have for several bets at once."""

from itertools import combinations_with_replacement

from casino.craps.pay_table import POINTS
from casino.craps.throws import FACES, HARD_WAYS

INSIDE, OUTSIDE = (5, 6, 8, 9), (4, 5, 9, 10)

#: The shares on each number. The 6 and the 8 pay in sixths, and the others in fifths.
PLACED = {
    name: {number: 6 if number in (6, 8) else 5 for number in numbers}
    for name, numbers in {"inside": INSIDE, "outside": OUTSIDE, "across": POINTS}.items()
}


def spreads() -> dict[str, dict[str, int]]:
    found = {
        name: {f"place {number}": share for number, share in shares.items()}
        for name, shares in PLACED.items()
    }
    found["hardways"] = {f"hard {number}": 1 for number in HARD_WAYS}
    for low, high in combinations_with_replacement(FACES, 2):
        found.setdefault(f"hop {low + high}", {})[f"hop {low}-{high}"] = 1
    return found
