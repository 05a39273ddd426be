"""A player's requests to the dealer: to bet, to keep bets at some stakes, or to press.

An order holds a request with its names and amounts already read, so a strategy that repeats a
request does not pay to read it again. All amounts are in whole chips.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from math import ceil, gcd, lcm
from typing import Any, TypeAlias, TypeVar

from casino.core._dealer import dealer, pressing
from casino.core._dealer.account import Account
from casino.core._dealer.dealer import BetStakes, Covers, Kept
from casino.core._dealer.layout import Layout
from casino.core._rules.rulebook import Rulebook
from casino.core._rules.spread import Room, Spread, any_stake
from casino.core.bet import Bet, Range
from casino.core.errors import BadValue, BetRefused, Reason, quote
from casino.core.game import Game, coin_of, rulebook

#: The terms of a press: by how much, up to what, and the wins for a power press. The types of the
#: first two come last, so that 1 and True make different cache keys.
Terms: TypeAlias = tuple[object, object, pressing.Wins, tuple[type, type]]
#: The names in an order, each with its amount of money.
Totals: TypeAlias = list[tuple[Spread, object]]


class Order:
    """One request of a player's. Get one from :func:`read`, so equal requests share an object."""

    __slots__ = ("depends_on", "may_be_cached")

    def __init__(self, book: Rulebook, names: list[str]) -> None:
        #: The bets whose wagers can affect the dealer's answer.
        self.depends_on = book.stacks_of(names)
        #: Whether the answer comes from the library's code alone, and so may be cached.
        self.may_be_cached = book.library_limits.issuperset(self.depends_on)

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept | None:
        """The account after this order, and the bets that changed; ``None`` if it is not the time.

        :raises BetRefused: If the order breaks a rule.
        """
        raise NotImplementedError


class Add(Order):
    """The order of ``player.bet``. Where two names share a bet, that bet gets both amounts."""

    __slots__ = ("_added", "_totals")

    def __init__(
        self, book: Rulebook, bets: object, amount: object, room: Room = any_stake
    ) -> None:
        added: dict[str, int] = {}
        self._totals: Totals = []
        for name, total in _names_and_amounts(bets, amount, "bet"):
            spread = book.spread(name)
            self._totals.append((spread, total))
            for bet, chips in spread.split(book.coin, total, room=room):
                added[bet.name] = added.get(bet.name, 0) + chips
        self._added = _in_order(book, [(book.bets[name], added[name]) for name in added])
        super().__init__(book, list(added))

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept:
        layout = account.layout
        try:
            for bet, chips in self._added:
                stake = dealer.stake_on(account.layout, bet.name) + chips
                account = dealer.restake(game, state, account, bet, stake)
        except BetRefused as refusal:
            raise _with_advice(refusal, rulebook(game), layout, self._totals) from None
        return account, [bet.name for bet, _ in self._added]


class Keep(Order):
    """The order of ``player.keep``: bring each bet to a given stake, or to its maximum."""

    __slots__ = ("_stakes", "_to_maximum", "_totals", "wanted")

    def __init__(self, book: Rulebook, bets: object, amount: object) -> None:
        self._stakes: BetStakes = []
        self._to_maximum: list[Spread] = []
        self._totals: Totals = []
        named: list[str] = []
        for name, total in _names_and_amounts(bets, amount, "keep"):
            spread = book.spread(name)
            for member in spread.members:
                if member in named:
                    raise BadValue(f"{quote(bets)} names one bet twice: {member}")
            named += spread.members
            if isinstance(total, str) and total.lower() == "max":
                self._to_maximum.append(spread)
            else:
                self._totals.append((spread, total))
                self._stakes += spread.split(book.coin, total, least=0, room=book.opening_range)
        if len(named) > 1:
            self._to_maximum.sort(key=lambda spread: book.order[spread.members[0]])
            self._stakes = _in_order(book, self._stakes)

        #: Each bet's name and stake. The stake is ``None`` for "max", which is not yet known.
        self.wanted: list[tuple[str, int | None]] = []
        for bet, stake in self._stakes:
            self.wanted.append((bet.name, stake))
        for spread in self._to_maximum:
            self.wanted += [(name, None) for name in spread.members]
        super().__init__(book, named)

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept | None:
        # The fixed stakes go first, and each maximum is paid for out of what is left.
        try:
            kept = dealer.keep(game, state, account, self._stakes)
        except BetRefused as refusal:
            # These totals are whole stakes, so what is up already takes no room.
            raise _with_advice(refusal, rulebook(game), {}, self._totals) from None
        for spread in self._to_maximum:
            if kept is None:
                return None
            kept = _keep_maximum(game, state, account, kept, spread, covers)
        return kept


class Press(Order):
    """The order of ``player.press``: raise the bets of one name that are on the layout."""

    __slots__ = ("_by", "_spread", "_up_to", "_wins")

    def __init__(self, book: Rulebook, name: object, terms: Terms) -> None:
        self._spread = book.spread(name)
        self._by, self._up_to, self._wins, _ = terms
        super().__init__(book, list(self._spread.members))

    def carry_out(self, game: Game, state: Any, account: Account, covers: Covers) -> Kept | None:
        stakes = pressing.pressed(
            game, state, account.layout, self._spread, self._by, self._up_to, self._wins
        )
        if not stakes:
            return None
        return dealer.keep(game, state, account, stakes)


OrderT = TypeVar("OrderT", bound=Order)


def read(book: Rulebook, kind: type[OrderT], name: Any, amount: Any) -> OrderT:
    """The order of this ``kind`` for a name and an amount, or for a mapping alone. It is cached."""
    # The types are part of the key, since 1 == True and only one of them is an amount.
    key: tuple[Any, ...]
    if amount is None and isinstance(name, dict):
        amounts = name.values()
        key = (kind, *name, *amounts, *map(type, amounts))
    else:
        key = (kind, name, amount, type(amount))
    try:
        return book.memo.orders[key]  # type: ignore[no-any-return]
    except KeyError:
        is_hashable = True
    except TypeError:
        is_hashable = False
    order = kind(book, name, amount)  # type: ignore[call-arg]
    if is_hashable:
        book.memo.store(book.memo.orders, key, order)
    return order


def read_bet(book: Rulebook, layout: Layout, bets: Any, amount: Any) -> Add:
    """The order to bet. If a total does not divide, the advice allows for the stakes now up."""
    try:
        return read(book, Add, bets, amount)
    except BetRefused:
        # A cached order knows no layout, so read it again for the refusal that suits this one.
        room = partial(_room_to_add, book, layout)
    return Add(book, bets, amount, room)


def _with_advice(refusal: BetRefused, book: Rulebook, layout: Layout, totals: Totals) -> BetRefused:
    """A refusal. If it is for the limits of one bet in a spread, it gains a total that fits."""
    if refusal.reason not in (Reason.BELOW_MINIMUM, Reason.ABOVE_MAXIMUM):
        return refusal
    room = partial(_room_to_add, book, layout)
    for spread, total in totals:
        chips = book.coin.chips(total)
        if chips and len(spread.members) > 1 and not spread.fits(chips, room):
            advice = spread.advice(book.coin, chips, room)
            return BetRefused(refusal.reason, f"{refusal}. For {spread.name}, {advice}")
    return refusal


def _room_to_add(book: Rulebook, layout: Layout, bet: Bet) -> Range:
    stake = dealer.stake_on(layout, bet.name)
    least, most = book.opening_range(bet)
    if most is not None:
        most -= stake
    return least - stake, most


def to_leave(game: Game, layout: Layout, name: str, amount: object) -> BetStakes:
    """The stake left on each bet once an amount has come down. Odds come before their base."""
    coin = coin_of(game)
    book = rulebook(game)

    def room(bet: Bet) -> Range:
        least, _ = book.opening_range(bet)
        return 1, dealer.stake_on(layout, bet.name) - least

    coming_down = book.spread(name).split(coin, amount, room=room)
    left = []
    for bet, chips in reversed(coming_down):
        stake = dealer.stake_on(layout, bet.name)
        if chips > stake:
            message = f"{bet.name} holds {coin.show(stake)}, so {coin.show(chips)} cannot come down"
            raise BetRefused(Reason.BAD_AMOUNT, message)
        left.append((bet, stake - chips))
    return left


def _names_and_amounts(
    bets: object, amount: object, action: str
) -> Iterable[tuple[object, object]]:
    """The two forms of a request as one: a name with an amount, or a mapping of them."""
    if isinstance(bets, str) or not isinstance(bets, Mapping):
        return [(bets, amount)]
    if amount is not None:
        raise BadValue(f"{action} takes a name and an amount, or a mapping alone")
    return bets.items()


def _in_order(book: Rulebook, stakes: BetStakes) -> BetStakes:
    """The stakes in canonical order, which puts base bets before their odds."""
    return sorted(stakes, key=lambda pair: book.order[pair[0].name])


# The amount "max". A spread's bets keep their proportions, so one number sizes them all:
# the chips in one share.


def _keep_maximum(
    game: Game, state: Any, before: Account, kept: Kept, spread: Spread, covers: Covers
) -> Kept | None:
    """Bring a spread to its maximum, in an order that has got from ``before`` to ``kept``."""
    account, changed = kept
    spent = before.cash - account.cash
    stakes = _maximum(game, state, account.layout, spread, lambda cost: covers(spent + cost))
    if stakes is None:
        return None
    raised = dealer.keep(game, state, account, stakes)
    if raised is None:
        return None
    account, also_changed = raised
    return account, changed + also_changed


def _maximum(
    game: Game, state: Any, layout: Layout, spread: Spread, covers: Covers
) -> BetStakes | None:
    """The largest stakes that the limits allow and the player can pay for.

    Returns ``None`` if it is too soon for one of the bets.
    """
    least = 1
    most = None
    for bet, share in spread.shares:
        if bet.name not in layout and dealer.too_soon(state, layout, bet):
            return None
        least_stake, most_stake = dealer.limits(game, state, layout, bet)
        least = max(least, ceil(Fraction(least_stake, share)))
        if most_stake is not None and (most is None or most_stake // share < most):
            most = most_stake // share

    # Each stake must divide into its bet's parts: round the least up, and the most down.
    step = _smallest_share(spread, lambda bet: bet.parts)
    least += -least % step
    if most is not None:
        most -= most % step
        if most < least:
            return spread.at(0)
        if covers(dealer.extra_cost(layout, spread.at(most))):
            return spread.at(most)

    # The player's cash is the limit, so bet in units that are paid without rounding.
    unit = _smallest_share(spread, lambda bet: _even_stake(game, state, layout, bet))
    most_units = None if most is None else most // unit
    units = dealer.most_affordable(
        layout, lambda count: spread.at(count * unit), covers, most_units
    )
    already_up = min(dealer.stake_on(layout, bet.name) // share for bet, share in spread.shares)
    already_up -= already_up % step
    chips = max(units * unit, already_up)
    if chips < least:
        # Ask for the fewest whole units that the house takes. The player will be found short.
        chips = least + -least % unit
    if most is not None:
        chips = min(chips, most)
    return spread.at(chips)


def _smallest_share(spread: Spread, unit: Callable[[Bet], int]) -> int:
    """The fewest chips in a share at which each bet holds a multiple of its ``unit``."""
    return lcm(*(unit(bet) // gcd(unit(bet), share) for bet, share in spread.shares))


def _even_stake(game: Game, state: Any, layout: Layout, bet: Bet) -> int:
    """The least stake that is paid without rounding, and is whole money.

    Behind a base bet that has cents, the stake may have cents too.
    """
    unit = rulebook(game).unit(bet.name, state)
    whole_money = coin_of(game).least_whole
    if bet.base is not None and layout[bet.base].stake % whole_money != 0:
        return unit
    return lcm(unit, whole_money)


def as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """One name or several, as a tuple. The names themselves are not checked."""
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        return (names,)
    return tuple(names)
