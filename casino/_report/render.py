"""Rows of text, set out for a terminal or a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import fill

#: Each is a label and its text.
Rows = list[tuple[str, str]]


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
