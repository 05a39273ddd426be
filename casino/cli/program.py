"""The entry point of the ``casino`` command. An error is shown as one line, never a traceback."""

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
from casino._report.render import escape_controls
from casino.cli import bankroll, best, logs, play, questions, sweeping
from casino.core import BadValue, CasinoError
from casino.craps import rounds as classic

# The exit statuses by which a shell reports these two signals.
_INTERRUPTED = 130
_BROKEN_PIPE = 141

# The library's errors name Python arguments, and a user of the command needs the flags instead.
# Each pattern is replaced in turn.
_FLAGS = {
    r'\b(form|engine)="([^" ]*)"': r"--\1 \2",
    r"crapless=True(?= offers it)": "--crapless",
    r"crapless=False(?= offers it)": "--no-crapless",
    r"(?<=with )side_bets=\[('[^']*')\]": r"--side-bet \1",
    r"(?<=with )wheel=('[^']*')": r"--wheel \1",
    r"(?<=with )zero_rule=('[^']*')": r"--zero-rule \1",
    r"\bskip_bad=True": "--skip-bad",
    r"\bnewest_first=True": "--newest-first",
    r"\bnewest_first=False": "--oldest-first",
    r"\bhistory\.read_counts\b": "casino fairness --form counts",
    r"\b(column|form|sheet|rename|events|hands)=(?![\w'])": r"--\1",
    r"\bgive n=": "give --sessions ",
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


for command in (
    *questions.COMMANDS,
    sweeping.sweep,
    bankroll.bankroll,
    best.best,
    *logs.COMMANDS,
    play.play,
):
    casino.add_command(command)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command with these ``arguments``, or else the program's own, and exit."""
    _replace_unencodable_text()
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again when it exits, and would print an error if the pipe were still there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _BROKEN_PIPE
    except (KeyboardInterrupt, click.Abort):
        status = _fail("interrupted", _INTERRUPTED)
    except click.ClickException as error:
        status = _fail(error.format_message(), error.exit_code)
    except Exception as error:
        status = _report(error)
    sys.exit(status)


def _replace_unencodable_text() -> None:
    """Have the standard streams replace a character that they cannot encode, rather than fail."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            with suppress(io.UnsupportedOperation):
                stream.reconfigure(errors="replace")


def _run(arguments: Sequence[str] | None) -> int:
    """Run the command, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
    words = list(arguments) or ["--help"]
    # What a user's strategy prints must not get into the JSON. So with --json, print() goes to
    # stderr, and the JSON goes to the real stdout, which the context keeps as ``obj``.
    printing_to = sys.stderr if "--json" in words else sys.stdout
    try:
        context = casino.make_context("casino", words, obj=sys.stdout)
        with context, redirect_stdout(printing_to):
            casino.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    return 0


def _report(error: Exception) -> int:
    """Print an error, and return the exit status."""
    message = str(error)
    excerpt = ""
    if isinstance(error, BadValue):
        # After a blank line comes a part of the user's file, which must not be reworded.
        message, _, excerpt = message.partition("\n\n")
    status = _fail(_explain(error, message), 1)
    for line in excerpt.splitlines():
        click.echo(f"  {escape_controls(line)}", err=True)
    return status


def _explain(error: Exception, message: str) -> str:
    """An error's message, with its place and its notes, in the terms of the command line."""
    if not isinstance(error, CasinoError):
        message = f"{type(error).__name__}: {message}"
    notes = getattr(error, "__notes__", [])
    message = ". ".join([message + _place_in_users_code(error), *notes])
    for argument, flag in _FLAGS.items():
        message = re.sub(argument, flag, message)
    return message


def _place_in_users_code(error: Exception) -> str:
    """The last line of the user's own code that ran before the error, or ``""`` if none did."""
    # The message of a SyntaxError has the place already.
    if isinstance(error, SyntaxError):
        return ""
    package = str(Path(__file__).parents[1])
    python_folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "scripts")]
    # Generated code has a file name such as <string>.
    not_the_users = (package, *python_folders, "<")

    # A worker process sends its traceback only as text, so the frames are read from the text.
    text = "".join(traceback.format_exception(error)).replace("<dynamic-code>", "your file")
    frames = re.findall(r'File "(.+)", line (\d+)', text)
    for file, line in reversed(frames):
        if not file.startswith(not_the_users):
            return f" ({file}, line {line})"
    return ""


def _fail(message: str, status: int) -> int:
    """Print the message as one line on stderr, and return the status."""
    one_line = " ".join(message.split())
    click.echo(f"casino: {escape_controls(one_line)}", err=True)
    return status
