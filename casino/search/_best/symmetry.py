"""Finding bets that are alike by symmetry, as the 37 straights on a fair wheel are."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from casino.core import Bet, Game
from casino.core.game import events_that_matter, rulebook

# A game with more states than this is not searched for symmetry.
_MOST_STATES = 200


def without_duplicates(game: Game, bets: tuple[Bet, ...]) -> tuple[Bet, ...]:
    """The bets, keeping only the first of any that are alike."""
    states = _all_states(game)
    if states is None:
        return bets
    odds_and_bases = {name for bet in bets if bet.base for name in (bet.name, bet.base)}
    first_by_signature: dict[Hashable, Bet] = {}
    for bet in bets:
        signature = None
        if bet.name not in odds_and_bases and bet.placed_as == bet.name:
            signature = _signature(game, bet, states)
        # A bet with no signature is like no other.
        first_by_signature.setdefault(signature or bet.name, bet)
    return tuple(first_by_signature.values())


def _all_states(game: Game) -> list[Any] | None:
    """Every state that the game can reach, or ``None`` if there are too many."""
    events = events_that_matter(game)
    states = [game.first_state]
    # A breadth-first search: the list grows while the loop runs.
    for state in states:
        next_states = dict.fromkeys(game.next_state(state, event) for event, _ in events)
        states += [each for each in next_states if each not in states]
        if len(states) > _MOST_STATES:
            return None
    return states


def _signature(game: Game, bet: Bet, states: list[Any]) -> Hashable:
    """All that matters of a bet that one event always decides. For any other bet, ``None``."""
    if type(bet).commission is not Bet.commission:
        return None
    signature: list[Hashable] = [bet.parts]
    for state in states:
        # The weight of each pair of a next state and a payout.
        weights: Counter[Hashable] = Counter()
        for event, weight in events_that_matter(game):
            decision = bet.settle(event, state)
            if decision is None or decision.becomes or not bet.works(state):
                return None
            weights[game.next_state(state, event), decision.odds] += weight
        can_be_made = bet.refusal(state, 0) is None
        limits = rulebook(game).range_alone(bet, state)
        signature.append((can_be_made, limits, frozenset(weights.items())))
    return tuple(signature)
