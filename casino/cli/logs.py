"""The commands that read a log of real rolls or spins: replay and fairness."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from casino._sheet import render
from casino.cli import catalogue, output, questions
from casino.cli.games import family_of
from casino.cli.house import Command, game_argument, rules_options, wheel_is_open
from casino.core import Game

if TYPE_CHECKING:
    from casino.history import Log

_MOST_SHOWN = 5


def log_options(command: Command) -> Command:
    forms = click.Choice(["faces", "totals"])
    for option in (
        click.option("--seed", type=click.IntRange(min=0), default=0, help="For the random logs."),
        click.option("--form", type=forms, help="For rolls that could be either."),
        click.option("--column", help="The name or number of the column to read; two, for dice."),
        click.argument("file", type=click.Path(path_type=Path)),
    ):
        command = option(command)
    return command


@click.command()
@game_argument
@click.argument("strategy")
@log_options
@questions.bankroll_option
@questions.target_option
@questions.floor_option
@questions.hard_floor_option
@questions.trailing_option
@click.option("--sessions", "n", type=click.IntRange(min=1), help="How many random logs.")
@questions.engine_option
@click.option("--ledger/--no-ledger", "entries", default=True, help="Print every event.")
@output.json_option
@output.out_option
@output.pace_option
@rules_options
def replay(
    game: Game,
    strategy: str,
    file: Path,
    column: str | None,
    form: str | None,
    entries: bool,
    as_json: bool,
    out: Path | None,
    pace: float | None,
    **options: Any,
) -> None:
    """Play a strategy through a log of real rolls or spins."""
    from casino import history

    if out and out.exists() and file.exists() and out.samefile(file):
        raise click.UsageError("--out would overwrite the log")
    log = _open(game, file, column, form)
    ledger = history.replay(game, catalogue.strategy(strategy, game), log, **options)
    if out:
        ledger.to_csv(out)
    _report(game, log, ledger.to_dict(pace) if as_json else ledger.to_text(pace, entries=entries))


@click.command()
@game_argument
@log_options
@output.json_option
@rules_options
def fairness(
    game: Game, file: Path, column: str | None, form: str | None, seed: int, as_json: bool
) -> None:
    """Test whether a log looks like fair dice or a fair wheel."""
    from casino import history
    from casino.history.which_wheel import wheel_shown

    log = _open(game, file, column, form)
    first = {}
    if wheel_is_open():
        counts = Counter(log)
        shown = wheel_shown(game, counts)
        tested = history.fairness(shown.game, counts.elements(), seed=seed)
        first["wheel_shown"] = shown.to_dict()
        if not as_json:
            click.echo(f"{shown}\n")
    else:
        tested = history.fairness(game, log, seed=seed)
    _report(game, log, first | tested.to_dict() if as_json else str(tested))


def _open(game: Game, file: Path, column: str | None, form: str | None) -> "Log[Any]":
    from casino import history
    from casino.history.named import NamedLog, spins_pockets

    if family_of(game) == "craps":
        return history.read_rolls(file, column=column, form=form)
    if not spins_pockets(game):
        if column is not None or form is not None:
            raise click.UsageError(
                f"a log of {game.name} lists names, so it has no --column or --form"
            )
        return NamedLog(file, game)
    if form is not None:
        raise click.UsageError("--form is for rolls, not for spins")
    return history.read_spins(file, column=column)


def _report(game: Game, log: "Log[Any]", answer: dict[str, Any] | str) -> None:
    """The answer, after an account of how the file was read."""
    if isinstance(answer, dict):
        passed_over = [{"line": number, "text": text} for number, text in log.passed_over]
        read = {"form": log.form, "count": log.count, "passed_over": passed_over}
        output.print_json({"log": read | {"passed_over_count": log.passed_over_count}, **answer})
        return
    lines = [f"Read {log.count:,} {game.event_noun}s: {log.form}"]
    lines += [f"Passed over {line}" for line in log.passed_over[:_MOST_SHOWN]]
    if log.passed_over_count > _MOST_SHOWN:
        lines.append(f"Passed over {log.passed_over_count - _MOST_SHOWN:,} more lines")
    click.echo("\n".join([*map(render.printable, lines), "", answer]))


COMMANDS = replay, fairness
