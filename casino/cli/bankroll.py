"""``casino bankroll``: how much money a strategy needs."""

from typing import Any

import attrs
import click

from casino.cli import catalogue, output, run_options
from casino.cli.house import game_argument, rules_options
from casino.core import Game
from casino.core._notices import gathering


@click.command(
    help="Find how much money a strategy needs.\n\nThe answer is exact where that fits. Otherwise "
    "it is simulated, and has an interval." + run_options.STRATEGY_HELP
)
@game_argument
@click.argument("strategy")
@click.option(
    "--events",
    type=click.IntRange(min=1),
    help=f"The rolls or spins that the money must last.  [default: {run_options.DEFAULT_EVENTS}]",
)
@run_options.hours_option
@click.option(
    "--risk", metavar="CHANCE", default="5%", help="The chance of ruin to accept, as 5% or 0.05."
)
@click.option("--unit", metavar="AMOUNT", help="Round the answer up to a multiple of this.")
@click.option(
    "--sessions",
    "n",
    type=click.IntRange(min=1),
    help="How many to simulate.  [default: 2,000, or more for a small risk]",
)
@run_options.seed_option
@run_options.workers_option
@output.json_option
@output.pace_option
@rules_options
def bankroll(
    game: Game,
    strategy: str,
    events: int | None,
    hours: str | None,
    pace: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    from casino import search

    events = run_options.events_of(events, hours, pace or game.events_per_hour)
    if events is None:
        events = run_options.DEFAULT_EVENTS
    chosen = catalogue.strategy(strategy, game)
    # The report lists its own warnings.
    with output.progress_bar(total=None) as progress, gathering():
        need = search.bankroll_needed(game, chosen, events, progress=progress, **options)
    if need.why_no_in_full:
        # The reason may suggest a Python argument, and the user needs the flag.
        reason = need.why_no_in_full.replace("give n=", "give --sessions ")
        need = attrs.evolve(need, why_no_in_full=reason)
    if as_json:
        output.print_json(need.to_dict())
    else:
        click.echo(f"{game}\n\n{need}")
