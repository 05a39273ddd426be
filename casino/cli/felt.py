"""A game's felt, drawn in text, with a player's chips on it."""

from collections.abc import Iterator
from typing import NamedTuple

import click

from casino._report.render import printable
from casino.core import Area, Player
from casino.core.felt import felt_of

WIDTH = 77
_RULE = "+" + "-" * WIDTH + "+"
_INK = {"red": "red", "green": "green"}


class Cell(NamedTuple):
    text: str
    ink: str | None
    #: What the puck says, if it lies here.
    puck: str


def layout(player: Player) -> list[str]:
    """A line for each row of the felt. Minor bets are shown only where she has chips."""
    felt = felt_of(player.game, player.state, player.event)
    pucks = {
        area.bet: f"puck {puck.label}"
        for puck in felt.areas
        if puck.shape == "puck"
        for area in felt.areas
        if _lies_on(puck, area)
    }
    lines, shown = [_RULE], set()
    for row in felt.rows:
        cells = []
        for area in row:
            if area.bet and area.bet not in shown and (area.bet in player.bets or not area.minor):
                shown.add(area.bet)
                puck = pucks.get(area.bet, "")
                cells.append(Cell(_text(player, area.bet, area), _INK.get(area.colour or ""), puck))
        lines += _lines(cells)
    return lines


def _lies_on(puck: Area, area: Area) -> bool:
    x, y = puck.middle
    return area.x <= x < area.x + area.width and area.y <= y < area.y + area.height


def _text(player: Player, name: str, area: Area) -> str:
    if area.colour and area.label.isdigit() and not area.minor:
        # A pocket has no room for an amount.
        return area.label + "*" * (name in player.bets)
    if name not in player.bets:
        return printable(name.upper())
    off = "" if player.is_working(name) else " off"
    return f"{printable(name.upper())} [{player.bets[name]:f}{off}]"


def _lines(cells: list[Cell]) -> Iterator[str]:
    """Cells share a line evenly if they can, then by need, and take more lines if they must."""
    count = len(cells)
    needs = [len(cell.text) for cell in cells]
    if count > 1 and sum(needs) + count - 1 > WIDTH:
        yield from _lines(cells[: count // 2])
        yield from _lines(cells[count // 2 :])
    elif cells:
        if max(needs) < (WIDTH + 1) // count:
            needs = [0] * count
        spare = WIDTH - (count - 1) - sum(needs)
        widths = [need + (spare + index) // count for index, need in enumerate(needs)]
        sized = list(zip(cells, widths, strict=True))
        if any(cell.puck for cell in cells):
            yield "|" + "|".join(cell.puck[-width:].center(width) for cell, width in sized) + "|"
        texts = [click.style(cell.text.center(width), fg=cell.ink) for cell, width in sized]
        yield "|" + "|".join(texts) + "|"
        yield _RULE
