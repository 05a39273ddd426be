"""How far a press raises each stake, and what stake fits a bet. Pure functions, in whole chips.

To press a bet is to add to it, usually out of its win.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

from casino.core._dealer import dealer
from casino.core._dealer.layout import Layout
from casino.core._rules.spread import Spread
from casino.core.bet import Result
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.game import Game, coin_of, rulebook
from casino.core.money import exact, positive, round_down
from casino.core.report import Settlement

#: Pairs of a bet's name and what the last event paid on it, in money.
Wins: TypeAlias = tuple[tuple[str, Decimal], ...]

#: What each kind of press adds, given the stake, the bet's unit and its last win.
WORDS: dict[str, Callable[[int, int, int], int]] = {
    "unit": lambda stake, unit, win: unit,
    "half": lambda stake, unit, win: stake // 2,
    "full": lambda stake, unit, win: stake,
    "power": lambda stake, unit, win: win,
}


class Sizes(NamedTuple):
    """The multiples of ``step`` from ``least`` to ``most``."""

    step: int
    least: int
    most: int | None

    def fit(self, chips: int) -> int:
        """Round down to a multiple, and then go to the nearest that is in range."""
        total = max(chips - chips % self.step, self.least)
        if self.most is None:
            return total
        return min(total, self.most)


_ONLY_ZERO = Sizes(step=1, least=0, most=0)


def pressed(
    game: Game,
    state: Any,
    layout: Layout,
    spread: Spread,
    by: object,
    up_to: object,
    wins: Wins,
) -> dealer.BetStakes:
    """The stakes after a press, for those of a spread's bets that are up. No stake is lowered.

    :param by: One of the :data:`WORDS`, or an amount of money.
    :param up_to: The most money that any one bet is to hold, or ``None``.
    """
    coin = coin_of(game)
    if isinstance(by, str) and by.lower() in WORDS:
        word = by.lower()
        amounts = {}
    else:
        word = None
        amounts = _amounts(game, spread, by)
    cap = None
    if up_to is not None:
        cap = coin.chips_in(positive(up_to, "up_to"))

    stakes = []
    for name in spread.members:
        if name not in layout:
            continue
        bet = layout[name].bet
        stake = layout[name].stake
        unit = _unit(game, state, name)
        if word:
            win = coin.chips(dict(wins).get(name, 0))
            wanted = stake + WORDS[word](stake, unit, win)
        else:
            wanted = stake + amounts[name]

        _, most = dealer.limits(game, state, layout, bet)
        if most is not None:
            wanted = min(wanted, most)
        if cap is not None:
            wanted = min(wanted, cap)
        in_whole_units = int(round_down(wanted, unit))
        stakes.append((bet, max(stake, in_whole_units)))
    return stakes


def fitting_sizes(game: Game, state: Any, layout: Layout, spread: Spread) -> Sizes:
    """The totals on a spread that put whole units on each of its bets, within the limits.

    If the limits hold no such total, the units are given up. If they hold none at all, as for odds
    with no bet to stand behind, the only total is 0.
    """
    # These three count the chips in one share.
    step = 1
    least = 1
    maximums = []
    for bet, share in spread.shares:
        if bet.base is not None and bet.base not in layout:
            return _ONLY_ZERO
        unit = _unit(game, state, bet.name)
        step = lcm(step, unit // gcd(unit, share))
        least_stake, most_stake = dealer.limits(game, state, layout, bet)
        least = max(least, -(-least_stake // share))
        if most_stake is not None:
            maximums.append(most_stake // share)

    shares = sum(share for _, share in spread.shares)
    least_total = least * shares
    for total_step in (step * shares, spread.parts):
        lowest = least_total + -least_total % total_step
        if not maximums:
            return Sizes(total_step, lowest, None)
        highest = int(round_down(min(maximums) * shares, total_step))
        if lowest <= highest:
            return Sizes(total_step, lowest, highest)
    return _ONLY_ZERO


def _unit(game: Game, state: Any, name: str) -> int:
    """The least stake that is paid in whole money: 6 on the 6, even where the chip is a cent."""
    return rulebook(game).unit(name, state) * coin_of(game).least_whole


def wins_for(
    by: object, layout: Layout, spread: Spread, settlements: Callable[[], Iterable[Settlement]]
) -> Wins:
    """The wins that a press depends on. Only a power press of a bet that is up has any."""
    is_power = isinstance(by, str) and by.lower() == "power"
    # Read the settlements only if they matter: a strategy that never does is faster to simulate.
    if not is_power or layout.keys().isdisjoint(spread.members):
        return ()
    return tuple(
        (settlement.bet, settlement.net)
        for settlement in settlements()
        if settlement.result is Result.WIN and settlement.bet in spread.members
    )


def _amounts(game: Game, spread: Spread, by: object) -> dict[str, int]:
    """The chips that a press by an amount adds to each bet. A spread's total must divide evenly."""
    try:
        is_amount = exact(by) >= 0
    except BadValue:
        is_amount = False
    if not is_amount:
        words = ", ".join(map(repr, WORDS))
        message = f"{spread.name}: press by an amount, or by one of {words}; not {quote(by)}"
        raise BetRefused(Reason.BAD_AMOUNT, message)
    coin = coin_of(game)
    if len(spread.members) == 1:
        return {spread.members[0]: coin.chips_in(by)}
    return {bet.name: chips for bet, chips in spread.split(coin, by, least=0)}
