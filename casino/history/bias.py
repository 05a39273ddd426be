"""Is it fair? A log's counts against a game's weights."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from casino import core, craps, roulette
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.core.money import whole
from casino.history import significance, standouts
from casino.history.counts import tally
from casino.history.named import spins_pockets
from casino.history.report import Count, Fairness, Fit, Power, Sevens
from casino.history.rolls import Roll
from casino.history.significance import LEVEL
from casino.roulette.pockets import WHEELS, ascending

# The bias, as a share of the fair chance, for which a report says how long a log must be.
_SMALL_BIAS = 0.1


def fairness(game: core.Game, events: Iterable[Any], *, seed: int = 0) -> Fairness:
    """Test whether a log fits a game's chances.

    >>> from casino import craps, history
    >>> history.fairness(craps.Game(), [7] * 30).suspect
    True

    :param game: Any game, whose weights say what is fair.
    :param events: Rolls, totals or pockets' names, as :func:`read_rolls` and :func:`read_spins`
        give, in a list, an array or a pandas column; or a mapping of them to their counts, as
        :func:`read_counts` gives. For a game of your own, its events or their names.
    :param seed: Fixes the simulation that gives the p-value of a short log.
    :returns: The tests, their verdict, and what a log this long can show.
    :raises BadValue: If there are no events, or one is impossible in this game.
    """
    seed = whole(seed, "seed")
    counts = tally(game, events)
    if isinstance(game, craps.Game):
        return _dice(game, counts, seed)
    return _wheel(game, counts, seed)


def _dice(game: craps.Game, rolls: Counter[Roll], seed: int) -> Fairness:
    weights: Counter[Roll] = Counter()
    for throw, weight in game.events.items():
        assert isinstance(throw, craps.Throw)
        weights[Roll(throw.total, (throw.d1, throw.d2))] += weight
    fits = [_fit("total", _by_total(rolls), _by_total(weights), seed)]
    if all(roll.faces for roll in rolls):
        fits.append(_fit("faces", _by_faces(rolls), _by_faces(weights), seed))

    n, hits = rolls.total(), _by_total(rolls)["7"]
    chance = _by_total(weights)["7"] / weights.total()
    if not chance:
        raise BadValue("this game's weights allow no seven, so there is no ratio to test")
    low, high = significance.interval(hits, n)
    p_value = significance.either_way(hits, n, chance)
    level = LEVEL / (len(fits) + 1)
    small = chance * (1 - _SMALL_BIAS)
    return Fairness(
        game=game.name,
        count=n,
        fits=tuple(fits),
        sevens=Sevens(hits, chance, hits / n, low, high, p_value),
        power=Power(
            chance,
            significance.detectable_fall(n, chance, level),
            small,
            significance.events_needed(chance, small, level / 2),
        ),
    )


def _by_total(rolls: Mapping[Roll, int]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for roll in sorted(rolls, key=lambda roll: roll.total):
        totals[str(roll.total)] += rolls[roll]
    return totals


def _by_faces(rolls: Mapping[Roll, int]) -> Counter[str]:
    # Few logs keep the two dice apart, so 3-4 and 4-3 are one.
    pairs: Counter[str] = Counter()
    for roll, times in rolls.items():
        pairs["-".join(map(str, sorted(roll.faces or ())))] += times
    return pairs


def _wheel(game: core.Game, spins: Counter[str], seed: int) -> Fairness:
    """Any game but craps is tested as a wheel, with a pocket for each name."""
    weights: Counter[str] = Counter()
    for event, weight in rulebook(game).in_full:
        weights[event.name] += weight
    if pockets_alone := spins_pockets(game):
        weights = Counter({name: weights[name] for name in sorted(weights, key=ascending)})
    fit = _fit("pocket" if pockets_alone else game.event_noun, spins, weights, seed)
    n, looks = spins.total(), len(fit.counts)
    wheel = WHEELS.get(game.wheel, ()) if isinstance(game, roulette.Game) else ()
    # Only on a whole wheel do we know which pockets are neighbours.
    sectors = standouts.sectors(wheel, spins, weights) if set(wheel) == set(weights) else ()

    # The power is that for a typical pocket.
    chance = sorted(count.expected for count in fit.counts)[(looks - 1) // 2] / n
    # The fit, the hottest, the coldest and any sectors have equal shares of the level.
    level = LEVEL / (4 if sectors else 3) / looks
    small = chance * (1 + _SMALL_BIAS)
    return Fairness(
        game=game.name,
        count=n,
        fits=(fit,),
        hottest=standouts.hottest(fit),
        coldest=standouts.coldest(fit),
        sectors=sectors,
        power=Power(
            chance,
            significance.detectable_rise(n, chance, level),
            small,
            significance.events_needed(chance, small, level),
        ),
    )


def _fit(by: str, seen: Counter[str], weights: Counter[str], seed: int) -> Fit:
    chances = {name: weight / weights.total() for name, weight in weights.items() if weight}
    for name in seen:
        if name not in chances:
            raise BadValue(f"the log has {name}, to which this game's weights give no chance")
    if len(chances) < 2:
        raise BadValue(f"this game's weights allow only one {by}, so there is nothing to test")
    n = seen.total()
    counts = tuple(Count(name, seen[name], n * chance) for name, chance in chances.items())
    observed = [count.observed for count in counts]
    return Fit(by, counts, *significance.goodness_of_fit(observed, list(chances.values()), seed))
