"""Exact odds, computed from the same rules that the table pays by.

The files, in reading order:

- ``bets`` and ``odds_table``: the odds of one bet, and of many.
- ``sessions``: how a session ends. The result is in ``answer``.
- ``states``: the situations of a session, packed into integers.
- ``propagation``: the chance of each situation, from one event to the next.
- ``bankroll``: how much money a strategy needs.
- ``steady_state``: what a strategy loses in the long run. The result is in ``rates``.
- ``limits``, ``forecast`` and ``advice``: refusing a problem that is too large, early and
  with a suggestion.
"""

from casino.exact.answer import Answer
from casino.exact.bankroll import bankroll_needed
from casino.exact.bets import BetOdds, bet_odds, house_edge
from casino.exact.limits import TooLarge
from casino.exact.odds_table import OddsTable, odds_table
from casino.exact.rates import LongRun
from casino.exact.sessions import solve
from casino.exact.steady_state import long_run

__all__ = [
    "Answer",
    "BetOdds",
    "LongRun",
    "OddsTable",
    "TooLarge",
    "bankroll_needed",
    "bet_odds",
    "house_edge",
    "long_run",
    "odds_table",
    "solve",
]
