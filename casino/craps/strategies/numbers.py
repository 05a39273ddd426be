"""Place bets, the field, and waiting for a 7."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Self

import attrs

from casino.core import Amount, BadValue, FrozenDict, Player, Strategy, options, quote
from casino.core.money import Stake, exact
from casino.craps.pay_table import CRAPLESS_POINTS, POINTS
from casino.craps.spreads import INSIDE, OUTSIDE, PLACED

_SHARES = {str(number): {number: 1} for number in CRAPLESS_POINTS} | PLACED


def sized(unit: Amount, numbers: Iterable[int]) -> dict[int, Stake]:
    """A unit on each number, and a fifth more on 6 and 8, which pay in sixths.

    A whole unit gives whole stakes, rounded up.
    """
    first = options.stake(unit)
    if isinstance(first, int):
        six: Stake = first + (first + 4) // 5
    else:
        six = options.stake(exact(first) * Fraction(6, 5))
    return {number: six if number in (6, 8) else first for number in numbers}


def by_number(given: object) -> FrozenDict[int, Stake]:
    """Stakes on numbers, from ``{6: 12}``, ``{"place 6": 12}`` or ``{"inside": 44}``."""
    if isinstance(given, FrozenDict) and _is_by_number(given):
        # A strategy passes here again each time that its memory changes.
        return given
    if not (isinstance(given, Mapping) and all(_name(key) in _SHARES for key in given)):
        raise BadValue(
            f"give stakes by number, as in {{6: 12, 8: 12}} or {{'inside': 44}}, not {quote(given)}"
        )
    stakes: dict[int, Stake] = {}
    for key, total in given.items():
        shares = _SHARES[_name(key)]
        parts = sum(shares.values())
        each = Fraction(exact(options.stake(total)), parts)
        if parts > 1 and (100 * each).denominator > 1:
            raise BadValue(f"{key} has {parts} parts, and {total} does not divide into them")
        if twice := sorted(stakes.keys() & shares.keys()):
            raise BadValue(f"{quote(given)} names the {twice[0]} twice")
        stakes |= {number: options.stake(each * share) for number, share in shares.items()}
    return FrozenDict(sorted(stakes.items()))


def _is_by_number(stakes: Mapping[object, object]) -> bool:
    numbers = [number for number in CRAPLESS_POINTS if number in stakes]
    are_whole = all(type(stake) is int and stake > 0 for stake in stakes.values())
    return are_whole and numbers == list(stakes)


def _name(key: object) -> str:
    return str(key).lower().removeprefix("place ")


def place(player: Player, amounts: Mapping[int, Stake]) -> None:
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
            place(player, {n: amount for n, amount in self.amounts.items() if n != point})
        else:
            place(player, self.amounts)


def _rungs(rungs: object) -> tuple[Mapping[int, Stake], ...]:
    if not (isinstance(rungs, tuple | list) and rungs):
        raise BadValue(f"give a list of rungs, as in [{{6: 12}}, {{6: 24}}], not {quote(rungs)}")
    return tuple(map(by_number, rungs))


def climb(player: Player, rungs: tuple[Mapping[int, Stake], ...], rung: int, repeat: bool) -> int:
    """Go up a rung on a hit, and back to the first for a new shooter. Returns the rung."""
    names = {number: f"place {number}" for each in rungs for number in each}
    if player.new_hand:
        rung = 0
    elif any(done.result == "win" and done.bet in names.values() for done in player.settlements):
        rung = (rung + 1) % len(rungs) if repeat else min(rung + 1, len(rungs) - 1)
    if player.state.point is not None:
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
        return None if rung == self.rung else attrs.evolve(self, rung=rung)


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
        misses = 0 if player.state.after_seven else min(self.misses + 1, self.wait)
        if misses == self.wait:
            player.keep("any 7", self.stake)
        return None if misses == self.misses else attrs.evolve(self, misses=misses)
