"""Every position that the player can be in, and the ways from one position to another.

A position is the game's state and the player's layout. The player's money is left out, because it
changes no rule. There are two ways to leave a position. In a **restake**, the player changes one
stake before the next event. In a **transition**, an event happens. The dealer's code gives both.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from casino._stats import absorbing
from casino.core import Bet, BetRefused, CasinoError, RandomEvent
from casino.core._dealer import dealer
from casino.core._dealer.account import Account
from casino.core._dealer.caches import event_cache
from casino.core._dealer.layout import Layout, called_on, run_out
from casino.core.game import events_that_matter, rulebook
from casino.search._best.allowed_bets import AllowedBets

# A run-out that has more stages than this is taken to go on winning for ever.
_LONGEST_RUN_OUT = 2000


class TooManyPositions(Exception):
    """There are more positions than were allowed for."""


class SearchPosition(NamedTuple):
    """A position, as the search keeps it. No strategy is playing, so it holds no memory."""

    state: Any
    layout: Layout
    #: What the layout costs, in chips.
    held: int


class Transition(NamedTuple):
    """One thing that the next event can do."""

    chance: float
    #: The number of the position after the event.
    target: int
    #: The player's gain, in chips.
    net: int


class PositionGraph:
    """All of the positions, numbered from 0, which is the empty layout at the start.

    :param purse: The player makes no layout that costs more than this.
    :raises TooManyPositions: If there are more than ``most``.
    """

    def __init__(self, allowed: AllowedBets, purse: int, most: int) -> None:
        self.allowed = allowed
        self.game = allowed.game
        self._purse = purse
        self._most = most
        self._allowed_names = {bet.name for bet in allowed.bets}

        #: The positions. Run-outs may later add more, which have no entry in the two lists below.
        self.positions: list[SearchPosition] = []
        #: For each position, the positions that one change of a stake leads to.
        self.restakes: list[list[int]] = []
        #: For each position, what the next event can do.
        self.transitions: list[list[Transition]] = []

        self._numbers: dict[Hashable, int] = {}
        self._event_classes: dict[Hashable, list[tuple[RandomEvent, Any, float]]] = {}
        self._run_outs: dict[int, dict[int, float]] = {}

        self._number_of(self.game.first_state, Account(0))
        # A breadth-first search: the list grows while the loop runs.
        for position in self.positions:
            accounts = self._find_restakes(position)
            self.restakes.append([self._number_of(position.state, each) for each in accounts])
            self.transitions.append(self._find_transitions(position))

    def _number_of(self, state: Any, account: Account) -> int:
        """The number of a position. A position that is new is given the next free number."""
        key = [state]
        for wager in account.layout.values():
            key += (wager.bet.name, wager.bet.progress, wager.stake)
        number = self._numbers.setdefault(tuple(key), len(self.positions))
        if number == len(self.positions):
            if number >= self._most:
                raise TooManyPositions
            self.positions.append(SearchPosition(state, account.layout, account.held))
        return number

    # What the player can do.

    def _find_restakes(self, position: SearchPosition) -> Iterator[Account]:
        """The player's account after each possible change of one stake."""
        state, layout, held = position
        account = Account(self._purse - held, layout, held)

        # A replaceable bet needs only one restake, which takes it down. The player can then change
        # the bet in front of it, and make it again at any size.
        replaceable = {name for name in layout if _is_replaceable(state, layout, name)}
        in_front = {layout[name].bet.base for name in replaceable}
        for name, wager in layout.items():
            if name in in_front:
                continue
            if name in replaceable:
                yield dealer.restake(self.game, state, account, wager.bet, 0)
            else:
                yield from self._restakes_of(state, account, wager.bet)

        bets_up = sum(wager.bet.base is None for wager in layout.values())
        has_room = bets_up < self.allowed.at_once
        for bet in self.allowed.bets:
            # Odds need their base to be up, and do not count towards ``at_once``.
            may_add = bet.base in layout if bet.base else has_room
            if may_add and bet.name not in layout and not bet.refusal(state, 0):
                yield from self._restakes_of(state, account, bet)

    def _restakes_of(self, state: Any, account: Account, bet: Bet) -> Iterator[Account]:
        """The player's account after each change to this bet that the dealer accepts."""
        layout = account.layout
        stake = dealer.stake_on(layout, bet.name)
        base_stake = layout[bet.base].stake if bet.base else 0
        stakes = self.allowed.stakes(state, bet, base_stake, account.cash + stake)
        may_lower = stake > 0 and dealer.may_come_down(state, layout, bet.name)
        may_raise = bet.name in self._allowed_names and not dealer.too_soon(state, layout, bet)
        for new_stake in self._stakes_to_try(stakes, stake):
            is_allowed = may_raise if new_stake > stake else may_lower
            if not is_allowed:
                continue
            try:
                after = dealer.restake(self.game, state, account, bet, new_stake)
            except BetRefused:
                continue
            # When a bet is lowered, the dealer may trim its odds to an amount that is not in units.
            # Nothing is lost by skipping that, since the player can lower the odds first.
            if 0 < new_stake < stake and _others_changed(layout, after.layout, bet.name):
                continue
            if after.cash >= 0:
                yield after

    def _stakes_to_try(self, stakes: range, stake: int) -> list[int]:
        """A new bet may be of any size. A bet that is up changes by one step, or comes down."""
        if not stake:
            return list(stakes)
        to_try = [0]
        if stake - stakes.step >= stakes.start:
            to_try.append(stake - stakes.step)
        if stake + stakes.step in stakes:
            to_try.append(stake + stakes.step)
        return to_try

    # What an event can do.

    def _find_transitions(self, position: SearchPosition) -> list[Transition]:
        state, layout, _ = position
        # To have a bet off is the same as not to have it, so every bet is called on.
        working = {name: called_on(self.game, wager) for name, wager in layout.items()}
        chances: dict[tuple[int, int], float] = defaultdict(float)
        for event, next_state, chance in self._distinct_events(state, layout):
            cache = event_cache(self.game, state, event)
            next_layout, rulings = cache.settle(state, working, rulebook(self.game).totals)
            # The account starts from an equity of 0, so its equity is the gain.
            after = Account.of(sum(ruling.net for ruling in rulings), next_layout)
            target = self._number_of(next_state, after)
            chances[target, after.equity] += chance
        return [Transition(chance, target, net) for (target, net), chance in chances.items()]

    def _distinct_events(self, state: Any, layout: Layout) -> list[tuple[RandomEvent, Any, float]]:
        """For each class of events that do the same: one event, the next state, and the chance."""
        key = shape_of(state, layout)
        if key in self._event_classes:
            return self._event_classes[key]

        examples: dict[tuple[Any, Hashable], RandomEvent] = {}
        weights: dict[tuple[Any, Hashable], int] = defaultdict(int)
        for event, weight in events_that_matter(self.game):
            if weight:
                decisions = tuple(wager.bet.settle(event, state) for wager in layout.values())
                next_state, _, _ = event_cache(self.game, state, event).turn(state)
                examples.setdefault((next_state, decisions), event)
                weights[next_state, decisions] += weight

        total = sum(self.game.events.values())
        classes = []
        for effect, event in examples.items():
            next_state, _ = effect
            classes.append((event, next_state, weights[effect] / total))
        self._event_classes[key] = classes
        return classes

    # What happens after the session stops.

    def run_out_gains(self, number: int) -> dict[int, float]:
        """The chance of each gain from the bets that play on, if the session stops here."""
        if number not in self._run_outs:
            state, layout, _ = self.positions[number]
            playing_on = {name: layout[name] for name in run_out(self.game, state, layout)}
            if playing_on:
                start = self._number_of(state, Account.of(0, playing_on))
                self._run_outs[number] = self._gains_until_empty(start)
            else:
                self._run_outs[number] = {0: 1.0}
        return self._run_outs[number]

    def _gains_until_empty(self, start: int) -> dict[int, float]:
        """The chance of each total gain, from a position until its layout is empty."""
        # A stage is a position, and the gain so far.
        stages = [(start, 0)]
        stage_numbers = {(start, 0): 0}
        links = []
        ends = []
        for source, (position, gain) in enumerate(stages):
            for chance, target, net in self._transitions_of(position):
                if not self.positions[target].layout:
                    ends.append((source, gain + net, chance))
                    continue
                stage = target, gain + net
                if stage not in stage_numbers:
                    stage_numbers[stage] = len(stages)
                    stages.append(stage)
                links.append((source, stage_numbers[stage], chance))
            if len(stages) > _LONGEST_RUN_OUT:
                break
        if len(stages) > _LONGEST_RUN_OUT or not ends:
            bets = ", ".join(self.positions[start].layout)
            raise CasinoError(f"the run-out of {bets} may never end: use run_out=False")

        visits = absorbing.visits_by_dense_factoring(len(stages), links).tolist()
        gains: dict[int, float] = defaultdict(float)
        for source, gain, chance in ends:
            gains[gain] += visits[source] * chance
        return gains

    def _transitions_of(self, number: int) -> list[Transition]:
        if number < len(self.transitions):
            return self.transitions[number]
        # A run-out may clear a bet that the player could not, and so reach a position of its own.
        return self._find_transitions(self.positions[number])


def shape_of(state: Any, layout: Layout) -> Hashable:
    """A position without its stakes."""
    bets = [(name, wager.bet.progress) for name, wager in layout.items()]
    return (state, *bets)


def _is_replaceable(state: Any, layout: Layout, name: str) -> bool:
    """Whether the player may take a bet down, with any odds behind it, and make it again."""
    bet = layout[name].bet
    if bet.is_contract(state) or bet.progress is not None or bet.refusal(state, 0):
        return False
    behind = (other for other, wager in layout.items() if wager.bet.base == name)
    return all(_is_replaceable(state, layout, other) for other in behind)


def _others_changed(before: Layout, after: Layout, name: str) -> bool:
    """Whether any bet that is still up has changed, other than the one that is named."""
    return any(wager.key != before[other].key for other, wager in after.items() if other != name)
