"""The bets of craps, a file to a family.

The files, in reading order:

- ``base``: what the bets have in common.
- ``line``: pass, come and put, and their don't sides.
- ``odds``: the odds behind those.
- ``numbers``: place, buy, lay, big and hard bets.
- ``props``: the field, the propositions and the hops.
- ``side``: fire, small, tall and all.
- ``optional``: the side bets that only some houses offer.

Each family's file has a class for each rule. It ends with a function that makes the family's bets
for one house, and :func:`all_bets` calls those functions.

To add an optional bet, put its odds in ``pay_table.SIDE_BETS``, its case in ``optional_bets``, and
its name in the docstring of ``Game``.
"""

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

    :param game: A :class:`casino.craps.Game`.
    :param throws: The throws whose outcomes pay the one-roll bets; by default, the game's events.
    """
    for flat in line_bets(game):
        yield flat
        yield from odds_bets(flat)
    yield from number_bets(game)
    yield from prop_bets(game, throws or game.events)
    yield from side_bets(game)
    yield from optional_bets(game)
