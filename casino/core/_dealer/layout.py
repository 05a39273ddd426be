"""One player's chips on the table, and what an event does to them. Pure functions.

A *bet* is a rule, such as "place 6". A *wager* is a stake on a bet. A *layout* holds one player's
wagers. A *ruling* says what an event did to one wager.

*Odds* are a second bet, which stands behind a *base* bet. A player may *call* a wager on or off. A
stake *travels* when it moves to another bet. *Progress* is what an undecided bet remembers.

A layout is in *canonical order*: the order in which the game lists its bets. That order puts each
base bet before the odds that stand behind it.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self, TypeAlias

from casino.core._rules.limits import Total
from casino.core.bet import Bet, Decision, Result
from casino.core.errors import BadValue
from casino.core.game import Game, rulebook

#: The results after which a stake counts as wagered.
DECIDED = frozenset({Result.WIN, Result.LOSE, Result.PUSH})


class Wager:
    """A stake, in chips, on a bet. It never changes.

    Wagers are compared by identity, which makes them quick cache keys. :func:`shared_wager` gives
    the same object for equal wagers. To compare by value, use :attr:`key`.
    """

    __slots__ = ("base", "bet", "call", "cost", "key", "stake")

    bet: Bet
    stake: int
    #: The player's call: ``True`` for "on", ``False`` for "off", ``None`` for the house's rule.
    call: bool | None
    #: The stake, with any commission paid in advance.
    cost: int
    #: The name of the bet that this one stands behind, as odds do, if any.
    base: str | None
    #: The bet's name and progress, the stake and the call.
    key: tuple[str, Hashable, int, bool | None]

    # This is __new__ because unpickling may create the object without calling __init__.
    def __new__(cls, bet: Bet, stake: int, call: bool | None = None) -> Self:
        wager = object.__new__(cls)
        wager.bet = bet
        wager.stake = stake
        wager.call = call
        if bet.prepaid:
            wager.cost = stake + bet.commission(stake)
        else:
            wager.cost = stake
        wager.base = bet.base
        wager.key = (bet.name, bet.progress, stake, call)
        return wager

    def is_working(self, state: Any) -> bool:
        """Whether the next event can decide this wager."""
        if self.call is None:
            return self.bet.works(state)
        return self.call

    def __reduce__(self) -> tuple[Any, ...]:
        return Wager, (self.bet, self.stake, self.call)

    def __repr__(self) -> str:
        return f"Wager{self.key}"


#: Wagers by the name of their bet, in canonical order. A layout is replaced, never changed.
Layout: TypeAlias = Mapping[str, Wager]


class Ruling:
    """What became of one wager. Amounts are in chips."""

    __slots__ = (
        "becomes",
        "bet",
        "freed",
        "net",
        "placed_as",
        "result",
        "settlement",
        "wager",
        "wagered",
        "won_as",
    )

    wager: Wager
    #: The name of the wager's bet, such as ``come 6``.
    bet: str
    #: The name that the bet was made under, such as ``come``.
    placed_as: str
    result: Result
    #: The change in equity.
    net: int
    #: The name under which the stake is still on the layout, if it is.
    becomes: str | None
    #: What comes off the layout, at face value.
    freed: int
    #: What this ruling adds to the amount wagered.
    wagered: int
    #: The names that this ruling counts as a win for: none, unless it is a win.
    won_as: tuple[str, ...]
    #: The same ruling in money, once some player has asked for it.
    settlement: Any

    def __new__(
        cls, wager: Wager, result: Result, net: int = 0, becomes: str | None = None
    ) -> Self:
        ruling = object.__new__(cls)
        ruling.wager = wager
        ruling.bet = wager.bet.name
        ruling.placed_as = wager.bet.placed_as
        ruling.result = result
        ruling.net = net
        ruling.becomes = becomes
        if becomes is None:
            ruling.freed = wager.cost
        elif becomes == ruling.bet:
            ruling.freed = 0
        else:
            # A stake that travels leaves behind any commission that was paid in advance.
            ruling.freed = wager.cost - wager.stake
        ruling.wagered = wager.cost if result in DECIDED else 0
        ruling.won_as = (ruling.bet, ruling.placed_as) if result is Result.WIN else ()
        ruling.settlement = None
        return ruling

    def __reduce__(self) -> tuple[Any, ...]:
        return Ruling, (self.wager, self.result, self.net, self.becomes)


#: What an event does to a wager: the wager that is left in its place, if any, and any ruling.
Fate: TypeAlias = tuple[Wager | None, Ruling | None]


def shared_wager(game: Game, bet: Bet, stake: int, call: bool | None = None) -> Wager:
    """The one shared object for this wager. A user's own bet gets a new object each time."""
    book = rulebook(game)
    if bet.name not in book.library_bets:
        return Wager(bet, stake, call)
    wagers = book.memo.wagers
    key = (bet.name, bet.progress, stake, call)
    return wagers.get(key) or book.memo.store(wagers, key, Wager(bet, stake, call))


def wager_keys(layout: Layout) -> list[Hashable]:
    """A layout as plain values, so that two layouts can be compared."""
    return [wager.key for wager in layout.values()]


def in_order(game: Game, wagers: Mapping[str, Wager]) -> Layout:
    """The same wagers, in canonical order."""
    if len(wagers) < 2:
        return wagers
    names = sorted(wagers, key=rulebook(game).order.__getitem__)
    return {name: wagers[name] for name in names}


def worth(layout: Layout) -> int:
    """What a layout holds, at face value."""
    chips = 0
    for wager in layout.values():
        chips += wager.cost
    return chips


def pay(game: Game, wager: Wager, decision: Decision) -> Ruling:
    """Turn a decision into chips. This is the one place where a win is rounded."""
    bet = wager.bet
    result = decision.result
    assert result is not None
    numerator, denominator = decision.odds.as_integer_ratio()
    if numerator < -denominator:
        raise BadValue(f"{bet.name} cannot lose more than its stake")
    net, remainder = divmod(wager.stake * numerator, denominator)
    if remainder and net >= 0 and rulebook(game).rounds_up:
        net += 1

    if bet.prepaid:
        # A win or a loss uses up the commission. Any other result leaves it with the player.
        if result in (Result.WIN, Result.LOSE):
            net -= bet.commission(wager.stake)
    elif net > 0:
        net -= min(bet.commission(wager.stake), net)

    # A win too small to pay the next commission cannot keep the bet up.
    becomes = decision.becomes if net >= 0 else None
    return Ruling(wager, result, net, becomes)


def fate_of(game: Game, state: Any, wager: Wager, decision: Decision | None) -> Fate:
    """What becomes of a wager whose bet has made this decision."""
    if decision is None or not wager.is_working(state):
        return wager, None
    book = rulebook(game)
    if wager.bet.name not in book.library_bets:
        return _apply(game, wager, decision)
    # Many events make the same decision, as when 37 pockets all lose, so they share one fate.
    fates = book.memo.fates
    key = (wager, decision)
    return fates.get(key) or book.memo.store(fates, key, _apply(game, wager, decision))


def _apply(game: Game, wager: Wager, decision: Decision) -> Fate:
    """What a decision does to a wager that is working."""
    bet = wager.bet
    if decision.result is None:
        # The bet is not decided, but it has made progress.
        advanced = rulebook(game).advanced(bet.name, decision.progress)
        return shared_wager(game, advanced, wager.stake, wager.call), None
    ruling = pay(game, wager, decision)
    if ruling.becomes != bet.name:
        return None, ruling
    if bet.progress is None:
        return wager, ruling
    # The bet has won and stays up, so its progress starts again.
    return shared_wager(game, game.bets[bet.name], wager.stake, wager.call), ruling


def short_of(total: Total, state: Any, layout: Layout) -> Layout:
    """The wagers to hand back, because together they are below their group's minimum stake.

    Bets that are under way stay.
    """
    wagers = {name: wager for name, wager in layout.items() if name in total.bets}
    if sum(wager.stake for wager in wagers.values()) >= total.least:
        return {}
    return {name: wager for name, wager in wagers.items() if not wager.bet.under_way(state)}


def without(layout: Layout, gone: Layout) -> Layout:
    """A layout without the ``gone`` wagers, and without any odds that stood behind those."""
    kept: dict[str, Wager] = {}
    for name, wager in layout.items():
        if name not in gone and (wager.base is None or wager.base in kept):
            kept[name] = wager
    return kept


def hand_back(
    game: Game, totals: Iterable[Total], state: Any, layout: Layout
) -> tuple[Layout, list[Ruling]]:
    """A layout without the wagers that fall short of a total, and the rulings that return them."""
    layout = in_order(game, layout)
    standing = layout
    for total in totals:
        standing = without(standing, short_of(total, state, standing))
    gone = [wager for name, wager in layout.items() if name not in standing]
    return standing, [Ruling(wager, Result.RETURNED) for wager in gone]


def travel(game: Game, wager: Wager, name: str) -> Wager:
    """A wager's stake, moved to the bet of this name."""
    bet = rulebook(game).bets.get(name)
    if bet is None or bet.prepaid:
        raise BadValue(
            f"{wager.bet.name} cannot travel to {name!r}: that must be the canonical name of a bet "
            "that this house offers, with no commission in advance"
        )
    return shared_wager(game, bet, wager.stake)


def arrive(game: Game, layout: Layout, travellers: Iterable[Wager]) -> Layout:
    """Add travelling wagers to a layout, on top of any that are there.

    The layout must have been settled first, or the same event would decide the new chips.
    """
    wagers = dict(layout)
    for wager in travellers:
        there = wagers.get(wager.bet.name)
        if there:
            wager = shared_wager(game, there.bet, there.stake + wager.stake, there.call)
        wagers[wager.bet.name] = wager
    return in_order(game, wagers)


def called_on(game: Game, wager: Wager) -> Wager:
    """The same wager, called on if its bet can be."""
    if not wager.bet.can_be_called:
        return wager
    return shared_wager(game, wager.bet, wager.stake, call=True)


def run_out(game: Game, state: Any, layout: Layout) -> Layout:
    """The wagers that play on after a session has stopped: those under way, all called on."""
    kept: dict[str, Wager] = {}
    for name, wager in layout.items():
        if wager.bet.under_way(state) and (wager.base is None or wager.base in kept):
            kept[name] = called_on(game, wager)
    return kept
