"""The counts of the scorecard in the tree engine: ``hits``, ``misses`` and ``streak``.

Each count that a strategy asks for has a register, which the loop advances after every event. The
loop looks the next value up, and it is learnt here from the same rules that a table uses.
"""

from casino._engine.tree import cells
from casino._engine.tree.questions import Questions
from casino._engine.tree.stacks import DECISIONS
from casino.core._dealer import scorecard
from casino.core._dealer.caches import event_cache
from casino.core._dealer.scorecard import Count, Member
from casino.core.game import rulebook


class Counts:
    """The counts that a strategy has asked for so far.

    :param first_register: The register for the first of them. The others follow it.
    """

    def __init__(self, questions: Questions, first_register: int) -> None:
        self._questions = questions
        self._catalog = questions.catalog
        self._first_register = first_register
        #: The register of each count.
        self.registers: dict[Count, int] = {}
        self._by_address: dict[int, Count] = {}
        #: How many next values have been worked out.
        self.learnt = 0

    def add(self, count: Count) -> None:
        """Give a count a register, and put it in the loop's list."""
        cell_array = self._catalog.cells
        register = self._first_register + len(self.registers)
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
