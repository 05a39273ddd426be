"""The command itself, and how it ends: an error is one line, never a traceback."""

import io
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import NoReturn

import click

from casino import __version__
from casino._report.render import printable
from casino.cli import best, logs, play, questions, sweeping
from casino.core import CasinoError
from casino.craps import rounds as classic

# The library's errors name its arguments; here they should name the flags.
_FLAGS = {
    r'\b(column|form|engine|sheet)="([^" ]*)"': r"--\1 \2",
    r'\bsheet="': '--sheet "',
    r'\brename=\{"([^"]*)": "00"\}': r"--rename=\1=00",
    r"\bskip_bad=True": "--skip-bad",
    r"\bnewest_first=True": "--newest-first",
    r"\bnewest_first=False": "--oldest-first",
    r"\bhistory\.read_counts\b": "casino fairness --form counts",
    r"\b(column|form|events|hands)=(?![\w'])": r"--\1",
    r"\bmax_events=": "--max-events",
    r"\bsim\.simulate\b": "casino simulate",
    r"give it a Session, and use": "use",
    r"\bexact\.solve\b( with a Session)?": "casino solve",
    r"\brun_out=False": "--no-run-out",
    r"pass per_session=False": "leave out --out",
    "pass game= to loads": "name the game's file, as in my_game.py:Name",
    "game= differs": "this game differs",
    r"\. To see it again: sim\.replay.*": "",
}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="casino")
def casino() -> None:
    """Craps and roulette: play them, simulate a strategy, or get the exact odds."""


@casino.command()
@click.option("--seed", type=click.IntRange(min=0), help="Repeats a run.")
def rounds(seed: int | None) -> None:
    """Play rounds of the pass line, and count the wins."""
    classic.main(seed)


for command in (*questions.COMMANDS, sweeping.sweep, best.best, *logs.COMMANDS, play.play):
    casino.add_command(command)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command with these ``arguments``, or else the program's own, and exit."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            with suppress(io.UnsupportedOperation):
                stream.reconfigure(errors="replace")
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again on the way out, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except (KeyboardInterrupt, click.Abort):
        status = _fail("interrupted", 130)
    except click.ClickException as error:
        status = _fail(error.format_message(), error.exit_code)
    except Exception as error:
        status = _fail(_explain(error), 1)
    sys.exit(status)


def _run(arguments: Sequence[str] | None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        context = casino.make_context("casino", words, obj=sys.stdout)
        # What a user's strategy prints must not get into the JSON.
        printed = sys.stderr if "--json" in words else sys.stdout
        with context, redirect_stdout(printed):
            casino.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    return 0


def _explain(error: Exception) -> str:
    message = str(error) if isinstance(error, CasinoError) else f"{type(error).__name__}: {error}"
    message = ". ".join([message + _place(error), *getattr(error, "__notes__", [])])
    for argument, flag in _FLAGS.items():
        message = re.sub(argument, flag, message)
    return message


def _place(error: Exception) -> str:
    """Where in the user's own code it happened, if it did. A worker sends this as text."""
    folders = map(sysconfig.get_path, ("stdlib", "purelib", "scripts"))
    ours = str(Path(__file__).parents[1]), *folders, "<"
    text = "".join(traceback.format_exception(error)).replace("<dynamic-code>", "your file")
    frames = re.findall(r'File "(.+)", line (\d+)', text)
    theirs = [f" ({file}, line {line})" for file, line in frames if not file.startswith(ours)]
    return "" if isinstance(error, SyntaxError) else "".join(theirs[-1:])


def _fail(message: str, status: int) -> int:
    click.echo(f"casino: {printable(' '.join(message.split()))}", err=True)
    return status
