"""A report on a session, as plain text and as HTML, for whatever has played or solved one."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from html import escape
from itertools import groupby
from textwrap import fill
from typing import Any, Protocol

from casino.core.errors import BadValue
from casino.core.game import Game
from casino.core.money import exact, positive
from casino.core.report import jsonable
from casino.core.session import Session, Stop
from casino.core.snapshot import rules_of

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)

Rows = list[tuple[str, str]]

_WHY = {
    Stop.LEFT: "the player left",
    Stop.SHORT: "could not pay for the next bet",
    Stop.TARGET: "reached the target",
    Stop.FLOOR: "fell to the floor",
    Stop.EVENTS: "played all the {noun}s",
    Stop.HANDS: "played all the hands",
}


class Question(Protocol):
    """What was asked."""

    @property
    def game(self) -> Game: ...
    @property
    def session(self) -> Session: ...
    @property
    def strategy(self) -> str: ...
    @property
    def bets(self) -> Mapping[str, tuple[Decimal, Decimal]]: ...


def question_rows(asked: Question) -> Rows:
    return [
        ("Game", str(asked.game)),
        ("Strategy", asked.strategy),
        ("Bets made", bets_made(asked.bets)),
        ("Session", session_text(asked.session)),
    ]


def session_text(session: Session) -> str:
    return ", ".join(f"{name} {jsonable(value)}" for name, value in session._settings().items())


def question_dict(asked: Question) -> dict[str, Any]:
    return {
        "game": asked.game.name,
        "rules": rules_of(asked.game),
        "strategy": asked.strategy,
        "bets": {
            name: jsonable({"least": low, "most": high}) for name, (low, high) in asked.bets.items()
        },
        "session": jsonable(asked.session),
    }


def bets_made(bets: Mapping[str, tuple[Decimal, Decimal]]) -> str:
    """``place 6/8: 12; field: 10 to 40``."""

    def kind(name: str) -> tuple[str, tuple[Decimal, Decimal]]:
        stem, _, last = name.rpartition(" ")
        return (stem + " " if last.isdigit() else name), bets[name]

    groups = []
    for (stem, (least, most)), names in groupby(bets, kind):
        numbers = "/".join(name.removeprefix(stem) for name in names)
        groups.append(f"{stem}{numbers}: {least:f}" + (f" to {most:f}" if most != least else ""))
    return "; ".join(groups) or "none"


def share_of(share: float) -> float:
    if not 0 <= exact(share, "a quantile") <= 1:
        raise BadValue(f"a quantile must be from 0 to 1, not {share}")
    return float(exact(share))


def quantile_row(quantiles: Mapping[float, float]) -> tuple[str, str]:
    shown = (f"{share:.0%}:\N{NO-BREAK SPACE}{amount(at)}" for share, at in quantiles.items())
    return "Final, quantiles", "  ".join(shown)


def why(game: Game, stop: Stop) -> str:
    return _WHY[stop].format(noun=game.event_noun)


def stop_rows(game: Game, chances: Mapping[Stop, float], held: Mapping[Stop, float]) -> Rows:
    lines = [
        f"{percent(chances[stop])} {why(game, stop)}, holding {money:,.2f} on average"
        for stop, money in sorted(held.items(), key=lambda pair: -chances[pair[0]])
    ]
    return [("" if index else "Why it ended", line) for index, line in enumerate(lines)]


def pace_of(game: Game, pace: float | None) -> float:
    return game.events_per_hour if pace is None else float(exact(positive(pace, "pace")))


def hours(game: Game, events: float, pace: float | None) -> str:
    pace = pace_of(game, pace)
    return f"{events / pace:,.1f} hours at {pace:g} an hour"


def length_row(game: Game, events: float, pace: float | None) -> tuple[str, str]:
    return "Length, mean", f"{events:,.1f} {game.event_noun}s ({hours(game, events, pace)})"


def amount(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def percent(chance: float) -> str:
    """With two decimals, or two figures where that would read as nothing."""
    return f"{100 * chance:.2g}%" if 0 < abs(chance) < 0.0005 else f"{chance:.2%}"


def printable(text: str) -> str:
    """A user's text, with anything that a terminal would obey written out."""
    return "".join(
        each if each.isprintable() or each == "\N{NO-BREAK SPACE}" else repr(each)[1:-1]
        for each in text
    )


def as_text(rows: Rows) -> str:
    width = max(len(printable(label)) for label, _ in rows) + 2
    lines = (
        fill(
            printable(text),
            max(80, width + 40),
            initial_indent=printable(label).ljust(width),
            subsequent_indent=" " * width,
            break_on_hyphens=False,
        )
        for label, text in rows
    )
    return "\n".join(lines).replace("\N{NO-BREAK SPACE}", " ")


def as_columns(rows: Sequence[Sequence[str]]) -> str:
    """A table with its first column to the left and the others to the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ([row[0].ljust(first), *map(str.rjust, row[1:], widths)] for row in cells)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def as_html(rows: Iterable[Sequence[str]]) -> str:
    def cell(tag: str, text: str) -> str:
        # A notebook would read a pair of dollar signs as mathematics.
        text = escape(text).replace("$", "<span>$</span>")
        return f'<{tag} style="text-align: left">{text}</{tag}>'

    lines = (cell("th", row[0]) + "".join(cell("td", text) for text in row[1:]) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
