"""Ways of sizing a bet, for any bet of any game.

Each takes a bet and its first stake, ``Martingale("red", 5)``, or a mapping of several bets,
which are then judged on their summed net. A push changes nothing.
"""

from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from math import ceil
from typing import Any, ClassVar, Self

import attrs

from casino.core import Amount, BadValue, FrozenDict, Player, Result, Strategy, options, quote
from casino.core.money import Number, Stake, exact, ratio, round_down

__all__ = [
    "DAlembert",
    "Fibonacci",
    "Flat",
    "Labouchere",
    "Martingale",
    "OneThreeTwoSix",
    "OscarsGrind",
    "Paroli",
    "Progression",
    "ShareOfBankroll",
]


def _at_maximum(way: str) -> str:
    return options.choice(way, "at_maximum", ("hold", "restart", "leave"))


def _factor(value: Amount) -> Number:
    if (factor := ratio(value, "factor")) < 1:
        raise BadValue(f"factor must be 1 or more, not {factor}")
    return exact(factor)


def _share(value: Amount) -> Fraction:
    if not 0 < (share := ratio(value, "share")) <= 1:
        raise BadValue(f"share must be above 0 and at most 1 (such as '5%'), not {share}")
    return share


def _optional_stake(amount: object) -> Stake | None:
    return None if amount is None else options.stake(amount)


def _name_or_stakes(bets: object) -> str | FrozenDict[str, Stake]:
    return bets if isinstance(bets, str) else options.stakes_by_bet(bets)


def _times(player: Player, name: str, stake: Number, units: Number) -> Number:
    """A multiple of a stake, rounded down to whole chips if the multiple is a fraction."""
    if units.denominator == 1:
        return stake * units
    return round_down(stake * units, exact(player.game.chip) * player.game.bet(name).parts)


@attrs.frozen(repr=False)
class _Staked(Strategy):
    """A way of sizing one bet, or several together."""

    #: The bet's name; or a mapping of several bets to their first stakes.
    bet: str | Mapping[str, Stake] = attrs.field(converter=_name_or_stakes)
    #: The first stake of a single bet.
    stake: Stake | None = attrs.field(default=None, converter=_optional_stake)

    def __attrs_post_init__(self) -> None:
        if isinstance(self.bet, str) == (self.stake is None):
            raise BadValue("give a bet and its stake, ('red', 5), or a mapping alone, {'red': 5}")

    def _first_stakes(self) -> Mapping[str, Any]:
        return {self.bet: self.stake} if isinstance(self.bet, str) else self.bet

    def _due(self, player: Player, units: Number) -> dict[str, Number]:
        """So many times the first stake, on each of the bets that can be changed now."""
        return {
            name: _times(player, name, exact(first), units)
            for name, first in self._first_stakes().items()
            if player.can_change(name)
        }


@attrs.frozen(repr=False)
class Flat(_Staked):
    """The same stake every time. Short of money, it makes none of its bets."""

    def play(self, player: Player) -> None:
        player.keep(self._due(player, 1))


@attrs.frozen(repr=False)
class Progression(_Staked):
    """The base of the systems. A new one writes :meth:`units` and :meth:`after`."""

    #: What to do when the next stake is over the table's maximum: ``"hold"`` there,
    #: ``"restart"``, or ``"leave"``.
    at_maximum: str = attrs.field(default="hold", kw_only=True, converter=_at_maximum)
    #: Where it stands in its system: any hashable value, and ``None`` at the start.
    step: Any = attrs.field(default=None, kw_only=True)

    #: Whether its steps are rungs, which a loss does not climb while the stake is held at the
    #: maximum. Set it in a system whose stake only grows with losses: it then has an end to its
    #: steps, and is simulated and solved sooner.
    is_ladder: ClassVar[bool] = False

    @abstractmethod
    def units(self, step: Any, /) -> int | Fraction:
        """How many times the first stake to bet at this ``step``."""

    @abstractmethod
    def after(self, step: Any, net: int | Fraction, /) -> Any:
        """What follows ``step`` after a win or a loss of ``net`` units. ``None`` starts again."""

    def play(self, player: Player) -> Self | None:
        net = self._net(player)
        step = self.after(self.step, net) if net else self.step
        due = self._due(player, self.units(step))
        held = _held_to_maximum(player, due)
        # A first stake that is over the maximum is a mistake, which keep reports.
        if held != due and _held_to_maximum(player, first := self._due(player, 1)) == first:
            if self.at_maximum == "leave":
                player.leave()
                return None
            if self.at_maximum == "restart":
                step, held = None, _held_to_maximum(player, self._due(player, self.units(None)))
            elif self.is_ladder and net < 0:
                last = self._due(player, self.units(self.step))
                step = self.step if _held_to_maximum(player, last) == held else step
            due = held
        player.keep(due)
        return None if step == self.step else attrs.evolve(self, step=step)

    def _net(self, player: Player) -> Number:
        """What the last event won or lost on these bets, in units."""
        first = self._first_stakes()
        mine = {player.game.bet(name).name for name in first}
        net = sum(
            exact(done.net)
            for done in player.settlements
            if mine & {done.placed_as, done.bet} and done.result in (Result.WIN, Result.LOSE)
        )
        return exact(Fraction(net, sum(map(exact, first.values())))) if net else 0


def _held_to_maximum(player: Player, due: Mapping[str, Number]) -> dict[str, Number]:
    mosts = {name: player.limits(name).most for name in due}
    return {
        name: amount if mosts[name] is None else min(amount, exact(mosts[name]))
        for name, amount in due.items()
    }


@attrs.frozen(repr=False)
class Martingale(Progression):
    """Multiply the stake by ``factor`` after a loss; start again after a win.

    Short of money for the next stake, it puts nothing more down.
    """

    #: What a loss multiplies the stake by.
    factor: Number = attrs.field(default=2, converter=_factor)

    is_ladder: ClassVar[bool] = True

    def units(self, losses: int | None) -> Number:
        return Fraction(self.factor) ** losses if losses else 1

    def after(self, losses: int | None, net: Number) -> int | None:
        return None if net > 0 else (losses or 0) + 1


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Paroli(Progression):
    """Double after a win; start again after a loss, or after ``wins`` in a row.

    Short of money for the next stake, it puts nothing more down.
    """

    #: The length of the streak that it plays for.
    wins: int = attrs.field(default=3, converter=options.count)

    def units(self, won: int | None) -> int:
        return 1 << (won or 0)

    def after(self, won: int | None, net: Number) -> int | None:
        streak = (won or 0) + 1
        return streak if net > 0 and streak < self.wins else None


@attrs.frozen(repr=False)
class OneThreeTwoSix(Progression):
    """Bet 1, 3, 2 and 6 units while winning; start again after a loss, or after the 6.

    Short of money for the next stake, it puts nothing more down.
    """

    def units(self, won: int | None) -> int:
        return (1, 3, 2, 6)[won or 0]

    def after(self, won: int | None, net: Number) -> int | None:
        streak = (won or 0) + 1
        return streak if net > 0 and streak < 4 else None


def _climb(rung: int | None, by: int) -> int | None:
    """Up or down a ladder, whose foot is ``None``."""
    reached = (rung or 0) + by
    return reached if reached > 0 else None


@attrs.frozen(repr=False)
class DAlembert(Progression):
    """One unit more after a loss; one less after a win, down to one.

    Short of money for the next stake, it puts nothing more down.
    """

    is_ladder: ClassVar[bool] = True

    def units(self, rung: int | None) -> int:
        return (rung or 0) + 1

    def after(self, rung: int | None, net: Number) -> int | None:
        return _climb(rung, 1 if net < 0 else -1)


@attrs.frozen(repr=False)
class Fibonacci(Progression):
    """Along 1, 1, 2, 3, 5, 8: one step on after a loss, two back after a win.

    Short of money for the next stake, it puts nothing more down.
    """

    is_ladder: ClassVar[bool] = True

    def units(self, rung: int | None) -> int:
        this, following = 1, 1
        for _ in range(rung or 0):
            this, following = following, this + following
        return this

    def after(self, rung: int | None, net: Number) -> int | None:
        return _climb(rung, 1 if net < 0 else -2)


def _line(numbers: object) -> tuple[int, ...]:
    if not (isinstance(numbers, tuple | list) and numbers):
        raise BadValue(f"line must be some whole numbers, such as (1, 2, 3), not {quote(numbers)}")
    return tuple(options.count(number, "a number in the line") for number in numbers)


@attrs.frozen(repr=False)
class Labouchere(Progression):
    """Cancellation: bet the two ends of a ``line``, cross them off after a win, and write
    down what a loss cost. An empty line starts again.

    Short of money for the next stake, it puts nothing more down.
    """

    #: The numbers that it starts with, in units of the stake.
    line: tuple[int, ...] = attrs.field(default=(1, 2, 3, 4), converter=_line)

    def units(self, line: tuple[int, ...] | None) -> int:
        line = line or self.line
        return line[0] + line[-1] if len(line) > 1 else line[0]

    def after(self, line: tuple[int, ...] | None, net: Number) -> tuple[int, ...] | None:
        line = line or self.line
        return (line[1:-1] or None) if net > 0 else (*line, ceil(-net))


@attrs.frozen(repr=False)
class OscarsGrind(Progression):
    """Play for one unit of profit: the same stake after a loss, one unit more after a win,
    but never more than would finish the series at even money.

    Short of money for the next stake, it puts nothing more down.
    """

    def units(self, series: tuple[Number, int] | None) -> int:
        return series[1] if series else 1

    def after(self, series: tuple[Number, int] | None, net: Number) -> tuple[Number, int] | None:
        profit, size = series or (0, 1)
        profit += net
        if profit >= 1:
            return None
        return profit, min(size + (net > 0), ceil(1 - profit))


@attrs.frozen(repr=False)
class ShareOfBankroll(Strategy):
    """Bet a ``share`` of the bankroll, rounded down to the bet's unit and held to its limits.

    When the share is under the minimum it bets the minimum, for as long as it can pay. When the
    share would reach below a hard floor, it bets what is above the floor.
    """

    #: The bet's name.
    bet: str
    #: Above 0 and at most 1, such as ``"5%"``.
    share: Fraction = attrs.field(default=Fraction(1, 20), converter=_share)

    def play(self, player: Player) -> None:
        if player.can_change(self.bet):
            limits = player.limits(self.bet)
            staked = player.bets.get(player.game.bet(self.bet).name, 0)
            amount: Number = (exact(player.bankroll) + exact(staked)) * self.share
            amount = min(amount, exact(player.spendable) + exact(staked))
            amount = max(round_down(amount, exact(limits.unit)), exact(limits.least))
            player.keep(
                self.bet, amount if limits.most is None else min(amount, exact(limits.most))
            )
