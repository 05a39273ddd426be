import csv
import os
import sys
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from casino import exact, roulette, sim
from casino.core import CasinoError, Session
from casino.core._saving import files, workbook

SOLVE = "solve roulette flat --events 1"


def rows_of(path):
    return list(openpyxl.load_workbook(path).active.values)


def write(path, *row):
    with files.writing_csv(files.WorkbookPath(path)) as table:
        table.writerow(row)


@pytest.mark.parametrize(
    "line",
    [
        SOLVE,
        "simulate craps pass-line --events 5 --sessions 3 --seed 1",
        "compare roulette flat paroli --events 5 --sessions 3 --seed 1",
        "sweep roulette flat --vary stake=2.5,10 --events 2 --exact",
        "best roulette --bankroll 30 --target 50 --bet red --unit 10",
        "replay craps pass-line rolls.txt --sessions 5",
    ],
)
def test_a_workbook_has_the_rows_of_the_csv(casino, line):
    Path("rolls.txt").write_text("3-4\n2-2\n1-3\n")
    assert not casino(f"{line} --out rows.csv").status
    assert not casino(f"{line} --out rows.XLSX").status
    lines = list(csv.reader(Path("rows.csv").read_text().splitlines()))
    assert len(lines) > 2
    for fields, cells in zip(lines, rows_of("rows.XLSX"), strict=True):
        for field, cell in zip(fields, cells, strict=True):
            try:
                expected = pytest.approx(float(field))
            except ValueError:
                expected = field or None
            assert cell == expected


def test_amounts_and_chances_are_numbers(casino):
    casino(f"{SOLVE} --bankroll 100.5 --out rows.xlsx")
    assert rows_of("rows.xlsx") == [
        ("final", "chance"),
        (90.5, pytest.approx(20 / 38)),
        (110.5, pytest.approx(18 / 38)),
    ]


def test_pockets_are_text(casino):
    Path("spins.txt").write_text("00\n0\n17\n")
    casino("replay roulette flat spins.txt --sessions 5 --out rows.xlsx")
    assert [row[1] for row in rows_of("rows.xlsx")] == ["event", "00", "0", "17"]


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "-5",
        "@a",
        "'a",
        "#N/A",
        "3-4",
        "1e5",
        " a",
        "\x00\x1b\r\n",
        "\uffff",
        "_x0041_",
        "é",
    ],
)
def test_text_stays_as_it_was(tmp_path, text):
    write(tmp_path / "rows.xlsx", files.text_cell(text))
    cell = openpyxl.load_workbook(tmp_path / "rows.xlsx").active["A1"]
    assert cell.data_type == "s"
    assert unescape(cell.value) == text


def test_what_a_spreadsheet_cannot_hold_as_a_number_is_text(tmp_path):
    write(tmp_path / "rows.xlsx", "1234567890123456.25", float("inf"))
    assert rows_of(tmp_path / "rows.xlsx") == [("1234567890123456.25", "inf")]


def test_text_is_not_cut_short(tmp_path):
    with pytest.raises(CasinoError, match="32,767 characters"):
        write(tmp_path / "rows.xlsx", files.text_cell("a" * 32_768))
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("name", ["rows.xls", "rows.xlsx.txt", "xlsx"])
def test_any_other_name_gets_csv(casino, name):
    casino(f"{SOLVE} --out {name}")
    assert Path(name).read_text().startswith("final,chance\n")


def test_to_csv_writes_csv_whatever_the_name(tmp_path):
    session = Session(bankroll=10, events=1)
    answer = exact.solve(roulette.Game(), lambda player: player.keep("red", 10), session)
    answer.to_csv(tmp_path / "rows.xlsx")
    assert (tmp_path / "rows.xlsx").read_text().startswith("final,chance\n")


@pytest.mark.parametrize(
    "line",
    ["simulate roulette flat --sessions 1048576", "compare roulette flat paroli --sessions 524288"],
)
def test_too_many_sessions_are_refused_before_the_run(casino, monkeypatch, line):
    monkeypatch.setattr(sim, "simulate", None)
    monkeypatch.setattr(sim, "compare", None)
    error = casino(f"{line} --out rows.xlsx").error
    assert "1,048,575 rows" in error
    assert ".csv" in error


def test_a_missing_extra_is_refused_before_the_run(casino, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.setattr(exact, "solve", None)
    assert "casino-games[xlsx]" in casino(f"{SOLVE} --out rows.xlsx").error


def test_the_old_file_survives_a_failure_part_way(casino, monkeypatch):
    Path("rows.xlsx").write_text("old")
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    assert "2 rows" in casino("solve roulette flat --events 2 --out rows.xlsx").error
    assert Path("rows.xlsx").read_text() == "old"
    assert os.listdir() == ["rows.xlsx"]
    assert not casino(f"{SOLVE} --out rows.xlsx").status
