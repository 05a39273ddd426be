"""Every position that she can be in, and the ways from one to another, as the dealer has them.

A position is the game's state and her layout. Her money is left out: it changes no rule.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from casino._stats import absorbing
from casino.core import Bet, BetRefused, CasinoError, RandomEvent
from casino.core._dealer import dealer
from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, called_on, run_out
from casino.core._dealer.phase import occasion_of
from casino.core.game import events_that_matter, rulebook
from casino.search._best.menu import Menu

# A run-out with more ways than this to stand is taken to go on winning for ever.
_LONGEST_RUN_OUT = 2000


class Crowded(Exception):
    """There are more positions than were allowed for."""


class Position(NamedTuple):
    state: Any
    layout: Layout
    #: What the layout costs.
    held: int


class Outcome(NamedTuple):
    """One thing that the next event can do: the position after it, and her gain."""

    chance: float
    position: int
    net: int


def _is_loose(state: Any, layout: Layout, name: str) -> bool:
    """Whether she may take a bet down, with all that is behind it, and make it again."""
    bet = layout[name].bet
    if bet.is_contract(state) or bet.progress is not None or bet.refusal(state, 0):
        return False
    behind = (other for other, wager in layout.items() if wager.bet.base == name)
    return all(_is_loose(state, layout, other) for other in behind)


class Positions:
    """They are numbered from 0, the opening. No layout that she makes costs over ``purse``."""

    def __init__(self, menu: Menu, purse: int, most: int) -> None:
        self.menu, self.game, self.purse, self._most = menu, menu.game, purse, most
        self.all: list[Position] = []
        #: For each position: those that one change of a stake leads to, and what an event does.
        self.moves: list[list[int]] = []
        self.outcomes: list[list[Outcome]] = []
        self._named = {bet.name for bet in menu.bets}
        self._numbers: dict[Hashable, int] = {}
        self._event_classes: dict[Hashable, list[tuple[RandomEvent, Any, float]]] = {}
        self._run_outs: dict[int, dict[int, float]] = {}
        self._number(self.game.first_state, Account(0))
        for position in self.all:
            self.moves.append([self._number(position.state, to) for to in self._moves(position)])
            self.outcomes.append(self._outcomes(position))

    def stakes_to_try(self, stakes: range, stake: int) -> list[int]:
        """A new bet may be of any size. One that is up changes by a step, or comes down."""
        if not stake:
            return [*stakes]
        lower, higher = stake - stakes.step, stake + stakes.step
        return [0, *[lower] * (lower >= stakes.start), *[higher] * (higher in stakes)]

    def run_out(self, number: int) -> dict[int, float]:
        """The chance of each gain from the bets that play on, if the session stops here."""
        if number not in self._run_outs:
            state, layout, _ = self.all[number]
            left = {name: layout[name] for name in run_out(self.game, state, layout)}
            self._run_outs[number] = (
                self._gains(self._number(state, Account.of(0, left))) if left else {0: 1.0}
            )
        return self._run_outs[number]

    def _gains(self, start: int) -> dict[int, float]:
        # Each stage is a position, and the gain so far.
        stages, places = [(start, 0)], {(start, 0): 0}
        links, ends = [], []
        for place, (number, gain) in enumerate(stages):
            for chance, after, net in self._outcomes_of(number):
                if not self.all[after].layout:
                    ends.append((place, gain + net, chance))
                    continue
                if (stage := (after, gain + net)) not in places:
                    places[stage] = len(stages)
                    stages.append(stage)
                links.append((place, places[stage], chance))
            if len(stages) > _LONGEST_RUN_OUT:
                break
        if len(stages) > _LONGEST_RUN_OUT or not ends:
            bets = ", ".join(self.all[start].layout)
            raise CasinoError(f"the run-out of {bets} may never end: use run_out=False")
        visits = absorbing.visits_by_dense_factoring(len(stages), links).tolist()
        gains: dict[int, float] = defaultdict(float)
        for place, gain, chance in ends:
            gains[gain] += visits[place] * chance
        return gains

    def _outcomes_of(self, number: int) -> list[Outcome]:
        # A run-out may clear a bet that she could not, and so come to a position of its own.
        known = number < len(self.outcomes)
        return self.outcomes[number] if known else self._outcomes(self.all[number])

    def _number(self, state: Any, account: Account) -> int:
        key = [state]
        for wager in account.layout.values():
            key += wager.bet.name, wager.bet.progress, wager.stake
        number = self._numbers.setdefault(tuple(key), len(self.all))
        if number == len(self.all):
            if number >= self._most:
                raise Crowded
            self.all.append(Position(state, account.layout, account.held))
        return number

    def _moves(self, position: Position) -> Iterator[Account]:
        state, layout, held = position
        account = Account(self.purse - held, layout, held)
        full = sum(wager.bet.base is None for wager in layout.values()) >= self.menu.at_once
        # She can change a loose bet, or the one in front of it, by first taking it down.
        loose = {name for name in layout if _is_loose(state, layout, name)}
        in_front = {layout[name].bet.base for name in loose}
        for name, wager in layout.items():
            if name in in_front:
                continue
            if name in loose:
                yield dealer.restake(self.game, state, account, wager.bet, 0)
            else:
                yield from self._restakes(state, account, wager.bet)
        for bet in self.menu.bets:
            has_room = bet.base in layout if bet.base else not full
            if has_room and bet.name not in layout and not bet.refusal(state, 0):
                yield from self._restakes(state, account, bet)

    def _restakes(self, state: Any, account: Account, bet: Bet) -> Iterator[Account]:
        layout = account.layout
        stake = dealer.stake_on(layout, bet.name)
        base = layout[bet.base].stake if bet.base else 0
        stakes = self.menu.stakes(state, bet, base, account.cash + stake)
        may_fall = stake and dealer.may_come_down(state, layout, bet.name)
        may_rise = bet.name in self._named and not dealer.too_soon(state, layout, bet)
        for to in self.stakes_to_try(stakes, stake):
            if not (may_rise if to > stake else may_fall):
                continue
            try:
                after = dealer.restake(self.game, state, account, bet, to)
            except BetRefused:
                continue
            # Odds that the dealer trims may not be in units. She can lower them first.
            trimmed = 0 < to < stake and any(
                wager.key != layout[name].key
                for name, wager in after.layout.items()
                if name != bet.name
            )
            if after.cash >= 0 and not trimmed:
                yield after

    def _outcomes(self, position: Position) -> list[Outcome]:
        state, layout, _ = position
        # A bet that is off does what no bet does, so those that she has up are all called on.
        working = {name: called_on(self.game, wager) for name, wager in layout.items()}
        chances: dict[tuple[int, int], float] = defaultdict(float)
        for event, next_state, chance in self._events(state, layout):
            occasion = occasion_of(self.game, state, event)
            standing, rulings = occasion.settle(state, working, rulebook(self.game).totals)
            after = Account.of(sum(ruling.net for ruling in rulings), standing)
            chances[self._number(next_state, after), after.equity] += chance
        return [Outcome(chance, *result) for result, chance in chances.items()]

    def _events(self, state: Any, layout: Layout) -> list[tuple[RandomEvent, Any, float]]:
        """One event for all that do the same, with the state after it and their chance."""
        key = state, *((name, wager.bet.progress) for name, wager in layout.items())
        if key not in self._event_classes:
            kinds: dict[tuple[Any, Hashable], list[tuple[RandomEvent, int]]] = defaultdict(list)
            for event, weight in events_that_matter(self.game):
                if weight:
                    decisions = tuple(wager.bet.settle(event, state) for wager in layout.values())
                    after, _, _ = occasion_of(self.game, state, event).turn(state)
                    kinds[after, decisions].append((event, weight))
            total = sum(self.game.events.values())
            self._event_classes[key] = [
                (same[0][0], after, sum(weight for _, weight in same) / total)
                for (after, _), same in kinds.items()
            ]
        return self._event_classes[key]
