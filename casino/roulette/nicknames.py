"""What the felt and the players call roulette's bets, and the words that could mean several."""

from casino.roulette.layout import spots
from casino.roulette.pockets import WHEELS, ZEROS

_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}
# The bets that may be called by their first and last numbers.
_RANGES = {
    "low": (1, 18),
    "high": (19, 36),
    "dozen 1": (1, 12),
    "dozen 2": (13, 24),
    "dozen 3": (25, 36),
}
_ALSO_CALLED = {
    "low": ("1st half", "1st 18", "low half", "manque"),
    "high": ("2nd half", "2nd 18", "high half", "passe"),
    "red": ("rouge",),
    "black": ("noir",),
    "odd": ("impair",),
    "even": ("pair",),
    "dozen 2": ("middle dozen", "middle 12"),
    "column 2": ("middle column",),
}
_WORDS_FOR_A_LINE = ("double street", "six line", "sixline")


def nicknames(wheel: str) -> dict[str, str | tuple[str, ...]]:
    """Each nickname, with the bet that it means, or a tuple of the bets that it could mean."""
    found: dict[str, str | tuple[str, ...]] = {
        "double 0": "straight 00",
        "triple 0": "straight 000",
        "2 to 1": ("column 1", "column 2", "column 3"),
    }
    for number, ordinal in _ORDINALS.items():
        found[f"{ordinal} 12"] = f"dozen {number}"
        found[f"{ordinal} dozen"] = f"dozen {number}"
        found[f"{ordinal} column"] = f"column {number}"

    for name, (first, last) in _RANGES.items():
        found[f"{first}-{last}"] = name
        found[f"{first} to {last}"] = name

    for pocket in WHEELS[wheel]:
        for said in (f"{pocket} straight up", f"straight up {pocket}", f"number {pocket}"):
            found[said] = f"straight {pocket}"
        for said in (f"{pocket} and neighbours", f"{pocket} and neighbors"):
            found[said] = f"neighbours {pocket}"

    for name, others in _ALSO_CALLED.items():
        found.update(dict.fromkeys(others, name))

    found.update(_lines(wheel))
    found["basket"] = _baskets(wheel)
    # The triple-zero layout has a spot of this name, and a real name comes first.
    found["green"] = "split 0-00" if "00" in WHEELS[wheel] else "straight 0"
    return found


def _lines(wheel: str) -> dict[str, str]:
    """The other words for each line, with its six numbers or with the two at its ends."""
    found = {}
    for spot in spots(wheel):
        if spot.kind != "line":
            continue
        first, *_, last = spot.pockets
        all_six = "-".join(spot.pockets)
        for word in _WORDS_FOR_A_LINE:
            for numbers in (all_six, f"{first}-{last}", f"{last}-{first}", f"{first} to {last}"):
                found[f"{word} {numbers}"] = spot.name
    return found


def _baskets(wheel: str) -> tuple[str, ...]:
    """The bets on three or more pockets, with a zero. Houses differ on which is the basket."""
    names = []
    for spot in spots(wheel):
        covers_a_zero = any(pocket in ZEROS for pocket in spot.pockets)
        if covers_a_zero and len(spot.pockets) >= 3:
            names.append(spot.name)
    return tuple(names)
