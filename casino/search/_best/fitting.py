"""Choosing a unit with which a search fits its limits, or else saying what would fit."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from math import gcd, inf

from casino.core import BadValue, Bet, Game
from casino.core.game import coin_of
from casino.core.session import Stops
from casino.search._best.allowed_bets import AllowedBets
from casino.search._best.positions import TooManyPositions
from casino.search._best.size import (
    MOST_AMOUNTS,
    MOST_POSITIONS,
    Size,
    SizeEstimator,
    TooManyChoices,
)

# If it can, a unit that is chosen by default uses no more than this share of any limit.
_COMFORTABLE = 0.25
# A round unit is one of these, times a power of ten.
_ROUND_UNITS = 10, 15, 20, 25, 30, 50, 60


def fit(
    game: Game, bets: tuple[Bet, ...], unit: int | None, at_once: int, stops: Stops
) -> tuple[AllowedBets, int]:
    """The allowed bets, with a unit if none was given; and the most that the player can have.

    :raises BadValue: If the player can make none of the bets.
    :raises TooManyChoices: If the search is too large.
    """
    coin = coin_of(game)
    estimator = _estimator(game, bets, unit, at_once, stops)
    advice = []
    if estimator is None:
        cause = "these bets combine in too many ways"
    else:
        if not estimator.can_bet(unit or 1):
            in_units = f" in units of {coin.show(unit)}" if unit else ""
            raise BadValue(
                f"none of these bets can be made{in_units}, within the limits, "
                f"with {coin.show(stops.bankroll - stops.reserve)} to stake"
            )
        least = _least_useful_unit(game, stops)
        chosen = unit or _finest_unit(estimator, least, _COMFORTABLE) or _finest_unit(estimator, 1)
        size = estimator.size(chosen or least)
        if chosen and size.share <= 1:
            return estimator.allowed._replace(unit=chosen), estimator.ceiling()

        cause = _in_words(size, stops)
        if unit:
            coarser = _finest_unit(estimator, max(unit, least))
            if coarser:
                advice.append(f"unit={coin.show(coarser)}")

    fewer = _advise_fewer_at_once(game, bets, unit, at_once, stops, may_change_unit=not advice)
    if fewer:
        advice.append(fewer)
    if not advice:
        advice.append(_general_advice(stops))
    raise TooManyChoices(f"{cause}. Try {', or '.join(advice)}")


def _estimator(
    game: Game, bets: tuple[Bet, ...], unit: int | None, at_once: int, stops: Stops
) -> SizeEstimator | None:
    """An estimator, or ``None`` if the search is too large even to estimate."""
    try:
        return SizeEstimator(AllowedBets.of(game, bets, unit or 1, at_once), stops)
    except TooManyPositions:
        return None


def _least_useful_unit(game: Game, stops: Stops) -> int:
    """A whole amount of money, since stakes in cents are of use only with a tiny bankroll."""
    least_whole = coin_of(game).least_whole
    return least_whole if stops.bankroll >= 10 * least_whole else 1


def _finest_unit(estimator: SizeEstimator, least: int, share: float = 1) -> int | None:
    """The least round unit, from ``least`` up, that needs no more than this share of any limit.

    A unit up to three times as large is preferred, if it divides the bankroll and the target.
    """
    stops = estimator.stops

    def fits(unit: int) -> bool:
        return estimator.can_bet(unit) and estimator.size(unit, MOST_POSITIONS).share <= share

    units = [unit for unit in _round_units(estimator.allowed.game, stops.bankroll) if unit >= least]
    finest = next(filter(fits, units), None)
    if finest is None:
        return None
    common_divisor = gcd(stops.bankroll - stops.reserve, (stops.target or 0) - stops.reserve)
    for unit in units:
        if finest <= unit <= 3 * finest and common_divisor % unit == 0 and fits(unit):
            return unit
    return finest


def _round_units(game: Game, most: int) -> Iterator[int]:
    """One chip, and then the chips that make 1, 2, 3, 5, 6, 10, 15 and so on in money."""
    chip = Fraction(game.chip)
    yield 1
    for power in count(-3):
        for round_number in _ROUND_UNITS:
            money = round_number * Fraction(10) ** power
            if money / chip > most:
                return
            # This leaves out 1.5 and 2.5.
            is_round = money.denominator == 1 or money < 1
            if is_round and money > chip and money % chip == 0:
                yield int(money / chip)


def _advise_fewer_at_once(
    game: Game,
    bets: tuple[Bet, ...],
    unit: int | None,
    at_once: int,
    stops: Stops,
    *,
    may_change_unit: bool,
) -> str | None:
    """The largest ``at_once``, up to 3, that would fit, as advice. ``None`` if there is none."""
    for fewer in range(min(at_once - 1, 3), 0, -1):
        estimator = _estimator(game, bets, unit, fewer, stops)
        if estimator is None:
            continue
        if unit and estimator.size(unit, MOST_POSITIONS).share <= 1:
            return f"at_once={fewer}"
        if may_change_unit:
            coarser = _finest_unit(estimator, unit or _least_useful_unit(game, stops))
            if coarser:
                return f"at_once={fewer} with unit={coin_of(game).show(coarser)}"
    return None


def _general_advice(stops: Stops) -> str:
    fewer = "fewer bets, fewer events" if stops.events else "fewer bets"
    target = "a target" if stops.target is None else "a nearer target"
    return f"{fewer} or {target}"


def _in_words(size: Size, stops: Stops) -> str:
    if size.positions == inf:
        return f"she could have any of over {MOST_AMOUNTS:,} amounts of money"
    text = f"about {size.positions:,.0f} layouts, with {size.amounts:,} amounts of money"
    if stops.events:
        text += f", at each of {stops.events:,} events"
    return text
