"""``casino sweep``: trying a strategy at many settings, and ranking them."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import prod
from typing import Any

import click

from casino.cli import catalogue, house, output, run_options
from casino.cli.games import House, kind_of
from casino.cli.house import game_argument
from casino.cli.output import Delivery
from casino.cli.own_code import file_argument, game_files, sharing
from casino.cli.vary import Option, read_vary
from casino.core import Game, Session
from casino.core.strategy import AnyStrategy


def _question(
    given: House, flags: Mapping[str, Any], parts: list[str], options: Mapping[str, Option]
) -> Callable[..., tuple[Game, AnyStrategy, Session]]:
    """The function that gives ``search.sweep`` the game, strategy and session at each point.

    ``flags`` are the command's own options, and a point's values override them.
    """
    unvaried_game = house.game_of(given, flags)
    uses_a_file = any(file_argument(part) for part in parts)
    files = game_files() if uses_a_file else {}

    # A user's file is run once for each set of its options, so that points can share an engine.
    @lru_cache(256)
    def strategy_with(game: Game, *changes: tuple[Option, Any]) -> AnyStrategy:
        varied = [_owned_by(index, changes) for index in range(len(parts))]
        with sharing(files):
            return catalogue.joined(parts, game, varied)

    def question(**point: Any) -> tuple[Game, AnyStrategy, Session]:
        changes = [(options[name], value) for name, value in point.items()]
        game = unvaried_game
        rules = _owned_by("game", changes)
        if rules:
            game = house.game_of(given, flags, rules)
        strategy_changes = [
            (option, value) for option, value in changes if isinstance(option.owner, int)
        ]
        strategy = strategy_with(game, *strategy_changes)
        session = run_options.session_of(given, flags, _owned_by("session", changes))
        return game, strategy, session

    return question


def _owned_by(owner: str | int, changes: Iterable[tuple[Option, Any]]) -> dict[str, Any]:
    """The values of one owner's options, by name."""
    return {option.name: value for option, value in changes if option.owner == owner}


@click.command(
    help="Try a strategy at many settings, and rank them.\n\n--vary names an option of the game, "
    "the strategy or the session. Where two have the same name, say whose it is: game.odds, "
    "strategy.odds, or in a + b, pass-line.stake. It also takes rules, for presets and files, "
    "side-bet, 'payout.field 12', weight.17 and limit.straight=1-30,1-50."
    + run_options.STRATEGY_HELP
)
@game_argument
@click.argument("strategy")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="NAME=VALUES",
    help="Such as stake=10,25,50; or target=400:800:50, which includes 800.",
)
@run_options.rank_options
@click.option("--exact", is_flag=True, help="Solve each point, in place of simulating it.")
@click.option("--top", type=click.IntRange(min=1), default=10, help="How many rows to print.")
@run_options.session_flags
@output.json_option
@output.out_option
@output.plot_option
@output.pace_option
@house.rules_flags
def sweep(
    game: House, strategy: str, vary: tuple[str, ...], exact: bool, top: int, **flags: Any
) -> None:
    from casino import search

    parts = catalogue.parts_of(strategy)
    options, values = read_vary(vary, kind_of(game), parts)
    question = _question(game, flags, parts, options)
    delivery = Delivery(flags["as_json"], flags["out"], flags["plot"], pace=None)
    delivery.check()
    sample = {name: flags[name] for name in ("by", "lowest", "n", "seed", "workers", "engine")}
    method = "exact" if exact else "simulate"
    point_count = prod(map(len, values.values()))
    with output.progress_bar(point_count, "Points") as progress:
        found = search.sweep(question, values, method=method, progress=progress, **sample)
    delivery.write(found, "sweep")
    if delivery.as_json:
        output.print_json(found.to_dict())
    else:
        click.echo(found.to_text(top))
