"""The two layouts, drawn in text, with a player's chips on them."""

from collections.abc import Callable, Iterable, Sequence

import click

from casino import craps, roulette
from casino.core import Player
from casino.roulette.pockets import WHEELS, ascending, colour

_INK = {"red": "red", "green": "green", "black": None}


def _rule(width: int) -> str:
    return "+" + "-" * width + "+"


def _row(cells: Sequence[str], width: int, inks: Sequence[str | None] = ()) -> str:
    """Cells that share a width evenly."""
    edges = [(width + 1) * index // len(cells) for index in range(len(cells) + 1)]
    drawn = [
        cell.center(high - low - 1)
        for cell, low, high in zip(cells, edges, edges[1:], strict=False)
    ]
    for index, ink in enumerate(inks):
        drawn[index] = click.style(drawn[index], fg=ink)
    return "|" + "|".join(drawn) + "|"


def _chips(player: Player, name: str) -> str:
    if name not in player.bets:
        return ""
    return f"[{player.bets[name]:f}{'' if player.is_working(name) else ' off'}]"


def _bet_row(player: Player, names: Iterable[str], width: int) -> list[str]:
    """A row of the bets that this house offers, each with her chips beside its name."""
    offered = [name for name in names if name in player.game.bets]
    cells = [f"{name.upper()} {_chips(player, name)}".strip() for name in offered]
    return [_row(cells, width), _rule(width)] if cells else []


def craps_layout(player: craps.Player) -> list[str]:
    game = player.game
    width, point = 76, player.state.point
    puck = ["OFF" if point is None else "", *("ON" if n == point else "" for n in game.points)]
    lines = [_rule(width), _row(puck, width), _row(["", *map(str, game.points)], width)]
    for kind in ("place", "buy", "lay", "place to lose", "come", "dont come", "put"):
        chips = [_chips(player, f"{kind} {number}") for number in game.points]
        if any(chips):
            lines.append(
                _row([kind.removeprefix("place ")[: width // (len(chips) + 1)], *chips], width)
            )
    lines.append(_rule(width))
    for names in (
        ["come", "dont come"],
        ["field"],
        ["dont pass", "dont pass odds"],
        ["pass", "pass odds"],
        [f"hard {number}" for number in (4, 6, 8, 10)],
        ["any 7", "any craps", "horn", "c and e"],
    ):
        lines += _bet_row(player, names, width)
    return lines


def roulette_layout(player: roulette.Player) -> list[str]:
    game = player.game
    width = 71
    zeros = sorted((each for each in WHEELS[game.wheel] if colour(each) == "green"), key=ascending)
    lines = [_rule(width)]
    for pockets in (zeros, *([str(n) for n in range(first, 37, 3)] for first in (3, 2, 1))):
        cells = [each + "*" * (f"straight {each}" in player.bets) for each in pockets]
        lines += [_row(cells, width, [_INK[colour(each)] for each in pockets]), _rule(width)]
    for names in (
        ["dozen 1", "dozen 2", "dozen 3"],
        ["column 1", "column 2", "column 3"],
        ["low", "even", "red", "black", "odd", "high"],
    ):
        lines += _bet_row(player, names, width)
    return lines


LAYOUTS: dict[str, Callable[[Player], list[str]]] = {
    "craps": craps_layout,
    "roulette": roulette_layout,
}
