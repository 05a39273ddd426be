"""What the reporting commands share: JSON, files, pictures, a histogram and a progress bar."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from os.path import realpath
from pathlib import Path
from threading import Timer
from typing import Any, NamedTuple

import click

from casino._report import render, session_report
from casino.cli.additions import Addition, ShownSession, runs_of
from casino.cli.house import Command
from casino.core._saving import files, workbook
from casino.core.money import positive

#: The seconds before a progress bar appears.
PATIENCE = 0.7
_BAR = "\N{FULL BLOCK}"
_HISTOGRAM_BARS = 12
_LONGEST_BAR = 50
_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def _writable(context: object, option: object, path: Path | None) -> Path | None:
    """Check that the file can be written, before a long run rather than after it."""
    if path is None:
        return None
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    files.check_writable(path)
    return path


def _is_workbook(path: Path) -> bool:
    return path.name.lower().endswith(".xlsx")


def _takes_rows(context: object, option: object, path: Path | None) -> Path | None:
    """Check that rows can be written to the file, in the form that its name asks for."""
    if path is not None and _is_workbook(path):
        workbook.check_installed()
    return _writable(context, option, path)


def _drawable(context: object, option: object, path: Path | None) -> Path | None:
    """Check that a picture can be drawn to the file."""
    if path is not None:
        from casino.plot.canvas import require_matplotlib

        if path.suffix.lower() not in _PICTURE_SUFFIXES:
            raise click.BadParameter(f"the name must end in one of {', '.join(_PICTURE_SUFFIXES)}")
        require_matplotlib()
    return _writable(context, option, path)


def _pace(context: object, option: object, pace: str | None) -> float | None:
    if pace is None:
        return None
    return float(positive(pace, "--pace"))


def file_option(
    name: str, help_text: str, check: Callable[..., Any] = _writable
) -> Callable[[Command], Command]:
    """An option that names a file to write."""
    kind = click.Path(dir_okay=False, readable=False, path_type=Path)
    return click.option(name, type=kind, callback=check, help=help_text)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
by_bet_option = click.option("--by-bet", is_flag=True, help="Add what each bet costs in a session.")
out_option = file_option(
    "--out", "Write the rows behind the report to this CSV or .xlsx file.", _takes_rows
)
plot_option = file_option("--plot", "Draw to this .png or .svg file.", _drawable)
pace_option = click.option(
    "--pace", metavar="N", callback=_pace, help="Events an hour.  [default: 100 rolls, 40 spins]"
)


def print_json(data: object) -> None:
    """Print to the real standard output, which ``--json`` keeps for the JSON alone."""
    real_stdout = click.get_current_context().obj
    click.echo(json.dumps(data, indent=2, allow_nan=False), real_stdout)


def write_rows(answer: Any, path: Path) -> None:
    """Write an answer's rows: as a workbook if the name ends in .xlsx, and otherwise as CSV."""
    if _is_workbook(path):
        answer.to_csv(files.WorkbookPath(path))
    else:
        answer.to_csv(path)


class Delivery(NamedTuple):
    """Where a command's answer is to go, and in what form.

    A ``pictures`` argument holds the names of functions in :mod:`casino.plot`.
    """

    as_json: bool
    #: The CSV file or workbook to write, if any.
    out: Path | None
    #: The picture file to write, if any.
    plot: Path | None
    #: Events an hour, or ``None`` for the game's usual pace.
    pace: float | None
    #: Whether to add what each bet costs.
    by_bet: bool = False
    #: The days of a trip to add, if any.
    days: int | None = None
    #: The money for that trip, or ``None`` for the session's bankroll for each day.
    trip_bankroll: str | None = None
    #: The session to add, if any: its number, or a word that ``results.pick`` takes.
    show: int | str | None = None

    def check(self, rows: int = 0) -> None:
        """Before the work starts, refuse files that could not be written after it.

        :param rows: How many rows the answer will have, if that is known.
        """
        if self.out and _is_workbook(self.out):
            workbook.check_fits(rows)
        if self.out and self.plot and realpath(self.out) == realpath(self.plot):
            raise click.UsageError(f"--out and --plot both name {self.out}: give each its own file")

    def write(self, answer: Any, *pictures: str) -> None:
        """Write the files that were asked for."""
        if self.out:
            write_rows(answer, self.out)
        if self.plot:
            draw(self.plot, answer, pictures)

    def send(self, answer: Any, *pictures: str) -> None:
        """Write the files that were asked for, and print the report."""
        additions = list(self._additions(answer))
        self.write(answer, *pictures)

        why_slow = getattr(answer, "why_slow", None)
        if why_slow:
            click.echo(f"casino: this was slow: {render.escape_controls(why_slow)}", err=True)
        # A simulation's report belongs to its summary. Every other answer has its own.
        figures = answer.summary() if hasattr(answer, "summary") else answer
        if self.as_json:
            self._print_json(figures, additions)
            return
        click.echo(figures.to_text(self.pace))
        if sys.stdout.isatty() and "finals" in pictures:
            click.echo("\n" + histogram(figures))
        for addition in additions:
            click.echo()
            if addition.strategy is not None:
                click.echo(render.escape_controls(addition.strategy))
            click.echo(str(addition.report))

    def _additions(self, answer: Any) -> Iterator[Addition]:
        if self.by_bet:
            for name, table in _costs(answer).items():
                yield Addition("by_bet", name, table)
        if self.days is not None:
            for name, run in runs_of(answer).items():
                yield Addition("trip", name, run.trip(self.days, self.trip_bankroll))
        if self.show is not None:
            yield Addition("shown", None, ShownSession(answer, self.show))

    def _print_json(self, figures: Any, additions: list[Addition]) -> None:
        data = figures.to_dict(self.pace)
        for key, strategy, report in additions:
            if strategy is None:
                data[key] = report.to_dict()
            else:
                data["strategies"][strategy][key] = report.to_dict()
        print_json(data)


def _costs(answer: Any) -> dict[str | None, Any]:
    """What each bet costs, for a solution, a simulation or each strategy of a comparison."""
    from casino.exact import Answer

    if isinstance(answer, Answer):
        return {None: answer.by_bet()}
    runs = runs_of(answer)
    # Each run is played again for this, so it may take as long as it did the first time.
    with progress_bar(sum(run.n for run in runs.values())) as progress:
        return {name: run.by_bet(progress=progress) for name, run in runs.items()}


def histogram(answer: Any) -> str:
    """The distribution of the final equity, as lines of text."""
    from casino.plot.curves import final_bars

    lows, highs, chances = final_bars(answer, _HISTOGRAM_BARS)
    terminal_has_blocks = bool(_BAR.encode(sys.stdout.encoding, "ignore"))
    block = _BAR if terminal_has_blocks else "#"
    lines = []
    for low, high, chance in zip(lows, highs, chances, strict=True):
        bar = block * round(_LONGEST_BAR * chance / chances.max())
        lines.append(f"{_range_label(low, high):>20}  {chance:6.1%} {bar}".rstrip())
    return "\n".join(lines)


def _range_label(low: float, high: float) -> str:
    """``90 to 110``, or one amount if both ends are the same to two decimals."""
    if round(float(low), 2) == round(float(high), 2):
        return session_report.amount_text(low)
    return f"{session_report.amount_text(low)} to {session_report.amount_text(high)}"


def draw(path: Path, answer: object, pictures: tuple[str, ...]) -> None:
    """Draw these pictures from :mod:`casino.plot` to one file, one above another."""
    from matplotlib.figure import Figure

    from casino import plot

    figure = Figure(figsize=_figure_size(answer, len(pictures)), layout="constrained")
    rows_of_axes = figure.subplots(len(pictures), squeeze=False)
    for picture, (axes,) in zip(pictures, rows_of_axes, strict=True):
        draw_picture = getattr(plot, picture)
        draw_picture(answer, axes)
    file_format = path.suffix.removeprefix(".").lower()
    with files.replacing(path) as file:
        figure.savefig(file, format=file_format, dpi=120)


def _figure_size(answer: object, picture_count: int) -> tuple[float, float]:
    """The width and the height in inches, with room for the names in a comparison."""
    from casino.plot.canvas import height_for

    names = list(answer) if isinstance(answer, Mapping) else []
    # Names stand to the left of one picture, and to the right of the next.
    has_long_name = any(len(name) > 20 for name in names)
    width = 12 if has_long_name else 8
    least_height = 3.2 if picture_count > 1 else 5.6
    picture_height = max(height_for(len(names)), least_height)
    return width, picture_height * picture_count


@contextmanager
def progress_bar(
    total: int | None, what: str = "Sessions"
) -> Iterator[Callable[[int], None] | None]:
    """Give a function to call with the number just finished, or ``None`` if there is no terminal.

    The bar appears only once the run has lasted ``PATIENCE`` seconds. If the ``total`` is not
    known, the bar shows only that work is going on.
    """
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(what, total=total)
    timer = Timer(PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda done: bar.advance(task, done)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
