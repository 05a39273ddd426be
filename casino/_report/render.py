"""Laying out rows of text, for a terminal or for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import fill

from casino.core._names import is_safe_to_show

#: Each row is a label and its text.
Rows = list[tuple[str, str]]

#: A space at which :func:`as_text` does not wrap a line. It is printed as an ordinary space.
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"

_LINE_WIDTH = 80
# Beside a long label, the text still gets this many columns.
_LEAST_TEXT_WIDTH = 40
_GAP = "  "


def escape_controls(text: str) -> str:
    """A user's text with its control characters escaped, so that a terminal will not obey them."""
    characters = []
    for character in text:
        if is_safe_to_show(character):
            characters.append(character)
        else:
            escaped = repr(character)[1:-1]  # without the quotes
            characters.append(escaped)
    return "".join(characters)


def as_text(rows: Rows) -> str:
    """The labels in a column, each with its text wrapped beside it."""
    label_width = max(len(escape_controls(label)) for label, _ in rows) + len(_GAP)
    paragraphs = []
    for label, text in rows:
        paragraph = fill(
            escape_controls(text),
            width=max(_LINE_WIDTH, label_width + _LEAST_TEXT_WIDTH),
            initial_indent=escape_controls(label).ljust(label_width),
            subsequent_indent=" " * label_width,
            break_on_hyphens=False,
        )
        paragraphs.append(paragraph)
    return "\n".join(paragraphs).replace(NO_BREAK_SPACE, " ")


def as_columns(rows: Sequence[Sequence[str]]) -> str:
    """A table, with its first column aligned to the left and the others to the right."""
    safe_rows = [[escape_controls(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*safe_rows, strict=True)]
    lines = []
    for row in safe_rows:
        cells = [row[0].ljust(widths[0])]
        for cell, width in zip(row[1:], widths[1:], strict=True):
            cells.append(cell.rjust(width))
        lines.append(_GAP.join(cells).rstrip())
    return "\n".join(lines)


def as_html(rows: Iterable[Sequence[str]]) -> str:
    """An HTML table, in which the first cell of each row is a heading."""
    lines = []
    for label, *texts in rows:
        heading = _html_cell("th", label)
        cells = "".join(_html_cell("td", text) for text in texts)
        lines.append(f"<tr>{heading}{cells}</tr>")
    return f"<table>{''.join(lines)}</table>"


def _html_cell(tag: str, text: str) -> str:
    # A notebook would read a pair of dollar signs as mathematics.
    text = escape(text).replace("$", "<span>$</span>")
    return f'<{tag} style="text-align: left">{text}</{tag}>'
