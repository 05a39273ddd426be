"""Users' code, as strict mypy should see it.

Each ``type: ignore`` marks a mistake that must be caught: mypy fails on one that is not needed.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, assert_type

import attrs

import casino
from casino import core, craps, roulette, sim
from casino.core import Amount, Decision


def at_craps(player: craps.Player) -> None:
    assert_type(player.state.point, int | None)
    assert_type(player.event, craps.Throw | None)
    assert_type(player.game, craps.Game)
    _ = player.state.piont  # type: ignore[attr-defined]
    _ = player.event.total  # type: ignore[union-attr]
    _ = player.game.wheel  # type: ignore[attr-defined]
    player.keep("pass")  # type: ignore[call-overload]
    player.bet("across")  # type: ignore[call-overload]
    player.bet(player.game.spread("inside", 44))
    assert_type(player.won("inside") and player.press("inside", "half", up_to=60), bool)


def at_roulette(player: roulette.Player) -> None:
    assert_type(player.event, roulette.Bin | None)
    _ = player.state.point  # type: ignore[attr-defined]


def anywhere(player: core.Player, stake: Amount = 10) -> None:
    assert_type(player.state, Any)
    if player.state.point and player.event.total and player.game.points:  # type: ignore[union-attr]
        player.keep("pass", stake)


@attrs.frozen
class Careful(core.Strategy):
    def play(self, player: craps.Player) -> None:
        anywhere(player)


@attrs.frozen
class Bare(core.Bet):
    """Annotated without type arguments, and with a ``numbers`` of its own."""

    numbers: frozenset[int]

    def settle(self, throw: craps.Throw, state: craps.State) -> Decision:
        return self.win(1) if throw.total in self.numbers else self.lose()


@attrs.frozen
class WrongGame(craps.SideBet):
    def settle(self, bin: roulette.Bin, state: craps.State) -> None:  # type: ignore[override]
        return None


@attrs.frozen(kw_only=True)
class Toss(core.Game[int, core.RandomEvent]):
    def make_events(self) -> Iterable[core.RandomEvent]:
        return [core.RandomEvent(event_id=side) for side in (0, 1)]

    def make_bets(self) -> Iterable[core.Bet[int, core.RandomEvent]]:
        return []

    def next_state(self, state: int, event: core.RandomEvent) -> str:  # type: ignore[override]
        return event.name


def last_report(table: core.Table) -> core.Report | None:
    return table.report


def play() -> None:
    table = craps.Table()
    ann = table.add_player("Ann", 100, at_craps)
    assert_type(ann, craps.Player)
    assert_type(ann.bankroll, Decimal)
    report = table.roll()
    assert_type(report.event.total, int)
    assert_type(report.after, craps.State)
    assert_type(table.game.event("3-4"), craps.Throw)
    assert_type(craps.Table.loads(table.dumps()), craps.Table)
    assert_type(roulette.Table().spin().event.colour, str)
    assert_type(core.Table(Toss()).game, Toss)
    _ = report.event.totl  # type: ignore[attr-defined]
    at_roulette(ann)  # type: ignore[arg-type]
    craps.Table(roulette.Game())  # type: ignore[arg-type]
    last_report(table)
    sim.simulate(table.game, Careful() + at_craps, core.Session(bankroll=100, events=10))


def packages_through_the_top_one() -> None:
    assert_type(casino.history.__all__, list[str])
    assert_type(casino.craps.Outcome("Red", 1), core.Outcome)
    assert_type(casino.roulette.BetRefused, type[core.BetRefused])
    _ = casino.crabs  # type: ignore[attr-defined]
