"""The questions that a strategy can ask in the tree engine, and the real player's answers.

A question is a reading, such as ``player.state``, or a method call, such as ``player.keep(...)``.
A method call is answered by a real player who has only the bets that the call is about. So its
result holds whatever else is on the layout, and for a whole range of cash.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from operator import methodcaller
from typing import Any, NamedTuple

from casino._engine.chain.arrays import NEVER
from casino._engine.probe import Position, Probe, Settled
from casino._engine.session_run import stop_after_play
from casino._engine.stake_ranges import StakeRanges
from casino._engine.tree import cells
from casino._engine.tree.stacks import DECISIONS, PAYOUTS, STAKES, Catalog, SpotInput
from casino._stats.aggregate import STOPS
from casino.core import BetRefused
from casino.core._dealer.layout import worth
from casino.core._talk import phrases, talk
from casino.core.game import rulebook
from casino.core.session import RUIN


class _Dependencies(NamedTuple):
    """What a method's result depends on, besides its arguments and the cash."""

    #: One register of the lane.
    context: int
    #: What it sees of each bet that it names.
    inputs: tuple[SpotInput, ...]


_USUAL_DEPENDENCIES = _Dependencies(cells.STATE, (STAKES,))
_DEPENDENCIES = {
    "has": _Dependencies(cells.ZERO, ()),
    "can_afford": _Dependencies(cells.ZERO, ()),
    "would_have_won": _Dependencies(cells.LAST_TRANSITION, ()),
    "won": _Dependencies(cells.ZERO, (DECISIONS,)),
    "lost": _Dependencies(cells.ZERO, (DECISIONS,)),
    "press": _Dependencies(cells.STATE, (STAKES, PAYOUTS)),
}


class Raised(NamedTuple):
    """The answer to a method call that raised an exception."""

    error: Exception


class _MethodCall(NamedTuple):
    """All that is needed to make a method call again, on a real player."""

    invoke: methodcaller
    #: The spots that it is about, or ``None`` for every spot.
    spots: list[int] | None
    #: Whether the player had already left the table.
    left: bool


class Questions:
    """Makes one record for each distinct question, and learns the results of method calls."""

    def __init__(self, catalog: Catalog, probe: Probe, seen: StakeRanges) -> None:
        self.catalog = catalog
        self._probe = probe
        self._seen = seen
        #: What methods have returned or raised, by id.
        self.answers: dict[int, Any] = {}
        #: The registers that the strategy has read. A reading of every spot is not among them.
        self.registers_read: set[int] = set()
        #: Whether the strategy has read ``player.settlements``.
        self.reads_settlements = False
        #: How many results have been worked out.
        self.learnt = 0
        #: The question for a reading. It takes the arguments of :meth:`_add_reading`.
        self.reading = cache(self._add_reading)
        self._question_by_key: dict[tuple[Any, ...], int] = {}
        self._method_calls: dict[int, _MethodCall] = {}
        # The cost of each bet that a method could not pay for, by the id in its result.
        self._unpaid: dict[int, dict[str, int]] = {0: {}}

        unpaid_list = [(register, cells.RAW) for register in range(cells.UNPAID_LIST, cells.ROOTS)]
        #: "Does the session stop?" The loop asks this after a turn that leaves no bet up.
        self.stop_question = self._add_method_record(cells.ZERO, self.add_inputs(unpaid_list))

    @property
    def reads_cash(self) -> bool:
        """Whether the strategy has read the exact amount of its cash or its equity."""
        return not self.registers_read.isdisjoint((cells.CASH, cells.EQUITY))

    # ---- Making questions ----

    def _add_reading(self, register: int, view: int, as_of: int, every_spot: bool) -> int:
        """Add the question that reads a register.

        :param as_of: It sees the layout after so many method calls; ``NEVER`` for as it is now.
        :param every_spot: Whether it reads all spots. If so, ``register`` is an offset in a spot.
        """
        fast_register = 0
        if every_spot:
            input_list = self.catalog.every_spot((register, view))
            if register == cells.SPOT_MOVE:
                self.reads_settlements = True
        else:
            input_list = self.add_inputs([(register, view)])
            self.registers_read.add(register)
            if as_of == NEVER:
                fast_register = register
        return self.catalog.cells.add(
            False,  # QUESTION_IS_METHOD
            as_of,  # QUESTION_AS_OF
            cells.ZERO,  # QUESTION_CONTEXT
            input_list,  # QUESTION_INPUTS
            fast_register,  # QUESTION_FAST_REGISTER
            view,  # QUESTION_FAST_VIEW
            python_bytes=200,
        )

    def method_call(
        self,
        method: str,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        left: bool,
        every_spot: bool,
    ) -> int:
        """The question for a call of one of the player's methods.

        :param left: Whether the player has already left the table.
        :param every_spot: Whether it depends on all bets, and not only on those that it names.
        """
        # The types are part of the key, since 1 == True.
        key = method, left, every_spot, args, *map(type, args)
        # The fast path: a known call, whose arguments can be hashed as they are.
        if not kwargs and args and not isinstance(args[0], dict):
            question = self._question_by_key.get(key)
            if question:
                return question

        args = tuple(map(_copy_if_mapping, args))
        kwargs = {name: _copy_if_mapping(value) for name, value in kwargs.items()}
        if kwargs or any(isinstance(value, Mapping) for value in args):
            key = method, left, every_spot, _hashable(kwargs), *map(_hashable, args)
        else:
            key = method, left, every_spot, args, *map(type, args)
        if key not in self._question_by_key:
            question, spots = self._add_method_question(method, args, kwargs, every_spot)
            self._question_by_key[key] = question
            invoke = methodcaller(method, *args, **kwargs)
            self._method_calls[question] = _MethodCall(invoke, spots, left)
        return self._question_by_key[key]

    def _add_method_question(
        self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any], every_spot: bool
    ) -> tuple[int, list[int] | None]:
        """Add the record for a new method call. Returns it, and the spots that it is about."""
        context, inputs = _DEPENDENCIES.get(method, _USUAL_DEPENDENCIES)
        if method == "say":
            phrase = args[0] if args else kwargs.get("phrase")
            inputs, spots = self._phrase_dependencies(phrase, every_spot)
        elif every_spot or (method == "legal_bets" and not args):
            spots = None
        elif method == "legal_bets":
            spots = self.spots_of(dict.fromkeys(args[0]), inputs)
        else:
            named_bets = args[0] if args else kwargs.get("name")
            spots = self.spots_of(named_bets, inputs)

        if spots is not None:
            registers = [(spot + offset, view) for spot in spots for offset, view in inputs]
            input_list = self.add_inputs(registers)
        elif PAYOUTS in inputs:
            input_list = self.catalog.every_spot(STAKES, PAYOUTS)
        else:
            input_list = self.catalog.every_spot(STAKES)
        return self._add_method_record(context, input_list, python_bytes=900), spots

    def spots_of(self, named_bets: Any, inputs: tuple[SpotInput, ...]) -> list[int]:
        """The spots that a call depends on. ``named_bets`` is a name, or a mapping from names."""
        if not inputs:
            return []
        book = rulebook(self.catalog.game)
        given_names = named_bets if isinstance(named_bets, Mapping) else [named_bets]
        names: set[str] = set()
        for name in given_names:
            # A wrong name needs no spot: the call is refused whatever is on the layout.
            with suppress(BetRefused):
                names.update(book.members(name))
        if DECISIONS in inputs or PAYOUTS in inputs:
            # A bet may be decided under another name, as "come" is under "come 6".
            names.update(name for name, bet in book.bets.items() if bet.placed_as in names)
        return sorted({self.catalog.spot_of(name) for name in sorted(names)})

    def _phrase_dependencies(
        self, phrase: object, every_spot: bool
    ) -> tuple[tuple[SpotInput, ...], list[int] | None]:
        """The inputs and the spots that ``player.say(phrase)`` depends on."""
        instructions: tuple[phrases.Instruction, ...] = ()
        with suppress(BetRefused):
            instructions = phrases.read(rulebook(self.catalog.game), phrase)
        inputs: tuple[SpotInput, ...] = (STAKES,)
        if any(map(talk.looks_back, instructions)):
            inputs = (STAKES, PAYOUTS)
        names: list[str] = []
        for instruction in instructions:
            for mention in instruction.mentions:
                names += mention.names
        spots = self.spots_of(dict.fromkeys(names), inputs)
        # An instruction that names no bet is about all of them.
        if every_spot or not all(instruction.mentions for instruction in instructions):
            return inputs, None
        return inputs, spots

    def _add_method_record(self, context: int, input_list: int, python_bytes: int = 0) -> int:
        return self.catalog.cells.add(
            True,  # QUESTION_IS_METHOD
            NEVER,  # QUESTION_AS_OF
            context,  # QUESTION_CONTEXT
            input_list,  # QUESTION_INPUTS
            0,  # QUESTION_FAST_REGISTER
            python_bytes=python_bytes,
        )

    def add_inputs(self, inputs: list[tuple[int, int]]) -> int:
        """Add a list of (register, view) inputs, and return its address."""
        fields = [field for pair in inputs for field in pair]
        return self.catalog.cells.add(*fields, 0)

    # ---- Learning results ----

    def learn_result(self, question: int, lane: memoryview) -> int:
        """Make a method call on a real player in this lane's situation, and add its result."""
        catalog = self.catalog
        probe = self._probe
        invoke, named_spots, left = self._method_calls[question]
        spots: Sequence[int] = catalog.spots if named_spots is None else named_spots
        on_layout = self._set_up_probe(lane, spots)
        probe.left = left
        wagers_before = probe.wagers

        try:
            answer = invoke(probe.player)
            answer_key = answer
            # The test is of the type, since an amount of 1 is equal to True.
            if answer is not None and type(answer) is not bool:
                answer_key = probe.freezer.freeze(answer)
        except Exception as error:
            answer = Raised(error.with_traceback(None))
            answer_key = (type(error), str(error), getattr(error, "shortfall", None))
        answer_id = catalog.id_of(("answer", answer_key))
        self.answers.setdefault(answer_id, answer)

        # A write for each spot whose stack the call has changed.
        writes = []
        if probe.wagers is not wagers_before:
            wagers_by_spot: dict[int, dict[str, Any]] = {spot: {} for spot in spots}
            for name, wager in probe.account.layout.items():
                wagers_by_spot[catalog.spot_of(name)][name] = wager
            for spot, wagers in wagers_by_spot.items():
                register = spot + cells.SPOT_STACK
                stack = catalog.stack(wagers)
                if stack != lane[register]:
                    writes += [register, stack]

        unpaid_id = 0
        if probe.unpaid:
            unpaid_id = catalog.id_of(("unpaid", *probe.unpaid.items()))
        self._unpaid.setdefault(unpaid_id, probe.unpaid)
        return self._add_result(on_layout, answer_id, unpaid_id, writes)

    def learn_stop(self, lane: memoryview) -> int:
        """Add the result of the stop question, for a lane whose turn has left no bet up."""
        probe = self._probe
        self._set_up_probe(lane, [])
        for unpaid_id in lane[cells.UNPAID_LIST : cells.ROOTS]:
            probe.unpaid |= self._unpaid[unpaid_id]
        stop = stop_after_play(probe, probe.stops)
        if stop in RUIN:
            self._seen.note_unpaid(probe)
        return self._add_result(on_layout=0, answer=STOPS.index(stop), unpaid_id=0, writes=())

    def _set_up_probe(self, lane: memoryview, spots: Sequence[int]) -> int:
        """Give the probe a lane's cash and these of its spots. Returns the chips on those spots."""
        catalog = self.catalog
        layout = catalog.layout([lane[spot + cells.SPOT_STACK] for spot in spots])
        last_column = lane[cells.LAST_COLUMN]
        settled = Settled(
            Position(catalog.states[lane[cells.STATE]], layout, None),
            bool(lane[cells.HAND_ENDED]),
            catalog.rulings_of([lane[spot + cells.SPOT_MOVE] for spot in spots]),
            catalog.events[last_column - 1] if last_column else None,
            catalog.states.get(lane[cells.STATE_BEFORE]),
        )
        on_layout = worth(layout)
        self._probe.set_situation(settled, lane[cells.CASH] + on_layout)
        return on_layout

    def _add_result(
        self, on_layout: int, answer: int, unpaid_id: int, writes: Iterable[int]
    ) -> int:
        """Add a result, for the range of cash in which the probe would have done the same."""
        self.learnt += 1
        # The probe's range is of equity, which includes the chips that it had on the layout.
        low = self._probe.low - on_layout
        high = int(min(self._probe.high - on_layout, NEVER))
        return self.catalog.cells.add(
            low,  # RESULT_LOW
            high,  # RESULT_HIGH
            0,  # RESULT_NEXT
            answer,  # RESULT_ANSWER
            unpaid_id,  # RESULT_UNPAID
            *writes,  # RESULT_WRITES
            0,
        )


def _copy_if_mapping(argument: Any) -> Any:
    """Copy a mapping, since the strategy may change its own later."""
    if isinstance(argument, Mapping):
        return dict(argument.items())
    return argument


def _hashable(argument: Any) -> Any:
    """A key that is equal for arguments of equal values and types."""
    if isinstance(argument, dict):
        return dict, *((name, _hashable(value)) for name, value in argument.items())
    return type(argument), argument
