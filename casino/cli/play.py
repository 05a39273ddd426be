"""``casino play``: a table in the terminal, which can be saved and resumed."""

import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from random import SystemRandom
from typing import Any

import click
from click.core import ParameterSource

from casino import craps, roulette
from casino._report.render import escape_controls
from casino.cli import best, house, output, run_options
from casino.cli.croupier import Croupier
from casino.cli.games import family_of
from casino.cli.save_file import SaveFile, claim
from casino.core import BetRefused, CasinoError, Game, Player, Reason, Table
from casino.core._saving.rules_file import rules_of
from casino.core._saving.snapshot import under_saved_rules
from casino.core.errors import BadValue
from casino.core.game import rulebook

_TABLES: dict[str, type[Table]] = {"craps": craps.Table, "roulette": roulette.Table}
_PLAYER_NAME = "Player"
_QUIT_WORDS = "quit", "exit", "q"
# The command's parameters that do not set a rule of the game.
_NOT_RULES = {"game", "save", "bankroll", "seed", "advise", "target", "bets", "unit", "at_once"}


@click.command()
@house.game_argument
@run_options.bankroll_option
@click.option("--seed", type=click.IntRange(min=0), help="Makes the table predictable.")
@output.file_option("--save", "Save here after every move, and resume from here if it exists.")
@click.option("--advise", is_flag=True, help="Show the best move for reaching --target.")
@click.option("--target", metavar="AMOUNT", help="With --advise.  [default: twice what you have]")
@best.choice_options
@house.rules_options
def play(
    game: Game, bankroll: str, seed: int | None, save: Path | None, advise: bool, **advice: Any
) -> None:
    """Play at a table in the terminal."""
    if not advise and _typed_options() & advice.keys():
        raise click.UsageError("--target, --bet, --unit and --at-once are for --advise: add that")
    with ExitStack() as held:
        save_file = None
        if save is not None:
            save_file = held.enter_context(claim(save))

        if save_file is not None and save_file.text is not None:
            table, player = _resume(game, save_file.path, save_file.text)
        else:
            table = _new_table(game, seed)
            player = table.add_player(_PLAYER_NAME, bankroll)

        _enable_line_editing()
        croupier = Croupier(table, player)
        if advise:
            croupier.adviser = best.adviser(player, **advice)
        click.echo(f"{table.game}\n\n{croupier.help()}\n")
        _play_until_quit(croupier, save_file)
        _leave(croupier, save_file)


def _play_until_quit(croupier: Croupier, save: SaveFile | None) -> None:
    """Read a line, carry it out and show the table, over and over."""
    _save_and_show(croupier, None, save)
    while True:
        line = _read_line()
        if line in _QUIT_WORDS:
            return
        answer = croupier.answer(line)
        if answer is not None:
            click.echo(answer)
            continue
        try:
            said = croupier.act(line)
        except CasinoError as refusal:
            click.echo(_refusal_text(refusal))
        else:
            _save_and_show(croupier, said, save)


def _read_line() -> str:
    """The next line, in lower case and with single spaces. The end of the input means quit."""
    try:
        line = input("> ")
    except (EOFError, KeyboardInterrupt):
        click.echo()
        return "quit"
    return " ".join(line.lower().split())


def _refusal_text(refusal: CasinoError) -> str:
    text = f"No: {escape_controls(str(refusal))}"
    if isinstance(refusal, BetRefused) and refusal.reason is Reason.UNKNOWN_BET:
        text += " (try 'bets', or 'help')"
    return text


def _save_and_show(croupier: Croupier, said: object, save: SaveFile | None) -> None:
    """Save the table. Then print it, with what the croupier ``said`` and any advice."""
    if save is not None:
        save.write(croupier.table.dumps())
    click.echo(croupier.picture())
    if said:
        click.echo("\n".join(map(escape_controls, str(said).splitlines())))
    if croupier.adviser:
        click.echo(croupier.adviser(croupier.player))


def _leave(croupier: Croupier, save: SaveFile | None) -> None:
    lines = [str(croupier.player)]
    if save is not None:
        # The file may have been changed or removed since the last move.
        save.write(croupier.table.dumps())
        lines.append(f"Saved in {escape_controls(str(save.path))}")
    click.echo("\n".join(lines))


def _enable_line_editing() -> None:
    """Give ``input`` line editing and a history, as importing ``readline`` does."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")


def _table_class(game: Game) -> type[Table]:
    return _TABLES.get(family_of(game), Table)


def _new_table(game: Game, seed: int | None) -> Table:
    """A table. With no seed it uses the operating system's randomness, which is unpredictable."""
    rng = SystemRandom() if seed is None else None
    return _table_class(game)(game, seed, rng=rng)


def _resume(game: Game, save: Path, text: str) -> tuple[Table, Player]:
    """Load the table from the ``text`` of a save, and say which options the save overrides."""
    try:
        # A user's code comes from the command line, and the save is only checked against it.
        own_game = None
        if rulebook(game).has_own_code:
            own_game = under_saved_rules(game, text)
        table = _table_class(game).loads(text, game=own_game)
    except BadValue as error:
        raise BadValue(f"{save}: {error}") from None

    typed = _typed_options()
    if game != table.game:
        typed_a_rule = bool(typed - _NOT_RULES)
        if typed_a_rule:
            raise BadValue(
                f"{save} was played under other rules, {table.game}: leave the rules out"
            )
        if rules_of(game):
            click.echo("The rules are those of the save, which differ from the file's.")
    if len(table.players) != 1:
        raise BadValue(f"{save} has {len(table.players)} players, and this table seats one")

    message = f"Resumed from {escape_controls(str(save))}"
    unused_flags = [f"--{name}" for name in ("bankroll", "seed") if name in typed]
    if unused_flags:
        message += f", not from {' and '.join(unused_flags)}"
    click.echo(message)
    (player,) = table.players.values()
    return table, player


def _typed_options() -> set[str]:
    """The names of the parameters that were typed, rather than left at their defaults."""
    context = click.get_current_context()
    return {
        name
        for name in context.params
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }
