"""Logs of any game, which list its events by name."""

import re
from collections.abc import Iterator
from os import PathLike

from casino import roulette
from casino.core import Game
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.history._reading.source import Source
from casino.history.log import Log, pass_over
from casino.roulette.pockets import EVENT_IDS


def spins_pockets(game: Game) -> bool:
    """Whether it is roulette, and each spin is called after its pocket."""
    return isinstance(game, roulette.Game) and all(each.name in EVENT_IDS for each in game.events)


def name_of(game: Game, written: object) -> str:
    """The name of a logged event, which several of the game's events may share."""
    if isinstance(written, str | int) and str(written) in rulebook(game).events_called:
        return str(written)
    return str(game.event(written).name)


class NamedLog(Log[str]):
    """Names, parted by lines, commas, semicolons, tabs or spaces. ``#`` starts a comment line."""

    def __init__(self, path: str | PathLike[str], game: Game) -> None:
        super().__init__(f"{game.event_noun}s by name", self._read(Source(path), game))

    def _read(self, source: Source, game: Game) -> Iterator[str]:
        known = rulebook(game).events_called
        for line in source:
            if line.text.startswith("#") and line.text not in known:
                pass_over(self, line)
                continue
            cells = [line.text] if line.text in known else re.split("[,;\t]", line.text)
            for cell in (each.strip(' "') for each in cells):
                try:
                    yield from (
                        name_of(game, n) for n in ([cell] if cell in known else cell.split())
                    )
                except BadValue as problem:
                    raise source.fault(f"{problem}; start a comment with #", line.number) from None
        if not self.count:
            raise source.fault("there is nothing to read")
