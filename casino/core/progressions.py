"""Ways of sizing a bet, for any bet of any game.

Each takes a bet and its first stake, ``Martingale("red", 5)``. The bets of a spread, or of a
mapping, are judged on their summed net. A push changes nothing. Short of money for the next stake
it puts nothing more down, or with ``when_short="all in"``, all that is left.
"""

from abc import abstractmethod
from collections.abc import Mapping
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
_WON_OR_LOST = Result.WIN, Result.LOSE


def _at_maximum(way: str) -> str:
    return options.choice(way, "at_maximum", ("hold", "restart", "leave"))


def _when_short(way: str) -> str:
    return options.choice(way, "when_short", ("stop", "all in"))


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


def _due(player: Player, first: Stakes, units: Number) -> Stakes:
    """So many times the first stake, on each of the bets that can be changed now."""
    due = {}
    for name, stake in first.items():
        if player.can_change(name):
            due[name] = stake * units.numerator
            if units.denominator != 1:
                step = exact(player.game.chip) * player.game.bet(name).parts
                due[name] = round_down(stake * units, step)
    return due


@attrs.frozen(repr=False)
class _Staked(Strategy):
    """A way of sizing one bet, or several together."""

    #: The bet's name; or a mapping of several bets to their first stakes.
    bet: str | Mapping[str, Stake] = attrs.field(converter=_name_or_stakes)
    #: The first stake of a single bet.
    stake: Stake | None = attrs.field(default=None, converter=_optional_stake)
    #: What to do when she cannot pay the next stake: ``"stop"`` betting, or go ``"all in"`` with
    #: what she has, if that meets the minimum. Several bets keep their proportions.
    when_short: str = attrs.field(default="stop", kw_only=True, converter=_when_short)

    def __attrs_post_init__(self) -> None:
        if isinstance(self.bet, str) == (self.stake is None):
            raise BadValue("give a bet and its stake, ('red', 5), or a mapping alone, {'red': 5}")

    if not TYPE_CHECKING:
        __getattr__ = default_if_unset

    def _first_stakes(self, game: Game) -> Stakes:
        """By the bet's canonical name, with each spread divided among its own."""
        given: Mapping[str, Any] = {self.bet: self.stake} if isinstance(self.bet, str) else self.bet
        stakes: Stakes = {}
        for name, stake in given.items():
            if name in game.bets:
                more = {game.bet(name).name: stake}
            else:
                # Not game.spread, which may be an option of a user's game.
                more = Game.spread(game, name, stake)
            for bet, part in more.items():
                if bet in stakes:
                    raise BadValue(f"{quote(list(given))} names one bet twice: {bet}")
                stakes[bet] = exact(part)
        return stakes

    def _put_down(self, player: Player, due: Mapping[str, Number]) -> bool:
        """Stake what is due. Returns whether she was short of it, and went all in."""
        if player.keep(due) or self.when_short != "all in":
            return False
        stakes = _all_she_has(player, due)
        enough = all(stake >= exact(player.limits(name).least) for name, stake in stakes.items())
        return enough and not _shortfall(player, stakes) and player.keep(stakes)


def _shortfall(player: Player, stakes: Mapping[str, Number]) -> Number:
    """What these stakes, with her other bets, lack of a minimum for several bets together."""
    offered = player.game.bets
    for least, bets in player.game.make_totals().values():
        after = {**player.bets, **{offered[name].name: each for name, each in stakes.items()}}
        names = {offered[name].name for name in bets if name in offered}
        staked = sum(exact(after.get(name, 0)) for name in names)
        if 0 < staked < exact(least):
            return exact(least) - staked
    return 0


def _all_she_has(player: Player, due: Mapping[str, Number]) -> dict[str, Number]:
    """As much of these stakes as she can pay for, in the same proportions."""
    chip, bets = exact(player.game.chip), {name: player.game.bet(name) for name in due}
    total = sum(due.values())

    def stakes(chips: int) -> dict[str, Number]:
        share = Fraction(chips * chip, total)
        return {name: round_down(due[name] * share, chip * bets[name].parts) for name in due}

    def cost(name: str, stake: Number) -> Number:
        in_advance = stake and bets[name].prepaid
        return stake + chip * bets[name].commission(stake // chip) if in_advance else stake

    paid = sum(cost(name, exact(player.bets.get(name, 0))) for name in due)

    def affordable(chips: int) -> bool:
        return player.has(max(0, sum(cost(*each) for each in stakes(chips).items()) - paid))

    return stakes(largest(affordable, total // chip))


@attrs.frozen(repr=False)
class Flat(_Staked):
    """The same stake every time."""

    def play(self, player: Player) -> None:
        self._put_down(player, _due(player, self._first_stakes(player.game), 1))


@attrs.frozen(repr=False)
class Progression(_Staked):
    """The base of the systems. A new one writes :meth:`units` and :meth:`after`."""

    #: What to do when the next stake is over the table's maximum: ``"hold"`` there,
    #: ``"restart"``, or ``"leave"``.
    at_maximum: str = attrs.field(default="hold", kw_only=True, converter=_at_maximum)
    #: Where it stands in its system: any hashable value, and ``None`` at the start.
    step: Any = attrs.field(default=None, kw_only=True)
    #: Whether its last stake fell short of the system's, being all that she had.
    went_all_in: bool = attrs.field(default=False, kw_only=True)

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
        first = self._first_stakes(player.game)
        net = _net_in_units(player, first)
        step = self.after(self.step, net) if net else self.step
        due = _due(player, first, self.units(step))
        held = _held_to_maximum(player, due)
        # A first stake that is over the maximum is a mistake, which keep reports.
        if held != due and _held_to_maximum(player, least := _due(player, first, 1)) == least:
            if self.at_maximum == "leave":
                player.leave()
                return None
            if self.at_maximum == "restart":
                step = None
                held = _held_to_maximum(player, _due(player, first, self.units(None)))
            elif self.is_ladder and net < 0:
                last = _due(player, first, self.units(self.step))
                step = self.step if _held_to_maximum(player, last) == held else step
            due = held
        all_in = self._put_down(player, due) if due else self.went_all_in
        if all_in != self.went_all_in:
            return attrs.evolve(self, step=step, went_all_in=all_in)
        return None if step == self.step else attrs.evolve(self, step=step)


def _net_in_units(player: Player, first: Stakes) -> Number:
    """What the last event won or lost on these bets, as a multiple of their first stakes."""
    net: Number = 0
    for done in player.settlements:
        if (done.bet in first or done.placed_as in first) and done.result in _WON_OR_LOST:
            net += exact(done.net)
    unit = sum(first.values())
    return Fraction(net, unit) if net % unit else net // unit


def _held_to_maximum(player: Player, due: Stakes) -> Stakes:
    held = {}
    for name, amount in due.items():
        most = player.limits(name).most
        held[name] = amount if most is None else min(amount, exact(most))
    return held


@attrs.frozen(repr=False)
class Martingale(Progression):
    """Multiply the stake by ``factor`` after a loss; start again after a win."""

    #: What a loss multiplies the stake by.
    factor: Number = attrs.field(default=2, converter=_factor)

    is_ladder: ClassVar[bool] = True

    def units(self, losses: int | None) -> Number:
        return self.factor**losses if losses else 1

    def after(self, losses: int | None, net: Number) -> int | None:
        return None if net > 0 else (losses or 0) + 1


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Paroli(Progression):
    """Double after a win; start again after a loss, or after ``wins`` in a row."""

    #: The length of the streak that it plays for.
    wins: int = attrs.field(default=3, converter=options.count)

    def units(self, won: int | None) -> int:
        return 1 << (won or 0)

    def after(self, won: int | None, net: Number) -> int | None:
        streak = (won or 0) + 1
        return streak if net > 0 and streak < self.wins else None


@attrs.frozen(repr=False)
class OneThreeTwoSix(Progression):
    """Bet 1, 3, 2 and 6 units while winning; start again after a loss, or after the 6."""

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
        this, following = 1, 1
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
        return line[0] + line[-1] if len(line) > 1 else line[0]

    def after(self, line: tuple[int, ...] | None, net: Number) -> tuple[int, ...] | None:
        line = line or self.line
        if net < 0:
            return (*line, ceil(-net))
        if self.went_all_in and net < self.units(line):
            return _cross_off(line, floor(net))
        return line[1:-1] or None


def _cross_off(line: tuple[int, ...], units: int) -> tuple[int, ...]:
    while units >= line[-1]:
        line, units = line[:-1], units - line[-1]
    return (*line[:-1], line[-1] - units)


@attrs.frozen(repr=False)
class OscarsGrind(Progression):
    """Play for one unit of profit: the same stake after a loss, one unit more after a win,
    but never more than would finish the series at even money.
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
        if not player.can_change(self.bet):
            return
        limits = player.limits(self.bet)
        chip = player.game.chip.as_integer_ratio()
        # The sums are in chips, since fractions are slow.
        staked = _in_chips(player.bets.get(player.game.bet(self.bet).name, 0), chip)
        unit = _in_chips(limits.unit, chip)
        top, bottom = self.share.as_integer_ratio()
        chips = (_in_chips(player.bankroll, chip) + staked) * top // bottom
        chips = min(chips, _in_chips(player.spendable, chip) + staked)
        chips = max(chips - chips % unit, _in_chips(limits.least, chip))
        amount: Number = Fraction(chips * chip[0], chip[1])
        if lacking := _shortfall(player, {self.bet: amount}):
            amount += lacking + -lacking % exact(limits.unit)
        player.keep(self.bet, amount if limits.most is None else min(amount, exact(limits.most)))


def _in_chips(amount: Stake, chip: tuple[int, int]) -> int:
    """The number of chips in an amount. The value of a ``chip`` is given as a ratio."""
    top, bottom = amount.as_integer_ratio()
    return top * chip[1] // (bottom * chip[0])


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
        streak, system = self._streak(player), self.progression
        triggered = streak == self.length
        playing = self.playing or triggered
        if playing:
            system = system.play(player) or system
            names = [system.bet] if isinstance(system.bet, str) else system.bet
            at_start = isinstance(system, Flat) or system.step is None
            if at_start and not triggered and any(player.won(n) or player.lost(n) for n in names):
                playing = False
                for name in names:
                    player.keep(name, 0)
        before = player.state if streak else None
        same = (streak, before, playing) == (self.streak, self.before, self.playing)
        if same and system is self.progression:
            return None
        return attrs.evolve(self, progression=system, streak=streak, before=before, playing=playing)

    def _streak(self, player: Player) -> int:
        bet = player.game.bet(self.watch)
        if player.would_have_won(self.watch):
            return min(self.streak + 1, self.length)
        # A strategy may be brought to a new table in the middle of a streak.
        if not self.streak or player.event is None:
            return self.streak
        decision = bet.settle(player.event, self.before)
        return self.streak if decision is None or decision.result in (None, Result.PUSH) else 0
