import copy
import pickle
from collections import Counter

import pytest

from casino import roulette
from casino.core import CasinoError
from casino.roulette import Game


@pytest.mark.parametrize(
    ("preset", "wheel", "zero_rule"),
    [
        ("american", "american", None),
        ("european", "european", None),
        ("french", "european", "la partage"),
        ("atlantic city", "american", "surrender"),
        ("triple zero", "triple zero", None),
    ],
)
def test_each_preset_is_its_house_and_survives_pickle_copy_and_repr(preset, wheel, zero_rule):
    game = Game.preset(preset)
    assert game == Game(wheel=wheel, zero_rule=zero_rule)
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == eval(repr(game)) == game


def test_games_are_equal_when_their_rules_are():
    assert len({Game(), Game(wheel="American", payouts={"straight": 35}, weights={17: 1})}) == 1
    assert len({*map(Game.preset, Game.presets), Game(inside_maximum=5)}) == 7


def test_a_biased_wheel_keeps_0_and_00_apart():
    table = roulette.Table(Game(weights={"00": 36, 0: 0}), seed=1)
    seen = Counter(table.spin().event.name for _ in range(2000))
    assert seen["00"] == pytest.approx(1000, abs=90)  # 36 ways in 72; four standard deviations
    assert (seen["0"], len(seen)) == (0, 37)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wheel": "europian"}, "did you mean 'european'"),
        ({"zero_rule": "prison"}, "'en prison'"),
        ({"inside_minimum": 10, "inside_maximum": 5}, "inside_minimum"),
        ({"inside_maximum": 0}, "inside_maximum"),
        ({"wheel": "european", "weights": {"00": 2}}, "'00'"),
        ({"weights": {37: 2}}, "'37'"),
        ({"weights": {17: 2, "17": 3}}, "twice"),
        ({"wheel": "european", "payouts": {"top line": 7}}, "'top line'"),
        ({"payouts": {"straight 17": 40}}, "did you mean 'straight'"),
        ({"wheel": "european", "payouts": {"voisins": 2}}, "'voisins'"),
    ],
)
def test_an_impossible_house_is_refused_when_it_is_made(options, message):
    with pytest.raises(ValueError, match=message) as caught:
        Game(**options)
    assert isinstance(caught.value, CasinoError)
