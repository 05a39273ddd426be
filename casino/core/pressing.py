"""The arithmetic of a press: how far it raises each stake. Pure functions, in whole chips."""

from collections.abc import Callable, Iterable
from typing import Any

from casino.core import dealer
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.game import Game, coin_of, rulebook
from casino.core.layout import Layout
from casino.core.money import exact, positive, round_down
from casino.core.report import Settlement
from casino.core.spread import Spread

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
    settlements: Callable[[], Iterable[Settlement]],
) -> list[tuple[Bet, int]]:
    """The stakes after a press, for those of these bets that are up. None is lowered."""
    coin = coin_of(game)
    word = by.lower() if isinstance(by, str) and by.lower() in WORDS else None
    amounts = {} if word else _amounts(game, spread, by)
    cap = None if up_to is None else coin.chips_in(positive(up_to, "up_to"))
    stakes = []
    for name in filter(layout.__contains__, spread.members):
        bet, stake, _ = layout[name]
        # Paid in whole money: 6 on the 6, even where the chip is a cent.
        unit = rulebook(game).unit(name, state) * coin.least_whole
        # A strategy that never reads its settlements is the faster to simulate.
        win = coin.chips(_win(name, settlements())) if word == "power" else 0
        wanted = stake + (WORDS[word](stake, unit, win) if word else amounts[name])
        _, most = dealer.limits(game, state, layout, bet)
        held = min(each for each in (wanted, cap, most) if each is not None)
        stakes.append((bet, max(stake, int(round_down(held, unit)))))
    return stakes


def _win(name: str, settlements: Iterable[Settlement]) -> object:
    wins = (done.net for done in settlements if done.bet == name and done.result is Result.WIN)
    return next(wins, 0)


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
