"""What a strategy can ask, and the real player's answers.

A call is answered by a player who has only the bets that it is about. So its result holds whatever
else is on the layout, and for a range of cash.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from operator import methodcaller
from typing import Any, NamedTuple

from casino._engine.chain.arrays import NEVER
from casino._engine.probe import Position, Probe, Settled
from casino._engine.seen import StakesSeen
from casino._engine.session_run import stop_after_play
from casino._engine.tree import cells as c
from casino._engine.tree.stacks import Felt
from casino._stats.aggregate import STOPS
from casino.core import BetRefused
from casino.core._dealer.layout import worth
from casino.core._talk import phrases, talk
from casino.core.game import rulebook
from casino.core.session import RUIN

_STACK, _RESULTS, _WINNINGS = (c.STACK, c.IN_FULL), (c.MOVE, c.OUTLINE), (c.MOVE, c.IN_FULL)
# What a method depends on: a register of the session, and some views of each bet that it names.
_USUALLY = c.STATE, (_STACK,)
_DEPENDS_ON = {
    "has": (c.ZERO, ()),
    "can_afford": (c.ZERO, ()),
    "would_have_won": (c.LAST_STEP, ()),
    "won": (c.ZERO, (_RESULTS,)),
    "lost": (c.ZERO, (_RESULTS,)),
    "press": (c.STATE, (_STACK, _WINNINGS)),
}


class Raised(NamedTuple):
    error: Exception


class Call(NamedTuple):
    make: methodcaller
    #: ``None`` is every spot.
    spots: list[int] | None
    left: bool


class Questions:
    def __init__(self, felt: Felt, probe: Probe, seen: StakesSeen) -> None:
        self.felt, self._probe, self._seen = felt, probe, seen
        self.answers: dict[int, Any] = {}
        self.reads_cash = False
        #: How many results have been worked out.
        self.learnt = 0
        self.reading = cache(self._reading)
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._calls: dict[int, Call] = {}
        self._unpaid: dict[int, dict[str, int]] = {0: {}}
        failures = [(c.FAILED + index, c.RAW) for index in range(c.MOST_FAILURES)]
        #: Whether she stops, asked after each play that leaves her nothing on the layout.
        self.verdict = felt.cells.add(True, NEVER, c.ZERO, self._list(failures), 0)

    def _reading(self, register: int, view: int, as_of: int, every: bool) -> int:
        self.reads_cash |= not every and register in (c.CASH, c.EQUITY)
        looks_at = self.felt.every((register, view)) if every else self._list([(register, view)])
        glance = 0 if every or as_of != NEVER else register
        return self.felt.cells.add(False, as_of, c.ZERO, looks_at, glance, view, beside=200)

    def call(
        self, method: str, given: tuple[Any, ...], named: dict[str, Any], left: bool, every: bool
    ) -> int:
        # The types go with it, since 1 == True.
        key = method, left, every, given, *map(type, given)
        usual = not named and given and not isinstance(given[0], dict)
        if usual and (question := self._numbers.get(key)):
            return question
        given = tuple(map(_plain, given))
        named = {name: _plain(each) for name, each in named.items()}
        if named or any(isinstance(each, Mapping) for each in given):
            key = method, left, every, _hashable(named), *map(_hashable, given)
        else:
            key = method, left, every, given, *map(type, given)
        if key not in self._numbers:
            context, views = _DEPENDS_ON.get(method, _USUALLY)
            about = given[0] if given else named.get("name")
            if method == "say":
                views, spots = self._heard(given[0] if given else named.get("phrase"), every)
            else:
                spots = None if every or method == "legal_bets" else self._spots(about, views)
            if spots is None:
                looks_at = self.felt.every(*(views if _WINNINGS in views else [_STACK]))
            else:
                looks_at = self._list([(s + part, view) for s in spots for part, view in views])
            question = self.felt.cells.add(True, NEVER, context, looks_at, 0, beside=900)
            self._numbers[key] = question
            self._calls[question] = Call(methodcaller(method, *given, **named), spots, left)
        return self._numbers[key]

    def _spots(self, about: Any, views: tuple[Any, ...]) -> list[int]:
        """Those of the bets that a call names. One that it names wrongly is refused anyway."""
        book, names = rulebook(self.felt.game), set[str]()
        for name in (about if isinstance(about, Mapping) else [about]) if views else ():
            with suppress(BetRefused):
                names.update(book.members(name))
        if _RESULTS in views or _WINNINGS in views:
            names.update(name for name, bet in book.bets.items() if bet.placed_as in names)
        return sorted({self.felt.spot_of(name) for name in sorted(names)})

    def _heard(self, phrase: object, every: bool) -> tuple[tuple[Any, ...], list[int] | None]:
        """The views and the spots that a phrase depends on. One that names no bet is about all."""
        orders: tuple[phrases.Instruction, ...] = ()
        with suppress(BetRefused):
            orders = phrases.read(rulebook(self.felt.game), phrase)
        views = (_STACK, _WINNINGS) if any(map(talk.looks_back, orders)) else (_STACK,)
        names = [name for order in orders for each in order.mentions for name in each.names]
        spots = self._spots(dict.fromkeys(names), views)
        return views, None if every or not all(order.mentions for order in orders) else spots

    def _list(self, items: list[tuple[int, int]]) -> int:
        return self.felt.cells.add(*(number for item in items for number in item), 0)

    def learn(self, question: int, lane: memoryview) -> int:
        """The result of a call, for a session that stands as this lane does."""
        felt, probe = self.felt, self._probe
        make, some, left = self._calls[question]
        spots = felt.spots if some is None else some
        held = self._sit(lane, spots)
        probe.left, before = left, probe.wagers
        try:
            answer = make(probe.player)
            key = probe.freezer.freeze(answer) if answer not in (True, False, None) else answer
        except Exception as error:
            answer, key = Raised(error.with_traceback(None)), (type(error), str(error))
        self.answers.setdefault(returns := felt.number(("answer", key)), answer)
        puts = []
        if probe.wagers is not before:
            stacks: dict[int, dict[str, Any]] = {spot: {} for spot in spots}
            for name, wager in probe.account.layout.items():
                stacks[felt.spot_of(name)][name] = wager
            for spot, wagers in stacks.items():
                if (stack := felt.stack(wagers)) != lane[spot + c.STACK]:
                    puts += [spot + c.STACK, stack]
        unpaid = felt.number(("unpaid", *probe.unpaid.items())) if probe.unpaid else 0
        self._unpaid.setdefault(unpaid, probe.unpaid)
        return self._result(held, returns, unpaid, *puts)

    def learn_verdict(self, lane: memoryview) -> int:
        probe = self._probe
        self._sit(lane, [])
        for failure in lane[c.FAILED : c.MEMORIES]:
            probe.unpaid |= self._unpaid[failure]
        if (stop := stop_after_play(probe, probe.stops)) in RUIN:
            self._seen.note_unpaid(probe)
        return self._result(0, STOPS.index(stop), 0)

    def _sit(self, lane: memoryview, spots: Any) -> int:
        """Give the probe these spots of a lane, and its cash. Returns what they hold."""
        felt, column = self.felt, lane[c.COLUMN]
        layout = felt.layout([lane[spot + c.STACK] for spot in spots])
        settled = Settled(
            Position(felt.states[lane[c.STATE]], layout, None),
            bool(lane[c.HAND_ENDED]),
            felt.rulings_of([lane[spot + c.MOVE] for spot in spots]),
            felt.events[column - 1] if column else None,
            felt.states.get(lane[c.BEFORE]),
        )
        self._probe.sit(settled, lane[c.CASH] + (held := worth(layout)))
        return held

    def _result(self, held: int, *rest: int) -> int:
        self.learnt += 1
        low, high = self._probe.low - held, min(self._probe.high - held, NEVER)
        return self.felt.cells.add(low, int(high), 0, *rest, 0)


def _plain(argument: Any) -> Any:
    """Safe from the strategy's later changes."""
    return dict(argument.items()) if isinstance(argument, Mapping) else argument


def _hashable(argument: Any) -> Any:
    if isinstance(argument, dict):
        return dict, *((name, _hashable(each)) for name, each in argument.items())
    return type(argument), argument
