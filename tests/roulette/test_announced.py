import pytest


def returns(chips, pockets):
    return dict.fromkeys(pockets.split(), chips)


# With one chip a part, what comes back on each pocket: 36 from a straight, 18 from a split,
# 24 from two on a trio, and 18 from two on a corner.
ANNOUNCED = [
    (
        "european",
        "voisins",
        9,
        returns(24, "0 2 3") | returns(18, "25 26 28 29 4 7 12 15 18 21 19 22 32 35"),
    ),
    ("european", "tiers", 6, returns(18, "27 13 36 11 30 8 23 10 5 24 16 33")),
    ("european", "orphelins", 5, returns(36, "1 17") | returns(18, "6 9 14 20 31 34")),
    ("european", "jeu zero", 4, returns(36, "26") | returns(18, "0 3 12 15 32 35")),
    ("european", "neighbours 17", 5, returns(36, "2 25 17 34 6")),
    ("european", "neighbours 0", 5, returns(36, "3 26 0 32 15")),
    ("american", "neighbours 17", 5, returns(36, "20 32 17 5 22")),
    ("american", "neighbours 00", 5, returns(36, "13 1 00 27 10")),
    ("american", "neighbours 2", 5, returns(36, "35 14 2 0 28")),
    ("triple zero", "neighbours 000", 5, returns(36, "26 0 000 00 32")),
    ("european", "final 6", 4, returns(36, "6 16 26 36")),
    ("american", "final 7", 3, returns(36, "7 17 27")),
    ("triple zero", "final 0", 4, returns(36, "0 10 20 30")),
    ("triple zero", "final 8", 3, returns(36, "8 18 28")),
]


@pytest.mark.parametrize(("wheel", "bet", "parts", "back"), ANNOUNCED)
def test_an_announced_bet_is_one_settlement_paid_by_its_parts(sit, wheel, bet, parts, back):
    table, ann = sit(wheel=wheel, chip=1)
    for pocket in (bin.name for bin in table.game.events):
        ann.bet(bet, parts)
        result = ("win", back[pocket] - parts) if pocket in back else ("lose", -parts)
        assert table.results(pocket) == {bet: result}


@pytest.mark.parametrize(("wheel", "bet", "parts"), [row[:3] for row in ANNOUNCED])
def test_its_total_must_divide_into_its_parts(sit, wheel, bet, parts):
    refusal = sit(wheel=wheel, chip=1)[1].refusal(bet, parts + 1)
    assert refusal.reason == "bad_amount"
    assert f"multiple of {parts}" in str(refusal)
