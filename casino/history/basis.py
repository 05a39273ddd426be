"""Saying what a result rests on: how much of a file was left out, and how the rest was read."""

from typing import NamedTuple

from casino.history._reading.events import FileLog, TallyLog
from casino.history.counts import Counts

# From this share of a file left out, the result carries a warning.
_LARGE_SHARE = 0.1


class Basis(NamedTuple):
    """What needs saying about a file. For most files, nothing does."""

    #: How much was left out, and in which order the cells of a row were read.
    text: str = ""
    #: Reasons to distrust any result.
    warnings: tuple[str, ...] = ()


def basis_of(events: object) -> Basis:
    """What to say of these events, once they have been read."""
    log = events
    if isinstance(events, Counts):
        log = getattr(events, "log", None)
    if not isinstance(log, FileLog | TallyLog):
        return Basis()

    sentences = []
    warnings = []
    number, out_of, unit = log.left_out
    if number:
        verb = "was" if number == 1 else "were"
        left_out = f"{number:,} of {out_of:,} {unit} {verb} left out."
        sentences.append(left_out)
        if number >= _LARGE_SHARE * out_of:
            warnings.append(f"{left_out} The rest may not be a fair sample.")
    if log.reading_order:
        sentences.append(log.reading_order)
    if log.order_warning:
        warnings.append(log.order_warning)
    return Basis(" ".join(sentences), tuple(warnings))
