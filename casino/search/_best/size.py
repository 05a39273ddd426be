"""How large a question is, before any work is spent on it; and what would make it fit."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import count
from math import ceil, gcd, inf
from typing import Any, NamedTuple

import numpy as np

from casino.core import BadValue, Bet, Game
from casino.core._dealer.layout import Layout, Wager, pay
from casino.core.game import coin_of, events_that_matter
from casino.core.session import Stops
from casino.exact import TooLarge
from casino.search._best.lookahead import Floats
from casino.search._best.menu import Menu
from casino.search._best.positions import Crowded, Positions

#: Each limit is about half a minute of work, or half a gigabyte.
MOST_POSITIONS = 120_000
MOST_CELLS = 50_000_000
MOST_AMOUNTS = 20_000
#: With a count of events: the cells worked out, and the choices kept, over all of them.
MOST_WORK = 2_000_000_000
MOST_CHOICES = 100_000_000
# Handling any array takes as long as this many cells.
_OVERHEAD = 8_000
_MOST_SHAPES = 4_000
# A unit that we choose uses no more than this share of any limit.
_COMFORTABLE = 0.25
_ROUND_UNITS = 10, 15, 20, 25, 30, 50, 60


class TooManyChoices(TooLarge):
    def __str__(self) -> str:
        return f"this is too large to search: {self.args[0]}"


class Size(NamedTuple):
    positions: float
    amounts: int
    #: The largest share of any limit that it takes.
    share: float


class Sketch(Positions):
    """The shapes of the positions: each bet is down, or has its least stake."""

    def __init__(self, menu: Menu, stops: Stops) -> None:
        purse = 10**100 if stops.target is None else stops.target - 1 - stops.reserve
        super().__init__(menu, purse, _MOST_SHAPES)
        self.stops = stops
        shapes: dict[Hashable, tuple[Any, Layout]] = {
            (state, *((name, wager.bet.progress) for name, wager in layout.items())): (
                state,
                layout,
            )
            for state, layout, _ in self.all
        }
        self.shapes = [*shapes.values()]
        events = [event for event, weight in events_that_matter(self.game) if weight]
        met = {(state, wager.bet) for state, layout in self.shapes for wager in layout.values()}
        #: The ways in which each bet can be decided, in each state.
        self.decisions = {
            (state, bet): {each for e in events if (each := bet.settle(e, state)) and each.result}
            for state, bet in met
        }

    def stakes_to_try(self, stakes: range, stake: int) -> list[int]:
        if stake:
            return [0]
        return [*stakes[:1]]

    def ceiling(self) -> int:
        """The most that she can have, and still be playing."""
        if self.stops.target is not None:
            return self.stops.target - 1
        assert self.stops.events is not None
        equity, gain, events = self.stops.bankroll, 0, self.stops.events - 1
        while events and equity < 10**30:
            was, gain = gain, max(self._most_won(*shape, equity) for shape in self.shapes)
            # Once the limits hold her back, every event can add the same.
            taken = events if gain == was else 1
            equity, events = equity + gain * taken, events - taken
        return equity

    def _most_won(self, state: Any, layout: Layout, equity: int) -> int:
        stakes, won = dict[str | None, int](), 0
        for name, wager in layout.items():
            bet = wager.bet
            _, most = self.game.bet_range(bet, state, stakes.get(bet.base, 0))
            # Bets that travel can pile up past any limit.
            stakes[name] = equity if most is None or bet.placed_as != name else min(most, equity)
            won += ceil(stakes[name] * max([0, *(x.odds for x in self.decisions[state, bet])]))
        return won

    def size(self, unit: int, most: float = inf) -> Size:
        """It stops counting at ``most`` positions."""
        menu, stops = self.menu._replace(unit=unit), self.stops
        purse = self.ceiling() - stops.reserve
        amounts = purse // self._step(unit) + 1
        if amounts > MOST_AMOUNTS or purse // unit > MOST_AMOUNTS:
            return Size(inf, amounts, inf)
        known: dict[Hashable, Floats] = {}
        positions = groups = 0.0
        for state, layout in self.shapes:
            # ways[n] is the number of ways to put n units on these bets.
            ways, fixed = np.ones(1), 1.0
            for bet in (wager.bet for wager in layout.values() if wager.bet.base is None):
                behind = tuple(each.bet for each in layout.values() if each.bet.base == bet.name)
                if (key := (state, bet.name, behind)) not in known:
                    known[key] = _ways(menu, state, bet, behind, purse)
                ways = np.convolve(ways, known[key])[: purse // unit + 1]
                if bet.under_way(state):
                    fixed *= len(menu.stakes(state, bet, 0, purse))
            positions += ways.sum()
            if positions > most:
                break
            if not any(wager.bet.base for wager in layout.values()):
                groups += min(fixed, ways.sum()) if fixed > 1 or not layout else 0
        shares = [positions / MOST_POSITIONS, positions * amounts / MOST_CELLS]
        shares.append(amounts / MOST_AMOUNTS)
        if stops.events:
            shares.append(stops.events * (positions * amounts + groups * _OVERHEAD) / MOST_WORK)
            shares.append(stops.events * groups * amounts / MOST_CHOICES)
        return Size(positions, amounts, max(shares))

    def _step(self, unit: int) -> int:
        """What every gain and loss is a multiple of. A few stakes show how wins are rounded."""
        nets = {
            pay(
                self.game, Wager(bet, units * unit * bet.parts // gcd(unit, bet.parts)), decision
            ).net
            for (_, bet), decisions in self.decisions.items()
            for decision in decisions
            for units in (1, 2, 3, 7)
        }
        return gcd(*nets) or unit

    def can_bet(self, unit: int) -> bool:
        """Whether her bankroll covers some bet, in this unit."""
        menu, purse = self.menu._replace(unit=unit), self.stops.bankroll - self.stops.reserve
        return any(
            menu.stakes(state, bet, 0, purse)
            for state, bet in self.decisions
            if bet.base is None and bet.placed_as == bet.name
        )

    def finest(self, least: int, share: float) -> int | None:
        """The least round unit that fits. One that divides her amounts evenly comes first."""
        stops = self.stops
        units = [unit for unit in _round_units(self.game, stops.bankroll) if unit >= least]
        amounts = gcd(stops.bankroll - stops.reserve, (stops.target or 0) - stops.reserve)
        even = [unit for unit in units if amounts % unit == 0]

        def fits(unit: int) -> bool:
            return self.can_bet(unit) and self.size(unit, MOST_POSITIONS).share <= share

        if (finest := next(filter(fits, units), None)) is None:
            return None
        return next(filter(fits, (unit for unit in even if finest <= unit <= 3 * finest)), finest)


def _ways(menu: Menu, state: Any, bet: Bet, behind: tuple[Bet, ...], purse: int) -> Floats:
    """By the units that they take, the ways to stake a bet and the odds behind it."""
    ways = np.zeros(purse // menu.unit + 1)
    for stake in menu.stakes(state, bet, 0, purse):
        these = np.ones(1)
        for odds in behind:
            stakes = menu.stakes(state, odds, stake, purse - stake)
            more = np.zeros(stakes[-1] // menu.unit + 1 if stakes else 1)
            more[stakes.start // menu.unit :: stakes.step // menu.unit] = 1
            these = np.convolve(these, more)
        room = ways[stake // menu.unit :][: len(these)]
        room += these[: len(room)]
    return np.trim_zeros(ways, "b") if ways.any() else ways[:1]


def _round_units(game: Game, most: int) -> Iterator[int]:
    """In chips: 1, 2, 3, 5, 6, 10, 15 and so on, in money."""
    chip = Fraction(game.chip)
    yield 1
    for power in count(-3):
        for money in (each * Fraction(10) ** power for each in _ROUND_UNITS):
            if money / chip > most:
                return
            whole = money.denominator == 1 or money < 1
            if money > chip and money % chip == 0 and whole:
                yield int(money / chip)


def fitted(
    game: Game, bets: tuple[Bet, ...], unit: int | None, at_once: int, stops: Stops
) -> tuple[Menu, int]:
    """The menu, with a unit if none was given, and her ceiling; or else the refusal."""
    coin = coin_of(game)

    def sketched(at_once: int) -> Sketch | None:
        try:
            return Sketch(Menu.of(game, bets, unit or 1, at_once), stops)
        except Crowded:
            return None

    # Nobody wants a card in cents, unless cents are all she has.
    least = coin.least_whole if stops.bankroll >= 10 * coin.least_whole else 1
    cause, advice = "these bets combine in too many ways", []
    if sketch := sketched(at_once):
        if not sketch.can_bet(unit or 1):
            in_units = f" in units of {coin.show(unit)}" if unit else ""
            raise BadValue(
                f"none of these bets can be made{in_units}, within the limits, "
                f"with {coin.show(stops.bankroll - stops.reserve)} to stake"
            )
        chosen = unit or sketch.finest(least, _COMFORTABLE) or sketch.finest(1, 1)
        size = sketch.size(chosen or least)
        if chosen and size.share <= 1:
            return sketch.menu._replace(unit=chosen), sketch.ceiling()
        cause = _in_words(size, stops)
        if unit and (coarser := sketch.finest(max(unit, least), 1)):
            advice.append(f"unit={coin.show(coarser)}")
    for fewer in range(min(at_once - 1, 3), 0, -1):
        if not (sketch := sketched(fewer)):
            continue
        if unit and sketch.size(unit, MOST_POSITIONS).share <= 1:
            advice.append(f"at_once={fewer}")
            break
        if not advice and (coarser := sketch.finest(unit or least, 1)):
            advice.append(f"at_once={fewer} with unit={coin.show(coarser)}")
            break
    others = "fewer bets, fewer events" if stops.events else "fewer bets"
    nearer = "a target" if stops.target is None else "a nearer target"
    raise TooManyChoices(f"{cause}. Try {', or '.join(advice) or f'{others} or {nearer}'}")


def _in_words(size: Size, stops: Stops) -> str:
    if size.positions == inf:
        return f"she could have any of over {MOST_AMOUNTS:,} amounts of money"
    events = f", at each of {stops.events:,} events" if stops.events else ""
    return f"about {size.positions:,.0f} layouts, with {size.amounts:,} amounts of money{events}"
