"""Where each bet is printed on a craps table: one end of it, with the propositions beside it.

::

    +---+---+-------+-----------------------------+    +--------------+
    | P | D | don't |  4   5   6   8   9   10     |    | side bets    |
    | A | O | come  |  (a column for each number) |    | any 7        |
    | S | N +-------+-----------------------------+    | hardways     |
    | S | ' |                come                 |    | 2, 3, 11, 12 |
    |   | T +-------+-----------------------------+    | horn bets    |
    |   |   | 6, 8  |           field             |    | any craps    |
    |   |   +-------+-----------------------------+    | hops         |
    |   |               don't pass                |    +--------------+
    |   +-----------------------------------------+
    |                   pass line                 |
    +---------------------------------------------+

(0, 0) is the top left corner, and ``y`` grows downwards. A chip is 42 units across.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import TypeAlias

from casino.core import Area, Felt, Result
from casino.core.money import show_odds
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import HORN_NUMBERS
from casino.craps.state import State
from casino.craps.throws import FACES, Throw

#: Areas that a terminal prints on one line.
Row: TypeAlias = list[Area]
#: A rectangle's x, y, width and height.
Box: TypeAlias = tuple[float, float, float, float]

# The width of the pass line, and of the don't pass line inside it.
BAND = 56
# Where the pass line ends, and the top of its stretch along the foot of the table.
RIGHT = 884
PASS_TOP = 556
# The width of the don't come bar, and of the big 6 and 8.
CORNER = 100
# The height of each strip above and below the numbers.
STRIP = 44
# Where the numbers end and the come box begins.
COME_TOP = 312
# The block of propositions.
PROPS_LEFT = 896
PROPS_WIDTH = 380
# The puck's diameter.
PUCK = 40

# Spelt out, so that they cannot be misread from across the table.
_SPELT = {6: "SIX", 9: "NINE"}
_HORN_DICE = {2: (1, 1), 3: (1, 2), 11: (5, 6), 12: (6, 6)}
_FIELD_PAYS = {Fraction(2): "PAYS DOUBLE", Fraction(3): "PAYS TRIPLE"}
# A place for chips at the right of an area, clear of its label.
_ASIDE = (0.86, 0.5)


def felt(game: HouseRules, state: State, throw: Throw | None) -> Felt:
    """A house's layout, with the puck and the last ``throw`` lying on it."""
    markers = [_puck(game, state.point)]
    if throw is not None:
        faces = (throw.d1, throw.d2)
        markers.append(Area(None, RIGHT - 150, COME_TOP + 20, 116, 50, dice=faces, shape="dice"))

    rows = list(_number_rows(game))
    rows += _come_and_field_rows(game)
    if not game.crapless:
        rows.append(_dont_pass_row(game))
    rows.append(_pass_row())
    rows += _proposition_rows(game)
    rows += _hop_rows(game)
    rows.append(markers)
    return Felt(rows)


def _as_printed(odds: Fraction) -> str:
    """Odds as a felt writes them: "7 to 6"."""
    return show_odds(odds).replace(":", " to ")


def _pays(game: HouseRules, line: str) -> str:
    """The odds on a line of the pay table, or nothing if there is no such line."""
    if line not in game.pay_table:
        return ""
    return _as_printed(game.pay_table[line])


# The numbers.


def _place_area(game: HouseRules, number: int) -> Area:
    """The box that shows a number, and takes its place bet."""
    if game.crapless:
        left = BAND
        top = 0
    else:
        # Leave room for don't pass and don't come at the left, and for two strips above.
        left = 2 * BAND + CORNER
        top = 2 * STRIP
    width = (RIGHT - left) / len(game.points)
    height = COME_TOP - 3 * STRIP - top
    x = left + width * game.points.index(number)

    bet = f"place {number}"
    label = _SPELT.get(number, str(number))
    note = _pays(game, bet)
    return Area(bet, x, top, width, height, label, note=note, ink="gold", chips_at=(0.5, 0.8))


def _puck(game: HouseRules, point: int | None) -> Area:
    """The puck: ON over the point, or OFF in a corner."""
    if point is None:
        x = 8 if game.crapless else 2 * BAND + (CORNER - PUCK) / 2
        return Area(None, x, 12, PUCK, PUCK, "OFF", shape="puck", colour="black")
    number = _place_area(game, point)
    # In the corner of the box, it leaves the most room for the number and the chips.
    return Area(None, number.x + 3, number.y + 3, PUCK, PUCK, "ON", shape="puck", ink="black")


def _number_rows(game: HouseRules) -> Iterator[Row]:
    """The numbers, with the bets against them above and the other bets on them below."""
    columns = {number: _place_area(game, number) for number in game.points}
    if not game.crapless:
        yield _strip(columns, 0, {"lay": "LAY", "place to lose": "TO LOSE"})
        yield _strip(columns, STRIP, {"dont come": "DON'T", "dont come odds": "ODDS"})
    yield list(columns.values())
    yield _strip(columns, COME_TOP - 3 * STRIP, {"come": "COME", "come odds": "ODDS"})
    yield _strip(columns, COME_TOP - 2 * STRIP, {"put": "PUT", "put odds": "ODDS"})
    yield _strip(columns, COME_TOP - STRIP, {"buy": "BUY"})


def _strip(columns: dict[int, Area], y: float, labels: dict[str, str]) -> Row:
    """Some families of bet, side by side in each number's column. ``labels`` are by family."""
    row = []
    for number, column in columns.items():
        width = column.width / len(labels)
        for index, (family, label) in enumerate(labels.items()):
            x = column.x + index * width
            row.append(Area(f"{family} {number}", x, y, width, STRIP, label, minor=True))
    return row


# The come, the field and the lines.


def _come_and_field_rows(game: HouseRules) -> Iterator[Row]:
    """Two rows of equal height: come and don't come, then the big 6 and 8 and the field."""
    if game.crapless:
        # With no don't pass, the come and the field take its room.
        left = BAND
        bottom = PASS_TOP
    else:
        left = 2 * BAND
        bottom = PASS_TOP - BAND
    width = RIGHT - left
    height = (bottom - COME_TOP) / 2

    row = [Area("come", left, COME_TOP, width, height, "COME", ink="red", chips_at=(0.22, 0.5))]
    if not game.crapless:
        box = (left, 0, CORNER, COME_TOP)
        bar = f"BAR {game.bar}"
        row.append(Area("dont come", *box, "DON'T COME", note=bar, chips_at=(0.5, 0.8)))
    yield row

    top = COME_TOP + height
    half = height / 2
    big_6 = Area("big 6", left, top, CORNER, half, "BIG 6", ink="red", chips_at=_ASIDE)
    big_8 = Area("big 8", left, top + half, CORNER, half, "BIG 8", ink="red", chips_at=_ASIDE)
    yield [big_6, big_8, *_field(game, left + CORNER, top, height)]


def _field(game: HouseRules, x: float, y: float, height: float) -> Row:
    """The field as this house pays it, with the 2 and the 12 in rings."""
    width = RIGHT - x
    if "field" not in game.bets:
        return [Area(None, x, y, width, height)]
    row = [Area("field", x, y, width, height, "FIELD", ink="gold", chips_at=(0.72, 0.74))]
    pays = _field_odds(game)
    middle_y = y + height / 2

    plain_numbers = []
    for total, odds in sorted(pays.items()):
        if total in (2, 12):
            continue
        if odds == 1:
            plain_numbers.append(str(total))
        else:
            plain_numbers.append(f"{total} ({_as_printed(odds)})")
    label = " · ".join(plain_numbers)
    row.append(Area(None, x + 140, y, width - 280, 46, label, shape="sign", ink="gold"))

    ring_top = middle_y - 42
    for total, left in ((2, x), (12, RIGHT - 140)):
        if total in pays:
            odds = pays[total]
            note = _FIELD_PAYS.get(odds, f"PAYS {_as_printed(odds)}")
            ring = Area(None, left + 43, ring_top, 54, 54, str(total), shape="round", ink="gold")
            caption = Area(None, left, ring_top + 54, 140, 28, note, shape="sign")
            row += [ring, caption]
    return row


def _field_odds(game: HouseRules) -> dict[int, Fraction]:
    """The odds on each total that wins the field. The bet is asked, since it may be a user's."""
    field = game.bets["field"]
    decisions = {throw.total: field.settle(throw, State()) for throw in game.events}
    odds = {}
    for total, decision in decisions.items():
        if decision is not None and decision.result is Result.WIN:
            odds[total] = Fraction(decision.odds)
    return odds


def _dont_pass_row(game: HouseRules) -> Row:
    """The don't pass line along the foot, its odds, and its arm up the left side."""
    label = f"DON'T PASS BAR {game.bar}"
    left = 2 * BAND
    top = PASS_TOP - BAND
    odds_width = 150
    line = (left, top, RIGHT - left - odds_width, BAND)
    odds = (RIGHT - odds_width, top, odds_width, BAND)
    arm = (BAND, 0, BAND, PASS_TOP)
    return [
        Area("dont pass", *line, label, shape="band", chips_at=(0.9, 0.5)),
        Area("dont pass odds", *odds, "ODDS", minor=True, chips_at=_ASIDE),
        Area("dont pass", *arm, label, shape="bend"),
    ]


def _pass_row() -> Row:
    """The pass line along the foot, the odds behind it, and its arm up the left side."""
    line = (BAND, PASS_TOP, RIGHT - BAND, BAND)
    odds = (BAND + 480, PASS_TOP + BAND, 230, 44)
    arm = (0, 0, BAND, PASS_TOP + BAND)
    return [
        Area("pass", *line, "PASS LINE", shape="band", ink="gold", chips_at=(0.78, 0.5)),
        Area("pass odds", *odds, "ODDS", minor=True, chips_at=(0.75, 0.5)),
        Area("pass", *arm, "PASS LINE", shape="bend", ink="gold"),
    ]


# The propositions.


def _proposition_rows(game: HouseRules) -> Iterator[Row]:
    """The side bets, the hardways and the one-roll bets, grouped as a terminal lists them."""
    side_bets = {"small": "SMALL", "all": "ALL", "tall": "TALL"}
    if not game.crapless:
        side_bets["fire"] = "FIRE"
    yield _labelled(game, side_bets, y=0, height=62, ink="gold")

    upper = _with_dice(game, {"hard 6": (3, 3), "hard 10": (5, 5)}, y=114)
    lower = _with_dice(game, {"hard 8": (4, 4), "hard 4": (2, 2)}, y=174)
    yield upper + lower

    horn_numbers = {f"number {total}": faces for total, faces in _HORN_DICE.items()}
    yield _with_dice(game, horn_numbers, y=234)

    horn_highs = []
    for total, box in zip(HORN_NUMBERS, _equal_boxes(4, y=294, height=56), strict=True):
        name = f"horn high {total}"
        horn_highs.append(Area(name, *box, str(total), note="HORN HIGH", minor=True))
    yield horn_highs

    combinations = {"horn": "HORN", "world": "WORLD", "c and e": "C & E", "hi lo": "HI LO"}
    yield [
        *_labelled(game, {"any 7": "SEVEN"}, y=66, height=48, ink="red"),
        *_labelled(game, combinations, y=350, height=56, ink="white"),
        *_labelled(game, {"any craps": "ANY CRAPS"}, y=406, height=48, ink="red"),
    ]


def _hop_rows(game: HouseRules) -> Iterator[Row]:
    """A heading, and the 21 hops in three lines of seven."""
    yield [Area(None, PROPS_LEFT, 454, PROPS_WIDTH, 28, "HOP BETS", shape="sign", ink="gold")]

    boxes = []
    for line in range(3):
        boxes += _equal_boxes(7, y=482 + 58 * line, height=58)
    hops = sorted(combinations_with_replacement(FACES, 2), key=sum)
    row = []
    for (low, high), box in zip(hops, boxes, strict=True):
        note = _pays(game, "hop hard" if low == high else "hop easy")
        row.append(Area(f"hop {low}-{high}", *box, dice=(low, high), note=note, minor=True))
    yield row


def _equal_boxes(count: int, y: float, height: float) -> list[Box]:
    """Boxes side by side, which fill the width of the propositions."""
    width = PROPS_WIDTH / count
    return [(PROPS_LEFT + index * width, y, width, height) for index in range(count)]


def _labelled(game: HouseRules, labels: dict[str, str], y: float, height: float, ink: str) -> Row:
    """Bets side by side, each showing its label and its odds."""
    row = []
    for bet, box in zip(labels, _equal_boxes(len(labels), y, height), strict=True):
        row.append(Area(bet, *box, labels[bet], note=_pays(game, bet), ink=ink, chips_at=_ASIDE))
    return row


def _with_dice(game: HouseRules, faces: dict[str, tuple[int, int]], y: float) -> Row:
    """Bets side by side, each showing a pair of dice and its odds."""
    row = []
    for bet, box in zip(faces, _equal_boxes(len(faces), y, height=60), strict=True):
        row.append(Area(bet, *box, dice=faces[bet], note=_pays(game, bet), chips_at=(0.83, 0.7)))
    return row
