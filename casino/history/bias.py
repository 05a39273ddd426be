"""Testing whether dice or a wheel are fair, by comparing a log's counts with a game's weights.

This module chooses the tests for each kind of game, and gathers their results in one report.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median_low
from typing import Any

import attrs

from casino import core, craps, roulette
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.core.money import whole
from casino.history import order, significance, standouts
from casino.history.basis import Basis, basis_of
from casino.history.counts import are_colours, tally
from casino.history.named import events_are_pockets
from casino.history.order import OrderRecord
from casino.history.report import Count, Fairness, Fit, Order, Power, Sector, Sevens
from casino.history.rolls import Roll
from casino.history.significance import LEVEL
from casino.roulette.pockets import WHEELS, ascending, colour

# A report says how many events it would take to detect a bias of this share of the fair chance.
_SMALL_BIAS = 0.1


def fairness(game: core.Game, events: Iterable[Any], *, seed: int = 0) -> Fairness:
    """Test whether a log fits a game's chances, and whether its order looks random.

    >>> from casino import craps, history
    >>> history.fairness(craps.Game(), [7] * 30).suspect
    True

    :param game: Any game, whose weights say what is fair.
    :param events: Rolls, totals or pockets' names, as :func:`read_rolls` and :func:`read_spins`
        give, in a list, an array or a pandas column; or a mapping of them to their counts, as
        :func:`read_counts` gives. A wheel's counts may be by ``"red"``, ``"black"`` and
        ``"green"``. For a game of your own, its events or their names.
    :param seed: Fixes the simulations that give the p-values of a short log.
    :returns: The tests, their verdict, and what a log this long can show.
    :raises BadValue: If there are no events, or one is impossible in this game.
    """
    seed = whole(seed, "seed")
    record = OrderRecord()
    counts = tally(game, events, record)
    return run_tests(game, counts, record, basis_of(events), seed)


def run_tests(
    game: core.Game, counts: Counter[Any], record: OrderRecord, basis: Basis, seed: int
) -> Fairness:
    """Test a log that has been read. The ``record`` of a tally is empty."""
    if isinstance(game, craps.Game):
        found = _test_dice(game, counts, seed)
    else:
        found = _test_wheel(game, counts, seed)
    found_order = _test_order(game, record, seed) if record.start else None
    return attrs.evolve(found, order=found_order, basis=basis.text, warnings=basis.warnings)


def _test_order(game: core.Game, record: OrderRecord, seed: int) -> Order:
    """Choose how this game's events are compared with the ones before them."""
    if isinstance(game, craps.Game):
        have_faces = all(roll.faces for roll in record.start)
        same = _faces if have_faces else _total
        return order.examine(record, {"total": _total}, same, (), seed)
    if events_are_pockets(game):
        return order.examine(record, {"pocket": str, "colour": colour}, str, _wheel(game), seed)
    return order.examine(record, {game.event_noun: str}, str, (), seed)


def _test_dice(game: craps.Game, rolls: Counter[Roll], seed: int) -> Fairness:
    """Test the totals, the share of sevens, and the faces if every roll has them."""
    weights: Counter[Roll] = Counter()
    for throw, weight in game.events.items():
        assert isinstance(throw, craps.Throw)
        weights[Roll(throw.total, (throw.d1, throw.d2))] += weight

    rolls_by_total = _added_up(rolls, _total)
    weights_by_total = _added_up(dict(sorted(weights.items())), _total)
    fits = [_fit("total", rolls_by_total, weights_by_total, seed)]
    if all(roll.faces for roll in rolls):
        fits.append(_fit("faces", _added_up(rolls, _faces), _added_up(weights, _faces), seed))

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
        hottest=standouts.hottest(fits[0]),
        coldest=standouts.coldest(fits[0]),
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


def _added_up(counts: Mapping[Any, int], name_of: Callable[[Any], str]) -> Counter[str]:
    """Add up the counts of the events that ``name_of`` gives the same name."""
    sums: Counter[str] = Counter()
    for event, times in counts.items():
        sums[name_of(event)] += times
    return sums


def _total(roll: Roll) -> str:
    return str(roll.total)


def _faces(roll: Roll) -> str:
    # Few logs tell the two dice apart, so 3-4 and 4-3 count as the same pair.
    return "-".join(map(str, sorted(roll.faces or ())))


def _test_wheel(game: core.Game, spins: Counter[str], seed: int) -> Fairness:
    """Test all the pockets together, the hottest and the coldest, and the sectors.

    Every game except craps is tested as a wheel, with one pocket for each name of an event.
    """
    weights: Counter[str] = Counter()
    for event, weight in rulebook(game).weighted_events:
        weights[event.name] += weight

    sectors: tuple[Sector, ...] = ()
    if are_colours(game, spins):
        fit = _fit_of_colours(spins, weights, seed)
    elif events_are_pockets(game):
        weights = Counter({name: weights[name] for name in sorted(weights, key=ascending)})
        fit = _fit("pocket", spins, weights, seed)
        if wheel := _wheel(game):
            sectors = standouts.sectors(wheel, spins, weights)
    else:
        fit = _fit(game.event_noun, spins, weights, seed)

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


def _fit_of_colours(spins: Counter[str], weights: Counter[str], seed: int) -> Fit:
    """Test the colours that a tally lists. One that leaves out green tests red against black."""
    if len(spins) < 2:
        raise BadValue("a tally of colours needs a count for at least two of them")
    weights_by_colour = _added_up(weights, colour)
    listed = Counter({name: weights_by_colour[name] for name in spins})
    return _fit("colour", +spins, listed, seed)


def _wheel(game: core.Game) -> Sequence[str]:
    """The pockets, clockwise. Empty unless the game's events are the whole of a wheel."""
    assert isinstance(game, roulette.Game)
    wheel = WHEELS.get(game.wheel, ())
    if set(wheel) != {event.name for event, _ in rulebook(game).weighted_events}:
        return ()
    return wheel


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
