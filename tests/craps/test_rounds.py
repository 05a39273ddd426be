import io
import re

import pytest

from casino.craps import rounds

ASK = "How many rounds of craps do you want to play? "
ASK_AGAIN = "Enter a positive number please: "


@pytest.fixture(autouse=True)
def _restore_the_dice(monkeypatch):
    monkeypatch.setattr(rounds, "_dice", rounds._dice)


@pytest.fixture
def load_dice(monkeypatch):
    return lambda totals: monkeypatch.setattr(rounds, "roll_dice", iter(totals).__next__)


@pytest.fixture
def run(monkeypatch, capsys):
    def run(typed, **arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        rounds.main(**arguments)
        return capsys.readouterr().out

    return run


def test_roll_dice_is_the_sum_of_two_dice_not_a_number_from_2_to_12(run):
    run("1\n", seed=1)
    totals = [rounds.roll_dice() for _ in range(3600)]
    assert set(totals) == set(range(2, 13))
    assert totals.count(7) == pytest.approx(600, abs=90)  # four standard deviations
    assert totals.count(2) == pytest.approx(100, abs=40)


@pytest.mark.parametrize(
    ("sums", "won"),
    [
        ("7", True),
        ("11", True),
        ("2", False),
        ("3", False),
        ("12", False),
        ("4 4", True),
        ("10 7", False),
        ("6 2 3 11 12 8 6", True),
        ("5 11 9 7", False),
    ],
)
def test_craps_prints_only_the_sums_and_returns_whether_it_won(load_dice, capsys, sums, won):
    load_dice(map(int, sums.split()))
    assert rounds.craps() is won
    assert capsys.readouterr().out == sums


def test_main_prints_exactly_the_classic_form(load_dice, run):
    load_dice([3, 9, 8, 2, 5, 9, 11])
    assert run("-2\n0\n3\n") == (
        f"{ASK}{ASK_AGAIN}{ASK_AGAIN}"
        "Round #1: 3 (lose)\n"
        "Round #2: 9 8 2 5 9 (win)\n"
        "Round #3: 11 (win)\n"
        "------------------------------\n"
        "Wins: 2 out of 3 (66.7%)\n"
    )


@pytest.mark.parametrize(
    ("wins", "played", "percent"),
    [(1, 16, "6.3"), (5, 16, "31.3"), (1, 3, "33.3"), (0, 2, "0.0"), (2, 2, "100.0")],
)
def test_the_percentage_has_one_decimal_and_halves_go_up(load_dice, run, wins, played, percent):
    load_dice([7] * wins + [2] * (played - wins))
    assert run(f"{played}\n").endswith(f"Wins: {wins} out of {played} ({percent}%)\n")


@pytest.mark.parametrize("typed", ["abc", "2.5", "", " ", "0", "-1", "1e3"])
def test_anything_but_a_positive_whole_number_is_asked_again(load_dice, run, typed):
    load_dice([7])
    assert run(f"{typed}\n1\n").startswith(f"{ASK}{ASK_AGAIN}Round #1: 7 (win)\n-")


@pytest.mark.parametrize("typed", ["", "abc\n"])
def test_the_end_of_input_exits_with_a_message(run, typed):
    with pytest.raises(SystemExit, match="input ended"):
        run(typed)


def test_a_seed_repeats_a_run(run):
    assert run("20\n", seed=0) == run("20\n", seed=0) != run("20\n", seed=1)


def test_244_rounds_in_495_are_won(run):
    wins = int(re.search(r"Wins: (\d+)", run("4950\n", seed=1))[1])
    assert wins == pytest.approx(2440, abs=141)  # four standard deviations
