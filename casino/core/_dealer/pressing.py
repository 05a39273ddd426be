"""The arithmetic of a press: how far it raises each stake. Pure functions, in whole chips."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TypeAlias

from casino.core._dealer import dealer
from casino.core._dealer.layout import Layout
from casino.core._rules.spread import Spread
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.game import Game, coin_of, rulebook
from casino.core.money import exact, positive, round_down
from casino.core.report import Settlement

#: Pairs of a bet's name and what the last event paid on it, in money.
Wins: TypeAlias = tuple[tuple[str, Decimal], ...]

#: What each word adds, given the stake, the bet's unit and its last win.
WORDS: dict[str, Callable[[int, int, int], int]] = {
    "unit": lambda stake, unit, win: unit,
    "half": lambda stake, unit, win: stake // 2,
    "full": lambda stake, unit, win: stake,
    "power": lambda stake, unit, win: win,
}


def pressed(
    game: Game,
    state: Any,
    layout: Layout,
    spread: Spread,
    by: object,
    up_to: object,
    wins: Wins,
) -> list[tuple[Bet, int]]:
    """The stakes after a press, for those of these bets that are up. None is lowered."""
    coin = coin_of(game)
    word = by.lower() if isinstance(by, str) and by.lower() in WORDS else None
    amounts = {} if word else _amounts(game, spread, by)
    cap = None if up_to is None else coin.chips_in(positive(up_to, "up_to"))
    stakes = []
    for name in filter(layout.__contains__, spread.members):
        bet = layout[name].bet
        stake = layout[name].stake
        # Paid in whole money: 6 on the 6, even where the chip is a cent.
        unit = rulebook(game).unit(name, state) * coin.least_whole
        win = coin.chips(dict(wins).get(name, 0))
        wanted = stake + (WORDS[word](stake, unit, win) if word else amounts[name])
        _, most = dealer.limits(game, state, layout, bet)
        held = min(each for each in (wanted, cap, most) if each is not None)
        stakes.append((bet, max(stake, int(round_down(held, unit)))))
    return stakes


def wins_for(
    by: object, layout: Layout, spread: Spread, settlements: Callable[[], Iterable[Settlement]]
) -> Wins:
    """The wins that a press depends on. Only a power press of a bet that is up has any."""
    is_power = isinstance(by, str) and by.lower() == "power"
    # A strategy that never reads its settlements is the faster to simulate.
    if not is_power or layout.keys().isdisjoint(spread.members):
        return ()
    return tuple(
        (done.bet, done.net)
        for done in settlements()
        if done.result is Result.WIN and done.bet in spread.members
    )


def _amounts(game: Game, spread: Spread, by: object) -> dict[str, int]:
    """What a press by an amount adds to each bet. A spread's total must divide."""
    try:
        is_amount = exact(by) >= 0
    except BadValue:
        is_amount = False
    if not is_amount:
        words = ", ".join(map(repr, WORDS))
        message = f"{spread.name}: press by an amount, or by one of {words}; not {quote(by)}"
        raise BetRefused(Reason.BAD_AMOUNT, message)
    if len(spread.members) == 1:
        return {spread.members[0]: coin_of(game).chips_in(by)}
    return {bet.name: chips for bet, chips in spread.split(coin_of(game), by, 0)}
