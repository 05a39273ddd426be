"""The roulette table as a player faces it: zeros at the left, and the racetrack above."""

import re
from collections.abc import Iterator
from math import cos, pi, sin
from statistics import fmean

from casino.core import Area, Felt, Outcome, RandomEvent
from casino.core.money import show_odds
from casino.roulette.bets import LayoutBet
from casino.roulette.house_rules import HouseRules
from casino.roulette.layout import COLUMNS, NUMBERS, ROWS, Spot, spots
from casino.roulette.pockets import WHEELS, ascending, colour

Rows = Iterator[list[Area]]

# A number's box is WIDE by HIGH, and 3's has its corner at (0, 0).
WIDE, HIGH = 64, 72
RIGHT, BOTTOM = ROWS * WIDE, COLUMNS * HIGH
# The height of an outside bet, and the sizes of a spot on a line and of a racetrack's pocket.
OUTSIDE, SPOT, POCKET = 56, 24, 42
# The racetrack is two straights joined by half circles, whose centres are at TRACK_Y.
STRAIGHT, RADIUS, TRACK_Y = 640, 66, -160

_DOZENS = "1st 12", "2nd 12", "3rd 12"
_EVEN_MONEY = {
    "low": "1 to 18",
    "even": "EVEN",
    "red": "",
    "black": "",
    "odd": "ODD",
    "high": "19 to 36",
}
# Each lies between its own numbers on the racetrack: its left edge, and its width.
_SECTORS = {
    "tiers": (44, 190),
    "orphelins": (234, 180),
    "voisins": (414, 190),
    "jeu zero": (604, 120),
}


def felt(game: HouseRules, event: RandomEvent | None) -> Felt:
    boxes = _boxes(game.wheel)
    zeros = [box for pocket, box in boxes.items() if colour(pocket) == "green"]
    numbers = [[boxes[str(n)] for n in NUMBERS[column::COLUMNS]] for column in (2, 1, 0)]
    between = [spot for spot in spots(game.wheel) if spot.inside and len(spot.pockets) > 1]
    lines = [_on_a_line(spot, boxes) for spot in between]
    dollies = [_dolly(boxes[pocket]) for pocket in _landed(event, game.wheel)]
    return Felt(
        [zeros, *numbers, *_outside(game), lines, *_announced(game), _signs(game), dollies],
        wheel={pocket: colour(pocket) for pocket in WHEELS[game.wheel]},
    )


def _boxes(wheel: str) -> dict[str, Area]:
    """The straights, by pocket."""
    zeros = sorted((each for each in WHEELS[wheel] if colour(each) == "green"), key=ascending)
    height = BOTTOM / len(zeros)
    places = {
        zero: (-WIDE, BOTTOM - height * (n + 1), WIDE, height) for n, zero in enumerate(zeros)
    }
    for number in NUMBERS:
        row, column = divmod(number - 1, COLUMNS)
        places[str(number)] = row * WIDE, BOTTOM - HIGH * (column + 1), WIDE, HIGH
    return {
        pocket: Area(f"straight {pocket}", *place, pocket, colour=colour(pocket))
        for pocket, place in places.items()
    }


def _on_a_line(spot: Spot, boxes: dict[str, Area]) -> Area:
    """Where a chip touches all of its numbers."""
    if spot.kind == "green":
        return Area(spot.name, -WIDE - 44, 0, 44, BOTTOM, "GREEN", colour="green", minor=True)
    covered = [boxes[pocket] for pocket in spot.pockets]
    zeros = [box for box in covered if box.colour == "green"]
    numbers = [box for box in covered if box not in zeros] or zeros
    x, y = (fmean(box.middle[axis] for box in numbers) for axis in (0, 1))
    height = SPOT
    if zeros and numbers != zeros:
        # Five bets share the short edge of the 2, where it meets both 0 and 00.
        x, height = 0, HIGH // 4
        if len(covered) == 2 and y == BOTTOM / 2 != zeros[0].middle[1]:
            y += height if zeros[0].middle[1] > y else -height
    if spot.kind in ("street", "line", "first four", "top line"):
        y = BOTTOM
    return Area(spot.name, x - SPOT / 2, y - height / 2, SPOT, height, shape="spot", minor=True)


def _pays(game: HouseRules, name: str) -> str:
    """A bet's odds, or nothing where a user's own code decides them."""
    bet = game.bets.get(name)
    if not isinstance(bet, LayoutBet) or type(bet.outcome) is not Outcome:
        return ""
    return show_odds(bet.outcome.odds).replace(":", " to ")


def _outside(game: HouseRules) -> Rows:
    width, aside = RIGHT / 3, (0.82, 0.5)
    yield [
        Area(f"dozen {n + 1}", n * width, BOTTOM, width, OUTSIDE, label, chips_at=aside)
        for n, label in enumerate(_DOZENS)
    ]
    columns = {f"column {n}": BOTTOM - n * HIGH for n in (1, 2, 3)}
    yield [
        Area(name, RIGHT, y, WIDE, HIGH, _pays(game, name) or "COLUMN")
        for name, y in columns.items()
    ]
    width, y = RIGHT / 6, BOTTOM + OUTSIDE
    even_money, prisons = [], []
    for index, (name, label) in enumerate(_EVEN_MONEY.items()):
        x, note = index * width, "" if _pays(game, name) == "1 to 1" else _pays(game, name)
        shape, paint = ("box", None) if label else ("diamond", name)
        even_money.append(
            Area(name, x, y, width, OUTSIDE, label, note=note, shape=shape, colour=paint)
        )
        if f"prison {name}" in game.bets:
            prisons.append(Area(f"prison {name}", x, y + OUTSIDE, width, 32, "PRISON", minor=True))
    yield from (even_money, prisons)


def _announced(game: HouseRules) -> Rows:
    ring, track = WHEELS[game.wheel], []
    for index, pocket in enumerate(ring):
        x, y = _round_the_track((index + 1) / len(ring))
        box = x - POCKET / 2, y - POCKET / 2, POCKET, POCKET
        name = f"neighbours {pocket}"
        track.append(Area(name, *box, pocket, shape="round", colour=colour(pocket), minor=True))
    if any(area.bet in game.bets for area in track):
        yield track
        if game.wheel != "european":
            yield [Area(None, 0, TRACK_Y - 24, RIGHT, 48, "NEIGHBOURS", shape="sign", ink="gold")]
    yield [
        Area(name, x, TRACK_Y - 26, width, 52, name.upper(), ink="gold", minor=True)
        for name, (x, width) in _SECTORS.items()
        if name in game.bets
    ]
    width = RIGHT / 10
    yield [
        Area(f"final {digit}", digit * width, -54, width, 34, f"FINAL {digit}", minor=True)
        for digit in range(10)
        if f"final {digit}" in game.bets
    ]


def _round_the_track(share: float) -> tuple[float, float]:
    """The point that is this share of a lap from the right-hand end, clockwise."""
    bend = pi * RADIUS
    # A half lap is a bend and then a straight. The second is the first, turned about.
    half, along = divmod(share * 2 * (bend + STRAIGHT) + bend / 2, bend + STRAIGHT)
    angle = min(along, bend) / RADIUS
    x = STRAIGHT / 2 + RADIUS * sin(angle) - max(along - bend, 0)
    y = -RADIUS * cos(angle)
    turn = -1 if half == 1 else 1
    return RIGHT / 2 + turn * x, TRACK_Y + turn * y


def _signs(game: HouseRules) -> list[Area]:
    """What the house pays, and what a zero does."""
    prices: dict[str, set[str]] = {}
    for spot in spots(game.wheel):
        if spot.name in game.bets and (spot.inside or spot.kind == "dozen"):
            prices.setdefault(spot.kind, set()).add(_pays(game, spot.name))
    agreed = {kind: min(odds) for kind, odds in prices.items() if len(odds) == 1}
    lines = [" · ".join(f"{kind} {odds}" for kind, odds in agreed.items() if odds)]
    if game.zero_rule is not None:
        lines.append(f"even-money bets: {game.zero_rule}")
    top = BOTTOM + 2 * OUTSIDE + (42 if game.zero_rule == "en prison" else 10)
    return [
        Area(
            None, -WIDE, top + 24 * n, RIGHT + 2 * WIDE, 24, line.upper(), shape="sign", ink="gold"
        )
        for n, line in enumerate(lines)
    ]


def _landed(event: RandomEvent | None, wheel: str) -> list[str]:
    """The pockets that hold a ball. Someone's own game may have two, and name them as it likes."""
    if event is None:
        return []
    winners = {outcome.name.lower() for outcome in event}
    named = re.findall(r"\w+", event.name)
    paid = [pocket for pocket in WHEELS[wheel] if f"straight {pocket}" in winners]
    return paid or [pocket for pocket in WHEELS[wheel] if pocket in named]


def _dolly(box: Area) -> Area:
    x, y = box.middle
    return Area(None, x - 26, y - 26, 52, 52, box.label, shape="dolly")
