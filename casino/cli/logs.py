"""The commands that read a log of real rolls or spins: replay and fairness."""

from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from casino import roulette
from casino._report import render
from casino.cli import catalogue, output, run_options
from casino.cli.games import family_of
from casino.cli.house import Command, game_argument, rules_options, wheel_is_open
from casino.core import Game
from casino.core._notices import gathering

if TYPE_CHECKING:
    from casino.history import Log

# The most lines that were passed over to list in a report.
_MOST_SHOWN = 5
# The options that say how to read the file.
_READING = "column", "form", "sheet", "rename", "skip_bad", "newest_first"


def _renames(context: click.Context, flag: click.Parameter, given: list[str]) -> dict[str, str]:
    """Read each ``--rename OLD=NEW``."""
    renames: dict[str, str] = {}
    for pair in given:
        old, _, new = pair.rpartition("=")
        has_another_meaning = old in renames and renames[old] != new
        if not old or not new or has_another_meaning:
            raise click.BadParameter("give each word one meaning, as in --rename=-1=00")
        renames[old] = new
    return renames


_log_flags = run_options.all_of(
    click.argument("file", type=click.Path(allow_dash=True)),
    click.option(
        "--column", help="The name or number of the column to read; two, for dice; or all."
    ),
    click.option(
        "--form",
        type=click.Choice(["faces", "totals", "counts", "events"]),
        help="For a file that could be read in two ways.",
    ),
    click.option("--sheet", help="The sheet of a workbook, or the key of a JSON list."),
    click.option(
        "--rename",
        multiple=True,
        metavar="OLD=NEW",
        callback=_renames,
        help="What a word in the file stands for, as in --rename=-1=00.",
    ),
    click.option("--skip-bad", is_flag=True, help="Leave out and list the lines with slips."),
    click.option(
        "--newest-first/--oldest-first", default=None, help="The order of the file's events."
    ),
    click.option("--seed", type=click.IntRange(min=0), default=0, help="For the random logs."),
)


def log_options(command: Command) -> Command:
    """Add the file and its options. The command gets how to read it as one dict, ``reading``."""

    @wraps(command)
    def with_reading(**given: Any) -> Any:
        reading = {name: given.pop(name) for name in _READING}
        return command(reading=reading, **given)

    return _log_flags(with_reading)


@click.command()
@game_argument
@click.argument("strategy")
@log_options
@run_options.bankroll_option
@run_options.target_option
@run_options.floor_option
@run_options.hard_floor_option
@run_options.trailing_option
@click.option("--sessions", "n", type=click.IntRange(min=1), help="How many random logs.")
@run_options.engine_option
@click.option("--ledger/--no-ledger", "entries", default=True, help="Print every event.")
@output.json_option
@output.out_option
@output.pace_option
@rules_options
def replay(
    game: Game,
    strategy: str,
    file: str,
    reading: dict[str, Any],
    entries: bool,
    as_json: bool,
    out: Path | None,
    pace: float | None,
    **options: Any,
) -> None:
    """Play a strategy through a log of real rolls or spins."""
    from casino import history

    if out and out.exists() and Path(file).exists() and out.samefile(file):
        raise click.UsageError("--out would overwrite the log")
    log = _open(game, file, reading, tallies=False)
    # The report lists its own warnings.
    with gathering():
        ledger = history.replay(game, catalogue.strategy(strategy, game), log, **options)
    if out:
        output.write_rows(ledger, out)
    if as_json:
        _print_json(log, ledger.to_dict(pace))
    else:
        _print_text(game, log, ledger.to_text(pace, entries=entries))


@click.command()
@game_argument
@log_options
@output.json_option
@rules_options
def fairness(game: Game, file: str, reading: dict[str, Any], seed: int, as_json: bool) -> None:
    """Test whether a log looks like fair dice or a fair wheel."""
    from casino import history
    from casino.history.basis import basis_of
    from casino.history.bias import run_tests
    from casino.history.counts import tally
    from casino.history.order import OrderRecord
    from casino.history.which_wheel import wheel_shown

    log = _open(game, file, reading, tallies=True)
    wheel_json = {}
    if wheel_is_open():
        # The largest wheel has every pocket that a log may show.
        record = OrderRecord()
        counts = tally(roulette.Game(wheel="triple zero"), log, record)
        shown = wheel_shown(game, counts)
        tested = run_tests(shown.game, counts, record, basis_of(log), seed)
        wheel_json["wheel_shown"] = shown.to_dict()
        if not as_json:
            click.echo(f"{shown}\n")
    else:
        tested = history.fairness(game, log, seed=seed)
    if as_json:
        _print_json(log, wheel_json | tested.to_dict())
    else:
        _print_text(game, log, str(tested))


def _open(game: Game, file: str, reading: dict[str, Any], *, tallies: bool) -> "Log[Any]":
    """Open the log. With ``tallies``, the file may hold counts in place of a sequence."""
    from casino.history._reading.reader import Options
    from casino.history.counts import reader_for

    if reading["form"] in ("faces", "totals") and family_of(game) != "craps":
        raise click.UsageError(f"--form {reading['form']} is for rolls, not for {game.event_noun}s")
    return reader_for(game).open(file, Options(**reading), tallies)


def _print_json(log: "Log[Any]", answer: dict[str, Any]) -> None:
    """Print the answer, with an account of how the file was read."""
    how_read = {
        "form": log.form,
        "count": log.count,
        "passed_over": [{"line": number, "text": text} for number, text in log.passed_over],
        "passed_over_count": log.passed_over_count,
        "skipped": [{"line": number, "text": text} for number, text in log.skipped],
    }
    output.print_json({"log": how_read, **answer})


def _print_text(game: Game, log: "Log[Any]", answer: str) -> None:
    """Print an account of how the file was read, and then the answer."""
    lines = [f"Read {log.count:,} {game.event_noun}s: {log.form}"]
    lines += [f"Passed over {line}" for line in log.passed_over[:_MOST_SHOWN]]
    if log.passed_over_count > _MOST_SHOWN:
        lines.append(f"Passed over {log.passed_over_count - _MOST_SHOWN:,} more lines")
    lines += [f"Skipped {line}" for line in log.skipped]
    click.echo("\n".join([*map(render.escape_controls, lines), "", answer]))


COMMANDS = replay, fairness
