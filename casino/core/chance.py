"""Where randomness comes from."""

from random import Random, SystemRandom
from typing import Any

from casino.core.errors import BadValue, quote
from casino.core.money import whole


class Chance:
    """Something with a random source: a private stream from ``seed``, or the caller's ``rng``."""

    def __init__(self, seed: int | None, rng: Random | None) -> None:
        if seed is not None and rng is not None:
            raise BadValue("give seed= or rng=, not both")
        if not isinstance(rng, Random | None):
            raise BadValue(f"rng must be a random.Random, not {quote(rng)}")
        self._rng = rng or Random(None if seed is None else whole(seed, "seed"))

    def __getstate__(self) -> dict[str, Any]:
        # The system's source has no state to save; any other of its kind is as good.
        return vars(self) | ({"_rng": None} if type(self._rng) is SystemRandom else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _rng=state["_rng"] or SystemRandom())
