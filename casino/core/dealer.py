"""The one check behind every change of a stake. Pure functions, in whole chips.

Each action takes an account and gives one back, or raises the refusal. Whether she can pay is
for the caller to ask: she cannot if the cash that is left is below 0.
"""

from collections.abc import Iterable
from typing import Any

from casino.core.account import Account
from casino.core.bet import Bet, Range
from casino.core.errors import BetRefused, Reason
from casino.core.game import Game, coin_of, rulebook
from casino.core.layout import Layout, Wager, in_order
from casino.core.money import largest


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
    base = bet.base
    return game.bet_range(bet, state, 0 if base is None else layout[base].stake)


def room(game: Game, state: Any, account: Account, bet: Bet) -> tuple[int, int]:
    """The least and the most that she may add to a bet that is open, and can pay for."""
    bet, stake, _ = wager_on(account.layout, bet)
    least, most = limits(game, state, account.layout, bet)
    least = max(least - stake, 1)
    paid_for = _affordable(bet, stake, account.cash)
    most = paid_for if most is None else min(most - stake, paid_for)
    return least + -least % bet.parts, most - most % bet.parts


def restake(game: Game, state: Any, account: Account, bet: Bet, stake: int) -> Account:
    """Make the whole stake on a bet this much."""
    wager = wager_on(account.layout, bet)
    if stake > wager.stake and (refusal := too_soon(state, account.layout, bet)):
        raise refusal
    if stake:
        check_limits(game, state, account.layout, wager.bet, stake)
    return _set_stake(game, state, account, wager, stake)


def _set_stake(game: Game, state: Any, account: Account, wager: Wager, stake: int) -> Account:
    (bet, was, call), (cash, layout, held) = wager, account
    resized = Wager(bet, stake, call)
    changed: Layout = {**layout, bet.name: resized}
    if stake >= was:
        cost = resized.cost - wager.cost if was else resized.cost
        order = rulebook(game).order
        if layout and not was and order[bet.name] < order[next(reversed(layout.keys()))]:  # type: ignore[call-overload]
            changed = in_order(game, changed)
        return Account(cash - cost, changed, held + cost)
    trimmed = _trim(game, state, changed, bet.name)
    for name, other in layout.items():
        if wager_on(trimmed, other.bet).stake < other.stake and other.bet.is_contract(state):
            message = f"{name} is a contract now: it stays until it is decided"
            raise BetRefused(Reason.CONTRACT_BET, message)
    return account.with_layout(trimmed)


def keep(
    game: Game, state: Any, account: Account, stakes: Iterable[tuple[Bet, int]]
) -> tuple[Account, list[str]] | None:
    """Bring these bets to these stakes, and name those that changed. ``None`` if one may not."""
    allowed, changed = True, []
    # Go on past one that is not allowed: a mistake in a later one should still raise.
    for bet, stake in stakes:
        wager = account.layout.get(bet.name)
        if stake == (wager.stake if wager else 0):
            continue
        wager = wager or Wager(bet, 0)
        if _checked(game, state, account.layout, wager, stake):
            account = _set_stake(game, state, account, wager, stake)
            changed.append(bet.name)
        else:
            allowed = False
    return (account, changed) if allowed else None


def _checked(game: Game, state: Any, layout: Layout, wager: Wager, stake: int) -> bool:
    """Whether ``keep`` may go to this stake. One outside the limits is refused."""
    (bet, was, _), book = wager, rulebook(game)
    base = layout.get(bet.base) if bet.base else None
    question = "may keep", state, bet.name, bet.progress, was, base and base.stake, stake
    if (allowed := book.recall.get(question)) is None:
        if (allowed := may_keep(state, layout, bet, stake)) and stake:
            check_limits(game, state, layout, bet, stake)
        # Whether it may come down also depends on what stands behind it.
        if stake > was:
            book.remember(question, allowed)
    return allowed


def call(account: Account, wager: Wager, working: bool | None) -> Account:
    """Call a wager on or off, or leave it to the house."""
    if not wager.bet.can_be_called:
        message = f"{wager.bet.name} always works: it cannot be called on or off"
        raise BetRefused(Reason.ALWAYS_WORKING, message)
    return account.with_layout({**account.layout, wager.bet.name: wager._replace(call=working)})


def clear(game: Game, state: Any, account: Account) -> Account:
    """Take down all that may come down."""
    for name, wager in account.layout.items():
        if name in account.layout and may_come_down(state, account.layout, name):
            account = restake(game, state, account, wager.bet, 0)
    return account


def may_come_down(state: Any, layout: Layout, name: str) -> bool:
    """Whether neither this wager nor one that stands behind it is a contract."""
    behind = (other for other, wager in layout.items() if wager.bet.base == name)
    free = not layout[name].bet.is_contract(state)
    return free and all(may_come_down(state, layout, other) for other in behind)


def check_limits(game: Game, state: Any, layout: Layout, bet: Bet, stake: int) -> None:
    least, most = limits(game, state, layout, bet)
    show = coin_of(game).show
    if stake < least:
        reason, rule = Reason.BELOW_MINIMUM, f"{bet.name} needs at least {show(least)}"
    elif most is not None and stake > max(most, wager_on(layout, bet).stake):
        reason, rule = Reason.ABOVE_MAXIMUM, bet.maximum_in_words(show(most), state)
        if bet.base is not None:
            rule += f" behind a {bet.base} bet of {show(layout[bet.base].stake)}"
    else:
        return
    in_all = " in all" if bet.name in layout else ""
    raise BetRefused(reason, f"{rule}; you asked for {show(stake)}{in_all}")


def _trim(game: Game, state: Any, layout: Layout, lowered: str) -> Layout:
    """Clear empty wagers, and hand back whatever a smaller base bet no longer carries."""
    kept: dict[str, Wager] = {}
    affected = {lowered}
    for name, wager in layout.items():
        if wager.bet.base in affected:
            affected.add(name)
            least, most = (
                limits(game, state, layout, wager.bet) if wager.bet.base in kept else (1, 0)
            )
            if most is not None and wager.stake > most:
                wager = wager._replace(stake=most if most >= least else 0)
        if wager.stake:
            kept[name] = wager
    return kept


def _affordable(bet: Bet, stake: int, cash: int) -> int:
    """The most that ``cash`` can add to a stake, when a commission may grow with it."""
    budget = Wager(bet, stake).cost + cash
    most = cash
    if bet.prepaid:
        most = largest(lambda more: Wager(bet, stake + more).cost <= budget, cash)
    return most - most % bet.parts
