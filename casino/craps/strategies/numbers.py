"""Strategies that place numbers, bet the field, or wait for a 7."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Self

import attrs

from casino.core import Amount, BadValue, FrozenDict, Player, Strategy, options, quote
from casino.core.money import Stake, exact
from casino.craps.pay_table import CRAPLESS_POINTS, POINTS
from casino.craps.spreads import INSIDE, OUTSIDE, PLACED

# Each name that a stake may be given under, with the shares that it puts on each number.
_SHARES = {str(number): {number: 1} for number in CRAPLESS_POINTS} | PLACED


def sized(unit: Amount, numbers: Iterable[int]) -> dict[int, Stake]:
    """A unit on each number, and a fifth more on 6 and 8, which pay in sixths.

    A whole unit gives whole stakes, rounded up.
    """
    usual = options.stake(unit)
    if isinstance(usual, int):
        fifth_rounded_up = (usual + 4) // 5
        larger: Stake = usual + fifth_rounded_up
    else:
        larger = options.stake(exact(usual) * Fraction(6, 5))
    return {number: larger if number in (6, 8) else usual for number in numbers}


def by_number(given: object) -> FrozenDict[int, Stake]:
    """Stakes on numbers, from ``{6: 12}``, ``{"place 6": 12}`` or ``{"inside": 44}``."""
    if isinstance(given, FrozenDict) and _is_by_number(given):
        # Converters run again whenever a strategy copies itself, so this case must be quick.
        return given
    if not (isinstance(given, Mapping) and all(_name(key) in _SHARES for key in given)):
        raise BadValue(
            f"give stakes by number, as in {{6: 12, 8: 12}} or {{'inside': 44}}, not {quote(given)}"
        )

    stakes: dict[int, Stake] = {}
    for key, total in given.items():
        shares = _SHARES[_name(key)]
        parts = sum(shares.values())
        one_part = Fraction(exact(options.stake(total)), parts)
        is_whole_cents = (100 * one_part).denominator == 1
        if parts > 1 and not is_whole_cents:
            raise BadValue(f"{key} has {parts} parts, and {total} does not divide into them")
        for number, share in shares.items():
            if number in stakes:
                raise BadValue(f"{quote(given)} names the {number} twice")
            stakes[number] = options.stake(one_part * share)
    return FrozenDict(sorted(stakes.items()))


def _is_by_number(stakes: Mapping[object, object]) -> bool:
    """Whether the keys are points in ascending order, and the stakes are whole and above 0."""
    numbers = [number for number in CRAPLESS_POINTS if number in stakes]
    are_whole = all(type(stake) is int and stake > 0 for stake in stakes.values())
    return are_whole and numbers == list(stakes)


def _name(key: object) -> str:
    """A key as ``_SHARES`` spells it: ``"6"``, for 6 or ``"Place 6"``."""
    return str(key).lower().removeprefix("place ")


def place(player: Player, amounts: Mapping[int, Stake]) -> None:
    """Place each number in turn, skipping any that the player cannot pay for."""
    for number, amount in amounts.items():
        player.keep(f"place {number}", amount)


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Place(Strategy):
    """Place these numbers once a point is on: ``Place({6: 12, 8: 12})``.

    Short of money, it places those that it can pay for, the lowest number first.
    """

    #: The stake on each number, or the total ``"inside"``, ``"outside"`` or ``"across"``.
    amounts: Mapping[int, Stake] = attrs.field(converter=by_number)
    #: Whether to leave the point out, and take it down if it was up.
    skip_point: bool = attrs.field(default=False, converter=options.flag)

    @classmethod
    def inside(cls, stake: Amount, skip_point: bool = False) -> Self:
        """5, 6, 8 and 9: ``stake`` on each, and a fifth more on 6 and 8.

        :param skip_point: Whether to leave the point out.
        """
        return cls(sized(stake, INSIDE), skip_point)

    @classmethod
    def outside(cls, stake: Amount, skip_point: bool = False) -> Self:
        """4, 5, 9 and 10: ``stake`` on each.

        :param skip_point: Whether to leave the point out.
        """
        return cls(sized(stake, OUTSIDE), skip_point)

    @classmethod
    def across(cls, stake: Amount, skip_point: bool = False) -> Self:
        """All six numbers: ``stake`` on each, and a fifth more on 6 and 8.

        :param skip_point: Whether to leave the point out.
        """
        return cls(sized(stake, POINTS), skip_point)

    def play(self, player: Player) -> None:
        point = player.state.point
        if point is None:
            return
        if self.skip_point and point in self.amounts:
            player.keep(f"place {point}", 0)
            others = {number: amount for number, amount in self.amounts.items() if number != point}
            place(player, others)
        else:
            place(player, self.amounts)


def _rungs(rungs: object) -> tuple[Mapping[int, Stake], ...]:
    """Check a ladder's rungs, each of which gives stakes by number."""
    if not (isinstance(rungs, tuple | list) and rungs):
        raise BadValue(f"give a list of rungs, as in [{{6: 12}}, {{6: 24}}], not {quote(rungs)}")
    return tuple(map(by_number, rungs))


def climb(player: Player, rungs: tuple[Mapping[int, Stake], ...], rung: int, repeat: bool) -> int:
    """Play one turn of a ladder, and return the index of the rung that it is then on.

    A hit goes up a rung, and a new shooter goes back to the first. With a point on, the player's
    place bets are set to the stakes of that rung.
    """
    names = {number: f"place {number}" for stakes in rungs for number in stakes}
    if player.new_hand:
        rung = 0
    elif any(each.result == "win" and each.bet in names.values() for each in player.settlements):
        rung += 1
        if repeat:
            rung %= len(rungs)
        else:
            rung = min(rung, len(rungs) - 1)

    if player.state.point is not None:
        # A stake of 0 takes down a number that is not on this rung.
        player.keep({name: rungs[rung].get(number, 0) for number, name in names.items()})
    return rung


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class PlaceLadder(Strategy):
    """Place bets that go up a rung with each hit, and start again with each shooter.

    ``PlaceLadder([{6: 12, 8: 12}, {6: 24, 8: 24}, {6: 6, 8: 6}])`` presses, then regresses.
    An empty rung takes the bets down. It stays on the last rung, or with ``repeat`` goes round.
    Short of money for a whole rung, it leaves its bets as they are.
    """

    #: The stakes by number, for each rung.
    rungs: tuple[Mapping[int, Stake], ...] = attrs.field(converter=_rungs)
    #: Whether the first rung follows the last.
    repeat: bool = attrs.field(default=False, converter=options.flag)
    #: Its memory: the rung that it is on, from 0.
    rung: int = attrs.field(default=0, kw_only=True)

    def play(self, player: Player) -> Self | None:
        rung = climb(player, self.rungs, self.rung, self.repeat)
        if rung == self.rung:
            return None
        return attrs.evolve(self, rung=rung)


@attrs.frozen(repr=False)
class Field(Strategy):
    """``stake`` on the field, every roll. Short of money, it bets nothing."""

    #: What it bets.
    stake: Stake = attrs.field(converter=options.stake)

    def play(self, player: Player) -> None:
        player.keep("field", self.stake)


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class SevenCounter(Strategy):
    """After ``wait`` rolls without a 7, bet ``stake`` on any 7 until one comes.

    Short of money, it bets nothing.
    """

    #: What it bets.
    stake: Stake = attrs.field(converter=options.stake)
    #: How many rolls without a 7 it waits for.
    wait: int = attrs.field(default=7, converter=options.count)
    #: Its memory: how many it has seen.
    misses: int = attrs.field(default=0, kw_only=True)

    def play(self, player: Player) -> Self | None:
        if player.state.after_seven:
            misses = 0
        else:
            # The count stops at ``wait``, so that the strategy has only a few different states.
            misses = min(self.misses + 1, self.wait)
        if misses == self.wait:
            player.keep("any 7", self.stake)
        if misses == self.misses:
            return None
        return attrs.evolve(self, misses=misses)
