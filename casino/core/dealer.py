"""The one check behind every change of a stake. Pure functions, in whole chips."""

from typing import Any

from casino.core.bet import Bet, Range
from casino.core.errors import BadValue, BetRefused, Reason
from casino.core.game import Game
from casino.core.layout import Layout, Wager, in_order


def wager_on(layout: Layout, bet: Bet) -> Wager:
    """The wager on a bet, with a stake of 0 if there is none."""
    return layout.get(bet.name) or Wager(bet, 0)


def count(game: Game, bet: Bet, amount: object, least: int = 1) -> int:
    """An amount as chips for this bet."""
    try:
        chips = game._coin.chips(amount)
    except BadValue as error:
        raise BetRefused(Reason.BAD_AMOUNT, f"{bet.name}: {error}") from None
    show = game._coin.show
    if chips < least:
        message = f"{bet.name}: an amount must be at least {show(least)}, not {show(chips)}"
        raise BetRefused(Reason.BAD_AMOUNT, message)
    if chips % bet.parts:
        raise BetRefused(
            Reason.BAD_AMOUNT,
            f"{bet.name} has {bet.parts} parts, so it takes a multiple of {show(bet.parts)}; "
            f"you asked for {show(chips)}",
        )
    return chips


def too_soon(state: Any, layout: Layout, bet: Bet) -> BetRefused | None:
    """Why no amount at all can go on a bet now, if none can."""
    wager = layout.get(bet.name)
    refusal = wager.bet.refusal(state, wager.stake) if wager else bet.refusal(state, 0)
    if refusal is None and bet.base is not None and bet.base not in layout:
        return BetRefused(Reason.NEEDS_BASE_BET, f"{bet.name} needs a bet on {bet.base} first")
    return refusal


def may_keep(state: Any, layout: Layout, bet: Bet, stake: int) -> bool:
    """Whether ``keep`` may go to this stake. It leaves alone what is under way, odds aside."""
    if wager := layout.get(bet.name):
        if wager.bet.is_contract(state) or (wager.bet.under_way(state) and bet.base is None):
            return False
        if stake < wager.stake:
            return may_come_down(state, layout, bet.name)
    return too_soon(state, layout, bet) is None


def limits(game: Game, state: Any, layout: Layout, bet: Bet) -> Range:
    base = bet.base
    return bet.limits(game, state, 0 if base is None else layout[base].stake)


def restake(game: Game, state: Any, layout: Layout, bet: Bet, stake: int) -> Layout:
    """The layout with this whole stake on a bet, if the rules allow it. Funds are not checked."""
    wager = wager_on(layout, bet)
    if stake > wager.stake and (refusal := too_soon(state, layout, bet)):
        raise refusal
    return resize(game, state, layout, wager, stake)


def resize(game: Game, state: Any, layout: Layout, wager: Wager, stake: int) -> Layout:
    """The rest of :func:`restake`, once it is known not to be too soon."""
    bet, held, call = wager
    if stake:
        _check_limits(game, state, layout, bet, stake)
    changed = {**layout, bet.name: Wager(bet, stake, call)}
    if stake >= held:
        return changed if held or not layout else in_order(game, changed)
    trimmed = _trim(game, state, changed)
    for name, (other, was, _) in layout.items():
        if wager_on(trimmed, other).stake < was and other.is_contract(state):
            message = f"{name} is a contract now: it stays until it is decided"
            raise BetRefused(Reason.CONTRACT_BET, message)
    return trimmed


def may_come_down(state: Any, layout: Layout, name: str) -> bool:
    """Whether neither this wager nor one that stands behind it is a contract."""
    behind = (other for other, wager in layout.items() if wager.bet.base == name)
    free = not layout[name].bet.is_contract(state)
    return free and all(may_come_down(state, layout, other) for other in behind)


def _check_limits(game: Game, state: Any, layout: Layout, bet: Bet, stake: int) -> None:
    least, most = limits(game, state, layout, bet)
    show = game._coin.show
    if stake < least:
        reason, rule = Reason.BELOW_MINIMUM, f"{bet.name} needs at least {show(least)}"
    elif most is not None and stake > max(most, wager_on(layout, bet).stake):
        reason, rule = Reason.ABOVE_MAXIMUM, bet._limited_to(show(most), state)
        if bet.base is not None:
            rule += f" behind a {bet.base} bet of {show(layout[bet.base].stake)}"
    else:
        return
    in_all = " in all" if bet.name in layout else ""
    raise BetRefused(reason, f"{rule}; you asked for {show(stake)}{in_all}")


def _trim(game: Game, state: Any, layout: Layout) -> Layout:
    """Clear empty wagers, and hand back whatever a smaller base bet no longer carries."""
    kept: dict[str, Wager] = {}
    for name, wager in layout.items():
        if wager.bet.base is not None:
            least, most = (
                limits(game, state, layout, wager.bet) if wager.bet.base in kept else (1, 0)
            )
            if most is not None and wager.stake > most:
                wager = wager._replace(stake=most if most >= least else 0)
        if wager.stake:
            kept[name] = wager
    return kept


def affordable(bet: Bet, stake: int, cash: int) -> int:
    """The most that ``cash`` can add to a stake, when a commission may grow with it."""
    budget = Wager(bet, stake).cost + cash
    low, high = 0, cash
    while bet.prepaid and low < high:
        middle = (low + high + 1) // 2
        if Wager(bet, stake + middle).cost <= budget:
            low = middle
        else:
            high = middle - 1
    return high - high % bet.parts
