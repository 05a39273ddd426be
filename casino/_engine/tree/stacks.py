"""The table's side of the tree engine: what each event does to one stack of chips.

A stack is one bet's chips, with any odds behind it. Every rule here is learnt by asking the same
dealer that a real table uses.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from casino._engine.chain.arrays import MOST_PER_STEP, Ints, TooRich
from casino._engine.event_classes import EventClasses
from casino._engine.stake_ranges import StakeRanges
from casino._engine.stream import Columns
from casino._engine.tree import cells
from casino._engine.tree.cells import CellArray
from casino._stats.census import Census, count
from casino.core import Game
from casino.core._dealer.caches import event_cache
from casino.core._dealer.layout import Layout, Ruling, Wager, arrive, in_order, run_out, worth
from casino.core.game import rulebook
from casino.core.session import Stops

#: Something that a question can see of a spot: the offset of a register in the spot, and a view.
SpotInput: TypeAlias = tuple[int, int]

STAKES: SpotInput = (cells.SPOT_STACK, cells.WITH_AMOUNTS)
NAMES: SpotInput = (cells.SPOT_STACK, cells.WITHOUT_AMOUNTS)
PAYOUTS: SpotInput = (cells.SPOT_MOVE, cells.WITH_AMOUNTS)
DECISIONS: SpotInput = (cells.SPOT_MOVE, cells.WITHOUT_AMOUNTS)


class Catalog:
    """Translates between the game's Python values and the records that stand for them.

    Each state, stack and move gets one record, when it is first met. So equal values have equal
    addresses. (This is known as interning.)
    """

    def __init__(self, game: Game, stops: Stops, cell_array: CellArray) -> None:
        self.game = game
        self.stops = stops
        self.cells = cell_array
        columns = Columns(game)
        #: The event of each column.
        self.events = [columns.events[index] for index in columns.event_of]
        self._event_classes = EventClasses(game, self.events)

        #: The game's states, by address.
        self.states: dict[int, Any] = {}
        #: The wagers of each stack, by address.
        self.stacks: dict[int, Layout] = {0: {}}
        # The rulings of each move, by the id in its WITH_AMOUNTS field.
        self._rulings: dict[int, Sequence[Ruling]] = {0: []}
        # The other direction: the address for each value.
        self._addresses: dict[Hashable, int] = {}

        # For a census: the (row, state, stack) of each row, and its count for each column.
        self._counted_rows: list[tuple[int, int, int]] = []
        self._counts = np.zeros((0, len(self.events)), np.int64)

        #: The spot of the bet with this name. A new bet is given the next spot in the lanes.
        self.spot_of = cache(self._assign_spot)
        # The lists of inputs that cover every spot. Each has room for all of the game's bets.
        self._every_spot_lists: dict[tuple[SpotInput, ...], int] = {}
        for inputs in [(STAKES,), (NAMES,), (DECISIONS,), (STAKES, PAYOUTS)]:
            size = cells.INPUT_SIZE * len(inputs) * len(game.bets)
            self._every_spot_lists[inputs] = cell_array.add(zeros=size + 1)

    # ---- Spots ----

    @property
    def spots(self) -> range:
        """The first register of each spot that has been assigned."""
        cell = self.cells.cell
        return range(cell[cells.SPOTS_START], cell[cells.SPOTS_END], cells.SPOT_SIZE)

    def every_spot(self, *inputs: SpotInput) -> int:
        """The address of a list with these inputs for every spot. It grows as spots are added."""
        return self._every_spot_lists[inputs]

    def _assign_spot(self, name: str) -> int:
        base = self.game.bets[name].base
        if base is not None:
            # Odds share the spot of the bet that they are behind.
            return self.spot_of(base)
        cell = self.cells.cell
        earlier_spots = len(self.spots)
        spot = cell[cells.SPOTS_END]
        cell[cells.SPOTS_END] += cells.SPOT_SIZE
        for inputs, input_list in self._every_spot_lists.items():
            item = input_list + cells.INPUT_SIZE * len(inputs) * earlier_spots
            for offset, view in inputs:
                cell[item + cells.INPUT_REGISTER] = spot + offset
                cell[item + cells.INPUT_VIEW] = view
                item += cells.INPUT_SIZE
        return spot

    # ---- From values to addresses ----

    def id_of(self, value: Hashable) -> int:
        """A number that is the same for equal values, and is the address of no other record."""
        if value not in self._addresses:
            self._addresses[value] = self.cells.add(0, python_bytes=300)
        return self._addresses[value]

    def state(self, state: Any) -> int:
        """The address of a state. A new one is blank until :meth:`learn_transitions`."""
        key = ("state", state)
        if key not in self._addresses:
            size = cells.TRANSITION_SIZE * len(self.events)
            address = self.cells.add(zeros=size, python_bytes=400)
            self._addresses[key] = address
            self.states[address] = state
        return self._addresses[key]

    def stack(self, wagers: Layout, kind: str = "stack") -> int:
        """The address of the stack of these wagers, which share a spot; 0 if there are none.

        :param kind: ``"traveller"`` for a bet that is on its way to the spot.
        :raises TooRich: If the stack is too large for the loop's sums.
        """
        if not wagers:
            return 0
        key = kind, *[wager.key for wager in wagers.values()]
        stack = self._addresses.get(key)
        if stack is None:
            chips = worth(wagers)
            if chips > MOST_PER_STEP:
                raise TooRich
            names_id = self.id_of(("names", *wagers))
            spot = self.spot_of(next(iter(wagers)))
            stack = self.cells.add(
                0,  # WITH_AMOUNTS is the stack's own address, which is written below.
                names_id,  # WITHOUT_AMOUNTS
                chips,  # STACK_WORTH
                0,  # STACK_SEEN
                spot,  # STACK_SPOT
                python_bytes=700,
            )
            self.cells.cell[stack + cells.WITH_AMOUNTS] = stack
            self._addresses[key] = stack
            self.stacks[stack] = wagers
        return stack

    # ---- From addresses to values ----

    def layout(self, stacks: Iterable[int]) -> Layout:
        """The wagers of these stacks, in the game's order."""
        wagers = {name: wager for stack in stacks for name, wager in self.stacks[stack].items()}
        if len(wagers) > 1:
            return in_order(self.game, wagers)
        return wagers

    def rulings_of(self, moves: Iterable[int]) -> list[Ruling]:
        """The rulings of these moves, in the game's order."""
        cell = self.cells.cell
        order = rulebook(self.game).order
        rulings: list[Ruling] = []
        for move in moves:
            if move:
                rulings += self._rulings[cell[move + cells.WITH_AMOUNTS]]
        return sorted(rulings, key=lambda ruling: order[ruling.wager.bet.name])

    # ---- Learning what the loop needs ----

    def learn_transitions(self, address: int) -> None:
        """Fill in a state's record: for each column, the next state and whether a hand ends."""
        game = self.game
        state = self.states[address]
        turns = [event_cache(game, state, event).turn(state) for event in self.events]
        # Write nothing until all is known: the loop takes a record with a first cell as complete.
        transitions = [(self.state(after), bool(hand_ended)) for after, _, hand_ended in turns]
        cell = self.cells.cell
        for column, (next_state, hand_ended) in enumerate(transitions):
            transition = address + cells.TRANSITION_SIZE * column
            cell[transition + cells.TRANSITION_STATE] = next_state
            cell[transition + cells.TRANSITION_HAND_ENDED] = hand_ended

    def learn_row(self, state_address: int, stack: int) -> int:
        """Add the row of a stack's moves in a state, and return its address."""
        state = self.states[state_address]
        wagers = self.stacks[stack]

        # Events of one kind decide these wagers alike, so the dealer is asked once for each kind.
        kinds = self._event_classes.decision_keys(state, wagers)
        event_of_kind = dict(zip(kinds, self.events, strict=True))
        move_of_kind = {}
        for kind, event in event_of_kind.items():
            kept, rulings, travelling = event_cache(self.game, state, event).decide(state, wagers)
            move_of_kind[kind] = self._move(stack, kept, rulings, travelling)
        moves = [move_of_kind[kind] for kind in kinds]

        # The last move takes down whatever does not stay up for the run-out.
        staying_up = run_out(self.game, state, wagers) if self.stops.run_out else {}
        moves.append(self._move(stack, staying_up, [], []))

        if not self.cells.cell[cells.TAKES_CENSUS]:
            return self.cells.add(*moves, python_bytes=100)
        row = self.cells.add(*moves, zeros=len(moves), python_bytes=100)
        self._counted_rows.append((row, state_address, stack))
        return row

    def learn_arrival(self, traveller: int, stack: int) -> int:
        """The stack that results when a travelling bet joins this one."""
        arriving = self.stacks[traveller].values()
        return self.stack(arrive(self.game, self.stacks[stack], arriving))

    def _move(
        self, stack: int, kept: Layout, rulings: Sequence[Ruling], travelling: Sequence[Wager]
    ) -> int:
        """The address of the move with these effects on a stack; 0 if it has none."""
        if not rulings and kept == self.stacks[stack]:
            return 0
        net = 0
        wagered = 0
        decisions_id = 0
        payouts_id = 0
        if rulings:
            net = sum(ruling.net for ruling in rulings)
            wagered = sum(ruling.wagered for ruling in rulings)
            if max(net, -net, wagered) > MOST_PER_STEP:
                raise TooRich
            decisions = [(each.wager.bet.name, each.result, each.becomes) for each in rulings]
            decisions_id = self.id_of(tuple(decisions))
            amounts = [(each.wager.stake, each.net) for each in rulings]
            payouts_id = self.id_of((decisions_id, *amounts))
            self._rulings.setdefault(payouts_id, rulings)
        stack_after = self.stack(kept)
        travellers = [self.stack({wager.bet.name: wager}, "traveller") for wager in travelling]
        fields = (
            payouts_id,  # WITH_AMOUNTS
            decisions_id,  # WITHOUT_AMOUNTS
            net,  # MOVE_NET
            0,  # Not used.
            wagered,  # MOVE_WAGERED
            stack_after,  # MOVE_STACK_AFTER
            *travellers,  # MOVE_TRAVELLERS
            0,
        )
        move = self._addresses.get(fields)
        if move is None:
            move = self.cells.add(*fields, python_bytes=400)
            self._addresses[fields] = move
        return move

    # ---- The census ----

    def keep_census(self) -> None:
        """Move the loop's counts out of the rows, and add them to those already kept."""
        counts = self.cells.array[self._count_addresses()]
        counts[: len(self._counts)] += self._counts
        self._counts = counts
        self.forget_census()

    def forget_census(self) -> None:
        """Discard what the loop has counted since the counts were last kept."""
        self.cells.array[self._count_addresses()] = 0

    def _count_addresses(self) -> Ints:
        """The address of each count, as ``addresses[index of the row, column]``."""
        rows = np.array([row for row, _, _ in self._counted_rows], np.int64)
        moves_per_row = len(self.events) + 1
        return np.add.outer(rows, moves_per_row + np.arange(len(self.events)))

    def report(self, seen: StakeRanges, census: Census) -> None:
        """Add to ``seen`` the stakes that turns have left up, and to ``census`` the kept counts."""
        for stack, wagers in self.stacks.items():
            if self.cells.cell[stack + cells.STACK_SEEN]:
                seen.note(wagers.values())
        # Rows that were added since the counts were last kept have no counts.
        counted = zip(self._counted_rows, self._counts.tolist(), strict=False)
        for (_, state, stack), counts in counted:
            for event, times in zip(self.events, counts, strict=True):
                if times:
                    count(census, self.states[state], self.stacks[stack].values(), event, times)
