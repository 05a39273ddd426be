"""What a player's names and amounts ask of the dealer. Pure functions, in whole chips."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import ceil, gcd, lcm
from typing import Any, TypeAlias, TypeVar

from casino.core._dealer import dealer, pressing
from casino.core._dealer.account import Account
from casino.core._dealer.layout import Layout, Wager
from casino.core._rules.rulebook import Rulebook
from casino.core._rules.spread import Spread
from casino.core.bet import Bet
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.game import Game, coin_of, rulebook
from casino.core.money import largest

Stakes: TypeAlias = list[tuple[Bet, int]]
#: An account, and the names of the bets that were changed to reach it.
Kept: TypeAlias = tuple[Account, list[str]]
#: Says whether she can spend so many chips.
Covers: TypeAlias = Callable[[int], bool]
#: How far to press, up to what, the wins for a power press, and the types of the first two.
Terms: TypeAlias = tuple[object, object, pressing.Wins, tuple[type, type]]


class Order:
    """One call of a player's, with its names and amounts read. Equal calls share one object."""

    __slots__ = ("depends_on", "may_be_remembered")

    def __init__(self, book: Rulebook, names: list[str]) -> None:
        #: The bets whose wagers bear on the dealer's answer.
        self.depends_on = book.stacks_of(names)
        self.may_be_remembered = book.library_limits.issuperset(self.depends_on)

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept | None:
        """What the dealer makes of it: ``None`` if it is not the time. He may also refuse it."""
        raise NotImplementedError


class Add(Order):
    """``player.bet``. Where two names share a bet, that bet gets both amounts."""

    __slots__ = ("_added",)

    def __init__(self, book: Rulebook, bets: object, amount: object) -> None:
        added: dict[str, int] = {}
        for name, total in _pairs(bets, amount, "bet"):
            for bet, chips in book.spread(name).split(book.coin, total):
                added[bet.name] = added.get(bet.name, 0) + chips
        self._added = _in_order(book, [(book.bets[name], added[name]) for name in added])
        super().__init__(book, list(added))

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept:
        for bet, chips in self._added:
            stake = dealer.stake_on(account.layout, bet.name) + chips
            account = dealer.restake(game, state, account, bet, stake)
        return account, [bet.name for bet, _ in self._added]


class Keep(Order):
    """``player.keep``."""

    __slots__ = ("at_most", "stakes", "wanted")

    def __init__(self, book: Rulebook, bets: object, amount: object) -> None:
        self.stakes: Stakes = []
        #: What is to be brought to its maximum.
        self.at_most: list[Spread] = []
        named: list[str] = []
        for name, total in _pairs(bets, amount, "keep"):
            spread = book.spread(name)
            for member in spread.members:
                if member in named:
                    raise BadValue(f"{quote(bets)} names one bet twice: {member}")
            named += spread.members
            if isinstance(total, str) and total.lower() == "max":
                self.at_most.append(spread)
            else:
                self.stakes += spread.split(book.coin, total, 0)
        if len(named) > 1:
            self.at_most.sort(key=lambda spread: book.order[spread.members[0]])
            self.stakes = _in_order(book, self.stakes)
        #: The stake for each bet, by name; ``None`` where it depends on the limits and her cash.
        self.wanted: list[tuple[str, int | None]] = [(bet.name, n) for bet, n in self.stakes]
        for spread in self.at_most:
            self.wanted += [(name, None) for name in spread.members]
        super().__init__(book, named)

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept | None:
        kept = dealer.keep(game, state, account, self.stakes)
        for spread in self.at_most:
            kept = kept and _keep_most(game, state, account, kept, spread, covers)
        return kept


class Press(Order):
    """``player.press``."""

    __slots__ = ("_by", "_spread", "_up_to", "_wins")

    def __init__(self, book: Rulebook, name: object, terms: Terms) -> None:
        self._spread = book.spread(name)
        self._by, self._up_to, self._wins, _ = terms
        super().__init__(book, list(self._spread.members))

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept | None:
        stakes = pressing.pressed(
            game, state, account.layout, self._spread, self._by, self._up_to, self._wins
        )
        return dealer.keep(game, state, account, stakes) if stakes else None


OrderT = TypeVar("OrderT", bound=Order)


def read(book: Rulebook, kind: type[OrderT], name: Any, amount: Any) -> OrderT:
    """The order that a name and an amount make, or a mapping alone."""
    # The types are part of the key, since 1 == True and only one of them is an amount.
    key: tuple[Any, ...] = (kind, name, amount, type(amount))
    if amount is None and isinstance(name, dict):
        key = (kind, *name, *name.values(), *map(type, name.values()))
    try:
        return book.memo.orders[key]  # type: ignore[no-any-return]
    except KeyError:
        can_be_kept = True
    except TypeError:
        can_be_kept = False
    order = kind(book, name, amount)  # type: ignore[call-arg]
    return book.memo.store(book.memo.orders, key, order) if can_be_kept else order


def to_leave(game: Game, layout: Layout, name: str, amount: object) -> Stakes:
    """What is left on each bet once an amount has come down, with odds before their base."""
    coin, left = coin_of(game), []
    for bet, chips in reversed(rulebook(game).spread(name).split(coin, amount)):
        stake = dealer.stake_on(layout, bet.name)
        if chips > stake:
            message = f"{bet.name} holds {coin.show(stake)}, so {coin.show(chips)} cannot come down"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        left.append((bet, stake - chips))
    return left


def _keep_most(
    game: Game, state: Any, before: Account, kept: Kept, spread: Spread, covers: Covers
) -> Kept | None:
    """Go on from what ``dealer.keep`` has ``kept``, and bring a spread to its maximum."""
    account, changed = kept
    spent = before.cash - account.cash
    stakes = _maximum(game, state, account.layout, spread, lambda cost: covers(spent + cost))
    more = stakes and dealer.keep(game, state, account, stakes)
    return (more[0], changed + more[1]) if more else None


def _maximum(
    game: Game, state: Any, layout: Layout, spread: Spread, covers: Covers
) -> Stakes | None:
    """The largest stakes that the limits allow and she can pay for; ``None`` if it is too soon."""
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
    has = min(dealer.stake_on(layout, bet.name) // share for bet, share in spread.shares)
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


def _in_order(book: Rulebook, stakes: Stakes) -> Stakes:
    """With base bets before their odds."""
    return sorted(stakes, key=lambda pair: book.order[pair[0].name])
