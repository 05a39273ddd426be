"""Testing whether dice or a wheel are fair, by comparing a log's counts with a game's weights.

This module chooses the tests for each kind of game, and gathers their results in one report.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import median_low
from typing import Any

from casino import core, craps, roulette
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.core.money import whole
from casino.history import significance, standouts
from casino.history.counts import tally
from casino.history.named import events_are_pockets
from casino.history.report import Count, Fairness, Fit, Power, Sector, Sevens
from casino.history.rolls import Roll
from casino.history.significance import LEVEL
from casino.roulette.pockets import WHEELS, ascending

# A report says how many events it would take to detect a bias of this share of the fair chance.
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
        return _test_dice(game, counts, seed)
    return _test_wheel(game, counts, seed)


def _test_dice(game: craps.Game, rolls: Counter[Roll], seed: int) -> Fairness:
    """Test the totals, the share of sevens, and the faces if every roll has them."""
    weights: Counter[Roll] = Counter()
    for throw, weight in game.events.items():
        assert isinstance(throw, craps.Throw)
        weights[Roll(throw.total, (throw.d1, throw.d2))] += weight

    rolls_by_total = _by_total(rolls)
    weights_by_total = _by_total(weights)
    fits = [_fit("total", rolls_by_total, weights_by_total, seed)]
    if all(roll.faces for roll in rolls):
        fits.append(_fit("faces", _by_faces(rolls), _by_faces(weights), seed))

    n = rolls.total()
    chance_of_seven = weights_by_total["7"] / weights.total()
    if not chance_of_seven:
        raise BadValue("this game's weights allow no seven, so there is no ratio to test")

    # Each fit, and the test of the sevens, has an equal share of the significance level.
    level = LEVEL / (len(fits) + 1)
    return Fairness(
        game=game.name,
        count=n,
        fits=tuple(fits),
        sevens=_test_sevens(rolls_by_total["7"], n, chance_of_seven),
        power=_power_for_sevens(n, chance_of_seven, level),
    )


def _test_sevens(sevens: int, n: int, chance: float) -> Sevens:
    low, high = significance.interval(sevens, n)
    return Sevens(
        observed=sevens,
        chance=chance,
        share=sevens / n,
        low=low,
        high=high,
        p_value=significance.either_way(sevens, n, chance),
    )


def _power_for_sevens(n: int, chance: float, level: float) -> Power:
    """How small a fall in the chance of a seven ``n`` rolls can detect."""
    biased_chance = chance * (1 - _SMALL_BIAS)
    return Power(
        fair=chance,
        detectable=significance.detectable_fall(n, chance, level),
        small_bias=biased_chance,
        # The test is two-sided, so each tail has half of the level.
        events_needed=significance.events_needed(chance, biased_chance, level / 2),
    )


def _by_total(rolls: Mapping[Roll, int]) -> Counter[str]:
    """Add up the counts of each total, from the lowest total to the highest."""
    totals: Counter[str] = Counter()
    for roll in sorted(rolls, key=lambda roll: roll.total):
        totals[str(roll.total)] += rolls[roll]
    return totals


def _by_faces(rolls: Mapping[Roll, int]) -> Counter[str]:
    """Add up the counts of each pair of faces."""
    pairs: Counter[str] = Counter()
    for roll, times in rolls.items():
        assert roll.faces is not None
        # Few logs tell the two dice apart, so 3-4 and 4-3 count as the same pair.
        low, high = sorted(roll.faces)
        pairs[f"{low}-{high}"] += times
    return pairs


def _test_wheel(game: core.Game, spins: Counter[str], seed: int) -> Fairness:
    """Test all the pockets together, the hottest and the coldest, and the sectors.

    Every game except craps is tested as a wheel, with one pocket for each name of an event.
    """
    weights: Counter[str] = Counter()
    for event, weight in rulebook(game).weighted_events:
        weights[event.name] += weight

    if events_are_pockets(game):
        weights = Counter({name: weights[name] for name in sorted(weights, key=ascending)})
        fit = _fit("pocket", spins, weights, seed)
    else:
        fit = _fit(game.event_noun, spins, weights, seed)
    sectors = _hottest_sectors(game, spins, weights)

    # The fit, the hottest pocket, the coldest pocket and the sectors, if there are any, have
    # equal shares of the significance level.
    number_of_tests = 4 if sectors else 3
    n = spins.total()
    return Fairness(
        game=game.name,
        count=n,
        fits=(fit,),
        hottest=standouts.hottest(fit),
        coldest=standouts.coldest(fit),
        sectors=sectors,
        power=_power_for_a_pocket(fit, n, LEVEL / number_of_tests),
    )


def _hottest_sectors(
    game: core.Game, spins: Counter[str], weights: Counter[str]
) -> tuple[Sector, ...]:
    """The hottest sectors, or none if the game does not show which pockets are neighbours."""
    if not isinstance(game, roulette.Game):
        return ()
    wheel = WHEELS.get(game.wheel, ())
    if set(wheel) != set(weights):
        return ()
    return standouts.sectors(wheel, spins, weights)


def _power_for_a_pocket(fit: Fit, n: int, level: float) -> Power:
    """How small a rise in the chance of a typical pocket ``n`` spins can detect."""
    chance = median_low(count.expected for count in fit.counts) / n
    biased_chance = chance * (1 + _SMALL_BIAS)
    # Any pocket could be the hottest, so the pockets share the level.
    level_per_pocket = level / len(fit.counts)
    return Power(
        fair=chance,
        detectable=significance.detectable_rise(n, chance, level_per_pocket),
        small_bias=biased_chance,
        events_needed=significance.events_needed(chance, biased_chance, level_per_pocket),
    )


def _fit(by: str, seen: Counter[str], weights: Counter[str], seed: int) -> Fit:
    """Pearson's test of the counts in ``seen``. ``by`` says what was counted, as "total" does."""
    chances = {name: weight / weights.total() for name, weight in weights.items() if weight}
    for name in seen:
        if name not in chances:
            raise BadValue(f"the log has {name}, to which this game's weights give no chance")
    if len(chances) < 2:
        raise BadValue(f"this game's weights allow only one {by}, so there is nothing to test")

    n = seen.total()
    counts = tuple(Count(name, seen[name], n * chance) for name, chance in chances.items())
    observed = [count.observed for count in counts]
    statistic, p_value, method = significance.goodness_of_fit(
        observed, list(chances.values()), seed
    )
    return Fit(by, counts, statistic, p_value, method)
