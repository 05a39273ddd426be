"""The commands that answer a question: simulate, compare, solve, long-run, odds, strategies.

Each report lists its own warnings. So the library runs inside ``gathering``, which stops Python
from printing them a second time.
"""

from collections.abc import Mapping
from typing import Any

import click

from casino.cli import additions, catalogue, output
from casino.cli.built_ins import BUILT_IN, BuiltIn
from casino.cli.games import GAMES, GameName, House, family_of
from casino.cli.house import game_argument, rules_options
from casino.cli.output import Delivery
from casino.cli.run_options import STRATEGY_HELP, rank_options, session_options
from casino.core import Game, Session
from casino.core._notices import gathering
from casino.core.options import as_data


@click.command(help="Simulate many sessions of a strategy." + STRATEGY_HELP)
@game_argument
@click.argument("strategy")
@session_options
@additions.show_option
@rules_options
def simulate(
    game: Game, strategy: str, session: Session, delivery: Delivery, **sample: Any
) -> None:
    from casino import sim

    delivery.check(rows=sample["n"])
    additions.check_trip(game, session, delivery.days, delivery.trip_bankroll)
    additions.check_show(delivery.show, sample["n"])
    chosen = catalogue.strategy(strategy, game)
    per_session = bool(delivery.out) or delivery.show is not None
    with output.progress_bar(sample["n"]) as progress, gathering():
        results = sim.simulate(
            game, chosen, session, per_session=per_session, progress=progress, **sample
        )
    delivery.send(results, "finals", "paths", "survival")


@click.command(help="Rank several strategies on the same dice." + STRATEGY_HELP)
@game_argument
@click.argument("strategies", metavar="STRATEGY STRATEGY...", nargs=-1)
@rank_options
@session_options
@rules_options
def compare(
    game: Game, strategies: tuple[str, ...], session: Session, delivery: Delivery, **sample: Any
) -> None:
    from casino import sim
    from casino.sim.run import MOST_SESSIONS_KEPT

    has_repeats = len(set(strategies)) < len(strategies)
    if len(strategies) < 2 or has_repeats:
        raise click.UsageError("give two or more different strategies")
    delivery.check(rows=sample["n"] * len(strategies))
    additions.check_trip(game, session, delivery.days, delivery.trip_bankroll)
    by_name = {name: catalogue.strategy(name, game) for name in strategies}
    # To see what luck the strategies shared, any figure but the net needs each session's results.
    needs_pairing = sample["by"] != "net"
    can_keep_all = sample["n"] * len(by_name) <= MOST_SESSIONS_KEPT
    per_session = bool(delivery.out) or (needs_pairing and can_keep_all)
    with output.progress_bar(sample["n"]) as progress, gathering():
        compared = sim.compare(
            game, by_name, session, per_session=per_session, progress=progress, **sample
        )
    delivery.send(compared, "comparison", "survival")


@click.command(
    help="Solve a session of a strategy exactly.\n\nIt takes the arguments of simulate but for "
    "--show, and has no use for those that control the sample." + STRATEGY_HELP
)
@game_argument
@click.argument("strategy")
@session_options
@rules_options
def solve(game: Game, strategy: str, session: Session, delivery: Delivery, **sample: Any) -> None:
    from casino import exact

    delivery.check()
    additions.check_trip(game, session, delivery.days, delivery.trip_bankroll)
    chosen = catalogue.strategy(strategy, game)
    with gathering():
        answer = exact.solve(game, chosen, session)
    delivery.send(answer, "finals", "survival")


@click.command(
    "long-run",
    help="Solve what a strategy loses in the long run.\n\nIts bankroll is bottomless, so it must "
    "neither read its bankroll nor leave." + STRATEGY_HELP,
)
@game_argument
@click.argument("strategy")
@output.json_option
@output.pace_option
@rules_options
def long_run(game: Game, strategy: str, as_json: bool, pace: float | None) -> None:
    from casino import exact

    chosen = catalogue.strategy(strategy, game)
    with gathering():
        found = exact.long_run(game, chosen)
    Delivery(as_json, out=None, plot=None, pace=pace).send(found)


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
    entries = []
    for name, built_in in BUILT_IN.items():
        if game is None or built_in.game in (None, family_of(game)):
            entries.append(_entry(name, built_in, game))
    if as_json:
        output.print_json(entries)
        return
    for entry in entries:
        click.echo(f"{_as_argument(entry['name'], entry['options'])}  ({entry['game']})")
        click.echo(click.wrap_text(entry["about"], initial_indent="    ", subsequent_indent="    "))


def _entry(name: str, built_in: BuiltIn, asked_for: House | None) -> dict[str, Any]:
    """What ``casino strategies`` says about one strategy, ready for ``json.dumps``."""
    # The default bet depends on the game. A strategy for any game shows that of craps, by default.
    house = asked_for or GAMES["craps"]
    if built_in.game is not None:
        house = GAMES[built_in.game]
    defaults = built_in.options(catalogue.usual_bet(house))
    return {
        "name": name,
        "game": built_in.game or "any",
        "about": built_in.about,
        "options": {option: as_data(value) for option, value in defaults.items()},
    }


def _as_argument(name: str, options: Mapping[str, Any]) -> str:
    """A strategy as it would be typed: ``pass-line:stake=10,odds=0``."""
    if not options:
        return name
    pairs = [f"{option}={str(value).lower()}" for option, value in options.items()]
    return f"{name}:{','.join(pairs)}"


COMMANDS = simulate, compare, solve, long_run, odds, strategies
