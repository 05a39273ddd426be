"""Logs of any game, which list its events by name."""

from collections.abc import Iterator

from casino import roulette
from casino.core import Game
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.history._reading.columns import Texts
from casino.history._reading.events import Reading
from casino.history._reading.notation import Notation, list_items
from casino.history._reading.reader import Reader
from casino.roulette.pockets import EVENT_IDS


def events_are_pockets(game: Game) -> bool:
    """Whether it is roulette, and each spin is called after its pocket."""
    return isinstance(game, roulette.Game) and all(each.name in EVENT_IDS for each in game.events)


def name_of(game: Game, written: object) -> str:
    """The name of a logged event, which several of the game's events may share."""
    if isinstance(written, str | int) and str(written) in rulebook(game).events_named:
        return str(written)
    return str(game.event(written).name)


def names_reader(game: Game) -> Reader:
    """Names, parted by lines, commas, semicolons, tabs or spaces; or in a column."""
    known = rulebook(game).events_named

    def split(text: str) -> list[str]:
        cells = [text] if text in known else list_items(text)
        cells = [cell.strip(' "') for cell in cells]
        return [name for cell in cells for name in ([cell] if cell in known else cell.split())]

    def read(row: Texts) -> Iterator[str]:
        try:
            yield from (name_of(game, name) for name in split(row["event"]))
        except BadValue as problem:
            raise BadValue(f"{problem}; start a comment with #") from None

    notation = Notation(
        noun=f"{game.event_noun}s",
        split=split,
        is_value=known.__contains__,
        is_one_event=lambda found: len(found) == 1,
        event=lambda text: text if text in known else None,
        outcomes=len(known),
        columns={},
        by_name=True,
    )
    return Reader(notation, lambda layout, form: Reading(f"{notation.noun} by name", read))
