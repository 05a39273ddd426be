"""Logs of any game, which list its events by name."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice

from casino import roulette
from casino.core import Game
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.history._reading.arrangement import find_arrangement
from casino.history._reading.file_log import Plan, Row
from casino.history._reading.notation import Notation
from casino.history._reading.opening import Reader
from casino.history._reading.options import Options
from casino.history._reading.source import Source
from casino.history.lines import Line
from casino.roulette.pockets import EVENT_IDS


def spins_pockets(game: Game) -> bool:
    """Whether it is roulette, and each spin is called after its pocket."""
    return isinstance(game, roulette.Game) and all(each.name in EVENT_IDS for each in game.events)


def name_of(game: Game, written: object) -> str:
    """The name of a logged event, which several of the game's events may share."""
    if isinstance(written, str | int) and str(written) in rulebook(game).events_called:
        return str(written)
    return str(game.event(written).name)


def names_reader(game: Game) -> Reader:
    """Names, parted by lines, commas, semicolons, tabs or spaces; or in a column."""
    known = rulebook(game).events_called

    def split(text: str) -> list[str]:
        cells = [text] if text in known else text.replace(";", ",").replace("\t", ",").split(",")
        cells = [cell.strip(' "') for cell in cells]
        return [name for cell in cells for name in ([cell] if cell in known else cell.split())]

    def read(row: dict[str, str]) -> Iterator[str]:
        try:
            yield from (name_of(game, name) for name in split(row["event"]))
        except BadValue as problem:
            raise BadValue(f"{problem}; start a comment with #") from None

    def plan(source: Source, notation: Notation, options: Options) -> Plan:
        form, columns = f"{game.event_noun}s by name", options.columns(pairs=False)
        keyed = [line.number for line in islice(source, 1)] == [0]  # JSON records
        if columns or keyed:
            arrangement = find_arrangement(source, notation, columns)
            return Plan(f"{form}, {arrangement}", arrangement, read)
        return Plan(form, _Names(known), read)

    notation = Notation(
        noun=f"{game.event_noun}s",
        split=split,
        is_value=known.__contains__,
        is_one_event=lambda found: len(found) == 1,
        event=lambda text: text if text in known else None,
        outcomes=len(known),
        columns={},
    )
    return Reader(notation, plan)


class _Names:
    """Every line holds names, unless ``#`` starts it."""

    start = 1
    row_number: re.Pattern[str] | None = None

    def __init__(self, known: Container[str]) -> None:
        self._known = known

    def rows(self, lines: Iterable[Line], pass_over: Callable[[Line], None]) -> Iterator[Row]:
        for line in lines:
            if line.text.startswith("#") and line.text not in self._known:
                pass_over(line)
            else:
                yield line, {"event": line.text}

    def backwards(self) -> None:
        return None
