"""What a verdict or a replay says of the file that it rests on."""

import pytest

from casino import craps, roulette
from casino.history import fairness, read_counts, read_rolls, read_spins, replay

WHEEL = roulette.Game()
SHUFFLED = "time,spin\n20:05,14\n21:40,3\n20:11,29\n20:30,0\n"


def on_red(player):
    player.keep("red", 1)


def with_slips(good, bad):
    return "Spin,Result\n" + "".join(
        f"{number},{result}\n" for number, result in enumerate(["17"] * good + ["x"] * bad, 1)
    )


def test_a_clean_file_needs_no_remark(saved):
    found = fairness(WHEEL, read_spins(saved("Friday\n17 4 9\n30 2")))
    assert (found.basis, found.warnings) == ("", ())


def test_the_verdict_says_how_many_of_how_many_were_left_out(saved):
    found = fairness(WHEEL, read_spins(saved(with_slips(39, 1)), skip_bad=True))
    assert found.verdict.startswith("1 of 40 rows was left out. ")
    assert not found.warnings


def test_a_large_share_is_warned_of_before_any_p_value(saved):
    found = fairness(WHEEL, read_spins(saved(with_slips(30, 10)), skip_bad=True))
    report = str(found)
    assert report.index("Warning: 10 of 40 rows were left out") < report.index("p ")
    assert found.to_dict()["warnings"] == list(found.warnings)


def test_a_tally_says_what_it_left_out(saved):
    path = saved("Total,Count\n5,20\n6,25\n7,30\n8,20\n13,5\n")
    counts = read_counts(path, craps.Game(), skip_bad=True)
    assert "5 of 100 rolls were left out" in fairness(craps.Game(), counts).verdict


def test_reading_across_columns_is_said_in_a_verdict_and_in_a_replay(saved):
    path = saved("Mon,Tue\n4,9\n6,9\n4,7\n8,11\n")
    found = fairness(craps.Game(), read_rolls(path, column="all"))
    assert "left to right" in found.verdict
    strategy = craps.strategies.PassLine(5)
    ledger = replay(craps.Game(), strategy, read_rolls(path, column="all"), 100, n=10)
    assert ledger.basis == found.basis
    assert "The log" in str(ledger)


def test_times_in_no_order_are_warned_of(saved):
    (warning,) = fairness(WHEEL, read_spins(saved(SHUFFLED))).warnings
    assert "neither forwards nor backwards" in warning
    with pytest.warns(RuntimeWarning, match="neither forwards nor backwards"):
        ledger = replay(WHEEL, on_red, read_spins(saved(SHUFFLED)), 100, n=10)
    assert ledger.to_dict()["warnings"] == [warning]
