"""The plan as a card to carry: for each amount, the opening bet and what follows it."""

from collections.abc import Iterator
from typing import NamedTuple

from casino.core.game import coin_of
from casino.core.session import Stops
from casino.search._best.lookahead import LEAVE, Lookahead
from casino.search._best.policy import Policy, Stakes


class Line(NamedTuple):
    """What to do with any amount from ``low`` to ``high``."""

    low: int
    high: int
    #: Each way to say the opening bet. The first is best.
    opening: list[str]
    #: What to change if the next event decides nothing, by how things then stand.
    then: dict[str, str]


class Card:
    def __init__(self, look: Lookahead, policy: Policy, stops: Stops) -> None:
        self._policy, self._stops, self._game = policy, stops, policy.game
        self._show = coin_of(policy.game).show
        self.opening_row = int(look.group_of[0])
        # With no target, the amounts above her bankroll are solved only for later events.
        amounts = [x for x in look.amounts if stops.target is not None or x <= stops.bankroll]
        self.lines = {equity: self._line(look, equity) for equity in amounts}

    def opening(self, equity: int) -> Stakes:
        choice = self._policy.choice(self.opening_row, equity, self._stops.events)
        return () if choice == LEAVE else self._policy.layouts[choice]

    def in_words(self, equity: int) -> str:
        """``with 300, bet 40 on don't pass; if the point is 4 or 10, then odds 240``."""
        line = self.lines[equity]
        bet = "bet " * bool(self.opening(equity))
        parts = [f"with {self._show(equity)}, {bet}{line.opening[0]}"]
        parts += (f"if {case}, then {cells[0]}" for case, cells in _cases([line]).items())
        return "; ".join(parts)

    def table(self, most: int | None) -> tuple[list[list[str]], int | None]:
        """Rows of text. If there would be over ``most``, only for amounts so far apart."""
        lines, apart = [*_folded([*self.lines.values()])], None
        if most is not None and len(lines) > most:
            step, bankroll = self._policy.amounts.step, self._stops.bankroll
            unit = self._policy.unit if self._policy.unit % step == 0 else step
            gaps = (unit * each * 10**power for power in range(9) for each in (1, 2, 3, 5))
            apart = next(gap for gap in gaps if len(self.lines) * step <= gap * most)
            lines = [x for at, x in self.lines.items() if at and (at - bankroll) % apart == 0]
        cases = _cases(lines)
        rows = [["With", "Bet", *(f"If {case}" for case in cases)]]
        for place, (low, high, opening, _) in enumerate(lines):
            amounts = " to ".join(map(self._show, dict.fromkeys((low, high))))
            rows.append([amounts, opening[0], *(cells[place] for cells in cases.values())])
        return rows, apart

    def _line(self, look: Lookahead, equity: int) -> Line:
        policy, events = self._policy, self._stops.events
        choice = policy.choice(self.opening_row, equity, events)
        if choice == LEAVE:
            return Line(equity, equity, ["go home"], {})
        then = {}
        for _, after, net in look.positions.outcomes[choice]:
            if not net and after != choice and events != 1:
                later = policy.choice(int(look.group_of[after]), equity, events and events - 1)
                had, wanted = policy.layouts[after], () if later == LEAVE else policy.layouts[later]
                if had and (changes := self._changes(had, wanted)):
                    then[self._case(look, choice, after)] = changes
                elif wanted and not policy.layouts[choice]:
                    then[self._case(look, choice, after)] = self._listed(wanted)
        return Line(equity, equity, self._ways_to_say(look, choice, equity), then)

    def _case(self, look: Lookahead, before: int, after: int) -> str:
        state, layout, _ = look.positions.all[after]
        if moved := [name for name in layout if name not in look.positions.all[before].layout]:
            return f"it goes to {', '.join(moved)}"
        if state is None:
            return "it is still up"
        return str(state) if " " in str(state) else f"the state is {state}"

    def _ways_to_say(self, look: Lookahead, choice: int, equity: int) -> list[str]:
        """Amounts fold together when one wording is true of them all."""
        stakes, unit, target = self._policy.layouts[choice], self._policy.unit, self._stops.target
        ways = [self._listed(stakes) or "sit out"]
        if len(stakes) == 1:
            name, stake, _ = stakes[0]
            wins = [net for _, _, net in look.positions.outcomes[choice] if net > 0]
            if equity - self._stops.reserve - stake < unit:
                ways.append(f"all you can on {self._label(name)}")
            if wins and target and min(wins) >= target - equity > min(wins) * (1 - unit / stake):
                ways.append(f"just enough on {self._label(name)} to reach {self._show(target)}")
        return ways

    def _listed(self, stakes: Stakes) -> str:
        return " and ".join(f"{self._show(x.stake)} on {self._label(x.bet)}" for x in stakes)

    def _changes(self, had: Stakes, wanted: Stakes) -> str:
        up = {chips.bet for chips in wanted}
        changes = [f"{self._label(chips.bet)} down" for chips in had if chips.bet not in up]
        for name, stake, _ in (chips for chips in wanted if chips not in had):
            label, base = self._label(name), self._game.bets[name].base
            if any(chips.bet == name for chips in had):
                label += " to"
            elif base and len(had) == 1:
                label = label.removeprefix(f"{self._label(base)} ")
            changes.append(f"{label} {self._show(stake)}")
        return ", ".join(changes)

    def _label(self, name: str) -> str:
        return self._game.bets[name].label.lower()


def _folded(lines: list[Line]) -> Iterator[Line]:
    run = lines[0]
    for line in lines[1:]:
        shared = [way for way in run.opening if way in line.opening]
        if shared and line.then == run.then:
            run = Line(run.low, line.high, shared, run.then)
        else:
            yield run
            run = line
    yield run


def _cases(lines: list[Line]) -> dict[str, list[str]]:
    """A column for each case, with those that are played alike joined: the point is 4 or 10."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for case in sorted({case for line in lines for case in line.then}, key=lambda x: (len(x), x)):
        alike.setdefault(tuple(line.then.get(case, "") for line in lines), []).append(case)
    columns = {}
    for cells, (first, *others) in alike.items():
        start = first.rpartition(" ")[0] + " "
        *most, last = first, *(case.removeprefix(start) for case in others)
        columns[f"{', '.join(most)} or {last}" if most else last] = [*cells]
    return columns
