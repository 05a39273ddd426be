"""Where randomness comes from."""

from random import Random

from casino.core.errors import BadValue, quote
from casino.core.money import whole


def random_source(seed: int | None, rng: Random | None) -> Random:
    """A private stream from ``seed``, or the caller's own ``rng``."""
    if rng is None:
        return Random(None if seed is None else whole(seed, "seed"))
    if seed is not None:
        raise BadValue("give seed= or rng=, not both")
    if not isinstance(rng, Random):
        raise BadValue(f"rng must be a random.Random, not {quote(rng)}")
    return rng
