"""Betting systems, such as the Martingale, for any bet of any game.

Each takes a bet and its first stake: ``Martingale("red", 5)``. That stake is one *unit*.

The bets of a spread, or of a mapping, win or lose together, by the sum of their results. A push
changes nothing. If the player cannot pay the next stake, a system puts nothing more down. With
``when_short="all in"``, it bets all that is left.
"""

from abc import abstractmethod
from collections.abc import Mapping
from decimal import MAX_PREC, Context
from fractions import Fraction
from math import ceil, floor
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import attrs

from casino.core import (
    Amount,
    BadValue,
    FrozenDict,
    Game,
    Player,
    Result,
    Strategy,
    default_if_unset,
    options,
    quote,
)
from casino.core.money import Number, Stake, exact, largest, ratio, round_down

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
    "Triggered",
]

#: The amount on each bet, by name.
Stakes: TypeAlias = dict[str, Number]
# Arithmetic that never rounds, whatever decimal context the caller has set.
_UNROUNDED = Context(prec=MAX_PREC)
_WON_OR_LOST = Result.WIN, Result.LOSE


def _at_maximum(way: str) -> str:
    return options.choice(way, "at_maximum", ("hold", "restart", "leave"))


def _when_short(way: str) -> str:
    return options.choice(way, "when_short", ("stop", "all in"))


def _factor(value: Amount) -> Number:
    factor = ratio(value, "factor")
    if factor < 1:
        raise BadValue(f"factor must be 1 or more, not {factor}")
    return exact(factor)


def _share(value: Amount) -> Fraction:
    share = ratio(value, "share")
    if not 0 < share <= 1:
        raise BadValue(f"share must be above 0 and at most 1 (such as '5%'), not {share}")
    return share


def _optional_stake(amount: object) -> Stake | None:
    return None if amount is None else options.stake(amount)


def _name_or_stakes(bets: object) -> str | FrozenDict[str, Stake]:
    return bets if isinstance(bets, str) else options.stakes_by_bet(bets)


def _due(player: Player, first: Stakes, units: Number) -> Stakes:
    """The stakes for this many ``units``, on those of the bets that can be changed now."""
    due = {}
    for name, stake in first.items():
        if player.can_change(name):
            if units.denominator == 1:
                due[name] = stake * units.numerator
            else:
                # Each part of the bet must get whole chips.
                smallest_stake = exact(player.game.chip) * player.game.bet(name).parts
                due[name] = round_down(stake * units, smallest_stake)
    return due


@attrs.frozen(repr=False)
class _Staked(Strategy):
    """A strategy that is given one bet and its first stake, or several bets and theirs."""

    #: The bet's name; or a mapping of several bets to their first stakes.
    bet: str | Mapping[str, Stake] = attrs.field(converter=_name_or_stakes)
    #: The first stake of a single bet.
    stake: Stake | None = attrs.field(default=None, converter=_optional_stake)
    #: What to do when the player cannot pay the next stake: ``"stop"`` betting, or go ``"all in"``
    #: with what is left, if that meets the minimum. Several bets keep their proportions.
    when_short: str = attrs.field(default="stop", kw_only=True, converter=_when_short)

    def __attrs_post_init__(self) -> None:
        needs_stake = isinstance(self.bet, str)
        has_stake = self.stake is not None
        if needs_stake != has_stake:
            raise BadValue("give a bet and its stake, ('red', 5), or a mapping alone, {'red': 5}")

    if not TYPE_CHECKING:
        __getattr__ = default_if_unset

    def _first_stakes(self, game: Game) -> Stakes:
        """The first stake on each bet, by canonical name. A spread is divided among its bets."""
        given: Mapping[str, Any] = {self.bet: self.stake} if isinstance(self.bet, str) else self.bet
        stakes: Stakes = {}
        for name, stake in given.items():
            parts: Mapping[str, Amount]
            if name in game.bets:
                parts = {game.bet(name).name: stake}
            else:
                # Not game.spread, which may be an option of a user's game.
                parts = Game.spread(game, name, stake)
            for bet, part in parts.items():
                if bet in stakes:
                    raise BadValue(f"{quote(list(given))} names one bet twice: {bet}")
                stakes[bet] = exact(part)
        return stakes

    def _put_down(self, player: Player, due: Mapping[str, Number]) -> bool:
        """Stake what is due. Returns whether the player could not pay it, and went all in."""
        if player.keep(due) or self.when_short != "all in":
            return False
        stakes = _all_in_stakes(player, due)
        for name, stake in stakes.items():
            if stake < exact(player.limits(name).least):
                return False
        if _shortfall(player, stakes):
            return False
        return player.keep(stakes)


def _shortfall(player: Player, stakes: Mapping[str, Amount]) -> Number:
    """How far these stakes, with the player's other bets, fall short of a minimum total.

    Roulette's ``inside_total`` is such a minimum. Bets that add up to 0 do not fall short.
    """
    offered = player.game.bets
    for least, bets in player.game.make_totals().values():
        layout: dict[str, Amount] = dict(player.bets)
        for name, stake in stakes.items():
            layout[offered[name].name] = stake
        names = {offered[name].name for name in bets if name in offered}
        staked = sum(exact(layout.get(name, 0)) for name in names)
        if 0 < staked < exact(least):
            return exact(least) - staked
    return 0


def _all_in_stakes(player: Player, due: Mapping[str, Number]) -> dict[str, Number]:
    """As much of these stakes as the player can pay for, in the same proportions."""
    chip = exact(player.game.chip)
    bets = {name: player.game.bet(name) for name in due}
    total = sum(due.values())

    def stakes(chips: int) -> dict[str, Number]:
        """The stakes, scaled down to this many chips in all."""
        share = Fraction(chips * chip, total)
        return {name: round_down(due[name] * share, chip * bets[name].parts) for name in due}

    def cost(name: str, stake: Number) -> Number:
        """A stake, with any commission that is paid in advance."""
        if stake and bets[name].prepaid:
            commission: int = bets[name].commission(stake // chip)
            return stake + chip * commission
        return stake

    already_paid = sum(cost(name, exact(player.bets.get(name, 0))) for name in due)

    def affordable(chips: int) -> bool:
        full_cost = sum(cost(name, stake) for name, stake in stakes(chips).items())
        return player.has(max(0, full_cost - already_paid))

    return stakes(largest(affordable, total // chip))


@attrs.frozen(repr=False)
class Flat(_Staked):
    """The same stake every time."""

    def play(self, player: Player) -> None:
        first = self._first_stakes(player.game)
        self._put_down(player, _due(player, first, 1))


@attrs.frozen(repr=False)
class Progression(_Staked):
    """The base of the systems. A new one writes :meth:`units` and :meth:`after`."""

    #: What to do when the next stake is over the table's maximum: ``"hold"`` there,
    #: ``"restart"``, or ``"leave"``.
    at_maximum: str = attrs.field(default="hold", kw_only=True, converter=_at_maximum)
    #: Where it stands in its system: any hashable value, and ``None`` at the start.
    step: Any = attrs.field(default=None, kw_only=True)
    #: Whether its last stake was less than the system's, because that was all the player had.
    went_all_in: bool = attrs.field(default=False, kw_only=True)

    #: Whether it stays at its step after a loss, while the stake is held at the maximum. Set it in
    #: a system whose stake only grows with losses. The system then has a finite number of steps,
    #: and is simulated and solved sooner.
    is_ladder: ClassVar[bool] = False

    @abstractmethod
    def units(self, step: Any, /) -> int | Fraction:
        """How many times the first stake to bet at this ``step``."""

    @abstractmethod
    def after(self, step: Any, net: int | Fraction, /) -> Any:
        """What follows ``step`` after a win or a loss of ``net`` units. ``None`` starts again."""

    def play(self, player: Player) -> Self | None:
        first = self._first_stakes(player.game)
        net = _net_in_units(player, first)
        step = self.step
        if net:
            step = self.after(step, net)
        due = _due(player, first, self.units(step))

        held = _held_to_maximum(player, due)
        # A first stake that is over the maximum is a mistake. It is left for keep to report.
        if held != due and _first_stakes_fit(player, first):
            if self.at_maximum == "leave":
                player.leave()
                return None
            if self.at_maximum == "restart":
                step = None
                held = _held_to_maximum(player, _due(player, first, self.units(None)))
            elif self.is_ladder and net < 0:
                last_due = _due(player, first, self.units(self.step))
                if _held_to_maximum(player, last_due) == held:
                    # The last stake was at the maximum too, so a further step changes nothing.
                    step = self.step
            due = held

        went_all_in = self.went_all_in
        if due:
            went_all_in = self._put_down(player, due)
        if went_all_in != self.went_all_in:
            return attrs.evolve(self, step=step, went_all_in=went_all_in)
        if step == self.step:
            return None
        return attrs.evolve(self, step=step)


def _net_in_units(player: Player, first: Stakes) -> Number:
    """What the last event won or lost on these bets, as a multiple of their first stakes."""
    net: Number = 0
    for settlement in player.settlements:
        is_ours = settlement.bet in first or settlement.placed_as in first
        if is_ours and settlement.result in _WON_OR_LOST:
            net += exact(settlement.net)
    unit = sum(first.values())
    if net % unit:
        return Fraction(net, unit)
    return net // unit


def _held_to_maximum(player: Player, due: Stakes) -> Stakes:
    """The stakes, with any that is over its bet's maximum cut down to that."""
    held = {}
    for name, amount in due.items():
        most = player.limits(name).most
        if most is not None:
            amount = min(amount, exact(most))
        held[name] = amount
    return held


def _first_stakes_fit(player: Player, first: Stakes) -> bool:
    """Whether one unit on each bet is within the maximum."""
    one_unit = _due(player, first, 1)
    return _held_to_maximum(player, one_unit) == one_unit


@attrs.frozen(repr=False)
class Martingale(Progression):
    """Multiply the stake by ``factor`` after a loss; start again after a win."""

    #: What a loss multiplies the stake by.
    factor: Number = attrs.field(default=2, converter=_factor)

    is_ladder: ClassVar[bool] = True

    def units(self, losses: int | None) -> Number:
        if not losses:
            return 1
        return self.factor**losses

    def after(self, losses: int | None, net: Number) -> int | None:
        if net > 0:
            return None
        return (losses or 0) + 1


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Paroli(Progression):
    """Double after a win; start again after a loss, or after ``wins`` in a row."""

    #: The length of the streak that it plays for.
    wins: int = attrs.field(default=3, converter=options.count)

    def units(self, won: int | None) -> int:
        doubled: int = 2 ** (won or 0)
        return doubled

    def after(self, won: int | None, net: Number) -> int | None:
        streak = (won or 0) + 1
        if net > 0 and streak < self.wins:
            return streak
        return None


@attrs.frozen(repr=False)
class OneThreeTwoSix(Progression):
    """Bet 1, 3, 2 and 6 units while winning; start again after a loss, or after the 6."""

    def units(self, won: int | None) -> int:
        return (1, 3, 2, 6)[won or 0]

    def after(self, won: int | None, net: Number) -> int | None:
        streak = (won or 0) + 1
        if net > 0 and streak < 4:
            return streak
        return None


def _climb(rung: int | None, by: int) -> int | None:
    """The step that is ``by`` above this one. The first step is ``None``, and none is lower."""
    reached = (rung or 0) + by
    return reached if reached > 0 else None


@attrs.frozen(repr=False)
class DAlembert(Progression):
    """One unit more after a loss; one less after a win, down to one."""

    is_ladder: ClassVar[bool] = True

    def units(self, rung: int | None) -> int:
        return (rung or 0) + 1

    def after(self, rung: int | None, net: Number) -> int | None:
        return _climb(rung, 1 if net < 0 else -1)


@attrs.frozen(repr=False)
class Fibonacci(Progression):
    """Along 1, 1, 2, 3, 5, 8: one step on after a loss, two back after a win."""

    is_ladder: ClassVar[bool] = True

    def units(self, rung: int | None) -> int:
        this = 1
        following = 1
        for _ in range(rung or 0):
            this, following = following, this + following
        return this

    def after(self, rung: int | None, net: Number) -> int | None:
        return _climb(rung, 1 if net < 0 else -2)


def _line(numbers: object) -> tuple[int, ...]:
    if not (isinstance(numbers, tuple | list) and numbers):
        raise BadValue(f"line must be some whole numbers, such as (1, 2, 3), not {quote(numbers)}")
    return tuple([options.count(number, "a number in the line") for number in numbers])


@attrs.frozen(repr=False)
class Labouchere(Progression):
    """Cancellation: bet the two ends of a ``line``, cross them off after a win, and write
    down what a loss cost. An empty line starts again.

    When it went all in and won less than the two ends, it crosses that much off the end.
    """

    #: The numbers that it starts with, in units of the stake.
    line: tuple[int, ...] = attrs.field(default=(1, 2, 3, 4), converter=_line)

    def units(self, line: tuple[int, ...] | None) -> int:
        line = line or self.line
        if len(line) == 1:
            return line[0]
        return line[0] + line[-1]

    def after(self, line: tuple[int, ...] | None, net: Number) -> tuple[int, ...] | None:
        line = line or self.line
        if net < 0:
            return (*line, ceil(-net))
        if self.went_all_in and net < self.units(line):
            return _cross_off(line, floor(net))
        rest = line[1:-1]
        return rest or None


def _cross_off(line: tuple[int, ...], units: int) -> tuple[int, ...]:
    """The line with this many units taken off its end. They must be fewer than it holds."""
    while units >= line[-1]:
        units -= line[-1]
        line = line[:-1]
    return (*line[:-1], line[-1] - units)


@attrs.frozen(repr=False)
class OscarsGrind(Progression):
    """Play for one unit of profit: the same stake after a loss, one unit more after a win,
    but never more than would finish the series at even money.
    """

    # A step is the series so far: its profit, and the size of its next stake, both in units.

    def units(self, series: tuple[Number, int] | None) -> int:
        if not series:
            return 1
        _, size = series
        return size

    def after(self, series: tuple[Number, int] | None, net: Number) -> tuple[Number, int] | None:
        profit, size = series or (0, 1)
        profit += net
        if profit >= 1:
            return None
        if net > 0:
            size += 1
        enough_to_finish = ceil(1 - profit)
        return profit, min(size, enough_to_finish)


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
        if not player.can_change(self.bet):
            return
        limits = player.limits(self.bet)

        # Work in whole chips, since fractions are slow.
        chip = player.game.chip.as_integer_ratio()
        bet_name = player.game.bet(self.bet).name
        staked = _in_chips(player.bets.get(bet_name, 0), chip)
        unit = _in_chips(limits.unit, chip)
        numerator, denominator = self.share.as_integer_ratio()
        bankroll = _in_chips(player.bankroll, chip) + staked
        spendable = _in_chips(player.spendable, chip) + staked
        chips = min(bankroll * numerator // denominator, spendable)
        chips -= chips % unit
        chips = max(chips, _in_chips(limits.least, chip))

        lacking = _shortfall(player, {self.bet: _UNROUNDED.multiply(chips, player.game.chip)})
        if lacking:
            # Make up a minimum total, in whole units.
            chips += ceil(Fraction(lacking, exact(limits.unit))) * unit
        if limits.most is not None:
            chips = min(chips, _in_chips(limits.most, chip))
        player.keep(self.bet, _UNROUNDED.multiply(chips, player.game.chip))


def _in_chips(amount: Stake, chip: tuple[int, int]) -> int:
    """The number of chips in an amount. The value of a ``chip`` is given as a ratio."""
    numerator, denominator = amount.as_integer_ratio()
    chip_numerator, chip_denominator = chip
    return numerator * chip_denominator // (denominator * chip_numerator)


def _progression(given: object) -> Progression | Flat:
    if not isinstance(given, Progression | Flat):
        raise BadValue(f"give a progression, such as Martingale('black', 5), not {quote(given)}")
    return given


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Triggered(Strategy):
    """Wait until ``watch`` has won ``length`` times running, then play one series of a system.

    ``Triggered(Martingale("black", 5), "red", 7)`` is a Martingale on black after seven reds.
    The series runs until a win or a loss leaves the progression at its start, whatever becomes of
    the streak. Then its bets come down and it waits again, unless the streak still stands.
    """

    #: The system. :class:`Flat` makes one bet to a series.
    progression: Progression | Flat = attrs.field(converter=_progression)
    #: The bet whose wins it counts, without making it. A push, or an event that does not decide
    #: it, leaves the count as it is.
    watch: str
    #: How many of them in a row it waits for.
    length: int = attrs.field(converter=options.count)
    #: Its memory: the wins in a row so far.
    streak: int = attrs.field(default=0, kw_only=True)
    #: Its memory: during a streak, the game's state before the next event.
    before: Any = attrs.field(default=None, kw_only=True)
    #: Its memory: whether a series is under way.
    playing: bool = attrs.field(default=False, kw_only=True)

    def play(self, player: Player) -> Self | None:
        streak = self._streak(player)
        triggered = streak == self.length
        playing = self.playing or triggered
        system = self.progression
        if playing:
            system = system.play(player) or system
            names = [system.bet] if isinstance(system.bet, str) else system.bet
            at_start = isinstance(system, Flat) or system.step is None
            may_end = at_start and not triggered
            if may_end and any(player.won(name) or player.lost(name) for name in names):
                playing = False
                for name in names:
                    player.keep(name, 0)

        before = player.state if streak else None
        same_memory = (streak, before, playing) == (self.streak, self.before, self.playing)
        if same_memory and system is self.progression:
            return None
        return attrs.evolve(self, progression=system, streak=streak, before=before, playing=playing)

    def _streak(self, player: Player) -> int:
        """The watched bet's wins in a row after the last event, counted up to ``length``."""
        bet = player.game.bet(self.watch)
        if player.would_have_won(self.watch):
            return min(self.streak + 1, self.length)
        # There is no event yet if the strategy came to a new table in the middle of a streak.
        if not self.streak or player.event is None:
            return self.streak
        decision = bet.settle(player.event, self.before)
        if decision is None or decision.result in (None, Result.PUSH):
            return self.streak
        return 0
