"""What every game is made of. Nothing here knows of craps or roulette.

Those two are written with these names alone, so a game of yours can do all that they do.
"""

from casino.core import money, options
from casino.core._compat.missing_fields import default_if_unset
from casino.core.bet import Bet, CompoundBet, Decision, OutcomeBet, Range, Result
from casino.core.errors import BadValue, BetRefused, CasinoError, Reason, quote
from casino.core.event import RandomEvent
from casino.core.felt import Area, Felt
from casino.core.frozen import FrozenDict
from casino.core.game import Game
from casino.core.money import Amount
from casino.core.outcome import Outcome
from casino.core.player import Player
from casino.core.randomizer import Randomizer
from casino.core.report import Limits, Report, Settlement
from casino.core.session import Session, Stop
from casino.core.strategy import Strategy
from casino.core.table import Table

__all__ = [
    "Amount",
    "Area",
    "BadValue",
    "Bet",
    "BetRefused",
    "CasinoError",
    "CompoundBet",
    "Decision",
    "Felt",
    "FrozenDict",
    "Game",
    "Limits",
    "Outcome",
    "OutcomeBet",
    "Player",
    "RandomEvent",
    "Randomizer",
    "Range",
    "Reason",
    "Report",
    "Result",
    "Session",
    "Settlement",
    "Stop",
    "Strategy",
    "Table",
    "default_if_unset",
    "money",
    "options",
    "quote",
]
