import copy
import pickle
import random
from collections import Counter

import pytest

from casino.core import CasinoError, Outcome, RandomEvent
from casino.roulette import Bin, BinBuilder, Wheel

FROM_32 = (
    "32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 "
    "35 3 26"
)
CLOCKWISE = {
    "european": f"0 {FROM_32}",
    "triple zero": f"0 000 00 {FROM_32}",
    "american": "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 00 27 10 25 29 12 8 19 31 18 6 "
    "21 33 16 4 23 35 14 2",
}


def spins(wheel, count=30):
    return [wheel.spin().name for _ in range(count)]


@pytest.mark.parametrize("kind", CLOCKWISE)
def test_the_pockets_are_in_their_real_order(kind):
    assert [bin.name for bin in Wheel(kind).bins] == CLOCKWISE[kind].split()


@pytest.mark.parametrize(("kind", "zeros"), [("european", 1), ("triple zero", 3)])
def test_red_and_black_alternate_round_the_wheel(kind, zeros):
    assert [bin.colour for bin in Wheel(kind).bins] == ["green"] * zeros + ["red", "black"] * 18


def test_the_wheel_is_american_by_default():
    assert list(Wheel().pockets) == CLOCKWISE["american"].split()


@pytest.mark.parametrize(
    ("pocket", "event_id"), [("0", 0), (0, 0), (17, 17), ("17", 17), ("00", 37), ("000", 38)]
)
def test_a_bins_event_id_is_its_number(pocket, event_id):
    bin = Wheel("triple zero").get_bin(pocket)
    assert isinstance(bin, RandomEvent)
    assert (type(bin), bin.event_id, bin.name) == (Bin, event_id, str(pocket))


def test_a_bin_holds_the_outcomes_that_win_with_it():
    assert Outcome("Red", 1) in Wheel().get_bin(1)
    assert sorted(map(str, Wheel().get_bin("00"))) == [
        "Split 0-00 (17:1)",
        "Split 00-2 (17:1)",
        "Split 00-3 (17:1)",
        "Straight 00 (35:1)",
        "Top line (6:1)",
        "Trio 0-00-2 (11:1)",
        "Trio 00-2-3 (11:1)",
    ]


def test_a_builder_refills_the_bins():
    wheel = Wheel()
    BinBuilder({"straight": 34}).build_bins(wheel)
    assert Outcome("Straight 17", 34) in wheel.get_bin(17)
    assert Outcome("Straight 17", 35) not in wheel.get_bin(17)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda bin: pickle.loads(pickle.dumps(bin))]
)
def test_bins_survive_pickle_and_copy(clone):
    for bin in Wheel("triple zero").bins:
        twin = clone(bin)
        assert (twin, hash(twin), twin.colour) == (bin, hash(bin), bin.colour)


def test_every_pocket_comes_as_often():
    seen = Counter(spins(Wheel(seed=1), 19_000))
    assert len(seen) == 38
    # The 0.1% point of chi-squared, for 37 degrees of freedom.
    assert sum((count - 500) ** 2 / 500 for count in seen.values()) < 69.35


def test_a_seed_repeats_the_spins():
    assert spins(Wheel(seed=5)) == spins(Wheel(rng=random.Random(5))) != spins(Wheel(seed=6))


@pytest.mark.parametrize("pocket", [37, "00", -1, "07", 1.5, True, None])
def test_a_pocket_that_the_wheel_lacks_is_refused_by_name(pocket):
    with pytest.raises(CasinoError, match=f"european wheel has no pocket {pocket!r}"):
        Wheel("european").get_bin(pocket)
