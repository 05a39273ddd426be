"""The table's side of a tree: what each event does to one stack, learnt from the table's code."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from casino._engine.chain.arrays import MOST_PER_STEP, Ints, TooRich
from casino._engine.event_classes import EventClasses
from casino._engine.seen import StakesSeen
from casino._engine.stream import Columns
from casino._engine.tree import cells as c
from casino._engine.tree.cells import Cells
from casino._stats.census import Census, count
from casino.core import Game
from casino.core._dealer.layout import Layout, Ruling, Wager, arrive, in_order, run_out, worth
from casino.core._dealer.phase import occasion_of
from casino.core.game import rulebook
from casino.core.session import Stops


class Felt:
    """Numbers the states, stacks and rulings that it meets. Each is looked up by its number."""

    def __init__(self, game: Game, stops: Stops, cells: Cells) -> None:
        self.game, self.stops, self.cells = game, stops, cells
        columns = Columns(game)
        self.events = [columns.events[index] for index in columns.event_of]
        self._event_classes = EventClasses(game, self.events)
        self.states: dict[int, Any] = {}
        self.stacks: dict[int, Layout] = {0: {}}
        self.rulings: dict[int, Sequence[Ruling]] = {0: []}
        self._rows: list[tuple[int, int, int]] = []
        self._counts = np.zeros((0, len(self.events)), np.int64)
        self._numbers: dict[Hashable, int] = {}
        self._views: dict[tuple[tuple[int, int], ...], int] = {}
        self.spot_of = cache(self._spot_of)
        stack, move = (c.STACK, c.IN_FULL), (c.MOVE, c.IN_FULL)
        for views in (stack,), ((c.STACK, c.OUTLINE),), ((c.MOVE, c.OUTLINE),), (stack, move):
            self._views[views] = cells.add(spare=2 * len(views) * len(game.bets) + 1)

    @property
    def spots(self) -> range:
        """The first register of each spot that has been met."""
        return range(self.cells.at[c.FIRST_SPOT], self.cells.at[c.LAST_SPOT], c.SPOT)

    def every(self, *views: tuple[int, int]) -> int:
        """For a question to look at: every spot's stack or move, or both. It grows with them."""
        return self._views[views]

    def _spot_of(self, name: str) -> int:
        if (base := self.game.bets[name].base) is not None:
            return self.spot_of(base)
        at, known = self.cells.at, len(self.spots)
        spot = at[c.LAST_SPOT]
        at[c.LAST_SPOT] += c.SPOT
        for views, items in self._views.items():
            for place, (part, view) in enumerate(views, known * len(views)):
                at[items + 2 * place], at[items + 2 * place + 1] = spot + part, view
        return spot

    def number(self, key: Hashable) -> int:
        """The same number for equal keys, which is no other record's."""
        if key not in self._numbers:
            self._numbers[key] = self.cells.add(0, beside=300)
        return self._numbers[key]

    def state(self, state: Any) -> int:
        if (key := ("state", state)) not in self._numbers:
            self._numbers[key] = self.cells.add(spare=2 * len(self.events), beside=400)
            self.states[self._numbers[key]] = state
        return self._numbers[key]

    def stack(self, wagers: Layout, kind: str = "stack") -> int:
        if not wagers:
            return 0
        key = kind, *[wager.key for wager in wagers.values()]
        if (stack := self._numbers.get(key)) is None:
            if (chips := worth(wagers)) > MOST_PER_STEP:
                raise TooRich
            outline, home = self.number(("names", *wagers)), self.spot_of(next(iter(wagers)))
            stack = self._numbers[key] = self.cells.add(0, outline, chips, 0, home, beside=700)
            self.cells.at[stack + c.IN_FULL], self.stacks[stack] = stack, wagers
        return stack

    def layout(self, stacks: Iterable[int]) -> Layout:
        wagers = {name: wager for stack in stacks for name, wager in self.stacks[stack].items()}
        return in_order(self.game, wagers) if len(wagers) > 1 else wagers

    def rulings_of(self, moves: Iterable[int]) -> list[Ruling]:
        at, order = self.cells.at, rulebook(self.game).order
        rulings = [each for move in moves if move for each in self.rulings[at[move + c.IN_FULL]]]
        return sorted(rulings, key=lambda ruling: order[ruling.wager.bet.name])

    def learn_state(self, number: int) -> None:
        game, state, at = self.game, self.states[number], self.cells.at
        turns = [occasion_of(game, state, event).turn(state) for event in self.events]
        steps = [(self.state(after), bool(hand_ended)) for after, _, hand_ended in turns]
        for column, (after, hand_ended) in enumerate(steps):
            at[number + 2 * column] = after
            at[number + 2 * column + 1] = hand_ended

    def learn_row(self, number: int, stack: int) -> int:
        """A stack's move for each event in this state, and for the start of a run-out."""
        state, wagers = self.states[number], self.stacks[stack]
        kinds, moves = self._event_classes.kinds(state, wagers), {}
        for kind, event in dict(zip(kinds, self.events, strict=True)).items():
            moves[kind] = self._move(
                stack, *occasion_of(self.game, state, event).decide(state, wagers)
            )
        playing_on = run_out(self.game, state, wagers) if self.stops.run_out else {}
        last = self._move(stack, playing_on, [], [])
        counts = (len(kinds) + 1) * self.cells.at[c.COUNTING]
        row = self.cells.add(*map(moves.__getitem__, kinds), last, spare=counts, beside=100)
        if counts:
            self._rows.append((row, number, stack))
        return row

    def learn_arrival(self, traveller: int, stack: int) -> int:
        return self.stack(arrive(self.game, self.stacks[stack], self.stacks[traveller].values()))

    def _move(
        self, stack: int, kept: Layout, rulings: Sequence[Ruling], moving: Sequence[Wager]
    ) -> int:
        if not rulings and kept == self.stacks[stack]:
            return 0
        net = staked = in_full = outline = 0
        if rulings:
            net, staked = sum(each.net for each in rulings), sum(each.wagered for each in rulings)
            if max(net, -net, staked) > MOST_PER_STEP:
                raise TooRich
            shapes = tuple((each.wager.bet.name, each.result, each.becomes) for each in rulings)
            outline = self.number(shapes)
            in_full = self.number((outline, *((each.wager.stake, each.net) for each in rulings)))
            self.rulings.setdefault(in_full, rulings)
        travellers = (self.stack({wager.bet.name: wager}, "traveller") for wager in moving)
        fields = in_full, outline, net, 0, staked, self.stack(kept), *travellers, 0
        if (move := self._numbers.get(fields)) is None:
            move = self._numbers[fields] = self.cells.add(*fields, beside=400)
        return move

    def keep_counts(self) -> None:
        """Take out what the loop has counted: how often each row's stack stood for each event."""
        counts = self.cells.array[self._counted()]
        counts[: len(self._counts)] += self._counts
        self._counts = counts
        self.forget_counts()

    def forget_counts(self) -> None:
        self.cells.array[self._counted()] = 0

    def _counted(self) -> Ints:
        rows = np.array([row for row, _, _ in self._rows], np.int64)
        return np.add.outer(rows, np.arange(len(self.events)) + len(self.events) + 1)

    def report(self, seen: StakesSeen, census: Census) -> None:
        """Add the stakes that plays have left up, and the counts that were kept."""
        for stack, wagers in self.stacks.items():
            if self.cells.at[stack + c.SEEN]:
                seen.note(wagers.values())
        for (_, state, stack), counts in zip(self._rows, self._counts.tolist(), strict=False):
            for event, times in zip(self.events, counts, strict=True):
                if times:
                    count(census, self.states[state], self.stacks[stack].values(), event, times)
