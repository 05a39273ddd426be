"""Base classes for results that show themselves, as text in a terminal and as HTML in a notebook.

A result says once what it shows, as a list of blocks. Both forms are made from that list.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from casino._report import render


class Columns(NamedTuple):
    """A block that is a table. Its first row has the titles."""

    rows: Sequence[Sequence[str]]


#: A part of a report: a table, or a list of labels with their text.
Block: TypeAlias = Columns | render.Rows


def text_of(blocks: list[Block]) -> str:
    """The blocks as plain text, with an empty line between each and the next."""
    texts = []
    for block in blocks:
        if isinstance(block, Columns):
            texts.append(render.as_columns(block.rows))
        else:
            texts.append(render.as_text(block))
    return "\n\n".join(texts)


class Printable:
    """A result with a report. A subclass writes ``_blocks``."""

    __slots__ = ()

    def _blocks(self) -> list[Block]:
        """The parts of the report, from the top down."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return text_of(self._blocks())

    def _repr_html_(self) -> str:
        tables = []
        for block in self._blocks():
            rows = block.rows if isinstance(block, Columns) else block
            tables.append(render.as_html(rows))
        return "".join(tables)


class PrintableAtAPace(Printable):
    """A result whose report has figures by the hour, which depend on the pace of the game."""

    __slots__ = ()

    def _blocks(self, pace: float | None = None) -> list[Block]:
        """The parts of the report, at ``pace`` events an hour or else the game's usual pace."""
        raise NotImplementedError

    def to_text(self, pace: float | None = None) -> str:
        """The report that ``print`` gives.

        :param pace: Events an hour; by default, the game's usual pace.
        :returns: Its lines, with no newline at the end.
        :raises BadValue: If ``pace`` is not above 0.
        """
        return text_of(self._blocks(pace))
