import pytest

from casino.core import CasinoError
from casino.craps.strategies import (
    Come,
    DontCome,
    DontPass,
    Field,
    Hammerlock,
    IronCross,
    PassLine,
    Place,
    PlaceLadder,
    SevenCounter,
    ThreePointDolly,
    ThreePointMolly,
)


@pytest.fixture
def layouts(sit):
    """What a strategy has on the layout as each total is thrown, and for one throw more."""

    def layouts(strategy, totals, bankroll=1000, **rules):
        table, ann = sit(bankroll, **rules)
        seen = []
        ann.strategy = strategy + (lambda player: seen.append(player.bets))
        table.rolls(*totals, 7)
        return seen

    return layouts


def placed(stakes):
    return {f"place {number}": stake for number, stake in stakes.items()}


def test_pass_line_bets_at_every_come_out(layouts):
    assert layouts(PassLine(10), [7, 2, 4, 5, 4, 6, 7]) == [{"pass": 10}] * 8


def test_pass_line_waits_for_a_come_out(table, ann):
    table.rolls(4)
    ann.strategy = PassLine(10, odds="max")
    assert table.results(4) == {}
    assert table.results(7) == {"pass": ("win", 10)}


@pytest.mark.parametrize(
    ("strategy", "bet", "on_4_5_and_6"),
    [
        (PassLine(10, odds=0), "pass odds", [None, None, None]),
        (PassLine(10, odds=2), "pass odds", [20, 20, 20]),
        (PassLine(10, odds=(1, 2, 2.5)), "pass odds", [10, 20, 25]),
        (PassLine(10, odds="max"), "pass odds", [30, 40, 50]),
        (PassLine(10, odds=100), "pass odds", [30, 40, 50]),
        (DontPass(10), "dont pass odds", [None, None, None]),
        (DontPass(10, odds=2), "dont pass odds", [40, 30, 24]),
        (DontPass(10, odds="max"), "dont pass odds", [60, 60, 60]),
        (DontPass(10, odds=100), "dont pass odds", [60, 60, 60]),
    ],
)
def test_odds_are_a_multiple_taken_or_to_win_held_to_the_house_limit(
    layouts, strategy, bet, on_4_5_and_6
):
    seen = layouts(strategy, [4, 7, 5, 7, 6])
    assert [bets.get(bet) for bets in seen[1::2]] == on_4_5_and_6


@pytest.mark.parametrize(
    ("strategy", "bankroll", "chip", "expected"),
    [
        (PassLine(10, odds="max"), 9, 1, {}),
        (PassLine(10, odds=3), 39, 1, {"pass": 10}),
        (PassLine(10, odds="max"), 39, 1, {"pass": 10, "pass odds": 25}),
        (PassLine(10, odds="max"), 14, 1, {"pass": 10}),
        (PassLine(10, odds="max"), "39.50", "0.01", {"pass": 10, "pass odds": 29}),
        (DontPass(10, odds="max"), 9, 1, {}),
        (DontPass(10, odds="max"), 39, 1, {"dont pass": 10, "dont pass odds": 24}),
    ],
)
def test_short_of_money_max_odds_are_whole_units_and_a_multiple_is_all_or_nothing(
    layouts, strategy, bankroll, chip, expected
):
    assert layouts(strategy, [6], bankroll, chip=chip)[-1] == expected


@pytest.mark.parametrize("odds", [2, "max"])
def test_at_a_house_without_odds_none_are_taken(layouts, odds):
    assert layouts(PassLine(10, odds=odds), [6], odds=0)[-1] == {"pass": 10}


def test_crapless_points_are_backed_too(layouts):
    seen = layouts(ThreePointMolly(10), [2, 11], crapless=True)
    assert seen[-1] == {"pass": 10, "pass odds": 10, "come": 10, "come 11": 10, "come odds 11": 20}


@pytest.mark.parametrize(
    ("kind", "name", "odds"), [(Come, "come", 10), (DontCome, "dont come", 15)]
)
def test_come_bets_are_made_until_two_are_on_numbers(layouts, kind, name, odds):
    box = {name: 10}
    five, nine = ({f"{name} {n}": 10, f"{name} odds {n}": odds} for n in (5, 9))
    seen = layouts(kind(10, odds=1), [4, 5, 9, 6, 5, 7])
    assert seen == [{}, box, box | five, five | nine, five | nine, box | nine, {}]


def test_the_most_come_bets_can_be_chosen(layouts):
    assert layouts(Come(10, most=1), [4, 5])[-1] == {"come 5": 10}


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        (Come(10, odds=2), {"come 5": 10, "come odds 5": 20}),
        (DontCome(10, odds=1), {"dont come 5": 10, "dont come odds 5": 15}),
    ],
)
def test_short_of_money_a_come_bet_is_backed_before_another_is_made(layouts, strategy, expected):
    assert layouts(strategy, [4, 5], bankroll=34)[-1] == expected


@pytest.mark.parametrize(
    ("strategy", "stakes"),
    [
        (Place({6: 12, 8: 18}), {6: 12, 8: 18}),
        (Place.inside(10), {5: 10, 6: 12, 8: 12, 9: 10}),
        (Place.outside(10), {4: 10, 5: 10, 9: 10, 10: 10}),
        (Place.across(25), {4: 25, 5: 25, 6: 30, 8: 30, 9: 25, 10: 25}),
        (Place.inside(2.5), {5: 2.5, 6: 3, 8: 3, 9: 2.5}),
    ],
)
def test_numbers_are_placed_once_a_point_is_on_and_stay_until_the_7(layouts, strategy, stakes):
    up = placed(stakes)
    assert layouts(strategy, [6, 6, 4, 7]) == [{}, up, up, up, {}]


def test_skip_point_leaves_out_the_point_and_takes_it_down(layouts):
    seen = layouts(Place({6: 12, 8: 12}, skip_point=True), [6, 6, 8])
    assert seen == [{}, {"place 8": 12}, {"place 8": 12}, {"place 6": 12}]


def test_short_of_money_the_lowest_numbers_are_placed_first(layouts):
    assert layouts(Place.across(10), [4], bankroll=41)[-1] == placed({4: 10, 5: 10, 6: 12})


@pytest.mark.parametrize(
    ("repeat", "totals", "stakes"),
    [
        (False, [4, 6, 5, 8, 6], [0, 12, 24, 24, 6, 6]),
        (True, [4, 6, 5, 8, 6], [0, 12, 24, 24, 6, 12]),
        (False, [4, 6, 7, 4], [0, 12, 24, 0, 12]),
        (False, [4, 4, 6], [0, 12, 12, 12]),  # off on the come-out, so that 6 is no hit
    ],
)
def test_a_ladder_climbs_with_each_hit_and_starts_again_with_each_shooter(
    layouts, repeat, totals, stakes
):
    ladder = PlaceLadder([{6: 12, 8: 12}, {6: 24, 8: 24}, {6: 6, 8: 6}], repeat=repeat)
    assert layouts(ladder, totals) == [placed({6: n, 8: n}) if n else {} for n in stakes]


def test_an_empty_rung_takes_the_bets_down(layouts):
    assert layouts(PlaceLadder([{6: 12}, {}]), [4, 6]) == [{}, {"place 6": 12}, {}]


def test_short_of_money_for_a_whole_rung_a_ladder_leaves_its_bets(layouts):
    ladder = PlaceLadder([{6: 12, 8: 12}, {6: 24, 8: 24}])
    assert layouts(ladder, [4, 6], bankroll=24)[-1] == placed({6: 12, 8: 12})


def test_field_bets_every_roll_that_it_can_pay_for(layouts):
    assert layouts(Field(10), [4, 5, 6], bankroll=15) == [{"field": 10}] * 3 + [{}]


def test_a_seven_counter_waits_for_misses_then_bets_until_a_7(layouts):
    bet = {"any 7": 5}
    assert layouts(SevenCounter(5, wait=2), [4, 7, 2, 5, 6, 7]) == [{}, {}, {}, {}, bet, bet, {}]
    assert layouts(SevenCounter(5), [2] * 7) == [{}] * 7 + [bet]
    assert layouts(SevenCounter(5, wait=1), [4, 5], bankroll=9) == [{}, bet, {}]


def test_iron_cross_is_the_line_then_the_field_and_5_6_and_8(layouts):
    line = {"pass": 10}
    cross = line | {"pass odds": 20, "field": 10} | placed({5: 10, 6: 12, 8: 12})
    assert layouts(IronCross(10, odds=2), [4, 9, 7]) == [line, cross, cross, line]
    assert layouts(IronCross(10), [4], bankroll=35)[-1] == line | {"field": 10, "place 5": 10}


@pytest.mark.parametrize(
    ("total", "net"), [(2, 20), (3, 10), (5, 4), (6, 4), (8, 4), (9, 10), (12, 20), (7, -54)]
)
def test_with_an_iron_cross_every_roll_but_a_7_wins_something(table, ann, total, net):
    ann.strategy = IronCross(10)
    table.rolls(4, total)
    assert ann.equity == 1000 + net


@pytest.mark.parametrize(
    ("kind", "side", "odds"),
    [(ThreePointMolly, "", (30, 40, 50)), (ThreePointDolly, "dont ", (60,) * 3)],
)
def test_three_point_systems_keep_three_numbers_with_full_odds(layouts, kind, side, odds):
    flat, box = {f"{side}pass": 10}, {f"{side}come": 10}
    four = flat | {f"{side}pass odds": odds[0]}
    five = {f"{side}come 5": 10, f"{side}come odds 5": odds[1]}
    six = {f"{side}come 6": 10, f"{side}come odds 6": odds[2]}
    assert layouts(kind(10), [4, 5, 6, 5, 7]) == [
        flat,
        four | box,
        four | five | box,
        four | five | six,
        four | six | box,
        flat,
    ]
    assert layouts(kind(10), [4], bankroll=36)[-1] == flat | {f"{side}pass odds": 26}


def test_hammerlock_places_6_and_8_then_the_inside_then_nothing(layouts):
    line = {"pass": 5, "dont pass": 5}
    laid = line | {"dont pass odds": 30}
    assert layouts(Hammerlock(5), [4, 6, 9, 8, 7, 10]) == [
        line,
        laid | placed({6: 12, 8: 12}),
        laid | placed({5: 5, 6: 6, 8: 6, 9: 5}),
        laid,
        laid,
        line,
        laid | placed({6: 12, 8: 12}),
    ]
    assert layouts(Hammerlock(5), [4], bankroll=63)[-1] == laid


def test_strategies_add(layouts):
    strategy = PassLine(10, odds="max") + Place({6: 12, 8: 12})
    assert layouts(strategy, [4])[-1] == {"pass": 10, "pass odds": 30} | placed({6: 12, 8: 12})
    assert repr(strategy) == "PassLine(10, odds='max') + Place({6: 12, 8: 12})"


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        (PassLine, (0,), "stake"),
        (PassLine, (10, -1), "odds"),
        (PassLine, (10, "most"), "odds"),
        (Come, (10, 0, 0), "most"),
        (Place, ({7: 10},), "by number"),
        (Place, ([6, 8],), "by number"),
        (PlaceLadder, ([],), "rungs"),
        (SevenCounter, (5, 0), "wait"),
    ],
)
def test_an_impossible_strategy_is_refused_when_it_is_made(kind, arguments, message):
    with pytest.raises(CasinoError, match=message):
        kind(*arguments)
