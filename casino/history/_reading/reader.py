"""Opening a file as a log of one game's events: load it, decide its format, and read it."""

from collections.abc import Callable
from os import PathLike
from typing import Any

import attrs

from casino.core.errors import BadValue, quote
from casino.history._reading.advice import Change, suggest_options
from casino.history._reading.file_log import FileLog, Reading
from casino.history._reading.layout import Layout
from casino.history._reading.meaning import detect_format
from casino.history._reading.notation import Notation
from casino.history._reading.options import Options
from casino.history._reading.refusal import Refusal
from casino.history._reading.source import Source
from casino.history._reading.tallies import Tally
from casino.history._reading.tally_log import TallyLog
from casino.history.log import Log


@attrs.frozen
class Reader:
    """Opens the logs of one game.

    ``notation`` says how the game's events are written. ``reading`` chooses the function that
    parses a row, once the file's layout is known.
    """

    notation: Notation
    reading: Callable[[Layout, Options], Reading]

    def open(self, path: str | PathLike[str], options: Options, tallies: bool = False) -> Log[Any]:
        """The log in a file. It may be a :class:`TallyLog` only if ``tallies`` are wanted."""
        source = Source(path)

        def attempt(change: Change) -> Log[Any]:
            changed = attrs.evolve(options, newest_first=None, **change)
            allow_tally = tallies or changed.form == "counts"
            return self._open(source, changed, allow_tally, explain=lambda refusal: refusal)

        def explain(refusal: Refusal) -> BadValue:
            advice = suggest_options(refusal, source, options, attempt)
            return source.fault(f"{refusal}{advice}", refusal.line)

        try:
            return self._open(source, options, tallies, explain)
        except Refusal as refusal:
            raise explain(refusal) from None

    def _open(
        self,
        source: Source,
        options: Options,
        tallies: bool,
        explain: Callable[[Refusal], BadValue],
    ) -> Log[Any]:
        name = source.choose(options.sheet)
        sheet = source.sheets[name]
        notation = self.notation.renaming(options.renamer())
        meaning = detect_format(sheet, notation, options, tallies)
        log: Log[Any]
        if isinstance(meaning, Tally):
            log = TallyLog(sheet, meaning, notation, options.skip_bad)
        else:
            log = FileLog(source, meaning, self.reading(meaning, options), options, explain)
        if name:
            log.form += f", from {quote(name)}"
        return log
