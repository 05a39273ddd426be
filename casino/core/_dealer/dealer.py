"""The one check behind every change of a stake. Pure functions, in whole chips.

Each action takes an account and gives one back, or raises the refusal. Whether she can pay is
for the caller to ask: she cannot if the cash that is left is below 0.
"""

from collections.abc import Iterable
from typing import Any

from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, Wager, in_order, shared_wager
from casino.core.bet import Bet, Range
from casino.core.errors import BetRefused, Reason
from casino.core.game import Game, coin_of, rulebook
from casino.core.money import largest


def stake_on(layout: Layout, name: str) -> int:
    """The stake on a bet: 0 if there is none."""
    wager = layout.get(name)
    return 0 if wager is None else wager.stake


def wager_on(layout: Layout, bet: Bet) -> Wager:
    """The wager on a bet, with a stake of 0 if there is none."""
    return layout.get(bet.name) or Wager(bet, 0)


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
    """The least and the most of the whole stake on a bet."""
    base = bet.base
    base_stake = 0 if base is None else layout[base].stake
    book = rulebook(game)
    if bet.name not in book.library_limits:
        return game.bet_range(bet, state, base_stake)
    ranges = book.memo.ranges
    key = (bet.name, state, base_stake)
    return ranges.get(key) or book.memo.store(ranges, key, game.bet_range(bet, state, base_stake))


def room(game: Game, state: Any, account: Account, bet: Bet) -> tuple[int, int]:
    """The least and the most that she may add to a bet that is open, and can pay for."""
    wager = wager_on(account.layout, bet)
    least, most = limits(game, state, account.layout, wager.bet)
    least = max(least - wager.stake, 1)
    paid_for = _affordable(wager, account.cash)
    most = paid_for if most is None else min(most - wager.stake, paid_for)
    return least + -least % bet.parts, most - most % bet.parts


def restake(game: Game, state: Any, account: Account, bet: Bet, stake: int) -> Account:
    """Make the whole stake on a bet this much."""
    layout = account.layout
    if stake > stake_on(layout, bet.name) and (refusal := too_soon(state, layout, bet)):
        raise refusal
    return _set_stake(game, state, account, bet, stake)


def _set_stake(game: Game, state: Any, account: Account, bet: Bet, stake: int) -> Account:
    """As :func:`restake`, once it is known to be the time."""
    cash, layout, held = account
    was = layout.get(bet.name)
    if stake:
        check_limits(game, state, layout, was.bet if was else bet, stake)
    if was is None:
        wager = shared_wager(game, bet, stake)
        return Account(cash - wager.cost, with_wager(game, layout, wager), held + wager.cost)
    wager = shared_wager(game, was.bet, stake, was.call)
    changed = {**layout, bet.name: wager}
    if stake >= was.stake:
        cost = wager.cost - was.cost
        return Account(cash - cost, changed, held + cost)
    trimmed = _trim(game, state, changed, bet.name)
    for name, other in layout.items():
        if stake_on(trimmed, name) < other.stake and other.bet.is_contract(state):
            message = f"{name} is a contract now: it stays until it is decided"
            raise BetRefused(Reason.CONTRACT_BET, message)
    return account.with_layout(trimmed)


def with_wager(game: Game, layout: Layout, wager: Wager) -> Layout:
    """A layout with a wager on a bet that it lacked."""
    added = {**layout, wager.bet.name: wager}
    return in_order(game, added) if layout else added


def keep(
    game: Game, state: Any, account: Account, stakes: Iterable[tuple[Bet, int]]
) -> tuple[Account, list[str]] | None:
    """Bring these bets to these stakes, and name those that changed. ``None`` if one may not."""
    allowed = True
    changed = []
    # Go on past one that is not allowed: a mistake in a later one should still raise.
    for bet, stake in stakes:
        wager = account.layout.get(bet.name)
        if stake == (wager.stake if wager else 0):
            continue
        if may_keep(state, account.layout, wager.bet if wager else bet, stake):
            account = _set_stake(game, state, account, bet, stake)
            changed.append(bet.name)
        else:
            allowed = False
    return (account, changed) if allowed else None


def call(game: Game, account: Account, wager: Wager, working: bool | None) -> Account:
    """Call a wager on or off, or leave it to the house."""
    if not wager.bet.can_be_called:
        message = f"{wager.bet.name} always works: it cannot be called on or off"
        raise BetRefused(Reason.ALWAYS_WORKING, message)
    called = shared_wager(game, wager.bet, wager.stake, working)
    return account.with_layout({**account.layout, wager.bet.name: called})


def clear(game: Game, state: Any, account: Account) -> Account:
    """Take down all that may come down."""
    for name, wager in account.layout.items():
        if name in account.layout and may_come_down(state, account.layout, name):
            account = restake(game, state, account, wager.bet, 0)
    return account


def may_come_down(state: Any, layout: Layout, name: str) -> bool:
    """Whether neither this wager nor one that stands behind it is a contract."""
    behind = (other for other, wager in layout.items() if wager.base == name)
    free = not layout[name].bet.is_contract(state)
    return free and all(may_come_down(state, layout, other) for other in behind)


def check_limits(game: Game, state: Any, layout: Layout, bet: Bet, stake: int) -> None:
    least, most = limits(game, state, layout, bet)
    if least <= stake and (most is None or stake <= max(most, stake_on(layout, bet.name))):
        return
    show = coin_of(game).show
    if most is None or stake < least:
        reason = Reason.BELOW_MINIMUM
        rule = f"{bet.name} needs at least {show(least)}"
    else:
        reason = Reason.ABOVE_MAXIMUM
        rule = bet.maximum_in_words(show(most), state)
        if bet.base is not None:
            rule += f" behind a {bet.base} bet of {show(layout[bet.base].stake)}"
    in_all = " in all" if bet.name in layout else ""
    raise BetRefused(reason, f"{rule}; you asked for {show(stake)}{in_all}")


def _trim(game: Game, state: Any, layout: Layout, lowered: str) -> Layout:
    """Clear empty wagers, and hand back whatever a smaller base bet no longer carries."""
    kept: dict[str, Wager] = {}
    affected = {lowered}
    for name, wager in layout.items():
        if wager.base in affected:
            affected.add(name)
            if wager.base not in kept:
                continue
            least, most = limits(game, state, layout, wager.bet)
            if most is not None and wager.stake > most:
                wager = shared_wager(game, wager.bet, most if most >= least else 0, wager.call)
        if wager.stake:
            kept[name] = wager
    return kept


def _affordable(wager: Wager, cash: int) -> int:
    """The most that ``cash`` can add to a wager, when a commission may grow with it."""
    bet = wager.bet
    budget = wager.cost + cash
    most = cash
    if bet.prepaid:
        most = largest(lambda more: Wager(bet, wager.stake + more).cost <= budget, cash)
    return most - most % bet.parts
