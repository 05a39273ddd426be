import copy
import pickle
from collections import Counter
from itertools import combinations_with_replacement

import pytest

from casino import craps
from casino.core import CasinoError, Outcome
from casino.craps import Game


def test_there_are_21_weighted_events_in_order_of_their_sorted_faces():
    events = [((throw.d1, throw.d2), weight) for throw, weight in Game().events.items()]
    pairs = combinations_with_replacement(range(1, 7), 2)
    assert events == [((low, high), 1 if low == high else 2) for low, high in pairs]


def test_dice_are_loaded_by_ordered_pair_of_faces():
    game = Game(weights={(3, 4): 5, (6, 6): 0})
    assert game.events[game.event("4-3")] == 5 + 1
    assert sum(game.events.values()) == 36 + 4 - 1


def test_the_table_throws_the_loaded_dice():
    table = craps.Table(Game(weights={(3, 4): 34, (6, 6): 0}), seed=1)
    seen = Counter(table.roll().event.name for _ in range(2000))
    assert seen["3-4"] == pytest.approx(1000, abs=90)  # 34 ways in 68; four standard deviations
    assert (seen["6-6"], len(seen)) == (0, 35)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("PASS", "pass"),
        ("Don't Pass", "dont pass"),
        ("don\N{RIGHT SINGLE QUOTATION MARK}t_come-odds 6", "dont come odds 6"),
        ("  place   6 ", "place 6"),
        ("aces", "number 2"),
        ("ace-deuce", "number 3"),
        ("yo", "number 11"),
        ("boxcars", "number 12"),
        ("midnight", "number 12"),
        ("big red", "any 7"),
        ("whirl", "world"),
        ("hi-lo", "hi lo"),
        ("hop 5-2", "hop 2-5"),
    ],
)
def test_a_bet_answers_to_its_other_spellings(spelling, name):
    assert Game().bet(spelling).name == name


@pytest.mark.parametrize("name", ["place 7", "place 2", "hard 5", "big 5", "hop 1-7", "buy", "red"])
def test_a_bet_that_no_table_has_is_unknown(ann, name):
    assert ann.refusal(name, 10).reason == "unknown_bet"


def test_an_excluded_bet_is_unknown_and_takes_its_followers_with_it(sit):
    _, ann = sit(excluded=["Big 6", "come"])
    for name in ("big 6", "come", "come 6", "come odds 6"):
        assert ann.refusal(name, 10).reason == "unknown_bet"
        assert name not in ann.legal_bets()
    assert "big 8" in ann.legal_bets()


def test_a_house_cannot_take_come_bets_and_exclude_where_they_travel():
    with pytest.raises(ValueError, match="come 6"):
        Game(excluded=["come 6"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minimum": 0}, "minimum"),
        ({"minimum": 10, "maximum": 5}, r"minimum \(10\) is above maximum \(5\)"),
        ({"minimum": 7, "chip": 5}, "whole chips of 5"),
        ({"maximum": float("inf")}, "maximum"),
        ({"chip": 0}, "chip"),
        ({"prop_minimum": 10, "prop_maximum": 5}, "prop_maximum"),
        ({"prop_minimum": 10, "maximum": 5}, "prop_minimum"),
        ({"odds": -1}, "odds"),
        ({"odds": (3, 4)}, "odds"),
        ({"odds": "lots"}, "odds"),
        ({"bar": 3}, "12 or 2"),
        ({"commission": 5}, "below 1"),
        ({"commission": -0.05}, "commission"),
        ({"commission_rounding": "sideways"}, "'down', 'nearest', 'up'"),
        ({"commission_on_win": (4, 7)}, "7 is not a point"),
        ({"commission_on_win": "yes"}, "commission_on_win"),
        ({"crapless": "no"}, "crapless"),
        ({"hardways_working": 1}, "hardways_working"),
        ({"excluded": ["feild"]}, "did you mean 'field'"),
        ({"excluded": "field"}, "a list"),
        ({"extra_bets": ["repeater"]}, "extra_bets"),
        ({"payouts": {"feild 12": 3}}, "did you mean 'field 12'"),
        ({"payouts": {"horn": 7}}, "'horn'"),
        ({"payouts": {"place 2": 6}}, "'place 2'"),
        ({"payouts": {"fire 4": 30}, "crapless": True}, "'fire 4'"),
        ({"payouts": {"hard 6": 0}}, "more than 0"),
        ({"payouts": {"hard 6": "9:0"}}, "hard 6"),
        ({"payouts": {"hard 6": 9, "Hard-6": 10}}, "twice"),
        ({"weights": {(1, 7): 2}}, "1-7"),
        ({"weights": {(1, 1): -1}}, "whole number"),
        ({"weights": {(1, 1): 1.5}}, "whole number"),
        ({"weights": {(a, b): 0 for a in range(1, 7) for b in range(1, 7)}}, "add up"),
        ({"builder": craps.ThrowBuilder}, "an instance"),
    ],
)
def test_an_impossible_house_is_refused_when_it_is_made(options, message):
    with pytest.raises(ValueError, match=message) as caught:
        Game(**options)
    assert isinstance(caught.value, CasinoError)


def test_a_builder_and_payouts_may_not_change_the_same_line(sit, triple_twelve):
    with pytest.raises(CasinoError, match="both change 'field 12'"):
        Game(builder=triple_twelve, payouts={"field 12": 4})
    table, ann = sit(builder=triple_twelve, payouts={"field 2": 4})
    for total, win in (2, 4), (12, 3):
        ann.bet("field", 1)
        assert table.results(total) == {"field": ("win", win)}


def test_a_builder_must_keep_the_outcomes_names():
    class Renamer(craps.ThrowBuilder):
        def any_7(self):
            return Outcome("Big Red", 4)

    with pytest.raises(CasinoError, match="'Any 7'"):
        Game(builder=Renamer())


def test_games_compare_by_the_throws_built(triple_twelve):
    same = [
        Game(builder=triple_twelve),
        Game(builder=type(triple_twelve)()),
        Game(payouts={"field 12": 3}),
    ]
    assert len(set(same)) == 1
    assert same[0] != Game()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"odds": "3-4-5x", "builder": craps.ThrowBuilder(), "payouts": {"hard 6": 9}}),
        ({"odds": 2}, {"odds": (2, 2, 2)}),
        ({"minimum": 10}, {"minimum": "10.00"}),
        ({"commission": "4%"}, {"commission": 0.04}),
        ({"excluded": ["yo"]}, {"excluded": {"number 11"}}),
    ],
)
def test_the_same_rules_spelt_differently_are_one_game(one, other):
    assert (Game(**one), hash(Game(**one))) == (Game(**other), hash(Game(**other)))


def test_every_option_makes_a_different_game():
    options = {
        "minimum": 5,
        "maximum": 5,
        "chip": 1,
        "excluded": ["fire"],
        "weights": {(1, 1): 2},
        "payouts": {"hard 6": 10},
        "odds": 2,
        "bar": 2,
        "commission": 0,
        "commission_rounding": "up",
        "commission_on_win": True,
        "hardways_working": True,
        "crapless": True,
        "prop_minimum": 5,
        "prop_maximum": 5,
    }
    games = {Game(), *(Game(**{name: value}) for name, value in options.items())}
    assert len(games) == 1 + len(options)


def test_a_game_is_frozen_and_keyword_only():
    with pytest.raises(AttributeError):
        Game().minimum = 5
    with pytest.raises(TypeError):
        Game().payouts["hard 6"] = 10
    with pytest.raises(TypeError):
        Game(10)


def test_presets_are_named_houses_whose_options_can_be_changed():
    assert Game.preset("standard") == Game()
    assert Game.preset("Whole-Dollar") == Game(chip=1)
    assert Game.preset("crapless", minimum=5) == Game(crapless=True, minimum=5)
    with pytest.raises(CasinoError, match="did you mean 'crapless'"):
        Game.preset("crapples")


@pytest.mark.parametrize("preset", Game.presets)
def test_a_game_survives_pickle_copy_and_its_repr(preset):
    game = Game.preset(preset, commission="4%", weights={(1, 2): 3}, excluded=["big 6"])
    assert pickle.loads(pickle.dumps(game)) == copy.copy(game) == copy.deepcopy(game) == game
    assert eval(repr(game)) == game


def test_a_game_prints_what_is_unusual_about_it():
    assert str(Game()) == "craps (standard rules)"
    assert str(Game(minimum=10, bar=2)) == "craps (minimum=10, bar=2)"
