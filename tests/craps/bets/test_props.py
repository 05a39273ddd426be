"""One-roll bets."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

PAIRS = list(product(range(1, 7), repeat=2))

# The bet, a stake of one for each part, its net on each total that it covers, and its edge.
ONE_ROLL = [
    ("field", 1, {2: 2, 3: 1, 4: 1, 9: 1, 10: 1, 11: 1, 12: 2}, "1/18"),
    ("number 2", 1, {2: 30}, "5/36"),
    ("number 3", 1, {3: 15}, "1/9"),
    ("number 11", 1, {11: 15}, "1/9"),
    ("number 12", 1, {12: 30}, "5/36"),
    ("any 7", 1, {7: 4}, "1/6"),
    ("any craps", 1, {2: 7, 3: 7, 12: 7}, "1/9"),
    ("horn", 4, {2: 27, 3: 12, 11: 12, 12: 27}, "1/8"),
    ("horn high 2", 5, {2: 57, 3: 11, 11: 11, 12: 26}, "23/180"),
    ("horn high 3", 5, {2: 26, 3: 27, 11: 11, 12: 26}, "11/90"),
    ("horn high 11", 5, {2: 26, 3: 11, 11: 27, 12: 26}, "11/90"),
    ("horn high 12", 5, {2: 26, 3: 11, 11: 11, 12: 57}, "23/180"),
    ("world", 5, {2: 26, 3: 11, 7: 0, 11: 11, 12: 26}, "2/15"),
    ("c and e", 2, {2: 6, 3: 6, 11: 14, 12: 6}, "1/9"),
    ("hi lo", 2, {2: 29, 12: 29}, "5/36"),
]


@pytest.mark.parametrize(("bet", "stake", "nets", "edge"), ONE_ROLL)
@pytest.mark.parametrize("crapless", [False, True])
def test_a_one_roll_bet_is_settled_once_by_every_throw(sit, crapless, bet, stake, nets, edge):
    table, ann = sit(crapless=crapless)
    for faces in PAIRS:
        ann.bet(bet, stake)
        net = nets.get(sum(faces), -stake)
        result = "win" if net > 0 else "lose" if net < 0 else "push"
        assert (table.results(faces), ann.bets) == ({bet: (result, net)}, {})
    assert Fraction(table.house) / (36 * stake) == Fraction(edge)


@pytest.mark.parametrize(("low", "high"), list(combinations_with_replacement(range(1, 7), 2)))
def test_a_hop_goes_by_the_faces_in_either_order(table, ann, low, high):
    win = 30 if low == high else 15
    for faces in PAIRS:
        ann.bet(f"hop {high}-{low}", 1)
        result = ("win", win) if sorted(faces) == [low, high] else ("lose", -1)
        assert table.results(faces) == {f"hop {low}-{high}": result}


@pytest.mark.parametrize(
    ("bet", "parts"), [("horn", 4), ("horn high 2", 5), ("world", 5), ("c and e", 2), ("hi lo", 2)]
)
def test_a_bet_of_several_parts_must_divide_into_them(sit, refused, bet, parts):
    _, ann = sit(chip=1)
    assert refused(ann.bet, bet, parts + 1) == "bad_amount"
    ann.bet(bet, 2 * parts)
    assert refused(ann.take_down, bet, 1) == "bad_amount"


@pytest.mark.parametrize(
    ("bet", "least", "most"),
    [
        ("field", 10, 500),
        ("big 6", 10, 500),
        ("any 7", 2, 20),
        ("hop 1-2", 2, 20),
        ("hard 6", 2, 20),
        ("fire", 2, 20),
        ("all", 2, 20),
        ("hi lo", 4, 40),
        ("horn", 8, 80),
        ("world", 10, 100),
        ("horn high 12", 10, 50),  # two of its five parts are on the 12
    ],
)
def test_props_have_their_own_limits_and_each_part_must_meet_them(sit, bet, least, most):
    _, ann = sit(minimum=10, maximum=500, prop_minimum=2, prop_maximum=20)
    assert (ann.limits(bet).least, ann.limits(bet).most) == (least, most)


def test_prop_limits_default_to_one_chip_and_the_tables_maximum(sit):
    _, ann = sit(chip=1, minimum=10, maximum=500)
    assert (ann.limits("yo").least, ann.limits("yo").most) == (1, 500)


@pytest.mark.parametrize(
    ("payouts", "bet", "stake", "throw", "result"),
    [
        ({"field 12": 3}, "field", 1, 12, ("win", 3)),
        ({"field 12": 3}, "field", 1, 2, ("win", 2)),
        ({"field 2": 3}, "field", 1, 2, ("win", 3)),
        ({"any craps": "15:2"}, "any craps", 2, 3, ("win", 15)),
        ({"any craps": 8}, "c and e", 2, 3, ("win", 7)),
        ({"number 2": 31}, "number 2", 1, 2, ("win", 31)),
        ({"number 2": 31}, "horn", 4, 2, ("win", 28)),
        ({"number 2": 31}, "horn", 4, 12, ("win", 27)),
        ({"number 2": 31}, "world", 5, 2, ("win", 27)),
        ({"number 3": 3}, "horn", 4, 3, ("push", 0)),
        ({"number 3": 2}, "horn", 4, 3, ("lose", -1)),
        ({"any 7": 5}, "world", 5, 7, ("win", 1)),
        ({"any 7": 3}, "world", 5, 7, ("lose", -1)),
        ({"hop easy": 16}, "hop 1-3", 1, (3, 1), ("win", 16)),
        ({"hop hard": 33}, "hop 2-2", 1, (2, 2), ("win", 33)),
    ],
)
def test_a_changed_line_reaches_every_bet_made_of_it(sit, payouts, bet, stake, throw, result):
    table, ann = sit(payouts=payouts)
    ann.bet(bet, stake)
    assert table.results(throw) == {bet: result}


def test_a_builder_changes_what_the_table_pays(sit, triple_twelve):
    table, ann = sit(builder=triple_twelve)
    for faces in PAIRS:
        ann.bet("field", 10)
        results = table.results(faces)
    assert results == {"field": ("win", 30)}
    assert Fraction(table.house) / 360 == Fraction(1, 36)
