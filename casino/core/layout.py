"""One player's chips on the felt, and what an event does to them. Pure functions."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from casino.core.bet import Bet, Decision, Result
from casino.core.errors import BadValue
from casino.core.event import RandomEvent
from casino.core.game import Game, rulebook
from casino.core.limits import Total

#: The results after which a stake counts as wagered.
DECIDED = frozenset({Result.WIN, Result.LOSE, Result.PUSH})


class Wager(NamedTuple):
    """A stake, in chips, on a bet. ``call`` is the player's "on" or "off", if any."""

    bet: Bet
    stake: int
    call: bool | None = None

    @property
    def cost(self) -> int:
        """The stake, with any commission paid in advance."""
        return self.stake + self.bet.commission(self.stake) if self.bet.prepaid else self.stake

    def is_working(self, state: Any) -> bool:
        return self.bet.works(state) if self.call is None else self.call


#: Wagers by the name of their bet, in canonical order. A layout is replaced, never changed.
Layout: TypeAlias = Mapping[str, Wager]


class Ruling(NamedTuple):
    """What became of one wager: ``net`` is the change in equity, in chips."""

    wager: Wager
    result: Result
    net: int = 0
    becomes: str | None = None

    @property
    def wagered(self) -> int:
        return self.wager.cost if self.result in DECIDED else 0


def in_order(game: Game, wagers: Mapping[str, Wager]) -> Layout:
    return {name: wagers[name] for name in sorted(wagers, key=rulebook(game).order.__getitem__)}


def worth(layout: Layout) -> int:
    """What a layout holds, at face value."""
    chips = 0
    for wager in layout.values():
        chips += wager.cost
    return chips


def pay(game: Game, wager: Wager, decision: Decision) -> Ruling:
    """Turn a decision into chips. This is the one place where a win is rounded."""
    (bet, stake, _), result, odds = wager, decision.result, decision.odds
    assert result is not None
    if odds.numerator < -odds.denominator:
        raise BadValue(f"{bet.name} cannot lose more than its stake")
    net, fraction = divmod(stake * odds.numerator, odds.denominator)
    if fraction and net >= 0 and rulebook(game).rounds_up:
        net += 1
    if bet.prepaid:
        net -= bet.commission(stake) if result in (Result.WIN, Result.LOSE) else 0
    elif net > 0:
        net -= min(bet.commission(stake), net)
    # A win too small to pay the next commission cannot keep the bet up.
    return Ruling(wager, result, net, decision.becomes if net >= 0 else None)


def settle(
    game: Game, state: Any, layout: Layout, event: RandomEvent
) -> tuple[Layout, list[Ruling]]:
    """The layout after an event, and a ruling on each wager that it decided or moved."""
    kept, rulings, travellers = decide(game, state, layout, event)
    # Settle before travelling: the bet already on that spot must be paid first.
    if travellers:
        return arrive(game, kept, travellers), rulings
    return layout if kept == layout else kept, rulings


def decide(
    game: Game, state: Any, layout: Layout, event: RandomEvent
) -> tuple[Layout, list[Ruling], list[Wager]]:
    """The wagers that stay where they are, the rulings, and the wagers that are on their way."""
    kept: dict[str, Wager] = {}
    rulings: list[Ruling] = []
    travellers: list[Wager] = []
    book = rulebook(game)
    recall = book.recall
    # Something that is quicker to hash than a state and an event.
    occasion = recall.get((state, event.name)) or book.remember((state, event.name), object())
    for name, wager in layout.items():
        bet, stake, call = wager
        if bet.progress is not None:
            stays, ruling = _fate(game, state, wager, event)
        elif fate := recall.get(question := (occasion, name, stake, call)):
            stays, ruling = fate
        else:
            stays, ruling = book.remember(question, _fate(game, state, wager, event))
        if ruling is not None:
            rulings.append(ruling)
        if stays is None:
            if ruling is not None and ruling.becomes:
                travellers.append(_travel(game, wager, ruling.becomes))
        elif rulings and bet.base is not None and bet.base not in kept:
            rulings.append(Ruling(stays, Result.RETURNED))
        else:
            kept[name] = stays
    return kept, rulings, travellers


def _fate(
    game: Game, state: Any, wager: Wager, event: RandomEvent
) -> tuple[Wager | None, Ruling | None]:
    """What is left of one wager where it stood, and any ruling on it."""
    bet, stake, call = wager
    decision = bet.settle(event, state)
    if decision is None or not wager.is_working(state):
        return wager, None
    if decision.result is None:
        return Wager(rulebook(game).advanced(bet.name, decision.progress), stake, call), None
    ruling = pay(game, wager, decision)
    if ruling.becomes != bet.name:
        return None, ruling
    return wager if bet.progress is None else Wager(game.bets[bet.name], stake, call), ruling


def short_of(total: Total, state: Any, layout: Layout) -> Layout:
    """The wagers that are to be handed back for not making up a total. Those under way stay."""
    wagers = {name: wager for name, wager in layout.items() if name in total.bets}
    if sum(wager.stake for wager in wagers.values()) >= total.least:
        return {}
    return {name: wager for name, wager in wagers.items() if not wager.bet.under_way(state)}


def without(layout: Layout, gone: Layout) -> Layout:
    """A layout less some of its wagers, and any that stood behind them."""
    kept: dict[str, Wager] = {}
    for name, wager in layout.items():
        if name not in gone and (wager.bet.base is None or wager.bet.base in kept):
            kept[name] = wager
    return kept


def arrive(game: Game, layout: Layout, travellers: Iterable[Wager]) -> Layout:
    """Set these wagers down, on top of any that are there."""
    wagers = dict(layout)
    for wager in travellers:
        there = wagers.get(wager.bet.name)
        wagers[wager.bet.name] = there._replace(stake=there.stake + wager.stake) if there else wager
    return in_order(game, wagers)


def would_win(bet: Bet, event: RandomEvent, state: Any) -> bool:
    """Whether a new, working bet wins this event."""
    if bet.base is not None and bet.refusal(state, 0):
        return False
    decision = bet.settle(event, state)
    return decision is not None and decision.result is Result.WIN


def _travel(game: Game, wager: Wager, name: str) -> Wager:
    if name not in rulebook(game).bets or game.bets[name].prepaid:
        raise BadValue(
            f"{wager.bet.name} cannot travel to {name!r}: that must be the canonical name of a bet "
            "that this house offers, with no commission in advance"
        )
    return Wager(game.bets[name], wager.stake)


def run_out(state: Any, layout: Layout) -> Layout:
    """What plays on after a session has stopped: the bets that are part-way, all working."""
    kept: dict[str, Wager] = {}
    for name, wager in layout.items():
        bet = wager.bet
        if bet.under_way(state) and (bet.base is None or bet.base in kept):
            kept[name] = wager._replace(call=True) if bet.can_be_called else wager
    return kept
