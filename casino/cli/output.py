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

from casino._report import render, report
from casino.cli.house import Command
from casino.core._saving import files
from casino.core.money import positive

#: The seconds before a progress bar appears.
PATIENCE = 0.7
_BAR = "\N{FULL BLOCK}"
_PICTURES = (".png", ".svg", ".pdf")


def _writable(context: object, option: object, path: Path | None) -> Path | None:
    """Find out now, rather than after a long run."""
    if path is None:
        return None
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    files.check_writable(path)
    return path


def _drawable(context: object, option: object, path: Path | None) -> Path | None:
    if path is not None:
        from casino.plot.canvas import require_matplotlib

        if path.suffix.lower() not in _PICTURES:
            raise click.BadParameter(f"the name must end in one of {', '.join(_PICTURES)}")
        require_matplotlib()
    return _writable(context, option, path)


def _pace(context: object, option: object, pace: str | None) -> float | None:
    return None if pace is None else float(positive(pace, "--pace"))


def file_option(
    name: str, help_text: str, check: Callable[..., Any] = _writable
) -> Callable[[Command], Command]:
    kind = click.Path(dir_okay=False, readable=False, path_type=Path)
    return click.option(name, type=kind, callback=check, help=help_text)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
by_bet_option = click.option("--by-bet", is_flag=True, help="Add what each bet costs in a session.")
out_option = file_option("--out", "Write the rows behind the report to this CSV file.")
plot_option = file_option("--plot", "Draw to this .png or .svg file.", _drawable)
pace_option = click.option(
    "--pace", metavar="N", callback=_pace, help="Events an hour.  [default: 100 rolls, 40 spins]"
)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2, allow_nan=False), click.get_current_context().obj)


class Delivery(NamedTuple):
    """Where an answer is to go."""

    as_json: bool
    out: Path | None
    plot: Path | None
    pace: float | None
    by_bet: bool = False

    def check(self) -> None:
        if self.out and self.plot and realpath(self.out) == realpath(self.plot):
            raise click.UsageError(f"--out and --plot both name {self.out}: give each its own file")

    def write(self, answer: Any, *pictures: str) -> None:
        if self.out:
            answer.to_csv(self.out)
        if self.plot:
            draw(self.plot, answer, pictures)

    def send(self, answer: Any, *pictures: str) -> None:
        self.check()
        costs = _costs(answer) if self.by_bet else {}
        self.write(answer, *pictures)
        figures = answer.summary() if hasattr(answer, "summary") else answer
        if why_slow := getattr(answer, "why_slow", None):
            click.echo(f"casino: this was slow: {render.printable(why_slow)}", err=True)
        if self.as_json:
            data = figures.to_dict(self.pace)
            for name, table in costs.items():
                (data if name is None else data["strategies"][name])["by_bet"] = table.to_dict()
            print_json(data)
            return
        click.echo(figures.to_text(self.pace))
        for name, table in costs.items():
            click.echo(f"\n{table}" if name is None else f"\n{render.printable(name)}\n{table}")
        if sys.stdout.isatty() and "finals" in pictures:
            click.echo("\n" + histogram(figures))


def _costs(answer: Any) -> dict[str | None, Any]:
    """The table of each strategy in a comparison, by name; or the only table, which has none."""
    from casino.exact import Answer

    if isinstance(answer, Answer):
        return {None: answer.by_bet()}
    compared = isinstance(answer, Mapping)
    parts = {name: answer[name] for name in answer.ranking} if compared else {None: answer}
    # A sample is played again for this.
    with progress_bar(sum(each.n for each in parts.values())) as progress:
        return {name: each.by_bet(progress=progress) for name, each in parts.items()}


def histogram(answer: Any) -> str:
    from casino.plot.curves import final_bars

    lows, highs, chances = final_bars(answer, 12)
    bar = _BAR if _BAR.encode(sys.stdout.encoding, "ignore") else "#"
    labels = [
        " to ".join(dict.fromkeys(map(report.amount_text, ends)))
        for ends in zip(lows, highs, strict=True)
    ]
    return "\n".join(
        f"{label:>20}  {chance:6.1%} {bar * round(50 * chance / chances.max())}".rstrip()
        for label, chance in zip(labels, chances, strict=True)
    )


def draw(path: Path, answer: object, pictures: tuple[str, ...]) -> None:
    """These of :mod:`casino.plot`'s pictures, one above another."""
    from matplotlib.figure import Figure

    from casino import plot
    from casino.plot.canvas import height_for

    names = list(answer) if isinstance(answer, Mapping) else []
    # Names stand to the left of one picture, and to the right of the next.
    width = 8 + 4 * any(len(name) > 20 for name in names)
    height = max(height_for(len(names)), 3.2 if len(pictures) > 1 else 5.6)
    figure = Figure(figsize=(width, height * len(pictures)), layout="constrained")
    for picture, (ax,) in zip(pictures, figure.subplots(len(pictures), squeeze=False), strict=True):
        getattr(plot, picture)(answer, ax)
    with files.replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=120)


@contextmanager
def progress_bar(total: int, what: str = "Sessions") -> Iterator[Callable[[int], None] | None]:
    """A callback for finished sessions. Its bar appears on a terminal, once a run proves long."""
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
