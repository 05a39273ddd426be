"""How often simulated logs are called suspect: the figures in the guide to fairness.

python tests/benchmarks/verdicts.py
"""

from collections import Counter
from functools import cache
from unittest.mock import patch

import attrs
import numpy as np

from casino import craps, roulette
from casino.history import Roll, fairness, significance
from casino.history.which_wheel import wheel_shown

LOGS = 2000
EUROPEAN, AMERICAN = roulette.Game(wheel="european"), roulette.Game()
WHEEL = roulette.Wheel("european").pockets
FACES = [Roll(a + b, (a, b)) for a in range(1, 7) for b in range(1, 7)]


def named(game):
    return lambda counts: fairness(game, counts)


def unnamed(counts):
    return fairness(wheel_shown(AMERICAN, counts).game, counts)


def even(events):
    return {event: times / len(events) for event, times in Counter(events).items()}


def favouring(width, factor):
    """A European wheel on which one sector comes ``factor`` times as often as it should."""
    rest = (37 - width * factor) / (37 - width)
    return {name: (factor if at < width else rest) / 37 for at, name in enumerate(WHEEL)}


HONEST = {
    "dice, by total": (even([roll.total for roll in FACES]), named(craps.Game())),
    "dice, by faces": (even(FACES), named(craps.Game())),
    "European, named or not": (even(WHEEL), unnamed),
    "American, named": (even([*WHEEL, "00"]), named(AMERICAN)),
    "American, not named": (even([*WHEEL, "00"]), unnamed),
}


def reports(chances, test, length, logs=LOGS):
    tables = np.random.RandomState(length).multinomial(length, list(chances.values()), logs)
    # Logs of one length meet the same simulated ones and the same games, so make those once.
    with (
        patch.object(significance, "fair_statistics", cache(significance.fair_statistics)),
        patch.object(attrs, "evolve", cache(attrs.evolve)),
    ):
        return [test(Counter(dict(zip(chances, row, strict=True)))) for row in tables.tolist()]


def suspect(found, **without):
    return sum(attrs.evolve(report, **without).suspect for report in found) / len(found)


if __name__ == "__main__":
    for name, (chances, test) in HONEST.items():
        rates = {n: f"{suspect(reports(chances, test, n)):.1%}" for n in (30, 100, 500, 3000)}
        print(name, rates, flush=True)
    for width, factor in (1, 2), (5, 1.4), (7, 1.3), (12, 1.2):
        found = reports(favouring(width, factor), named(EUROPEAN), 1000)
        fewer = suspect(found, coldest=(), sectors=())
        print(f"{width} pockets x {factor}: {suspect(found):.0%}; by fit and hottest, {fewer:.0%}")
