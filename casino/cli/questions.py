"""The commands that answer a question: simulate, compare, solve, long-run, odds, strategies."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce, wraps
from typing import Any

import click

from casino.cli import catalogue, output
from casino.cli.games import GAMES, GameName, House, family_of
from casino.cli.house import Command, game_argument, rules_options
from casino.cli.output import Delivery
from casino.core import Game, Session
from casino.core._notices import gathering as _warnings_in_report
from casino.core.frozen import FrozenDict
from casino.core.money import positive
from casino.core.options import as_data

_COUNT = click.IntRange(min=1)
_STOPS = ("events", "hands", "target", "floor", "trailing")
SETTINGS = (*_STOPS, "hours", "bankroll", "hard_floor", "finish_hand", "run_out", "max_events")
STRATEGY = """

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
    click.option("--hours", metavar="N", help="In place of --events: so many hours, at --pace."),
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
_SAMPLE = {
    "n": click.option("--sessions", "n", type=_COUNT, default=10_000, help="How many to simulate."),
    "seed": click.option("--seed", type=click.IntRange(min=0), help="Repeats a run."),
    "workers": click.option("--workers", type=int, help="Processes to use; -1 for one a core."),
    "engine": engine_option,
}
_REPORT = (
    output.json_option,
    output.by_bet_option,
    output.out_option,
    output.plot_option,
    output.pace_option,
)


def _events_in(hours: str, pace: float) -> int:
    """To the nearest event, and one at least."""
    return max(round(Fraction(positive(hours, "--hours")) * Fraction(pace)), 1)


def session_of(
    kind: House, flags: Mapping[str, Any], varied: Mapping[str, Any] = FrozenDict()
) -> Session:
    """The session that these flags ask for. A sweep's ``varied`` options override them."""
    typed = {name: varied.get(name, flags[name]) for name in SETTINGS}
    settings = {name: value for name, value in typed.items() if value is not None}
    if (hours := settings.pop("hours", None)) is not None:
        if "events" in settings:
            raise click.UsageError("give --hours or --events, not both")
        settings["events"] = _events_in(hours, flags["pace"] or kind.events_per_hour)
    if not settings.keys() & _STOPS:
        settings["events"] = 200
    return Session(**settings)


def _all_of(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda so_far, add: add(so_far), reversed(options), command)


session_flags = _all_of(*_SESSION, *_SAMPLE.values())
rank_options = _all_of(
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
    """Add a run's options. Hand the command a ``session``, and where to send its answer."""

    @wraps(command)
    def with_session(**options: Any) -> Any:
        session = session_of(options["game"], options)
        delivery = Delivery(*map(options.pop, Delivery._fields))
        others = {name: value for name, value in options.items() if name not in SETTINGS}
        return command(session=session, delivery=delivery, **others)

    return _all_of(session_flags, *_REPORT)(with_session)


@click.command(help="Simulate many sessions of a strategy." + STRATEGY)
@game_argument
@click.argument("strategy")
@session_options
@rules_options
def simulate(
    game: Game, strategy: str, session: Session, delivery: Delivery, **sample: Any
) -> None:
    from casino import sim

    player = catalogue.strategy(strategy, game)
    with output.progress_bar(sample["n"]) as progress, _warnings_in_report():
        results = sim.simulate(
            game, player, session, per_session=bool(delivery.out), progress=progress, **sample
        )
    delivery.send(results, "finals", "paths", "survival")


@click.command(help="Rank several strategies on the same dice." + STRATEGY)
@game_argument
@click.argument("strategies", metavar="STRATEGY STRATEGY...", nargs=-1)
@rank_options
@session_options
@rules_options
def compare(
    game: Game, strategies: tuple[str, ...], session: Session, delivery: Delivery, **sample: Any
) -> None:
    from casino import sim
    from casino.sim.run import MOST_KEPT

    if len(set(strategies)) < max(len(strategies), 2):
        raise click.UsageError("give two or more different strategies")
    players = {spec: catalogue.strategy(spec, game) for spec in strategies}
    # For any figure but the net, it takes each session to see what luck the strategies shared.
    paired = sample["by"] != "net" and sample["n"] * len(players) <= MOST_KEPT
    kept = paired or bool(delivery.out)
    with output.progress_bar(sample["n"]) as progress, _warnings_in_report():
        compared = sim.compare(
            game, players, session, per_session=kept, progress=progress, **sample
        )
    delivery.send(compared, "comparison", "survival")


@click.command(
    help="Solve a session of a strategy exactly.\n\nIt takes the arguments of simulate, and has "
    "no use for those that control the sample." + STRATEGY
)
@game_argument
@click.argument("strategy")
@session_options
@rules_options
def solve(game: Game, strategy: str, session: Session, delivery: Delivery, **sample: Any) -> None:
    from casino import exact

    player = catalogue.strategy(strategy, game)
    with _warnings_in_report():
        answer = exact.solve(game, player, session)
    delivery.send(answer, "finals", "survival")


@click.command(
    "long-run",
    help="Solve what a strategy loses in the long run.\n\nIts bankroll is bottomless, so it must "
    "neither read its bankroll nor leave." + STRATEGY,
)
@game_argument
@click.argument("strategy")
@output.json_option
@output.pace_option
@rules_options
def long_run(game: Game, strategy: str, as_json: bool, pace: float | None) -> None:
    from casino import exact

    player = catalogue.strategy(strategy, game)
    with _warnings_in_report():
        found = exact.long_run(game, player)
    Delivery(as_json, None, None, pace).send(found)


@click.command()
@game_argument
@click.argument("bets", metavar="[BET]...", nargs=-1)
@click.option(
    "--amount", metavar="AMOUNT", help="Price the named bets at this stake, rounding and all."
)
@output.json_option
@rules_options
def odds(game: Game, bets: tuple[str, ...], amount: str | None, as_json: bool) -> None:
    """Print what bets pay, and their exact house edges.

    Wins is the chance of a win. Rolls, or Spins, is the mean time to a decision, and the next
    column spreads the edge over that time. Stdev is the standard deviation of a decision: like
    the edge, it is for each unit at risk.
    """
    from casino import exact

    if amount is not None and not bets:
        raise click.UsageError("--amount needs the name of a bet")
    table = exact.odds_table(game, bets or None, amount)
    if as_json:
        output.print_json(table.to_dict())
    else:
        click.echo(f"{game}\n\n{table}")


@click.command()
@click.argument("game", type=GameName(), required=False)
@output.json_option
def strategies(game: House | None, as_json: bool) -> None:
    """List the built-in strategies, with their options."""
    usual = game or GAMES["craps"]
    listed: list[dict[str, Any]] = [
        {
            "name": name,
            "game": each.game or "any",
            "about": each.about,
            "options": {
                key: as_data(value)
                for key, value in each.options(
                    catalogue.usual_bet(GAMES.get(each.game or "") or usual)
                ).items()
            },
        }
        for name, each in catalogue.BUILT_IN.items()
        if game is None or each.game in (None, family_of(game))
    ]
    if as_json:
        output.print_json(listed)
        return
    for each in listed:
        options = ",".join(
            f"{name}={str(value).lower()}" for name, value in each["options"].items()
        )
        click.echo(f"{each['name']}{':' * bool(options)}{options}  ({each['game']})")
        click.echo(click.wrap_text(each["about"], initial_indent="    ", subsequent_indent="    "))


COMMANDS = simulate, compare, solve, long_run, odds, strategies
