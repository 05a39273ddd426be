"""What a player's names and amounts ask of the dealer. Pure functions, in whole chips."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, gcd, lcm
from typing import Any, TypeAlias

from casino.core import dealer
from casino.core.account import Account
from casino.core.bet import Bet
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.game import Game, coin_of, rulebook
from casino.core.layout import Layout, Wager
from casino.core.money import largest
from casino.core.spread import Spread

Stakes: TypeAlias = list[tuple[Bet, int]]
#: An account, and the names of the bets that were changed to reach it.
Kept: TypeAlias = tuple[Account, list[str]]

# Amounts that are the same order whenever they are equal.
_USUAL = frozenset({int, Decimal, Fraction, str})


def to_add(game: Game, bets: object, amount: object) -> Stakes:
    """What ``bet`` is to put on each bet. Where two names share a bet, it gets both amounts."""
    added: dict[str, int] = {}
    for name, total in _pairs(bets, amount, "bet"):
        for bet, chips in rulebook(game).spread(name).split(coin_of(game), total):
            added[bet.name] = added.get(bet.name, 0) + chips
    return _in_order(game, [(game.bets[name], chips) for name, chips in added.items()])


def to_keep(game: Game, bets: object, amount: object) -> tuple[Stakes, list[Spread]]:
    """The stakes that ``keep`` was given, and what it is to bring to the maximum."""
    book = rulebook(game)
    if type(bets) is str and type(amount) in _USUAL:
        order: Hashable = "keep", bets, amount
    elif type(bets) is dict and amount is None and _USUAL.issuperset(map(type, bets.values())):
        order = "keep", *bets.items()
    else:
        return _read_keep(game, bets, amount)
    try:
        return book.recall[order]  # type: ignore[no-any-return]
    except (KeyError, TypeError):
        # A signalling NaN cannot be hashed, and is refused here.
        pass
    return book.remember(order, _read_keep(game, bets, amount))


def _read_keep(game: Game, bets: object, amount: object) -> tuple[Stakes, list[Spread]]:
    stakes: Stakes = []
    at_most: list[Spread] = []
    named: set[str] = set()
    for name, total in _pairs(bets, amount, "keep"):
        spread = rulebook(game).spread(name)
        if not named.isdisjoint(spread.members):
            twice = next(each for each in spread.members if each in named)
            raise BadValue(f"{quote(bets)} names one bet twice: {twice}")
        named.update(spread.members)
        if isinstance(total, str) and total.lower() == "max":
            at_most.append(spread)
        else:
            stakes += spread.split(coin_of(game), total, 0)
    if len(at_most) > 1:
        at_most.sort(key=lambda spread: rulebook(game).order[spread.members[0]])
    return _in_order(game, stakes), at_most


def to_leave(game: Game, layout: Layout, name: str, amount: object) -> Stakes:
    """What is left on each bet once an amount has come down, with odds before their base."""
    coin, left = coin_of(game), []
    for bet, chips in reversed(rulebook(game).spread(name).split(coin, amount)):
        stake = dealer.wager_on(layout, bet).stake
        if chips > stake:
            message = f"{bet.name} holds {coin.show(stake)}, so {coin.show(chips)} cannot come down"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        left.append((bet, stake - chips))
    return left


def keep_most(
    game: Game,
    state: Any,
    before: Account,
    kept: Kept,
    spread: Spread,
    covers: Callable[[int], bool],
) -> Kept | None:
    """Go on from what ``dealer.keep`` has ``kept``, and bring a spread to its maximum."""
    account, changed = kept
    spent = before.cash - account.cash
    stakes = _maximum(game, state, account.layout, spread, lambda cost: covers(spent + cost))
    more = stakes and dealer.keep(game, state, account, stakes)
    return (more[0], changed + more[1]) if more else None


def _maximum(
    game: Game, state: Any, layout: Layout, spread: Spread, covers: Callable[[int], bool]
) -> Stakes | None:
    """The largest stakes that the limits allow and she can pay for; ``None`` if it is too soon.

    ``covers`` says whether she can spend so many chips more.
    """
    least, mosts = 1, []
    for bet, share in spread.shares:
        if bet.name not in layout and dealer.too_soon(state, layout, bet):
            return None
        low, high = dealer.limits(game, state, layout, bet)
        least = max(least, ceil(Fraction(low, share)))
        if high is not None:
            mosts.append(high // share)

    def affordable(chips: int) -> bool:
        return covers(sum(_extra_cost(layout, *each) for each in spread.at(chips)))

    step = _share_for(spread, lambda bet: bet.parts)
    least += -least % step
    most = min(mosts) - min(mosts) % step if mosts else None
    if most is not None and most < least:
        return spread.at(0)
    if most is not None and affordable(most):
        return spread.at(most)
    unit = _share_for(spread, lambda bet: _even_stake(game, state, layout, bet))
    units = largest(lambda count: affordable(count * unit), None if most is None else most // unit)
    has = min(dealer.wager_on(layout, bet).stake // share for bet, share in spread.shares)
    chips = max(units * unit, has - has % step)
    if chips < least:
        # The fewest whole units that the house takes, which she will be found short of.
        chips = least + -least % unit
    return spread.at(chips if most is None else min(chips, most))


def _share_for(spread: Spread, unit: Callable[[Bet], int]) -> int:
    """The smallest share at which each bet holds a multiple of its unit."""
    return lcm(*(unit(bet) // gcd(unit(bet), share) for bet, share in spread.shares))


def _even_stake(game: Game, state: Any, layout: Layout, bet: Bet) -> int:
    """The least that is paid without rounding, and is whole money unless its base bet is not."""
    unit, whole = rulebook(game).unit(bet.name, state), coin_of(game).least_whole
    in_cents = bet.base is not None and layout[bet.base].stake % whole
    return unit if in_cents else lcm(unit, whole)


def _extra_cost(layout: Layout, bet: Bet, stake: int) -> int:
    paid = layout[bet.name].cost if bet.name in layout else 0
    return Wager(bet, stake).cost - paid


def _pairs(bets: object, amount: object, action: str) -> Iterable[tuple[object, object]]:
    if isinstance(bets, str) or not isinstance(bets, Mapping):
        return [(bets, amount)]
    if amount is not None:
        raise BadValue(f"{action} takes a name and an amount, or a mapping alone")
    return bets.items()


def _in_order(game: Game, stakes: Stakes) -> Stakes:
    """With base bets before their odds."""
    if len(stakes) > 1:
        order = rulebook(game).order
        stakes.sort(key=lambda pair: order[pair[0].name])
    return stakes
