"""What ``--by-bet``, ``--days`` and ``--show`` add below a report."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from casino.cli.values import number
from casino.core import Game, Session
from casino.core._notices import gathering
from casino.core._saving.values import jsonable
from casino.core.errors import quote
from casino.core.game import coin_of
from casino.core.money import positive

if TYPE_CHECKING:
    from casino.sim import Results

_PICKS = ("worst", "typical", "best")


class Addition(NamedTuple):
    """One more part of a report."""

    #: Its key in the JSON.
    key: str
    #: Whose it is, in a comparison. Otherwise ``None``.
    strategy: str | None
    #: It prints as text, and has ``to_dict``.
    report: Any


def runs_of(answer: Any) -> dict[str | None, Any]:
    """Each run of a comparison by name, from the best. Any other answer has the key ``None``."""
    if isinstance(answer, Mapping):
        comparison: Any = answer
        return {name: comparison[name] for name in comparison.ranking}
    return {None: answer}


# Trips.

days_option = click.option(
    "--days", type=click.IntRange(min=1), help="Add a trip that plays the session once a day."
)
trip_bankroll_option = click.option(
    "--trip-bankroll",
    metavar="AMOUNT",
    help="The money for the whole trip.  [default: --bankroll for each day]",
)


def check_trip(game: Game, session: Session, days: int | None, bankroll: str | None) -> None:
    """Refuse a trip that makes no sense, before a long run rather than after it."""
    from casino._stats.days import MOST_DAYS

    if days is not None and days > MOST_DAYS:
        raise click.UsageError(f"--days may be at most {MOST_DAYS:,}")
    if bankroll is None:
        return
    if days is None:
        raise click.UsageError("--trip-bankroll needs --days")
    coin = coin_of(game)
    brought = coin.chips(positive(bankroll, "--trip-bankroll"), "--trip-bankroll")
    if coin.money(brought) < session.bankroll:
        raise click.UsageError(
            f"--trip-bankroll {bankroll} is less than one day's --bankroll of "
            f"{session.bankroll:f}: bring more, or lower --bankroll"
        )


# One session, event by event.


def _which_session(context: object, option: object, text: str | None) -> int | str | None:
    if text is None:
        return None
    which = number(text.lower())
    if isinstance(which, str) and which not in _PICKS:
        raise click.BadParameter(
            f"give {', '.join(_PICKS)} or a session's number from 0, not {quote(text)}"
        )
    return which


show_option = click.option(
    "--show",
    metavar="WHICH",
    callback=_which_session,
    help="Add one session, event by event: worst, typical, best, or its number from 0.",
)


def check_show(which: int | str | None, sessions: int) -> None:
    """Refuse a session that a run of this size could not show."""
    from casino.sim.run import MOST_SESSIONS_KEPT

    if isinstance(which, int) and which >= sessions:
        raise click.UsageError(
            f"--show {which} is past the last session: they are numbered from 0 to {sessions - 1}"
        )
    if which is not None and sessions > MOST_SESSIONS_KEPT:
        raise click.UsageError(f"--show takes at most {MOST_SESSIONS_KEPT:,} --sessions")


class ShownSession:
    """One session of a run, played again and explained.

    :param which: A word that ``results.pick`` takes, or the session's number.
    """

    def __init__(self, results: "Results", which: int | str) -> None:
        if isinstance(which, str):
            self._number = results.pick(which)
            self._heading = f"The {which} session, number {self._number}"
        else:
            self._number = which
            self._heading = f"Session number {which}"
        # The run's report lists the strategy's warnings already.
        with gathering():
            self._replay = results.replay(self._number)
        self._explanation = self._replay.explain()

    def to_dict(self) -> dict[str, Any]:
        """The session, ready for ``json.dumps``."""
        return {
            "session": self._number,
            "final": jsonable(self._replay.final),
            "events": self._replay.events,
            "stop": jsonable(self._replay.stop),
            "explanation": self._explanation.split("\n"),
        }

    def __str__(self) -> str:
        return f"{self._heading}\n{self._explanation}"
