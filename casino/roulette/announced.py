"""Announced bets: one call to the dealer, which stands for several bets on the layout."""

import re
from collections.abc import Iterator, Mapping

import attrs

from casino.core import Bet, CompoundBet
from casino.roulette.layout import NUMBERS
from casino.roulette.pockets import WHEELS, ascending, neighbours
from casino.roulette.wheel import Bin


def _splits(pairs: str) -> list[str]:
    return [f"split {pair}" for pair in pairs.split()]


# Sectors of the European wheel. A piece named twice takes two parts.
_SECTORS = {
    "voisins": [
        "trio 0-2-3",
        "corner 25-26-28-29",
        "trio 0-2-3",
        "corner 25-26-28-29",
        *_splits("4-7 12-15 18-21 19-22 32-35"),
    ],
    "tiers": _splits("5-8 10-11 13-16 23-24 27-30 33-36"),
    "orphelins": ["straight 1", *_splits("6-9 14-17 17-20 31-34")],
    "jeu zero": ["straight 26", *_splits("0-3 12-15 32-35")],
}
_ALSO_CALLED = {
    "voisins": "voisins du zero",
    "tiers": "tiers du cylindre",
    "jeu zero": "jeu zéro",
    "neighbours": "neighbors",
}


@attrs.frozen
class Announced(CompoundBet[None, Bin]):
    """One stake, split evenly over several inside bets."""

    @property
    def numbers(self) -> tuple[str, ...]:
        # Read the pieces' names, since the ``numbers`` of a user's piece may not tell 00 from 0.
        names = " ".join(piece.name for piece in self.pieces)
        pockets = re.findall("[0-9]+", names)
        return tuple(sorted(set(pockets), key=ascending))

    def made_of(self, pieces: tuple[Bet, ...]) -> Bet:
        return attrs.evolve(self, pieces=pieces)

    @property
    def aliases(self) -> tuple[str, ...]:
        if self.family not in _ALSO_CALLED:
            return ()
        return (self.name.replace(self.family, _ALSO_CALLED[self.family]),)


def announced_bets(wheel: str, layout: Mapping[str, Bet]) -> Iterator[Bet]:
    """The sectors, neighbours and finals of a wheel, made of the bets in ``layout``."""

    def announced(name: str, pieces: list[str]) -> Announced:
        return Announced(name, tuple(layout[piece] for piece in pieces))

    if wheel == "european":
        for name, pieces in _SECTORS.items():
            yield announced(name, pieces)

    for pocket in sorted(WHEELS[wheel], key=ascending):
        pieces = [f"straight {each}" for each in neighbours(wheel, pocket, reach=2)]
        yield announced(f"neighbours {pocket}", pieces)

    # A final is every number that ends in one digit.
    for digit in range(10):
        pieces = [f"straight {number}" for number in (0, *NUMBERS) if number % 10 == digit]
        yield announced(f"final {digit}", pieces)
