"""What the felt and the players call the bets, and the word that could mean several."""

from casino.roulette.layout import spots
from casino.roulette.pockets import WHEELS


def nicknames(wheel: str) -> dict[str, str | tuple[str, ...]]:
    found: dict[str, str | tuple[str, ...]] = {
        "double 0": "straight 00",
        "triple 0": "straight 000",
    }
    found["2 to 1"] = "column 1", "column 2", "column 3"
    ranges = {"low": (1, 18), "high": (19, 36)}
    for place, nth in enumerate(("1st", "2nd", "3rd"), 1):
        found[f"{nth} 12"] = found[f"{nth} dozen"] = f"dozen {place}"
        found[f"{nth} column"] = f"column {place}"
        ranges[f"dozen {place}"] = 12 * place - 11, 12 * place
    for name, (first, last) in ranges.items():
        found[f"{first}-{last}"] = found[f"{first} to {last}"] = name
    for pocket in WHEELS[wheel]:
        for said in f"{pocket} straight up", f"straight up {pocket}", f"number {pocket}":
            found[said] = f"straight {pocket}"
        for said in f"{pocket} and neighbours", f"{pocket} and neighbors":
            found[said] = f"neighbours {pocket}"
    # Houses differ on which of the bets of three or more by the zeros is the basket.
    by_zero = (spot for spot in spots(wheel) if {"0", "00", "000"} & {*spot.pockets})
    return found | {"basket": tuple(spot.name for spot in by_zero if len(spot.pockets) > 2)}
