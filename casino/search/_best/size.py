"""Estimating how large a search would be, before any work is spent on it.

The estimate starts from the **shapes** of the positions: which bets are up, whatever their stakes.
There are few shapes, and the number of ways to stake each can be counted without listing them.
"""

from collections.abc import Hashable
from math import ceil, gcd, inf, lcm
from typing import Any, NamedTuple

import numpy as np

from casino.core import Bet, Decision
from casino.core._dealer.layout import Layout, Wager, pay
from casino.core.game import events_that_matter
from casino.core.session import Stops
from casino.exact import TooLarge
from casino.search._best.allowed_bets import AllowedBets, is_starting_bet
from casino.search._best.lookahead import Floats
from casino.search._best.positions import PositionGraph, shape_of

#: Each limit is about half a minute of work, or half a gigabyte.
MOST_POSITIONS = 120_000
MOST_AMOUNTS = 20_000
#: A cell is a pair of a position and an amount of money.
MOST_CELLS = 50_000_000
#: With a count of events: the cells worked out, and the choices kept, over all of the events.
MOST_WORK = 2_000_000_000
MOST_CHOICES = 100_000_000
# The fixed cost of handling an array, however small, as a number of cells.
_OVERHEAD = 8_000
_MOST_SHAPES = 4_000


class TooManyChoices(TooLarge):
    """The search is past one of its limits."""

    def __str__(self) -> str:
        return f"this is too large to search: {self.args[0]}"


class Size(NamedTuple):
    """How large a search is."""

    positions: float
    amounts: int
    #: The largest share of any limit that the search takes. Above 1, it does not fit.
    share: float


class _ShapeGraph(PositionGraph):
    """The positions in which each bet is either down, or made with its least stake."""

    def _stakes_to_try(self, stakes: range, stake: int) -> list[int]:
        if stake:
            return [0]
        return list(stakes[:1])


class SizeEstimator:
    """Estimates the size of one search, for any unit.

    :raises TooManyPositions: If even the shapes are too many.
    """

    def __init__(self, allowed: AllowedBets, stops: Stops) -> None:
        self.allowed = allowed
        self.stops = stops
        self._game = allowed.game

        purse = 10**100
        if stops.target is not None:
            purse = stops.target - 1 - stops.reserve
        by_shape: dict[Hashable, tuple[Any, Layout]] = {}
        for state, layout, _ in _ShapeGraph(allowed, purse, _MOST_SHAPES).positions:
            by_shape[shape_of(state, layout)] = state, layout
        self._shapes = list(by_shape.values())

        events = [event for event, weight in events_that_matter(self._game) if weight]
        bets_met = {
            (state, wager.bet) for state, layout in self._shapes for wager in layout.values()
        }
        # The ways in which each bet can be decided, in each state.
        self._decisions: dict[tuple[Any, Bet], set[Decision]] = {}
        for state, bet in bets_met:
            decisions = (bet.settle(event, state) for event in events)
            self._decisions[state, bet] = {each for each in decisions if each and each.result}

    def can_bet(self, unit: int) -> bool:
        """Whether the bankroll covers some bet, in this unit."""
        allowed = self.allowed._replace(unit=unit)
        purse = self.stops.bankroll - self.stops.reserve
        return any(
            allowed.stakes(state, bet, 0, purse)
            for state, bet in self._decisions
            if is_starting_bet(bet)
        )

    def ceiling(self) -> int:
        """The most that the player can have, and still be playing."""
        if self.stops.target is not None:
            return self.stops.target - 1
        assert self.stops.events is not None
        equity = self.stops.bankroll
        events_left = self.stops.events - 1
        previous_gain = 0
        while events_left and equity < 10**30:
            gain = max(self._most_won(state, layout, equity) for state, layout in self._shapes)
            if gain == previous_gain:
                # The table's limits cap the gain, so each remaining event can add the same.
                return equity + gain * events_left
            equity += gain
            events_left -= 1
            previous_gain = gain
        return equity

    def size(self, unit: int, most_positions: float = inf) -> Size:
        """The size of the search in this unit. The counting stops at ``most_positions``."""
        purse = self.ceiling() - self.stops.reserve
        amounts = purse // self._money_step(unit) + 1
        if amounts > MOST_AMOUNTS or purse // unit > MOST_AMOUNTS:
            return Size(inf, amounts, inf)

        positions, groups = self._count(self.allowed._replace(unit=unit), purse, most_positions)
        cells = positions * amounts
        shares = [positions / MOST_POSITIONS, cells / MOST_CELLS, amounts / MOST_AMOUNTS]
        events = self.stops.events
        if events:
            shares.append(events * (cells + groups * _OVERHEAD) / MOST_WORK)
            shares.append(events * groups * amounts / MOST_CHOICES)
        return Size(positions, amounts, max(shares))

    def _count(
        self, allowed: AllowedBets, purse: int, most_positions: float
    ) -> tuple[float, float]:
        """About how many positions there are, and how many groups of interchangeable ones."""
        cache: dict[Hashable, Floats] = {}
        positions = 0.0
        groups = 0.0
        for state, layout in self._shapes:
            bets = [wager.bet for wager in layout.values()]
            # ways[n] is the number of ways to put n units on the bets so far.
            ways = np.ones(1)
            # A bet that is under way cannot be changed freely, so each stake is another group.
            fixed_stakes = 1.0
            for bet in bets:
                if bet.base is not None:
                    continue
                odds_bets = tuple(other for other in bets if other.base == bet.name)
                key = state, bet.name, odds_bets
                if key not in cache:
                    cache[key] = _ways_to_stake(allowed, state, bet, odds_bets, purse)
                ways = np.convolve(ways, cache[key])[: purse // allowed.unit + 1]
                if bet.under_way(state):
                    fixed_stakes *= len(allowed.stakes(state, bet, 0, purse))

            positions += ways.sum()
            if positions > most_positions:
                break
            has_odds = any(bet.base for bet in bets)
            if not has_odds and (fixed_stakes > 1 or not bets):
                groups += min(fixed_stakes, ways.sum())
        return positions, groups

    def _most_won(self, state: Any, layout: Layout, equity: int) -> int:
        """An upper bound on what one event can win, with this shape and this much money."""
        stakes: dict[str | None, int] = {}
        won = 0
        for name, wager in layout.items():
            bet = wager.bet
            _, most = self._game.bet_range(bet, state, stakes.get(bet.base, 0))
            # Bets that travel can pile up past any limit.
            if most is None or bet.placed_as != name:
                stakes[name] = equity
            else:
                stakes[name] = min(most, equity)
            all_odds = [decision.odds for decision in self._decisions[state, bet]]
            won += ceil(stakes[name] * max([0, *all_odds]))
        return won

    def _money_step(self, unit: int) -> int:
        """What every gain and loss is a multiple of."""
        nets: set[int] = set()
        for (_, bet), decisions in self._decisions.items():
            least_stake = lcm(unit, bet.parts)
            # A few stakes are enough to show how wins are rounded.
            for multiple in (1, 2, 3, 7):
                wager = Wager(bet, multiple * least_stake)
                nets.update(pay(self._game, wager, decision).net for decision in decisions)
        return gcd(*nets) or unit


def _ways_to_stake(
    allowed: AllowedBets, state: Any, bet: Bet, odds_bets: tuple[Bet, ...], purse: int
) -> Floats:
    """For each number of units, the ways to share them between a bet and the odds behind it."""
    unit = allowed.unit
    ways = np.zeros(purse // unit + 1)
    for stake in allowed.stakes(state, bet, 0, purse):
        odds_ways = np.ones(1)
        for odds_bet in odds_bets:
            stakes = allowed.stakes(state, odds_bet, stake, purse - stake)
            most_units = stakes[-1] // unit if stakes else 0
            is_allowed = np.zeros(most_units + 1)
            is_allowed[stakes.start // unit :: stakes.step // unit] = 1
            odds_ways = np.convolve(odds_ways, is_allowed)
        # The odds come on top of this stake, as far as the purse goes.
        start = stake // unit
        end = min(start + len(odds_ways), len(ways))
        ways[start:end] += odds_ways[: end - start]
    if not ways.any():
        return ways[:1]
    return np.trim_zeros(ways, "b")
