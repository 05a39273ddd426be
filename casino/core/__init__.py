"""What every game is made of. Nothing here knows of craps or roulette.

Both games are written with the names exported here alone, so a game of yours can do all that
they do.

Read these four files first. They are the model:

- ``event``: one roll or spin, which is a set of outcomes.
- ``outcome``: something that can be bet on, and what it pays.
- ``bet``: the rule that says what an event does to a stake.
- ``game``: one house's events, bets and options.

Then read how a game is played:

- ``table``: seats the players and settles each event.
- ``player``: what one player can see and do.
- ``report``: records of what an event did.
- ``strategy``: code that bets for a player.
- ``progressions``: the Martingale and other betting systems.
- ``session``: the money that a player brings, and when to stop.
- ``randomizer``: draws the events.
- ``felt``: where each bet goes in a picture of the table.

The other files are tools: ``money`` (exact amounts), ``options`` (checking options), ``errors``,
``frozen`` (a read-only dict) and ``_notices`` (warnings).

The sub-packages are private:

- ``_rules``: the index of a game's bets, spreads, limits and nicknames.
- ``_dealer``: moves the chips, and keeps the state of a table and its players.
- ``_talk``: parses a phrase such as "$25 on the field", and carries it out.
- ``_saving``: snapshots of a table, and rules files.
- ``_compat``: keeps the programs and pickles of earlier releases working.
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
