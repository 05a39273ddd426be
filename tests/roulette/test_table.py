import pytest

from casino import roulette
from casino.core import CasinoError


@pytest.mark.parametrize(
    ("pocket", "call"),
    [(17, "17 black"), ("17", "17 black"), (1, "1 red"), (0, "0 green"), ("00", "00 green")],
)
def test_a_spin_is_called_with_its_colour_and_is_a_hand_of_its_own(pocket, call):
    report = roulette.Table().spin(pocket)
    assert (str(report), report.hand_ended) == (f"Spin 1: {call}", True)
    assert report.to_dict()["event"]["colour"] == call.split()[1]


@pytest.mark.parametrize(
    ("wheel", "pocket"),
    [
        ("european", 37),
        ("american", 37),
        ("triple zero", 37),
        ("triple zero", 38),
        ("european", "00"),
        ("american", "000"),
        ("american", -1),
        ("american", False),
        ("american", "red"),
    ],
)
def test_a_pocket_that_the_wheel_lacks_is_refused_by_name(sit, wheel, pocket):
    table, ann = sit(wheel=wheel)
    ann.bet("red", 5)
    with pytest.raises(ValueError, match=f"{wheel} wheel has no pocket {pocket!r}") as caught:
        table.spin(pocket)
    assert isinstance(caught.value, CasinoError)
    assert (table.report, ann.bets) == (None, {"red": 5})
