"""A game's felt, drawn in text, with a player's chips on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from casino._report.render import escape_controls
from casino.core import Area, Player
from casino.core.felt import felt_of

WIDTH = 77
_RULE = "+" + "-" * WIDTH + "+"
# The colours of the felt that the terminal shows too.
_INK = {"red": "red", "green": "green"}


class Cell(NamedTuple):
    """The box of one bet."""

    text: str
    #: The colour of the text, or ``None`` for the terminal's own.
    ink: str | None
    #: What the puck says, if it lies here.
    puck: str


def layout(player: Player) -> list[str]:
    """The lines of the picture. A minor bet is shown only if the player has chips on it."""
    felt = felt_of(player.game, player.state, player.event)
    pucks = _pucks_by_bet(felt.areas)
    lines = [_RULE]
    # A bet may have several areas, and only its first is drawn.
    drawn = set()
    for row in felt.rows:
        cells = []
        for area in row:
            name = area.bet
            if not name or name in drawn:
                continue
            if area.minor and name not in player.bets:
                continue
            drawn.add(name)
            ink = _INK.get(area.colour or "")
            cells.append(Cell(_text(player, name, area), ink, pucks.get(name, "")))
        lines += _lines(cells)
    return lines


def _pucks_by_bet(areas: Sequence[Area]) -> dict[str | None, str]:
    """What the puck says, for each bet that it lies on."""
    pucks = [area for area in areas if area.shape == "puck"]
    texts = {}
    for puck in pucks:
        for area in areas:
            if _lies_on(puck, area):
                texts[area.bet] = f"puck {puck.label}"
    return texts


def _lies_on(puck: Area, area: Area) -> bool:
    x, y = puck.middle
    return area.x <= x < area.x + area.width and area.y <= y < area.y + area.height


def _text(player: Player, name: str, area: Area) -> str:
    """The name of a bet, with the player's stake on it."""
    has_chips = name in player.bets
    is_pocket = bool(area.colour) and area.label.isdigit() and not area.minor
    if is_pocket:
        # A pocket has no room for an amount, so a star marks the chips.
        return f"{area.label}*" if has_chips else area.label
    title = escape_controls(name.upper())
    if not has_chips:
        return title
    if player.is_working(name):
        return f"{title} [{player.bets[name]:f}]"
    return f"{title} [{player.bets[name]:f} off]"


def _lines(cells: list[Cell]) -> Iterator[str]:
    """The lines for one row of the felt. A row that is too wide is split in two."""
    if not cells:
        return
    dividers = len(cells) - 1
    least_width = sum(len(cell.text) for cell in cells) + dividers
    if len(cells) > 1 and least_width > WIDTH:
        half = len(cells) // 2
        yield from _lines(cells[:half])
        yield from _lines(cells[half:])
        return

    sized = list(zip(cells, _widths(cells), strict=True))
    if any(cell.puck for cell in cells):
        # A narrow cell keeps the end of the puck's text, which says ON or OFF.
        yield _between_bars([cell.puck[-width:].center(width) for cell, width in sized])
    yield _between_bars(
        [click.style(cell.text.center(width), fg=cell.ink) for cell, width in sized]
    )
    yield _RULE


def _widths(cells: list[Cell]) -> list[int]:
    """Share out the line: evenly if every text fits so, and otherwise by the length of each."""
    count = len(cells)
    needs = [len(cell.text) for cell in cells]
    all_fit_evenly = max(needs) < (WIDTH + 1) // count
    if all_fit_evenly:
        needs = [0] * count
    dividers = count - 1
    spare = WIDTH - dividers - sum(needs)
    # Adding the index gives the remainder of the division to the last cells, a column each.
    return [need + (spare + index) // count for index, need in enumerate(needs)]


def _between_bars(texts: list[str]) -> str:
    return "|" + "|".join(texts) + "|"
