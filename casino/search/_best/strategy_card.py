"""The best play as a printed card: for each amount, the opening bet and what follows it."""

from collections.abc import Iterator
from typing import NamedTuple

from casino.core.game import coin_of
from casino.core.session import Stops
from casino.search._best.lookahead import LEAVE, Lookahead
from casino.search._best.policy_table import Policy, Stakes


class CardEntry(NamedTuple):
    """What to do with any amount from ``low`` to ``high``."""

    low: int
    high: int
    #: Each true wording of the opening bet. The first is the best.
    opening: list[str]
    #: What to change if the next event decides nothing, for each *case*: "the point is 4".
    then: dict[str, str]


class Card:
    """The opening of a policy, in words."""

    def __init__(self, lookahead: Lookahead, policy: Policy, stops: Stops) -> None:
        self._policy = policy
        self._stops = stops
        self._game = policy.game
        self._show = coin_of(policy.game).show
        #: The policy's row for the empty layout at the start.
        self.opening_row = int(lookahead.row_of[0])
        #: The entry for each amount.
        self.lines: dict[int, CardEntry] = {}
        for equity in lookahead.amounts:
            # With no target, the amounts above the bankroll are solved only for later events.
            if stops.target is not None or equity <= stops.bankroll:
                self.lines[equity] = self._entry(lookahead, equity)

    def opening(self, equity: int) -> Stakes:
        """The first bets to make, with this much money."""
        choice = self._policy.choice(self.opening_row, equity, self._stops.events)
        return self._policy.layout_of(choice)

    def in_words(self, equity: int) -> str:
        """``with 300, bet 40 on don't pass; if the point is 4 or 10, then odds 240``."""
        entry = self.lines[equity]
        action = entry.opening[0]
        if self.opening(equity):
            action = f"bet {action}"
        clauses = [f"with {self._show(equity)}, {action}"]
        for case, [change] in _case_columns([entry]).items():
            clauses.append(f"if {case}, then {change}")
        return "; ".join(clauses)

    def table(self, most_rows: int | None) -> tuple[list[list[str]], int | None]:
        """The card as rows of text.

        If there would be more than ``most_rows``, only some evenly spaced amounts are given.

        :returns: The rows; and the gap between their amounts, or ``None`` if none is left out.
        """
        entries = list(_merged(list(self.lines.values())))
        gap = None
        if most_rows is not None and len(entries) > most_rows:
            gap = self._round_gap(most_rows)
            entries = [
                entry
                for equity, entry in self.lines.items()
                if equity and (equity - self._stops.bankroll) % gap == 0
            ]

        columns = _case_columns(entries)
        rows = [["With", "Bet", *(f"If {case}" for case in columns)]]
        for index, entry in enumerate(entries):
            amounts = self._show(entry.low)
            if entry.high != entry.low:
                amounts += f" to {self._show(entry.high)}"
            changes = [column[index] for column in columns.values()]
            rows.append([amounts, entry.opening[0], *changes])
        return rows, gap

    def _round_gap(self, most_rows: int) -> int:
        """The least round gap between amounts that leaves no more than ``most_rows``."""
        step = self._policy.amounts.step
        unit = self._policy.unit if self._policy.unit % step == 0 else step
        span = len(self.lines) * step
        gaps: Iterator[int] = (
            unit * digit * 10**power for power in range(9) for digit in (1, 2, 3, 5)
        )
        return next(gap for gap in gaps if span <= gap * most_rows)

    def _entry(self, lookahead: Lookahead, equity: int) -> CardEntry:
        choice = self._policy.choice(self.opening_row, equity, self._stops.events)
        if choice == LEAVE:
            return CardEntry(equity, equity, ["go home"], {})
        opening = self._wordings(lookahead, choice, equity)
        return CardEntry(equity, equity, opening, self._follow_ups(lookahead, choice, equity))

    def _follow_ups(self, lookahead: Lookahead, choice: int, equity: int) -> dict[str, str]:
        """What to change in each case where the first event moves play on, but moves no money."""
        policy = self._policy
        events = self._stops.events
        if events == 1:
            return {}
        events_left = None if events is None else events - 1
        sat_out = not policy.layouts[choice]
        follow_ups = {}
        for _, after, net in lookahead.graph.transitions[choice]:
            if net or after == choice:
                continue
            next_choice = policy.choice(int(lookahead.row_of[after]), equity, events_left)
            current = policy.layouts[after]
            wanted = policy.layout_of(next_choice)
            changes = self._changes(current, wanted) if current else ""
            if changes:
                follow_ups[self._case(lookahead, choice, after)] = changes
            elif wanted and sat_out:
                follow_ups[self._case(lookahead, choice, after)] = self._listed(wanted)
        return follow_ups

    def _case(self, lookahead: Lookahead, before: int, after: int) -> str:
        """How things stand after an event, in words that can follow "if"."""
        old_layout = lookahead.positions[before].layout
        state, layout, _ = lookahead.positions[after]
        new_names = [name for name in layout if name not in old_layout]
        if new_names:
            return f"it goes to {', '.join(new_names)}"
        if state is None:
            return "it is still up"
        # A state whose text has several words is taken to be a clause already.
        if " " in str(state):
            return str(state)
        return f"the state is {state}"

    def _wordings(self, lookahead: Lookahead, choice: int, equity: int) -> list[str]:
        """Each true wording of a choice. Amounts share a row if one wording is true of them all."""
        stakes = self._policy.layouts[choice]
        wordings = [self._listed(stakes) or "sit out"]
        if len(stakes) != 1:
            return wordings

        name, stake, _ = stakes[0]
        unit = self._policy.unit
        spare_money = equity - self._stops.reserve - stake
        if spare_money < unit:
            wordings.append(f"all you can on {self._label(name)}")

        target = self._stops.target
        wins = [net for _, _, net in lookahead.graph.transitions[choice] if net > 0]
        if wins and target:
            win = min(wins)
            win_with_a_unit_less = win * (1 - unit / stake)
            if win_with_a_unit_less < target - equity <= win:
                label = self._label(name)
                wordings.append(f"just enough on {label} to reach {self._show(target)}")
        return wordings

    def _listed(self, stakes: Stakes) -> str:
        """``10 on red and 5 on odd``."""
        bets = [f"{self._show(stake)} on {self._label(name)}" for name, stake, _ in stakes]
        return " and ".join(bets)

    def _changes(self, current: Stakes, wanted: Stakes) -> str:
        """``field down, place 6 to 12, odds 30``."""
        current_names = {wager.bet for wager in current}
        wanted_names = {wager.bet for wager in wanted}
        changes = [
            f"{self._label(name)} down" for name, _, _ in current if name not in wanted_names
        ]
        for wager in wanted:
            if wager in current:
                continue
            label = self._label(wager.bet)
            base = self._game.bets[wager.bet].base
            if wager.bet in current_names:
                label += " to"
            elif base and len(current) == 1:
                # With only one bet up, "odds" is clear without the name of its base.
                label = label.removeprefix(f"{self._label(base)} ")
            changes.append(f"{label} {self._show(wager.stake)}")
        return ", ".join(changes)

    def _label(self, name: str) -> str:
        return self._game.bets[name].label.lower()


def _merged(entries: list[CardEntry]) -> Iterator[CardEntry]:
    """Join each run of entries that can be said in the same words."""
    run = entries[0]
    for entry in entries[1:]:
        shared = [wording for wording in run.opening if wording in entry.opening]
        if shared and entry.then == run.then:
            run = CardEntry(run.low, entry.high, shared, run.then)
        else:
            yield run
            run = entry
    yield run


def _case_columns(entries: list[CardEntry]) -> dict[str, list[str]]:
    """A column of changes for each case. Cases that are played alike share a column."""
    cases = {case for entry in entries for case in entry.then}
    cases_by_column: dict[tuple[str, ...], list[str]] = {}
    # Shorter texts come first, so that 4 comes before 10.
    for case in sorted(cases, key=lambda text: (len(text), text)):
        column = tuple(entry.then.get(case, "") for entry in entries)
        cases_by_column.setdefault(column, []).append(case)
    return {_either(alike): list(column) for column, alike in cases_by_column.items()}


def _either(cases: list[str]) -> str:
    """Several cases as one: ``the point is 4, 5 or 10``."""
    first, *others = cases
    if not others:
        return first
    all_but_last_word, _, _ = first.rpartition(" ")
    *middle, last = [case.removeprefix(f"{all_but_last_word} ") for case in others]
    return f"{', '.join([first, *middle])} or {last}"
