import re
from pathlib import Path

import pytest


def test_replay_reports_how_the_file_was_read(casino):
    Path("log.txt").write_text("My \u202enight\n3-4 2-2 1-3\n", encoding="utf-8")
    out = casino("replay craps pass-line log.txt --bankroll 50").out
    assert "Read 3 rolls: faces" in out
    assert "Passed over line 1" in out
    assert "\u202e" not in out
    assert "70 from 50 (net +20)" in out


def test_replay_as_json_has_the_ledger(casino):
    Path("log.txt").write_text("00\n1\n2\n")
    replayed = casino("replay roulette martingale log.txt --json").json
    assert [entry["equity"] for entry in replayed["ledger"]] == ["990", "1010", "1000"]
    assert replayed["log"]["count"] == 3


def test_replay_will_not_write_over_its_log(casino):
    Path("log.csv").write_text("3,4\n")
    assert "overwrite" in casino("replay craps flat log.csv --out log.csv").error
    assert Path("log.csv").read_text() == "3,4\n"


@pytest.mark.parametrize(
    ("game", "text", "flag", "value"),
    [("craps", "12\n11\n", "--form", "totals"), ("roulette", "x,y\n5,9\n30,2\n", "--column", "y")],
)
def test_an_ambiguous_log_names_the_flag_that_settles_it(casino, game, text, flag, value):
    Path("log.csv").write_text(text)
    error = casino(f"fairness {game} log.csv").err
    assert flag in error
    assert "=" not in error
    assert casino(f"fairness {game} log.csv {flag} {value} --json").json["log"]["count"] == 2


def test_fairness_is_against_the_chosen_wheel(casino):
    Path("log.txt").write_text("00 5 17\n")
    assert (
        "line 1: the european wheel has no pocket '00'"
        in casino("fairness roulette log.txt --wheel european").error
    )
    assert "Read 3 spins" in casino("fairness roulette log.txt").out


def test_fairness_reads_a_tally_that_replay_refuses(casino):
    Path("log.csv").write_text("Total,Count\n6,52\n7,35\n8,58\n")
    assert "Read 145 rolls: a tally" in casino("fairness craps log.csv").out
    assert "is a tally" in casino("replay craps flat log.csv").error


@pytest.mark.parametrize(
    ("line", "text", "flags"),
    [
        ("fairness roulette", "12\n-1\n7", ["--rename=-1=00", "--skip-bad"]),
        ("fairness roulette", '{"a": [1, 5], "b": [8]}', ["--sheet a", "--sheet b"]),
        ("fairness craps", "2 3 4 5 6 7 8\n2 4 4 7 9 9 8", ["--form counts", "--form events"]),
        ("replay roulette flat", "n,number\n2,5\n1,9", ["--newest-first", "--oldest-first"]),
    ],
)
def test_each_flag_that_a_refusal_names_reads_a_piped_log(casino, line, text, flags):
    error = casino(f"{line} -", typed=text).err
    for flag in flags:
        assert re.match("--[a-z-]+", flag)[0] in error
        assert casino(f"{line} - {flag} --json", typed=text).json["log"]["count"]


def test_the_rows_that_a_refusal_shows_are_not_reworded_as_flags(casino):
    refused = casino("fairness roulette -", typed="form=,skip_bad=True,\u202ex\n5,9,1\n30,2,7\n")
    first, *rows = refused.err.splitlines()
    assert refused.status == 1
    assert first.endswith("; --column chooses a column by its name or number")
    assert rows == [
        "  column      1              2        3",
        "  line 1  form=  skip_bad=True  \\u202ex",
        "  line 2      5              9        1",
        "  line 3     30              2        7",
    ]


def test_every_skipped_line_is_printed(casino):
    out = casino("fairness roulette - --skip-bad", typed="17\n40\n" * 9).out
    assert out.count("Skipped line") == 9


def test_a_game_of_your_own_may_have_a_tally_or_json(casino):
    game = f"{Path(__file__).parents[2]}/docs/examples/chuck_a_luck.py:ChuckALuck"
    for text in (
        "Shake,Count\n1-2-3,2\n4-4-6,1",
        '[{"x": "1-2-3"}, {"x": "4-4-6"}, {"x": "1-2-3"}]',
    ):
        assert casino("fairness", game, "-", "--json", typed=text).json["log"]["count"] == 3
