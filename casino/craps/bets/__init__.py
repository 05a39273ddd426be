"""The bets of craps, a file to a family."""

from collections.abc import Iterable, Iterator

from casino.core import Bet
from casino.craps.bets.line import line_bets
from casino.craps.bets.numbers import number_bets
from casino.craps.bets.odds import odds_bets
from casino.craps.bets.optional import optional_bets
from casino.craps.bets.props import prop_bets
from casino.craps.bets.side import side_bets
from casino.craps.house_rules import HouseRules
from casino.craps.throws import Throw

__all__ = ["all_bets"]


def all_bets(game: HouseRules, throws: Iterable[Throw] = ()) -> Iterator[Bet]:
    """Every bet of a ``game``, in canonical order: each line bet is followed by its odds.

    :param throws: Those whose outcomes pay the one-roll bets; by default, the game's events.
    """
    for flat in line_bets(game):
        yield flat
        yield from odds_bets(flat)
    yield from number_bets(game)
    yield from prop_bets(game, throws or game.events)
    yield from side_bets(game)
    yield from optional_bets(game)
