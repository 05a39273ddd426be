import pytest

from casino import craps, roulette
from casino.core import CasinoError


def test_a_short_game_from_first_bet_to_last(sit):
    table, ann = sit(500, minimum=10)
    ann.bet("pass", 10)
    table.roll(2, 2)
    assert table.point == 4
    ann.bet("pass odds", 30)
    report = table.roll(1, 3)
    assert (report.number, report.before.point, report.after.point) == (2, 4, None)
    assert (ann.bankroll, table.house) == (500 + 10 + 60, -70)


@pytest.mark.parametrize(
    ("rolls", "point", "hand_ended", "call"),
    [
        ((7,), None, False, "1-6 (7), natural, the line wins"),
        ((11,), None, False, "5-6 (11), yo eleven, the line wins"),
        ((12,), None, False, "6-6 (12), craps"),
        (((2, 2),), 4, False, "2-2 (hard 4), the point is set"),
        ((4, 6), 4, False, "1-5 (easy 6), the point is still 4"),
        ((4, 11), 4, False, "5-6 (11), the point is still 4"),
        ((5, 5), None, False, "1-4 (5), the point is made"),
        ((4, (4, 3)), None, True, "4-3 (7), seven out, new shooter"),
    ],
)
def test_a_report_says_what_became_of_the_point_and_the_hand(
    table, ann, rolls, point, hand_ended, call
):
    report = table.rolls(*rolls)
    assert (table.point, report.hand_ended, ann.new_hand) == (point, hand_ended, hand_ended)
    assert str(report) == f"Roll {len(rolls)}: {call}"


def test_a_seeded_table_throws_all_36_pairs_fairly():
    table = craps.Table(seed=1)
    names = [table.roll().event.name for _ in range(7200)]
    assert len(set(names)) == 36
    chi_squared = sum((names.count(name) - 200) ** 2 / 200 for name in set(names))
    assert chi_squared < 66.62  # the 0.1% point for 35 degrees of freedom


@pytest.mark.parametrize("dice", [(0, 1), (3, 7), (3,), (None, 3), (1.0, 2), ("3", "4"), (True, 1)])
def test_impossible_dice_are_refused_and_change_nothing(table, ann, dice):
    ann.bet("field", 5)
    before = table.dumps()
    with pytest.raises(ValueError, match=r"die|dice") as caught:
        table.roll(*dice)
    assert isinstance(caught.value, CasinoError)
    assert table.dumps() == before


def test_play_takes_a_throw_but_not_one_that_pays_differently(table, triple_twelve):
    assert table.play(craps.Dice().get_throw(6, 6)).event.total == 12
    with pytest.raises(CasinoError, match="not of this game's making"):
        table.play(craps.Dice(builder=triple_twelve).get_throw(6, 6))


def test_a_craps_table_deals_only_craps():
    with pytest.raises(CasinoError, match=r"craps\.Game"):
        craps.Table(roulette.Game())
