"""How often the order of simulated logs is called suspect: the figures in the guide to order.

python tests/benchmarks/order_verdicts.py
"""

from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random
from unittest.mock import patch

from casino import craps, roulette
from casino.history import fairness, significance

CRAPS, EUROPEAN = craps.Game(), roulette.Game(wheel="european")
WHEEL = roulette.Wheel("european").pockets
FACES = [(a, b) for a in range(1, 7) for b in range(1, 7)]
TOTALS = [a + b for a, b in FACES]


def honest(events, random, n):
    return random.choices(events, k=n)


def sticky(events, random, n):
    """One event in ten is a copy of the last."""
    log = honest(events, random, n)
    for at in range(1, n):
        if random.random() < 0.1:
            log[at] = log[at - 1]
    return log


def seven_after_six_or_eight(random, n):
    """After a 6 or an 8, a seven comes one time in three."""
    log = honest(TOTALS, random, n)
    for at in range(1, n):
        if log[at - 1] in (6, 8) and random.random() < 0.2:
            log[at] = 7
    return log


def signature(random, n):
    """One spin in ten is aimed at the five pockets that lie 10 to 14 on from the last."""
    places = honest(range(37), random, n)
    for at in range(1, n):
        if random.random() < 0.1:
            places[at] = (places[at - 1] + random.randint(10, 14)) % 37
    return [WHEEL[place] for place in places]


def pasted(events, random, n):
    """A run of ten from the first half is copied over the end."""
    log = honest(events, random, n)
    start = random.randrange(n // 2)
    return log[:-10] + log[start : start + 10]


def windows(events, random, n):
    """Each row of three starts one event after the row above."""
    log = honest(events, random, n)
    return [log[at // 3 + at % 3] for at in range(n)]


HONEST = {
    "Dice, by total": (CRAPS, partial(honest, TOTALS)),
    "Dice, by faces": (CRAPS, partial(honest, FACES)),
    "European": (EUROPEAN, partial(honest, WHEEL)),
    "American": (roulette.Game(), partial(honest, [*WHEEL, "00"])),
    "European, nine pockets twice as often": (EUROPEAN, partial(honest, [*WHEEL, *WHEEL[:9]])),
}
PATTERNED = {
    "Totals: one in ten copies the last": (CRAPS, partial(sticky, TOTALS)),
    "Totals: twice the sevens after 6 or 8": (CRAPS, seven_after_six_or_eight),
    "Totals: a run of ten pasted": (CRAPS, partial(pasted, TOTALS)),
    "Totals: a sliding window of three": (CRAPS, partial(windows, TOTALS)),
    "Spins: one in ten copies the last": (EUROPEAN, partial(sticky, WHEEL)),
    "Spins: one in ten goes 10 to 14 on": (EUROPEAN, signature),
    "Spins: a run of ten pasted": (EUROPEAN, partial(pasted, WHEEL)),
}


def share_suspect(game, make, length, logs):
    random = Random(length)
    # Logs of one length meet the same simulated counts, so make those once.
    with patch.object(significance, "fair_statistics", cache(significance.fair_statistics)):
        found = [fairness(game, make(random, length)).order.suspect for _ in range(logs)]
    return sum(found) / logs


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        for kinds, logs, lengths in (
            (HONEST, 1000, (50, 200, 1000, 5000)),
            (PATTERNED, 200, (50, 200, 1000)),
        ):
            for name, kind in kinds.items():
                shares = pool.map(partial(share_suspect, *kind, logs=logs), lengths)
                print(f"{name:<40}", *(f"{share:7.1%}" for share in shares), flush=True)
