"""One end of a craps table, with the stickman's propositions beside it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from casino.core import Area, Felt, Result
from casino.core.money import show_odds
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import HORN_NUMBERS
from casino.craps.state import State
from casino.craps.throws import FACES, Throw

Rows = Iterator[list[Area]]

# The pass line is a BAND wide, and runs down the left and along the foot, as far as RIGHT.
BAND, RIGHT, FOOT = 56, 884, 486
# The don't come bar and the big 6 and 8 are CORNER wide. A strip of a number's box is SLOT high.
CORNER, SLOT = 100, 32
# The numbers end at COME_TOP. The propositions start at MIDDLE, and are MIDDLE_WIDTH wide.
COME_TOP, MIDDLE, MIDDLE_WIDTH = 240, 912, 364
PUCK = 38

# Spelt out, so that they cannot be misread from across the table.
_SPELT = {6: "SIX", 9: "NINE"}
_HORN_DICE = {2: (1, 1), 3: (1, 2), 11: (5, 6), 12: (6, 6)}
_FIELD_PAYS = {Fraction(2): "PAYS DOUBLE", Fraction(3): "PAYS TRIPLE"}
_ASIDE = (0.86, 0.5)


def felt(game: HouseRules, state: State, throw: Throw | None) -> Felt:
    markers = [_puck(game, state.point)]
    if throw is not None:
        faces = throw.d1, throw.d2
        markers.append(Area(None, RIGHT - 150, COME_TOP + 20, 116, 50, dice=faces, shape="dice"))
    return Felt([*_numbers(game), *_lines(game), *_propositions(game), *_hops(game), markers])


def _to(odds: Fraction) -> str:
    return show_odds(odds).replace(":", " to ")


def _pays(game: HouseRules, line: str) -> str:
    return _to(game.pay_table[line]) if line in game.pay_table else ""


def _box(game: HouseRules, number: int) -> Area:
    """A number's own box, which takes its place bet."""
    left, top = (BAND, 0) if game.crapless else (2 * BAND + CORNER, 2 * SLOT)
    width, height = (RIGHT - left) / len(game.points), COME_TOP - 3 * SLOT - top
    x, bet = left + width * game.points.index(number), f"place {number}"
    label, note = _SPELT.get(number, str(number)), _pays(game, bet)
    return Area(bet, x, top, width, height, label, note=note, ink="gold", chips_at=(0.8, 0.76))


def _puck(game: HouseRules, point: int | None) -> Area:
    if point is None:
        x = 9 if game.crapless else 2 * BAND + (CORNER - PUCK) / 2
        return Area(None, x, 12, PUCK, PUCK, "OFF", shape="puck", colour="black")
    box = _box(game, point)
    y = max(box.y - PUCK / 2, 4)
    return Area(None, box.middle[0] - PUCK / 2, y, PUCK, PUCK, "ON", shape="puck", ink="black")


def _numbers(game: HouseRules) -> Rows:
    boxes = {number: _box(game, number) for number in game.points}

    def strip(y: float, labels: dict[str, str]) -> list[Area]:
        """Some kinds of bet, side by side in each number's column."""
        row = []
        for number, box in boxes.items():
            width = box.width / len(labels)
            for index, (kind, label) in enumerate(labels.items()):
                x = box.x + index * width
                row.append(Area(f"{kind} {number}", x, y, width, SLOT, label, minor=True))
        return row

    if not game.crapless:
        yield strip(0, {"lay": "LAY", "place to lose": "TO LOSE"})
        yield strip(SLOT, {"dont come": "DON'T", "dont come odds": "ODDS"})
    yield list(boxes.values())
    yield strip(COME_TOP - 3 * SLOT, {"come": "COME", "come odds": "ODDS"})
    yield strip(COME_TOP - 2 * SLOT, {"put": "PUT", "put odds": "ODDS"})
    yield strip(COME_TOP - SLOT, {"buy": "BUY"})


def _lines(game: HouseRules) -> Rows:
    # With no don't pass, the come and the field take its room.
    left, bottom = (BAND, FOOT) if game.crapless else (2 * BAND, FOOT - BAND)
    width, height = RIGHT - left, (bottom - COME_TOP) / 2
    bar, y = f"BAR {game.bar}", COME_TOP + height
    come = [Area("come", left, COME_TOP, width, height, "COME", ink="red", chips_at=(0.22, 0.5))]
    if not game.crapless:
        box = left, 0, CORNER, COME_TOP
        come.append(Area("dont come", *box, "DON'T COME", note=bar, chips_at=(0.5, 0.8)))
    yield come
    bigs = [
        Area(f"big {n}", left, top, CORNER, height / 2, f"BIG {n}", ink="red", chips_at=_ASIDE)
        for n, top in ((6, y), (8, y + height / 2))
    ]
    yield [*bigs, *_field(game, left + CORNER, y, height)]
    if not game.crapless:
        label, box = f"DON'T PASS {bar}", (left, bottom, width - 150, BAND)
        yield [
            Area("dont pass", *box, label, shape="band", chips_at=(0.9, 0.5)),
            Area(
                "dont pass odds",
                RIGHT - 150,
                bottom,
                150,
                BAND,
                "ODDS",
                minor=True,
                chips_at=_ASIDE,
            ),
            Area("dont pass", BAND, 0, BAND, FOOT, label, shape="bend"),
        ]
    line, behind = (BAND, FOOT, RIGHT - BAND, BAND), (BAND + 480, FOOT + BAND, 230, 44)
    yield [
        Area("pass", *line, "PASS LINE", shape="band", ink="gold", chips_at=(0.78, 0.5)),
        Area("pass odds", *behind, "ODDS", minor=True, chips_at=(0.75, 0.5)),
        Area("pass", 0, 0, BAND, FOOT + BAND, "PASS LINE", shape="bend", ink="gold"),
    ]


def _field(game: HouseRules, x: float, y: float, height: float) -> list[Area]:
    """The field as these throws pay it, with the 2 and the 12 in rings."""
    if "field" not in game.bets:
        return [Area(None, x, y, RIGHT - x, height)]
    decisions = {throw.total: game.bets["field"].settle(throw, State()) for throw in game.events}
    pays = {
        total: Fraction(decision.odds)
        for total, decision in decisions.items()
        if decision and decision.result is Result.WIN
    }
    plain = [
        str(total) if odds == 1 else f"{total} ({_to(odds)})"
        for total, odds in sorted(pays.items())
        if total not in (2, 12)
    ]
    row = [Area("field", x, y, RIGHT - x, height, chips_at=(0.72, 0.74))]
    for label, down in ((" · ".join(plain), 4), ("FIELD", 42)):
        box = x + 130, y + height / 2 - 46 + down, RIGHT - x - 260, 46
        row.append(Area(None, *box, label, shape="sign", ink="gold"))
    for total, left in ((2, x + 14), (12, RIGHT - 124)):
        if total in pays:
            note = _FIELD_PAYS.get(pays[total], f"PAYS {_to(pays[total])}")
            top = y + height / 2 - 38
            row.append(Area(None, left + 28, top, 54, 54, str(total), shape="round", ink="gold"))
            row.append(Area(None, left, top + 54, 110, 24, note, shape="sign"))
    return row


def _across(count: int, y: float, height: float) -> list[tuple[float, float, float, float]]:
    """Equal boxes that fill a row of the middle."""
    width = MIDDLE_WIDTH / count
    return [(MIDDLE + index * width, y, width, height) for index in range(count)]


def _propositions(game: HouseRules) -> Rows:
    def named(y: float, height: float, labels: dict[str, str], ink: str = "white") -> list[Area]:
        boxes = zip(labels.items(), _across(len(labels), y, height), strict=True)
        return [
            Area(bet, *box, label, note=_pays(game, bet), ink=ink, chips_at=_ASIDE)
            for (bet, label), box in boxes
        ]

    def pictured(y: float, height: float, dice: dict[str, tuple[int, int]]) -> list[Area]:
        boxes = zip(dice.items(), _across(len(dice), y, height), strict=True)
        return [
            Area(bet, *box, dice=faces, note=_pays(game, bet), chips_at=(0.83, 0.7))
            for (bet, faces), box in boxes
        ]

    side_bets = {"small": "SMALL", "all": "ALL", "tall": "TALL"}
    yield named(0, 52, side_bets if game.crapless else side_bets | {"fire": "FIRE"}, "gold")
    yield [
        *pictured(112, 62, {"hard 6": (3, 3), "hard 10": (5, 5)}),
        *pictured(174, 62, {"hard 8": (4, 4), "hard 4": (2, 2)}),
    ]
    yield pictured(236, 62, {f"number {n}": faces for n, faces in _HORN_DICE.items()})
    yield [
        Area(f"horn high {n}", *box, f"HORN HIGH {n}", minor=True)
        for n, box in zip(HORN_NUMBERS, _across(4, 298, SLOT), strict=True)
    ]
    yield [
        *named(64, 48, {"any 7": "SEVEN"}, "red"),
        *named(330, 40, {"horn": "HORN", "world": "WORLD", "c and e": "C & E", "hi lo": "HI LO"}),
        *named(370, 48, {"any craps": "ANY CRAPS"}, "red"),
    ]


def _hops(game: HouseRules) -> Rows:
    yield [Area(None, MIDDLE, 424, MIDDLE_WIDTH, 28, "HOP BETS", shape="sign", ink="gold")]
    hops = sorted(combinations_with_replacement(FACES, 2), key=sum)
    boxes = [box for row in range(3) for box in _across(7, 454 + 44 * row, 44)]
    row = []
    for (low, high), box in zip(hops, boxes, strict=True):
        note = _pays(game, "hop hard" if low == high else "hop easy")
        row.append(Area(f"hop {low}-{high}", *box, dice=(low, high), note=note, minor=True))
    yield row
