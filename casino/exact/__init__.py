"""Exact odds, computed from the same rules that the table pays by."""

from casino.exact.answer import Answer
from casino.exact.bankroll import bankroll_needed
from casino.exact.bets import BetOdds, bet_odds, house_edge
from casino.exact.limits import TooLarge
from casino.exact.odds_table import OddsTable, odds_table
from casino.exact.rates import LongRun
from casino.exact.sessions import solve
from casino.exact.steady import long_run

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
