"""One play of one part of a strategy, written into the tree as it is made."""

from collections.abc import Callable
from copy import copy
from decimal import Decimal
from typing import Any, NoReturn

from casino._chain.arrays import NEVER
from casino._chain.lazy import LazyAmount
from casino._chain.tree import cells as c
from casino._chain.tree.questions import Questions, Raised
from casino.core import BetRefused, Reason


class OffTheTree(BaseException):
    """Only a real table can play this session. No strategy is meant to catch it."""


class Inconsistent(OffTheTree):
    """The same answers have led to another question."""


class Play:
    """``step`` has the loop answer the question at the present node, and move to its branch."""

    def __init__(
        self, questions: Questions, lane: memoryview, step: Callable[[], None], *, lazy: bool
    ) -> None:
        self.felt, self.lane, self._questions = questions.felt, lane, questions
        self._at, self._step, self._lazy = questions.felt.cells.at, step, lazy
        self.calls, self.left, self.over = 0, False, False
        #: Why it must not be kept, in case the strategy has caught the exception.
        self.fault: OffTheTree | None = None
        self._called: list[int] = []
        self._noted: set[tuple[int, int, int, bool]] = set()

    def read(self, register: int) -> int:
        """One of the session's own registers. Only its cash changes during a play."""
        self.note(register, c.RAW, self.calls if register == c.CASH else NEVER)
        return self.lane[register]

    def note(self, register: int, view: int, as_of: int = NEVER, every: bool = False) -> None:
        """The strategy has seen this, as it stood after so many calls."""
        if (seen := (register, view, as_of, every)) not in self._noted and not self.over:
            self._noted.add(seen)
            now = as_of == self.calls
            self._ask(self._questions.reading(register, view, NEVER if now else as_of, every))

    def amount(self, amount: Decimal, tell: Callable[[], None]) -> Any:
        if self._lazy:
            return LazyAmount(amount, tell)
        tell()
        return amount

    def still_stands(self, name: object, amount: Any) -> bool:
        """Whether an amount is that bet's own stake, which no call since can have changed."""
        if type(amount) is not LazyAmount or not amount.stake_of or amount.stake_of[0] != name:
            return False
        spot, calls = self.felt.spot_of(name), self._called[amount.stake_of[1] :]
        return not any(
            spots is None or spot in spots for spots in map(self._questions.spots, calls)
        )

    def call(self, method: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """What the real player's method does."""
        answer = self._answer(method, arguments, named, False)
        if type(answer) is Raised:
            if isinstance(answer.error, BetRefused) and answer.error.reason is Reason.NO_SUCH_BET:
                # That refusal lists the bets that she does have.
                answer = self._answer(method, arguments, named, True)
            raise copy(answer.error)
        return answer

    def end(self, memory: int) -> None:
        at, node = self._at, self._at[c.NODE]
        if self.fault is not None:
            raise self.fault
        # Memories that differ may still play alike: one may hold the time of day.
        if at[node + c.QUESTION] and (at[node], at[node + c.LAST_ANSWER]) != (c.LEAF, self.left):
            raise Inconsistent
        at[node + c.QUESTION], at[node + c.LAST_ANSWER] = c.LEAF, self.left
        at[node + c.LAST_BRANCH] = memory

    def give_up(self, why: str, kind: type[OffTheTree] = OffTheTree) -> NoReturn:
        self.fault = kind(why)
        raise self.fault

    def _answer(self, method: str, arguments: Any, named: dict[str, Any], every: bool) -> Any:
        try:
            self._ask(question := self._questions.call(method, arguments, named, self.left, every))
        except Exception as error:
            self.give_up(str(error))
        self.calls += 1
        self._called.append(question)
        return self._questions.answers[self._at[c.ANSWER]]

    def _ask(self, question: int) -> None:
        at, node = self._at, self._at[c.NODE]
        if self.fault is not None:
            raise self.fault
        if not at[node + c.QUESTION]:
            at[node + c.QUESTION] = question
        elif at[node + c.QUESTION] != question:
            self.give_up("", Inconsistent)
        self._step()
