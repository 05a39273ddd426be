"""The layout's bets: which there are, what they cover, and what they pay."""

from collections import Counter
from fractions import Fraction

import pytest

ZEROS = {"european": ["0"], "american": ["0", "00"], "triple zero": ["0", "00", "000"]}
NUMBERS = range(1, 37)
RED = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}

# An inside bet, as the numbers that it covers beyond its lowest, and the lowest that it may have.
SHAPES = [
    ("straight", 35, [0], NUMBERS),
    ("split", 17, [0, 1], [n for n in NUMBERS if n % 3]),
    ("split", 17, [0, 3], range(1, 34)),
    ("street", 11, [0, 1, 2], range(1, 35, 3)),
    ("corner", 8, [0, 1, 3, 4], [n for n in range(1, 33) if n % 3]),
    ("line", 5, range(6), range(1, 32, 3)),
]
ACROSS_ZEROS = {
    "european": {"split": "0-1 0-2 0-3", "trio": "0-1-2 0-2-3"},
    "american": {"split": "0-1 0-2 00-2 00-3 0-00", "trio": "0-1-2 0-00-2 00-2-3"},
    "triple zero": {},
}
AT_THE_HEAD = {
    "european": {"first four": (8, [0, 1, 2, 3])},
    "american": {"top line": (6, [0, "00", 1, 2, 3])},
    "triple zero": {"top line": (5, [0, "00", "000", 1, 2, 3]), "green": (11, [0, "00", "000"])},
}
OUTSIDE = {
    **{f"dozen {n}": (2, range(12 * n - 11, 12 * n + 1)) for n in (1, 2, 3)},
    **{f"column {n}": (2, range(n, 37, 3)) for n in (1, 2, 3)},
    "red": (1, RED),
    "black": (1, set(NUMBERS) - RED),
    "odd": (1, range(1, 37, 2)),
    "even": (1, range(2, 37, 2)),
    "low": (1, range(1, 19)),
    "high": (1, range(19, 37)),
}


def layout(wheel):
    """Every layout bet, with its odds and the pockets that it covers."""
    bets = OUTSIDE | AT_THE_HEAD[wheel] | {f"straight {z}": (35, [z]) for z in ZEROS[wheel]}
    for kind, odds, steps, lowest in SHAPES:
        for covered in ([str(n + step) for step in steps] for n in lowest):
            bets[f"{kind} {'-'.join(covered)}"] = odds, covered
    for kind, names in ACROSS_ZEROS[wheel].items():
        for name in names.split():
            bets[f"{kind} {name}"] = {"split": 17, "trio": 11}[kind], name.split("-")
    return {name: (odds, set(map(str, covered))) for name, (odds, covered) in bets.items()}


@pytest.mark.parametrize(
    ("wheel", "own"),
    [
        (
            "european",
            {"straight": 37, "split": 57 + 3, "trio": 2, "first four": 1, "neighbours": 37}
            | {"voisins": 1, "tiers": 1, "orphelins": 1, "jeu zero": 1},
        ),
        ("american", {"straight": 38, "split": 57 + 5, "trio": 3, "top line": 1, "neighbours": 38}),
        ("triple zero", {"straight": 39, "split": 57, "green": 1, "top line": 1, "neighbours": 39}),
    ],
)
def test_each_wheel_has_so_many_bets_of_each_kind(sit, wheel, own):
    table, _ = sit(wheel=wheel)
    shared = {"street": 12, "corner": 22, "line": 11, "dozen": 3, "column": 3, "final": 10}
    shared |= dict.fromkeys(["red", "black", "odd", "even", "low", "high"], 1)
    assert Counter(name.rstrip("0123456789- ") for name in table.game.bets) == shared | own


@pytest.mark.parametrize(
    ("wheel", "edge"), [("european", "1/37"), ("american", "1/19"), ("triple zero", "1/13")]
)
def test_each_pocket_pays_exactly_the_bets_that_cover_it(sit, wheel, edge):
    table, ann = sit(wheel=wheel)
    bets, pockets, lost = layout(wheel), [*ZEROS[wheel], *map(str, NUMBERS)], Counter()
    for pocket in pockets:
        assert ann.keep(dict.fromkeys(bets, 1))
        results = table.results(pocket)
        assert results == {
            name: ("win", odds) if pocket in covered else ("lose", -1)
            for name, (odds, covered) in bets.items()
        }
        assert ann.bets == {}
        lost.subtract({name: int(net) for name, (_, net) in results.items()})
    for name, chips in lost.items():
        expected = "3/38" if (wheel, name) == ("american", "top line") else edge
        assert Fraction(chips, len(pockets)) == Fraction(expected)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Split 20-17", "split 17-20"),
        ("split 00-0", "split 0-00"),
        ("split 2 00", "split 00-2"),
        ("trio 2-00-0", "trio 0-00-2"),
        ("corner 5-1-4-2", "corner 1-2-4-5"),
        ("street 1-3", "street 1-2-3"),
        ("street 12-10-11", "street 10-11-12"),
        ("line 1-6", "line 1-2-3-4-5-6"),
        ("TOP_LINE", "top line"),
        ("neighbors 17", "neighbours 17"),
    ],
)
def test_the_numbers_in_a_name_may_come_in_any_order(sit, spelling, name):
    _, ann = sit()
    ann.bet(spelling, 5)
    assert ann.bets == {name: 5}


@pytest.mark.parametrize("wheel", ZEROS)
@pytest.mark.parametrize(
    "name",
    [
        "split 1-5",
        "split 3-4",
        "split 1-1",
        "street 2-3-4",
        "corner 3-4-6-7",
        "straight 37",
        "dozen 4",
    ],
)
def test_numbers_that_do_not_touch_are_refused_by_name(sit, wheel, name):
    refusal = sit(wheel=wheel)[1].refusal(name, 5)
    assert (refusal.reason, repr(name) in str(refusal)) == ("unknown_bet", True)


@pytest.mark.parametrize(
    ("wheel", "name"),
    [
        ("european", "straight 00"),
        ("european", "top line"),
        ("american", "straight 000"),
        ("american", "first four"),
        ("american", "split 0-3"),
        ("american", "voisins"),
        ("triple zero", "split 0-00"),
        ("triple zero", "trio 0-1-2"),
    ],
)
def test_another_wheels_bet_is_refused_by_name(sit, wheel, name):
    refusal = sit(wheel=wheel)[1].refusal(name, 9)
    assert (refusal.reason, str(refusal)) == ("unknown_bet", f"this house does not offer {name}")
