"""What she may choose from: which bets, in what steps, and how many at once."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import lcm
from typing import Any, NamedTuple

from casino.core import BadValue, Bet, BetRefused, Game, quote
from casino.core.game import coin_of, events_that_matter, rulebook
from casino.core.options import words

# A game with more states than this is not searched for symmetry.
_MOST_STATES = 200


class Menu(NamedTuple):
    """``unit`` is in chips."""

    game: Game
    bets: tuple[Bet, ...]
    unit: int
    at_once: int

    @classmethod
    def of(cls, game: Game, bets: tuple[Bet, ...], unit: int, at_once: int) -> "Menu":
        # Beside another bet, a straight inside it differs from one outside it.
        return cls(game, _one_of_each_kind(game, bets) if at_once == 1 else bets, unit, at_once)

    def stakes(self, state: Any, bet: Bet, base: int, purse: int) -> range:
        """The stakes within the limits, up to ``purse``. ``base`` is the stake on its base."""
        step = lcm(self.unit, bet.parts)
        least, most = rulebook(self.game).range_alone(bet, state, base)
        most = purse if most is None else min(most, purse)
        return range(max(least + -least % step, step), most + 1, step)


def named(game: Game, names: str | Iterable[str] | None) -> tuple[Bet, ...]:
    """The bets that these names, families and spreads stand for, with those they travel to."""
    if names is None:
        chosen = _usual(game)
    elif isinstance(names, Iterable):
        listed = [names] if isinstance(names, str) else names
        chosen = {member for name in listed for member in _members(game, name)}
    else:
        raise BadValue(f"bets must be a list of names, not {quote(names)}")
    bets = {name: bet for name, bet in game.bets.items() if {name, bet.placed_as} & chosen}
    for name, bet in bets.items():
        needed = bet.base or bet.placed_as
        if needed not in bets:
            needed = game.bets[needed].placed_as
            raise BadValue(f"{name} needs a bet on {needed} first: add that to the bets")
    if not bets:
        raise BadValue("bets must name at least one bet")
    return tuple(bets.values())


def check_totals(game: Game, bets: tuple[Bet, ...], unit: int, at_once: int) -> None:
    """A menu holds each bet to a whole total, which is wrong where two could share it."""
    for name, least, members in rulebook(game).totals:
        sharing = [bet for bet in bets if bet.name in members]
        together = len(sharing) > 1 and (at_once > 1 or any(bet.base for bet in sharing))
        stakes = (max(unit, game.bet_range(bet, game.first_state)[0]) for bet in sharing)
        if together and min(stakes) < least:
            total = coin_of(game).show(least)
            raise BadValue(
                f"{name} must add up to {total}, and the best play cannot be found where several "
                f"share that: use at_once=1, or a unit of {total} or more"
            )


def _members(game: Game, name: object) -> list[str]:
    spelt = words(name) if isinstance(name, str) else None
    family = [each for each, bet in game.bets.items() if words(bet.family) == spelt]
    try:
        return [*family, *rulebook(game).members(name)]
    except BetRefused as refusal:
        if family:
            return family
        raise BadValue(f"bets: {refusal}") from None


def _usual(game: Game) -> set[str]:
    """The opening bets that take odds, with their odds; failing those, every undivided bet."""
    lines: set[str] = set()
    for name, bet in game.bets.items():
        if bet.base is not None:
            base = game.bets[bet.base]
            if not (base.refusal(game.first_state, 0) or base.under_way(game.first_state)):
                lines |= {base.name, name}
    return lines or {name for name, bet in game.bets.items() if bet.parts == 1} or {*game.bets}


def _one_of_each_kind(game: Game, bets: tuple[Bet, ...]) -> tuple[Bet, ...]:
    """Of bets that are alike by symmetry, as 37 straights on a fair wheel are, the first."""
    events = events_that_matter(game)
    states = [game.first_state]
    for state in states:
        after = dict.fromkeys(game.next_state(state, event) for event, _ in events)
        states += [each for each in after if each not in states]
        if len(states) > _MOST_STATES:
            return bets
    tied = {name for bet in bets if bet.base for name in (bet.name, bet.base)}
    kinds: dict[Hashable, Bet] = {}
    for bet in bets:
        plain = bet.name not in tied and bet.placed_as == bet.name
        kinds.setdefault((plain and _kind(game, bet, states)) or bet.name, bet)
    return tuple(kinds.values())


def _kind(game: Game, bet: Bet, states: list[Any]) -> Hashable:
    """All that matters of a bet that one event decides; for any other, ``None``."""
    if type(bet).commission is not Bet.commission:
        return None
    kind: list[Hashable] = [bet.parts]
    for state in states:
        weights: Counter[Hashable] = Counter()
        for event, weight in events_that_matter(game):
            decision = bet.settle(event, state)
            if decision is None or decision.becomes or not bet.works(state):
                return None
            weights[game.next_state(state, event), decision.odds] += weight
        is_open = bet.refusal(state, 0) is None
        kind += is_open, rulebook(game).range_alone(bet, state), frozenset(weights.items())
    return tuple(kind)
