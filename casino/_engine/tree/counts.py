"""The scorecard in the tree engine.

Each count that a strategy asks for has a register, which the loop advances after every event. The
loop works out the amounts from the equity. It looks up the next value of ``hits``, ``misses`` or
``streak``, which is learnt here from the same rules that a table uses.
"""

from casino._engine.tree import cells
from casino._engine.tree.questions import Questions
from casino._engine.tree.stacks import DECISIONS
from casino.core._dealer import scorecard
from casino.core._dealer.caches import event_cache
from casino.core._dealer.scorecard import Count, Member
from casino.core.game import rulebook

# The amounts have registers in every lane.
_AMOUNT_REGISTERS = {
    scorecard.NET: cells.NET,
    scorecard.HAND_NET: cells.HAND_NET,
    scorecard.BEHIND: cells.BEHIND,
}


class Counts:
    """The counts that a strategy has asked for so far.

    :param first_register: The first register that is free for a count.
    """

    def __init__(self, questions: Questions, first_register: int) -> None:
        self._questions = questions
        self._catalog = questions.catalog
        #: How many registers a lane needs.
        self.lane_size = first_register
        #: The register of each count.
        self.registers: dict[Count, int] = {}
        self._by_address: dict[int, Count] = {}
        #: How many next values have been worked out.
        self.learnt = 0

    def add(self, count: Count) -> None:
        """Have the loop keep a count from now on."""
        cell_array = self._catalog.cells
        cell_array.cell[cells.KEEPS_SCORE] = True
        if count in _AMOUNT_REGISTERS:
            self.registers[count] = _AMOUNT_REGISTERS[count]
            return
        register = self.lane_size
        self.lane_size += 1
        address = cell_array.add(
            register,  # COUNT_REGISTER
            self._add_inputs(count),  # COUNT_INPUTS
            cell_array.cell[cells.FIRST_COUNT],  # COUNT_NEXT
        )
        cell_array.cell[cells.FIRST_COUNT] = address
        self.registers[count] = register
        self._by_address[address] = count

    def learn_next_value(self, address: int, lane: memoryview) -> int:
        """Add a cell that holds a count's value after this lane's last event."""
        self.learnt += 1
        catalog = self._catalog
        count = self._by_address[address]
        spread = rulebook(catalog.game).spread(count.name)
        value = lane[self.registers[count]]
        if count.member is Member.HITS:
            rulings = catalog.rulings_of([lane[spot + cells.SPOT_MOVE] for spot in catalog.spots])
            hit = scorecard.is_hit(rulings, spread)
            value = scorecard.next_hits(value, hit, bool(lane[cells.HAND_ENDED]))
        else:
            state = catalog.states[lane[cells.STATE_BEFORE]]
            event = catalog.events[lane[cells.LAST_COLUMN] - 1]
            result = scorecard.verdict(event_cache(catalog.game, state, event), state, spread)
            value = scorecard.EVENT_RULES[count.member](value, result)
        return catalog.cells.add(scorecard.capped(value, count.up_to))

    def _add_inputs(self, count: Count) -> int:
        """Add the list of all that the next value of a count depends on, and return its address."""
        questions = self._questions
        if count.member is not Member.HITS:
            return questions.add_inputs([(cells.LAST_TRANSITION, cells.RAW)])
        offset, view = DECISIONS
        decisions = [(spot + offset, view) for spot in questions.spots_of(count.name, (DECISIONS,))]
        return questions.add_inputs([(cells.HAND_ENDED, cells.RAW), *decisions])
