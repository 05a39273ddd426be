"""The options that several commands share, to describe a session, a sample and a ranking."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import wraps
from typing import Any

import click

from casino.cli import additions, output
from casino.cli.games import House
from casino.cli.house import Command
from casino.cli.output import Delivery
from casino.core import Session
from casino.core.frozen import FrozenDict
from casino.core.money import positive

_COUNT = click.IntRange(min=1)
_STOPS = ("events", "hands", "target", "floor", "trailing")
#: The options that describe a session.
SETTINGS = (*_STOPS, "hours", "bankroll", "hard_floor", "finish_hand", "run_out", "max_events")
# How long a session lasts if no option says when to stop.
DEFAULT_EVENTS = 200
#: The end of the help of each command that takes a strategy.
STRATEGY_HELP = """

A STRATEGY is a name from 'casino strategies' with any options, as in pass-line:stake=5,odds=max;
or my_file.py:name; or several joined by +. In place of craps or roulette, my_game.py:Name is a
game of your own.
"""

bankroll_option = click.option(
    "--bankroll", metavar="AMOUNT", default="1000", help="The money brought."
)
target_option = click.option("--target", metavar="AMOUNT", help="Stop with this much or more.")
floor_option = click.option("--floor", metavar="AMOUNT", help="Stop with this much or less.")
hard_floor_option = click.option(
    "--hard-floor", is_flag=True, help="Never stake the money below --floor."
)
trailing_option = click.option("--trailing", metavar="AMOUNT", help="Stop this far below the peak.")
hours_option = click.option(
    "--hours", metavar="N", help="In place of --events: so many hours, at --pace."
)
seed_option = click.option("--seed", type=click.IntRange(min=0), help="Repeats a run.")
workers_option = click.option("--workers", type=int, help="Processes to use; -1 for one a core.")
engine_option = click.option(
    "--engine",
    type=click.Choice(["auto", "numba", "numpy", "table"]),
    default="auto",
    help="Only table can play a strategy that keeps memory outside itself.",
)

_SESSION = (
    bankroll_option,
    click.option(
        "--events",
        type=_COUNT,
        help="Stop after so many rolls or spins.  [default: 200, if there is no other stop]",
    ),
    hours_option,
    click.option("--finish-hand", is_flag=True, help="Then play on to the end of the hand."),
    click.option("--hands", type=_COUNT, help="Stop after so many shooters or spins."),
    target_option,
    floor_option,
    hard_floor_option,
    trailing_option,
    click.option("--run-out/--no-run-out", default=True, help="Play out bets that are part-way."),
    click.option(
        "--max-events",
        type=_COUNT,
        help="Give up on a session that passes this.  [default: 1,000,000]",
    ),
)
_SAMPLE = (
    click.option("--sessions", "n", type=_COUNT, default=10_000, help="How many to simulate."),
    seed_option,
    workers_option,
    engine_option,
)
_REPORT = (
    output.json_option,
    output.by_bet_option,
    additions.days_option,
    additions.trip_bankroll_option,
    output.out_option,
    output.plot_option,
    output.pace_option,
)


def events_of(events: int | None, hours: str | None, pace: float) -> int | None:
    """The events that ``--events`` or ``--hours`` asks for. Hours give the nearest count from 1."""
    if hours is None:
        return events
    if events is not None:
        raise click.UsageError("give --hours or --events, not both")
    in_hours = Fraction(positive(hours, "--hours")) * Fraction(pace)
    return max(round(in_hours), 1)


def session_of(
    kind: House, flags: Mapping[str, Any], varied: Mapping[str, Any] = FrozenDict()
) -> Session:
    """The session that these flags ask for. A sweep's ``varied`` options override them."""
    typed = {name: varied.get(name, flags[name]) for name in SETTINGS}
    pace = flags["pace"] or kind.events_per_hour
    typed["events"] = events_of(typed["events"], typed.pop("hours"), pace)
    settings = {name: value for name, value in typed.items() if value is not None}
    if not any(stop in settings for stop in _STOPS):
        settings["events"] = DEFAULT_EVENTS
    return Session(**settings)


def all_of(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator that adds all these options, which the help then lists in this order."""

    def add_options(command: Command) -> Command:
        # Decorators apply from the bottom up.
        for add_option in reversed(options):
            command = add_option(command)
        return command

    return add_options


#: Adds the options of a session and of a sample. The command gets them raw.
session_flags = all_of(*_SESSION, *_SAMPLE)
#: Adds ``by`` and ``lowest``.
rank_options = all_of(
    click.option(
        "--rank",
        "by",
        metavar="FIGURE",
        default="net",
        help="The highest is best of net, mean, median, p_profit, p_target, p_kept_target, "
        "wagered, events and peak; and the lowest of p_ruin, stdev, edge, loss_per_hour, "
        "drawdown and worst_drawdown.",
    ),
    click.option("--lowest/--highest", default=None, help="Say which end is the best."),
)


def session_options(command: Command) -> Command:
    """Add a run's options. The command gets a ``session``, a ``delivery``, and the sample's."""

    @wraps(command)
    def with_session(**options: Any) -> Any:
        session = session_of(options["game"], options)
        # Only simulate has --show.
        delivery = Delivery(**{name: options.pop(name, None) for name in Delivery._fields})
        others = {name: value for name, value in options.items() if name not in SETTINGS}
        return command(session=session, delivery=delivery, **others)

    return all_of(session_flags, *_REPORT)(with_session)
