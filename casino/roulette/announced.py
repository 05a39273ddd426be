"""Announced bets: one call to the dealer, which stands for several bets on the layout."""

import re
from collections.abc import Iterator, Mapping

import attrs

from casino.core import Bet, CompoundBet
from casino.roulette.layout import NUMBERS
from casino.roulette.pockets import WHEELS, ascending
from casino.roulette.wheel import Bin


def _splits(pairs: str) -> list[str]:
    return [f"split {pair}" for pair in pairs.split()]


# Sectors of the European wheel. A piece named twice takes two parts.
_SECTORS = {
    "voisins": 2 * ["trio 0-2-3", "corner 25-26-28-29"] + _splits("4-7 12-15 18-21 19-22 32-35"),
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
    @property
    def numbers(self) -> tuple[str, ...]:
        # By their names: the numbers of a house's own piece may not tell 00 from 0.
        pockets = re.findall("[0-9]+", " ".join(piece.name for piece in self.pieces))
        return tuple(sorted(set(pockets), key=ascending))

    def made_of(self, pieces: tuple[Bet, ...]) -> Bet:
        return attrs.evolve(self, pieces=pieces)

    @property
    def aliases(self) -> tuple[str, ...]:
        other = _ALSO_CALLED.get(self.family)
        return () if other is None else (self.name.replace(self.family, other),)


def announced_bets(wheel: str, layout: Mapping[str, Bet]) -> Iterator[Bet]:
    calls = dict(_SECTORS) if wheel == "european" else {}
    ring = WHEELS[wheel]
    for pocket in sorted(ring, key=ascending):
        around = (ring[(ring.index(pocket) + step) % len(ring)] for step in range(-2, 3))
        calls[f"neighbours {pocket}"] = [f"straight {each}" for each in around]
    for digit in range(10):
        calls[f"final {digit}"] = [f"straight {n}" for n in (0, *NUMBERS) if n % 10 == digit]
    for name, pieces in calls.items():
        yield Announced(name, tuple(layout[piece] for piece in pieces))
