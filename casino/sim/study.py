"""A look inside a run: its first sessions played again at the table, with a row for each event."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino._report.printable import Block, Columns, Printable
from casino._report.session_report import amount_text, percent
from casino.core import BadValue, Game, quote
from casino.core.money import exact
from casino.sim._recording import Recorder

# The report lists this many labels of notes at most, the commonest first.
_MOST_LABELS = 20
# Bands are worked out from about this many equities at a time, to bound the memory used.
_EQUITIES_AT_ONCE = 1_000_000


class Study(Printable):
    """What happened inside the first sessions of a run. Get one from :meth:`Results.study`.

    It prints as a report. Each table is a dict of columns, as ``pandas.DataFrame`` takes them,
    with money as ``float64`` in currency. Sessions are numbered from 0, as for
    :meth:`Results.replay`; a session's events and hands are numbered from 1. The run-out is
    included, so a session's last equity is its final one.
    """

    def __init__(self, recorder: Recorder, run_size: int) -> None:
        #: The house's rules.
        self.game: Game = recorder.game
        #: The number of sessions that it rests on.
        self.n: int = recorder.session_count
        #: A row for each event: ``session``, ``event``, ``hand``, its ``name``, ``staked`` (the
        #: whole layout before it), ``net``, and ``equity`` after it.
        self.events: dict[str, NDArray[Any]] = recorder.events()
        #: A row for each hand: ``session``, ``hand``, ``events`` and ``net``. The end of a session
        #: may cut its last hand short.
        self.hands: dict[str, NDArray[Any]] = recorder.hands()
        #: A row for each session: ``session``; ``longest_losing``, the most losing events with no
        #: winning one between them; ``largest_stake`` on one bet; ``outlay``, the bankroll less the
        #: lowest cash in hand; and ``idle``, the events with nothing up.
        self.sessions: dict[str, NDArray[Any]] = recorder.sessions()
        #: A row for each call of ``player.note``: ``session``, the ``event`` that was to come
        #: next, ``label``, and a copy of the ``value`` (its repr, if it cannot be copied).
        self.notes: dict[str, Any] = recorder.notes()
        self._hand_ended = np.array(recorder.hand_ended, dtype=bool)
        self._bankroll = recorder.bankroll
        self._run_size = run_size
        self._was_cut_short = recorder.is_full

    def bands(self, percentiles: Iterable[float] = (5, 50, 95)) -> dict[float, NDArray[np.float64]]:
        """Percentiles of equity, event by event. A session that has ended keeps its last equity.

        :param percentiles: Each from 0 to 100. As with :meth:`Summary.quantile`, a percentile is
            the least equity that this share of the sessions did not pass.
        :returns: A column for each, under its number. Entry ``i`` is after ``i`` events, so
            entry 0 is the bankroll.
        :raises BadValue: If they are not a list of such numbers.
        """
        ranks = _ranks(percentiles, self.n)
        lengths = np.bincount(self.events["session"], minlength=self.n)
        starts = np.cumsum(lengths) - lengths
        # Put the bankroll before each session's equities. That moves session k along by k places.
        equities = np.insert(self.events["equity"], starts, self._bankroll)
        starts += np.arange(self.n)

        entries = int(lengths.max()) + 1
        bands = {percentile: np.empty(entries) for percentile in ranks}
        width = max(_EQUITIES_AT_ONCE // self.n, 1)
        for first in range(0, entries, width):
            events = np.arange(first, min(first + width, entries))
            places = starts + np.minimum(events[:, np.newaxis], lengths)
            ordered = np.sort(equities[places], axis=1)
            for percentile, rank in ranks.items():
                bands[percentile][events] = ordered[:, rank]
        return bands

    def _blocks(self) -> list[Block]:
        rows = [("Study of", self._basis_text())]
        if self.game.has_shooter:
            rows.append(("A shooter pays", self._shooters_text()))
        rows.append(("Idle", self._idle_text()))
        if not self.notes["value"]:
            rows.append(("Notes", "none: a strategy makes one with player.note(label)"))
            return [rows, self._sessions_table()]
        return [rows, self._sessions_table(), self._notes_table()]

    def _basis_text(self) -> str:
        text = f"{self.n:,} of the run's {_counted(self._run_size, 'session')}"
        text += f", with {_counted(len(self.events['event']), self.game.event_noun)}"
        if self._was_cut_short:
            text += " (no more would fit)"
        return text

    def _shooters_text(self) -> str:
        # The session's end cuts long hands short most often, and those are the ones that pay. So
        # leaving them out would understate the share.
        nets = self.hands["net"]
        if not len(nets):
            return "no shooter threw"
        text = (
            f"{percent(float(np.mean(nets > 0)))} of {_counted(len(nets), 'hand')} made a profit, "
            f"and {percent(float(np.mean(nets < 0)))} a loss"
        )
        cut_short = np.count_nonzero(~self._hand_ended)
        if cut_short:
            text += f"; the session's end cut {cut_short:,} short"
        return text

    def _idle_text(self) -> str:
        noun = self.game.event_noun
        events = len(self.events["event"])
        if not events:
            return f"no {noun} was played"
        return f"nothing was up for {percent(self.sessions['idle'].sum() / events)} of the {noun}s"

    def _sessions_table(self) -> Columns:
        noun = self.game.event_noun
        titles = {
            "longest_losing": f"Longest losing run, in {noun}s",
            "largest_stake": "Largest stake on one bet",
            "outlay": "Most own money out at once",
            "idle": f"Idle {noun}s",
        }
        ranks = _ranks((50, 95, 100), self.n).values()
        rows = [["In a session", "Median", "95%", "Most", "Session with most"]]
        for name, title in titles.items():
            column = self.sessions[name]
            ordered = np.sort(column)
            figures = [amount_text(ordered[rank]) for rank in ranks]
            rows.append([title, *figures, str(np.argmax(column))])
        return Columns(rows)

    def _notes_table(self) -> Columns:
        sessions_of: dict[str, list[int]] = {}
        for label, session in zip(self.notes["label"], self.notes["session"].tolist(), strict=True):
            sessions_of.setdefault(label, []).append(session)
        labels = sorted(sessions_of, key=lambda label: len(sessions_of[label]), reverse=True)

        rows = [["Note", "Times", "Per session", "Sessions with it", "First session"]]
        for label in labels[:_MOST_LABELS]:
            sessions = sessions_of[label]
            times = len(sessions)
            share = percent(len(set(sessions)) / self.n)
            rows.append([label, f"{times:,}", f"{times / self.n:,.2f}", share, str(sessions[0])])
        others = labels[_MOST_LABELS:]
        if others:
            times = sum(len(sessions_of[label]) for label in others)
            title = f"({_counted(len(others), 'other label')})"
            rows.append([title, f"{times:,}", f"{times / self.n:,.2f}", "", ""])
        return Columns(rows)


def _ranks(percentiles: Iterable[float], count: int) -> dict[float, int]:
    """The index of each percentile among ``count`` values in rising order."""
    if isinstance(percentiles, str) or not isinstance(percentiles, Iterable):
        raise BadValue(f"give a list of percentiles, such as [5, 50, 95], not {quote(percentiles)}")
    ranks = {}
    for percentile in percentiles:
        number = exact(percentile, "a percentile")
        if not 0 <= number <= 100:
            raise BadValue(f"a percentile must be from 0 to 100, not {percentile}")
        # Floor division rounds down, so negating before and after it rounds up.
        values_covered = -(-number * count // 100)
        ranks[percentile] = max(values_covered - 1, 0)
    return ranks


def _counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"
