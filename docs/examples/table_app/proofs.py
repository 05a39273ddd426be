"""Events that neither the house nor a player can choose alone."""

from collections.abc import Sequence
from hashlib import sha256

from casino.core import RandomEvent, Table


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def draw(table: Table, secret: str, word: str) -> RandomEvent:
    """The house chose its secret before the bets, and the player her word without seeing it."""
    ways: Sequence[RandomEvent] = table.randomizer.ways
    return ways[int(digest(f"{secret} {word}"), 16) % len(ways)]
