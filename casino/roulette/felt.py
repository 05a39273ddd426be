"""Where each bet is printed on a roulette table, as a player faces it.

::

        ( the racetrack: neighbours and sectors )
        [                finals                 ]
    +---+---+---+-----------------------+---+---+----------+
    |   | 3 | 6 |                       |33 |36 | column 3 |
    | 0 | 2 | 5 |          ...          |32 |35 | column 2 |
    |   | 1 | 4 |                       |31 |34 | column 1 |
    +---+---+---+-----------------------+---+---+----------+
        |                dozens                 |
        |            even-money bets            |

(0, 0) is the top left corner of the 3, and ``y`` grows downwards. A chip is 42 units across.
"""

import re
from collections.abc import Iterator
from math import cos, pi, sin
from statistics import fmean
from typing import TypeAlias

import attrs

from casino.core import Area, Felt, Outcome, RandomEvent
from casino.core.money import show_odds
from casino.roulette.bets import LayoutBet
from casino.roulette.house_rules import HouseRules
from casino.roulette.layout import COLUMNS, NUMBERS, ROWS, Spot, spots
from casino.roulette.pockets import WHEELS, colour, zeros_of

#: Areas that a terminal prints on one line.
Row: TypeAlias = list[Area]

# The box of one number, and the far edges of the grid of those boxes.
BOX_WIDTH = 64
BOX_HEIGHT = 88
RIGHT = ROWS * BOX_WIDTH
BOTTOM = COLUMNS * BOX_HEIGHT
# The height of an outside bet.
OUTSIDE_HEIGHT = 56
PRISON_HEIGHT = 40
# The size of a spot on a line between numbers.
SPOT_SIZE = 30
# The racetrack is two straight stretches joined by half circles, with the pockets round it.
TRACK_STRETCH = 640
TRACK_RADIUS = 66
TRACK_MIDDLE_Y = -172
TRACK_POCKET_SIZE = 42

_DOZEN_LABELS = ("1st 12", "2nd 12", "3rd 12")
# From left to right. Red and black have a diamond in place of a label.
_EVEN_MONEY_LABELS = {
    "low": "1 to 18",
    "even": "EVEN",
    "red": "",
    "black": "",
    "odd": "ODD",
    "high": "19 to 36",
}
# The left edge and the width of each sector, which lies between its own numbers on the racetrack.
_SECTORS = {
    "tiers": (44, 190),
    "orphelins": (234, 180),
    "voisins": (414, 190),
    "jeu zero": (604, 120),
}
# The kinds of bet whose chips go on the edge of the grid that is nearest the player.
_ON_THE_NEAR_EDGE = ("street", "line", "first four", "top line")


def felt(game: HouseRules, event: RandomEvent | None) -> Felt:
    """A house's layout, with a dolly on the number that the last ``event`` landed in."""
    boxes = _boxes(game.wheel)
    rows = list(_number_rows(game.wheel, boxes))
    rows.append(_dozens())
    rows.append(_columns(game))
    rows += _even_money_rows(game)
    rows.append(_spots_between_numbers(game.wheel, boxes))
    rows += _racetrack_rows(game)
    rows.append(_finals(game))
    rows.append(_signs(game))
    rows.append([_dolly(boxes[pocket]) for pocket in _landed(event, game.wheel)])
    return Felt(rows, wheel={pocket: colour(pocket) for pocket in WHEELS[game.wheel]})


def _pays(game: HouseRules, name: str) -> str:
    """A bet's odds as a felt writes them, or nothing where a user's own code decides them."""
    bet = game.bets.get(name)
    if not isinstance(bet, LayoutBet) or type(bet.outcome) is not Outcome:
        return ""
    return show_odds(bet.outcome.odds).replace(":", " to ")


# The inside bets.


def _boxes(wheel: str) -> dict[str, Area]:
    """The box of each pocket, which takes its straight bet."""
    boxes = {}
    zeros = zeros_of(wheel)
    zero_height = BOTTOM / len(zeros)
    for index, zero in enumerate(zeros):
        y = BOTTOM - zero_height * (index + 1)
        boxes[zero] = _box(zero, -BOX_WIDTH, y, zero_height)

    # The layout lies on its side, so its rows go from left to right and its columns go upwards.
    for number in NUMBERS:
        row, column = divmod(number - 1, COLUMNS)
        y = BOTTOM - BOX_HEIGHT * (column + 1)
        boxes[str(number)] = _box(str(number), row * BOX_WIDTH, y, BOX_HEIGHT)
    return boxes


def _box(pocket: str, x: float, y: float, height: float) -> Area:
    return Area(f"straight {pocket}", x, y, BOX_WIDTH, height, pocket, colour=colour(pocket))


def _number_rows(wheel: str, boxes: dict[str, Area]) -> Iterator[Row]:
    """The zeros, and then each column of numbers, starting with the top one."""
    yield [boxes[zero] for zero in zeros_of(wheel)]
    for column in reversed(range(COLUMNS)):
        yield [boxes[str(number)] for number in NUMBERS[column::COLUMNS]]


def _spots_between_numbers(wheel: str, boxes: dict[str, Area]) -> Row:
    """The inside bets that cover more than one pocket."""
    shared = [spot for spot in spots(wheel) if spot.inside and len(spot.pockets) > 1]
    return [_between_numbers(spot, boxes) for spot in shared]


def _between_numbers(spot: Spot, boxes: dict[str, Area]) -> Area:
    """The place where a chip touches all of a spot's pockets."""
    if spot.kind == "green":
        return Area(spot.name, -BOX_WIDTH - 44, 0, 44, BOTTOM, "GREEN", colour="green", minor=True)

    covered = [boxes[pocket] for pocket in spot.pockets]
    zeros = [box for box in covered if box.colour == "green"]
    numbers = [box for box in covered if box.colour != "green"]
    if zeros and numbers:
        # Five bets share the short edge of the 2, where it meets 0 and 00, so use short spots.
        height = BOX_HEIGHT // 4
        x = 0.0
        y = _y_beside_the_zeros(zeros, numbers, height)
    else:
        height = SPOT_SIZE
        x, y = _centre(covered)
    if spot.kind in _ON_THE_NEAR_EDGE:
        y = BOTTOM

    left = x - SPOT_SIZE / 2
    top = y - height / 2
    return Area(spot.name, left, top, SPOT_SIZE, height, shape="spot", minor=True)


def _y_beside_the_zeros(zeros: list[Area], numbers: list[Area], spot_height: float) -> float:
    """How far down the edge between the zeros and the first row a spot goes."""
    _, y = _centre(numbers)
    is_split = len(zeros) == 1 and len(numbers) == 1
    if is_split and numbers[0].label == "2":
        # With two zeros, the trio 0-00-2 has the middle. Each split moves towards its own zero.
        _, zero_y = zeros[0].middle
        if zero_y > y:
            return y + spot_height
        if zero_y < y:
            return y - spot_height
    return y


def _centre(boxes: list[Area]) -> tuple[float, float]:
    """The mean of the middles of some boxes."""
    x = fmean(box.middle[0] for box in boxes)
    y = fmean(box.middle[1] for box in boxes)
    return x, y


# The outside bets.


def _dozens() -> Row:
    width = RIGHT / 3
    row = []
    for index, label in enumerate(_DOZEN_LABELS):
        box = (index * width, BOTTOM, width, OUTSIDE_HEIGHT)
        row.append(Area(f"dozen {index + 1}", *box, label, chips_at=(0.82, 0.5)))
    return row


def _columns(game: HouseRules) -> Row:
    row = []
    for column in (1, 2, 3):
        name = f"column {column}"
        label = _pays(game, name) or "COLUMN"
        row.append(Area(name, RIGHT, BOTTOM - column * BOX_HEIGHT, BOX_WIDTH, BOX_HEIGHT, label))
    return row


def _even_money_rows(game: HouseRules) -> list[Row]:
    """The even-money bets, and below each its prison, if the house has one."""
    width = RIGHT / 6
    top = BOTTOM + OUTSIDE_HEIGHT
    bets = []
    prisons = []
    for index, (name, label) in enumerate(_EVEN_MONEY_LABELS.items()):
        x = index * width
        box = (x, top, width, OUTSIDE_HEIGHT)
        odds = _pays(game, name)
        note = "" if odds == "1 to 1" else odds
        if label:
            bets.append(Area(name, *box, label, note=note))
        else:
            bets.append(Area(name, *box, note=note, shape="diamond", colour=name))

        prison = f"prison {name}"
        if prison in game.bets:
            box = (x, top + OUTSIDE_HEIGHT, width, PRISON_HEIGHT)
            prisons.append(Area(prison, *box, "PRISON", minor=True))
    return [bets, prisons]


# The announced bets.


def _racetrack_rows(game: HouseRules) -> Iterator[Row]:
    """The pockets in the wheel's order, for neighbours bets, with the sectors between them."""
    track = _track_pockets(game.wheel)
    if any(area.bet in game.bets for area in track):
        yield track
        if game.wheel != "european":
            # Only a European wheel has sectors to fill the middle.
            top = TRACK_MIDDLE_Y - 24
            box = ((RIGHT - TRACK_STRETCH) / 2, top, TRACK_STRETCH, 48)
            yield [Area(None, *box, "NEIGHBOURS", shape="sign", ink="gold")]
    yield [
        Area(name, x, TRACK_MIDDLE_Y - 26, width, 52, name.upper(), ink="gold", minor=True)
        for name, (x, width) in _SECTORS.items()
        if name in game.bets
    ]


def _track_pockets(wheel: str) -> Row:
    ring = WHEELS[wheel]
    size = TRACK_POCKET_SIZE
    track = []
    for index, pocket in enumerate(ring):
        x, y = _round_the_track((index + 1) / len(ring))
        box = (x - size / 2, y - size / 2, size, size)
        name = f"neighbours {pocket}"
        area = Area(name, *box, pocket, shape="round", colour=colour(pocket), minor=True)
        track.append(attrs.evolve(area, chips_at=_outside_the_track(x, y)))
    return track


def _outside_the_track(x: float, y: float) -> tuple[float, float]:
    """The ``chips_at`` of the pocket at this point: against its outer rim, clear of its number."""
    nearest_x = min(max(x, (RIGHT - TRACK_STRETCH) / 2), (RIGHT + TRACK_STRETCH) / 2)
    across = (x - nearest_x) / TRACK_RADIUS
    down = (y - TRACK_MIDDLE_Y) / TRACK_RADIUS
    return 0.5 + 0.9 * across, 0.5 + 0.8 * down


def _round_the_track(share: float) -> tuple[float, float]:
    """The point that is this share of a lap from the right-hand end, clockwise."""
    # A half lap is a bend and then a stretch. The right-hand end is half way round the first bend.
    bend = pi * TRACK_RADIUS
    half_lap = bend + TRACK_STRETCH
    distance = share * 2 * half_lap + bend / 2
    halves_done, along = divmod(distance, half_lap)

    # Find the point from the middle of the track, as if it were in the first half.
    angle = min(along, bend) / TRACK_RADIUS
    past_the_bend = max(along - bend, 0)
    x = TRACK_STRETCH / 2 + TRACK_RADIUS * sin(angle) - past_the_bend
    y = -TRACK_RADIUS * cos(angle)
    if halves_done == 1:
        # The second half is the first, turned through 180 degrees.
        x = -x
        y = -y
    return RIGHT / 2 + x, TRACK_MIDDLE_Y + y


def _finals(game: HouseRules) -> Row:
    width = RIGHT / 10
    return [
        Area(f"final {digit}", digit * width, -52, width, 46, f"FINAL {digit}", minor=True)
        for digit in range(10)
        if f"final {digit}" in game.bets
    ]


# The signs and the dolly.


def _signs(game: HouseRules) -> Row:
    """Lines of lettering below the layout: what the house pays, and what a zero does."""
    prices = _prices(game)
    half = (len(prices) + 1) // 2
    lines = [" · ".join(prices[:half]), " · ".join(prices[half:])]
    if game.zero_rule is not None:
        lines.append(f"even-money bets: {game.zero_rule}")

    top = BOTTOM + 2 * OUTSIDE_HEIGHT + 6
    if game.zero_rule == "en prison":
        # Leave room for the prisons.
        top += PRISON_HEIGHT
    row = []
    for index, line in enumerate(lines):
        box = (-BOX_WIDTH, top + 28 * index, RIGHT + 2 * BOX_WIDTH, 28)
        row.append(Area(None, *box, line.upper(), shape="sign", ink="gold"))
    return row


def _prices(game: HouseRules) -> list[str]:
    """The odds of the dozens and of each kind of inside bet, where all of that kind pay alike."""
    odds_by_kind: dict[str, set[str]] = {}
    for spot in spots(game.wheel):
        if spot.name in game.bets and (spot.inside or spot.kind == "dozen"):
            odds_by_kind.setdefault(spot.kind, set()).add(_pays(game, spot.name))

    prices = []
    for kind, different_odds in odds_by_kind.items():
        if len(different_odds) == 1:
            (odds,) = different_odds
            if odds:
                prices.append(f"{kind} {odds}")
    return prices


def _landed(event: RandomEvent | None, wheel: str) -> list[str]:
    """The pockets that hold a ball. A user's own game may have two balls."""
    if event is None:
        return []
    winners = {outcome.name.lower() for outcome in event}
    paid = [pocket for pocket in WHEELS[wheel] if f"straight {pocket}" in winners]
    if paid:
        return paid
    # The event pays no straight bet, so look for pockets in its name.
    words = re.findall(r"\w+", event.name)
    return [pocket for pocket in WHEELS[wheel] if pocket in words]


def _dolly(box: Area) -> Area:
    """The marker that the croupier stands on the winning number."""
    return Area(None, box.x, box.y, box.width, box.height, box.label, shape="dolly")
