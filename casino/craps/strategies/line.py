"""Strategies that make pass and come bets, or their don't sides, and put odds behind them."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import attrs

from casino.core import Amount, Limits, Player, Strategy, options
from casino.core.money import Number, Stake, exact, largest, round_down
from casino.craps.bets.odds import Odds
from casino.craps.options import odds_multiples
from casino.craps.pay_table import TRUE_ODDS, multiple_on

#: How much odds to take or lay: ``"max"``, one multiple, or three for 4/10, 5/9 and 6/8.
Multiple: TypeAlias = str | Number | tuple[Number, ...]


def multiple(odds: Amount | Sequence[Amount]) -> Multiple:
    """Check a strategy's ``odds``. Three equal multiples are stored as one."""
    if isinstance(odds, str) and odds.lower() == "max":
        return "max"
    multiples = tuple(map(exact, odds_multiples(odds)))
    if len(set(multiples)) == 1:
        return multiples[0]
    return multiples


@attrs.frozen(repr=False)
class WithOdds(Strategy):
    """A strategy built on line bets: a flat stake, and the odds to take or lay behind it."""

    #: The flat bet.
    stake: Stake = attrs.field(converter=options.stake)
    #: A multiple of it: a number, three numbers, or ``"max"``.
    odds: Multiple = attrs.field(default=0, converter=multiple)


def keep_line(player: Player, name: str, stake: Stake, odds: Multiple) -> None:
    """Bet pass or don't pass on a come-out, and add its odds once there is a point."""
    point = player.state.point
    if point is None:
        player.keep(name, stake)
    elif odds:
        bets = player.bets
        if name in bets and f"{name} odds" not in bets:
            _add_odds(player, f"{name} odds", point, stake, odds)


def keep_coming(player: Player, name: str, stake: Stake, odds: Multiple, most: int) -> None:
    """Bet come or don't come until ``most`` are on numbers, and add odds to those that are."""
    bets = player.bets
    on_numbers = 0
    for number, flat_name, odds_name in _names_on_numbers(name, player.game.points):
        if flat_name in bets:
            on_numbers += 1
            if odds and odds_name not in bets:
                _add_odds(player, odds_name, number, stake, odds)
    if on_numbers < most and player.state.point is not None:
        player.keep(name, stake)


@cache
def _names_on_numbers(name: str, points: tuple[int, ...]) -> list[tuple[int, str, str]]:
    """For each point: its number, the name of the flat bet there, and that of its odds."""
    return [(number, f"{name} {number}", f"{name} odds {number}") for number in points]


def _add_odds(player: Player, name: str, point: int, stake: Stake, odds: Multiple) -> None:
    """Take or lay the odds of this name, behind a flat bet that has none."""
    limits = player.limits(name)
    assert limits.most is not None, "odds always have a maximum"
    if limits.most < limits.least:
        # The house allows no odds behind this bet.
        return

    if isinstance(odds, str):
        # "max": all that the house allows, or else all that the player can afford.
        if not player.keep(name, limits.most):
            _add_affordable_odds(player, name, stake, limits)
        return

    bet = player.game.bet(name)
    times = multiple_on(point, odds) if isinstance(odds, tuple) else odds
    if isinstance(bet, Odds) and bet.flat.dont:
        # Lay enough to win that multiple.
        times *= TRUE_ODDS[point]
    flat_stake = exact(player.bets[bet.base])
    wanted = round_down(flat_stake * times, exact(player.game.chip))
    player.keep(name, min(wanted, exact(limits.most)))


def _add_affordable_odds(player: Player, name: str, stake: Stake, limits: Limits) -> None:
    """Bet as many whole units of odds as the player can afford, if that meets the minimum."""
    assert limits.most is not None
    unit = exact(limits.unit)
    if isinstance(stake, int):
        # A flat bet in whole dollars takes odds in whole dollars. The numerator of a fraction is
        # its smallest whole multiple.
        unit = unit.numerator
    most_units = exact(limits.most) // unit
    units = largest(lambda count: player.can_afford(count * unit), most_units)
    if unit * units >= exact(limits.least):
        player.keep(name, unit * units)


@attrs.frozen(repr=False)
class PassLine(WithOdds):
    """``stake`` on the pass line at every come-out, with ``odds``.

    Short of money for the flat bet, it bets nothing.
    """

    def play(self, player: Player) -> None:
        keep_line(player, "pass", self.stake, self.odds)


@attrs.frozen(repr=False)
class DontPass(WithOdds):
    """``stake`` on don't pass at every come-out, laying ``odds``.

    Short of money for the flat bet, it bets nothing.
    """

    def play(self, player: Player) -> None:
        keep_line(player, "dont pass", self.stake, self.odds)


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Come(WithOdds):
    """A come bet on every roll that takes one, until ``most`` are on numbers, with ``odds``.

    Short of money, it backs the bets that it has before it makes another.
    """

    #: The most bets to have on numbers.
    most: int = attrs.field(default=2, converter=options.count)

    def play(self, player: Player) -> None:
        keep_coming(player, "come", self.stake, self.odds, self.most)


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class DontCome(WithOdds):
    """A don't come bet on every roll that takes one, until ``most`` are on numbers.

    Short of money, it lays ``odds`` on the bets that it has before it makes another.
    """

    #: The most bets to have on numbers.
    most: int = attrs.field(default=2, converter=options.count)

    def play(self, player: Player) -> None:
        keep_coming(player, "dont come", self.stake, self.odds, self.most)
