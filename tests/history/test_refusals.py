"""What a refusal shows of the file, and which options it names."""

import json

import pytest

from casino.core.errors import BadValue
from casino.history import read_rolls, read_spins


def refusal(read, path, **options):
    """The first line of the message, and the cells of each line shown under it."""
    with pytest.raises(BadValue, match=r"log\.csv") as refused:
        list(read(path, **options))
    sentence, _, shown = str(refused.value).partition("\n\n")
    return sentence, [line.split() for line in shown.splitlines()]


@pytest.mark.parametrize("gap", [",", ";", "\t", " | "])
def test_the_rows_are_shown_under_the_numbers_that_choose_their_columns(saved, gap):
    rows = [["seat", "hand", "x"], ["3", "2", "8"], ["3", "4", "11"]]
    path = saved("Our night\n" + "\n".join(map(gap.join, rows)))
    sentence, shown = refusal(read_rolls, path)
    assert sentence.endswith("column= chooses a column by its name or number, or two for the dice")
    assert shown[0] == ["column", "1", "2", "3"]
    assert shown[1:] == [["line", str(n), *row] for n, row in enumerate(rows, 2)]
    assert [roll.total for roll in read_rolls(path, column=3)] == [8, 11]


def test_json_is_shown_under_its_keys(saved):
    _, shown = refusal(read_spins, saved(json.dumps([{"a": 5, "b": 9}, {"a": 30, "b": 2}])))
    assert shown[1:] == [["key", "a", "b"], ["record", "1", "5", "9"], ["record", "2", "30", "2"]]


def test_several_lists_are_shown_by_name(saved):
    sentence, shown = refusal(read_spins, saved('{"a": [1, 5], "b\\u001b": [8]}'))
    assert sentence.endswith("sheet= chooses one by its name")
    assert shown == [["'a'"], ["'b\\x1b'"]]


def test_what_is_shown_is_bounded_and_escaped(saved):
    header = ",".join(f"\x1b[31m{'x' * 20}{n}" for n in range(50))
    _, shown = refusal(read_spins, saved(header + f"\n{','.join(['7'] * 50)}" * 300))
    assert shown[0] == ["column", *map(str, range(1, 21)), "..."]
    assert shown[1][2] == "\\x1b[31mxxxxxxxx..."
    assert len(shown) == 6


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Number,Stake\n17,5\nx,10\n4,5", ["rename", "skip_bad"]),
        ("12\n-1\n7", ["rename", "skip_bad"]),
        ("12\n5\n37", ["rename", "skip_bad"]),
        ("17 black\n0 green\n32 black", ["skip_bad"]),
    ],
)
def test_a_slip_names_its_line_and_no_other_column(saved, text, options):
    sentence, shown = refusal(read_spins, saved(text))
    assert ", line " in sentence
    assert [part.partition("=")[0] for part in sentence.split("; ")[1:]] == options
    assert not shown


def test_a_column_of_words_is_not_called_a_slip(saved):
    sentence, shown = refusal(read_rolls, saved("game,2,3,4\nhome,5,7,9\naway,4,8,6\nhome,3,5,9"))
    assert "skip_bad" not in sentence
    assert shown[1] == ["line", "1", "game", "2", "3", "4"]
