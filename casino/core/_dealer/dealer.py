"""The checks behind every change of a stake. Pure functions, in whole chips.

Each action takes an account and returns a new one, or raises ``BetRefused``. No action checks
that the player can pay. The caller does: the player cannot pay if the cash left is below 0.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, Wager, in_order, shared_wager
from casino.core.bet import Bet, Range
from casino.core.errors import BetRefused, Reason
from casino.core.game import Game, coin_of, rulebook
from casino.core.money import largest

#: Some bets, each with a number of chips.
BetStakes: TypeAlias = list[tuple[Bet, int]]
#: An account, and the names of the bets that were changed to reach it.
Kept: TypeAlias = tuple[Account, list[str]]
#: A function that says whether the player can spend so many chips.
Covers: TypeAlias = Callable[[int], bool]


# What is on the layout.


def stake_on(layout: Layout, name: str) -> int:
    """The stake on a bet: 0 if there is none."""
    wager = layout.get(name)
    return 0 if wager is None else wager.stake


def wager_on(layout: Layout, bet: Bet) -> Wager:
    """The wager on a bet, with a stake of 0 if there is none."""
    return layout.get(bet.name) or Wager(bet, 0)


# What the rules allow.


def too_soon(state: Any, layout: Layout, bet: Bet) -> BetRefused | None:
    """Why no amount at all can go on a bet now, or ``None`` if the bet is open."""
    wager = layout.get(bet.name)
    # The bet on the layout may have made some progress, so ask that one.
    refusal = wager.bet.refusal(state, wager.stake) if wager else bet.refusal(state, 0)
    if refusal is None and bet.base is not None and bet.base not in layout:
        return BetRefused(Reason.NEEDS_BASE_BET, f"{bet.name} needs a bet on {bet.base} first")
    return refusal


def may_come_down(state: Any, layout: Layout, name: str) -> bool:
    """Whether neither this wager nor any that stands behind it is a contract."""
    if layout[name].bet.is_contract(state):
        return False
    behind = (other for other, wager in layout.items() if wager.base == name)
    return all(may_come_down(state, layout, other) for other in behind)


def may_keep(state: Any, layout: Layout, bet: Bet, stake: int) -> bool:
    """Whether :func:`keep` may bring a bet to this stake.

    It may not change a bet that is under way, except for odds.
    """
    wager = layout.get(bet.name)
    if wager:
        if wager.bet.is_contract(state):
            return False
        if wager.bet.under_way(state) and bet.base is None:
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
        # A user's code has a say in these limits, so they are not cached.
        return game.bet_range(bet, state, base_stake)
    cache = book.memo.ranges
    key = (bet.name, state, base_stake)
    return cache.get(key) or book.memo.store(cache, key, game.bet_range(bet, state, base_stake))


def addable_range(game: Game, state: Any, layout: Layout, wager: Wager) -> Range:
    """The least and the most that the rules let a player add to a wager on an open bet."""
    least_stake, most_stake = limits(game, state, layout, wager.bet)
    least = max(least_stake - wager.stake, 1)
    # An amount must divide into the bet's parts, so round the least up.
    least += -least % wager.bet.parts
    if most_stake is None:
        return least, None
    return least, most_stake - wager.stake


def check_limits(game: Game, state: Any, layout: Layout, bet: Bet, stake: int) -> None:
    """Refuse a whole stake that is outside a bet's limits."""
    least, most = limits(game, state, layout, bet)
    # A stake that travelled here may be over the maximum already, and can still be lowered.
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
    message = f"{rule}; you asked for {show(stake)}"
    if bet.name in layout:
        message += " in all"
    raise BetRefused(reason, message)


# What the player can pay for.


def extra_cost(layout: Layout, stakes: BetStakes) -> int:
    """What it costs to bring some bets to these stakes, with any commission paid in advance."""
    cost = 0
    for bet, stake in stakes:
        cost += Wager(bet, stake).cost
        if bet.name in layout:
            cost -= layout[bet.name].cost
    return cost


def most_affordable(
    layout: Layout, stakes_for: Callable[[int], BetStakes], covers: Covers, most: int | None
) -> int:
    """The largest count whose stakes the player can pay for, or 0.

    :param stakes_for: Gives the whole stakes for a count. They must grow with the count.
    :param most: The largest count that is wanted, if there is one.
    """
    return largest(lambda count: covers(extra_cost(layout, stakes_for(count))), most)


def most_addable(wager: Wager, cash: int, most: int | None) -> int:
    """The most that so much cash can add to a wager, if the rules allow ``most``."""
    bet = wager.bet
    if most is None or most > cash:
        most = cash
    if bet.prepaid:
        # The commission grows with the stake, and has to come out of the same cash.
        budget = wager.cost + cash - wager.stake
        most = largest(lambda added: added + bet.commission(wager.stake + added) <= budget, most)
    # An amount must divide into the bet's parts.
    return most - most % bet.parts


# The actions.


def restake(game: Game, state: Any, account: Account, bet: Bet, stake: int) -> Account:
    """Make the whole stake on a bet this much. A stake of 0 takes the bet down."""
    layout = account.layout
    if stake > stake_on(layout, bet.name):
        refusal = too_soon(state, layout, bet)
        if refusal:
            raise refusal
    return _set_stake(game, state, account, bet, stake)


def keep(
    game: Game, state: Any, account: Account, stakes: Iterable[tuple[Bet, int]]
) -> Kept | None:
    """Bring some bets to these stakes. Returns ``None`` if one of them may not change now."""
    allowed = True
    changed = []
    for bet, stake in stakes:
        wager = account.layout.get(bet.name)
        current_stake = wager.stake if wager else 0
        if stake == current_stake:
            continue
        current_bet = wager.bet if wager else bet
        if may_keep(state, account.layout, current_bet, stake):
            account = _set_stake(game, state, account, bet, stake)
            changed.append(bet.name)
        else:
            # Do not return yet: a mistake in a later stake should still raise.
            allowed = False
    if not allowed:
        return None
    return account, changed


def set_working(game: Game, account: Account, wager: Wager, working: bool | None) -> Account:
    """Call a wager on or off. ``None`` leaves it to the house's rule."""
    if not wager.bet.can_be_called:
        message = f"{wager.bet.name} always works: it cannot be called on or off"
        raise BetRefused(Reason.ALWAYS_WORKING, message)
    called = shared_wager(game, wager.bet, wager.stake, working)
    return account.with_layout({**account.layout, wager.bet.name: called})


def clear(game: Game, state: Any, account: Account) -> Account:
    """Take down every wager that may come down."""
    for name, wager in account.layout.items():
        # Odds may have come down already, along with their base bet.
        if name in account.layout and may_come_down(state, account.layout, name):
            account = restake(game, state, account, wager.bet, 0)
    return account


def with_wager(game: Game, layout: Layout, wager: Wager) -> Layout:
    """A layout with a wager added, on a bet that had none."""
    added = {**layout, wager.bet.name: wager}
    return in_order(game, added) if layout else added


def _set_stake(game: Game, state: Any, account: Account, bet: Bet, stake: int) -> Account:
    """Like :func:`restake`, for a bet that is known to be open."""
    cash, layout, held = account
    old = layout.get(bet.name)
    if old is not None:
        # The bet on the layout may have made some progress.
        bet = old.bet
    if stake:
        check_limits(game, state, layout, bet, stake)

    if old is None:
        new = shared_wager(game, bet, stake)
        return Account(cash - new.cost, with_wager(game, layout, new), held + new.cost)

    new = shared_wager(game, bet, stake, old.call)
    changed = {**layout, bet.name: new}
    if stake >= old.stake:
        cost = new.cost - old.cost
        return Account(cash - cost, changed, held + cost)

    # Lowering a bet may lower its odds too, and none of those may be a contract.
    trimmed = _trim(game, state, changed, bet.name)
    for name, wager in layout.items():
        if stake_on(trimmed, name) < wager.stake and wager.bet.is_contract(state):
            message = f"{name} is a contract now: it stays until it is decided"
            raise BetRefused(Reason.CONTRACT_BET, message)
    return account.with_layout(trimmed)


def _trim(game: Game, state: Any, layout: Layout, lowered: str) -> Layout:
    """Drop empty wagers, and cut any odds to what the ``lowered`` bet still allows."""
    kept: dict[str, Wager] = {}
    affected = {lowered}
    for name, wager in layout.items():
        if wager.base in affected:
            affected.add(name)
            if wager.base not in kept:
                continue
            least, most = limits(game, state, layout, wager.bet)
            if most is not None and wager.stake > most:
                stake = most if most >= least else 0
                wager = shared_wager(game, wager.bet, stake, wager.call)
        if wager.stake:
            kept[name] = wager
    return kept
