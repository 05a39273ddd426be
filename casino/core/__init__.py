"""What every game is made of. Nothing here knows of craps or roulette."""

from casino.core.bet import Bet, CompoundBet, Decision, OutcomeBet, Result
from casino.core.errors import BetRefused, CasinoError, Reason
from casino.core.event import RandomEvent
from casino.core.game import Game
from casino.core.outcome import Outcome
from casino.core.player import Player
from casino.core.report import Limits, Report, Settlement
from casino.core.session import Session, Stop
from casino.core.strategy import Strategy
from casino.core.table import Table

__all__ = [
    "Bet",
    "BetRefused",
    "CasinoError",
    "CompoundBet",
    "Decision",
    "Game",
    "Limits",
    "Outcome",
    "OutcomeBet",
    "Player",
    "RandomEvent",
    "Reason",
    "Report",
    "Result",
    "Session",
    "Settlement",
    "Stop",
    "Strategy",
    "Table",
]
