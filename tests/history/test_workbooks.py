"""Workbooks whose cells are not what they seem."""

import zipfile
from datetime import datetime

import openpyxl
import pytest

from casino import craps
from casino.core.errors import BadValue
from casino.history import read_counts, read_rolls, read_spins

FORMULA = "=RANDBETWEEN(0,36)"
ROLL_DATE = datetime(2024, 3, 4)


@pytest.fixture
def book(tmp_path):
    """Save a workbook. ``swap`` is some bytes of its XML, and what to put in their place."""

    def save(rows, dates="m-d", hidden=(), swap=(b"<v />", b"<v>0</v>")):
        made = openpyxl.Workbook()
        for row in rows:
            made.active.append(row)
        for row in made.active:
            for cell in row:
                if cell.is_date:
                    cell.number_format = dates
        if hidden:
            sheet = made.create_sheet("Old", 0)
            sheet.append(hidden)
            sheet.sheet_state = "hidden"
            made.active = 1
        made.save(tmp_path / "made.xlsx")
        path = tmp_path / "log.xlsx"
        with zipfile.ZipFile(tmp_path / "made.xlsx") as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                # How an empty value is spelt depends on whether lxml is installed.
                xml = old.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
                new.writestr(name, xml.replace(*swap))
        return path

    return save


def totals(log):
    return [roll.total for roll in log]


@pytest.mark.parametrize("skip_bad", [False, True])
@pytest.mark.parametrize(
    ("read", "rows"),
    [
        (read_spins, [[FORMULA]] * 9),
        (read_spins, [[FORMULA] * 9]),
        (read_spins, [[FORMULA] * 2] * 9),
        (read_spins, [[n, FORMULA] for n in range(1, 9)]),
        (read_spins, [["Stake", "Number"], *[[5, FORMULA]] * 9, ["Total", 9]]),
        (read_rolls, [["Die 1", "Die 2"], *[[FORMULA] * 2] * 9]),
    ],
)
def test_events_that_are_all_formulas_saved_as_0_are_refused(book, read, rows, skip_bad):
    with pytest.raises(BadValue, match="formulas saved as 0, which were never calculated"):
        read(book(rows), skip_bad=skip_bad)


def test_a_tally_of_formulas_saved_as_0_is_refused(book):
    path = book([["Sum", "Count"], *([total, FORMULA] for total in range(2, 13))])
    with pytest.raises(BadValue, match=r"formulas.*recalculate"):
        read_counts(path, craps.Game())


def test_a_formula_may_give_0_among_other_spins(book):
    rows = [["Number", "Won"], ["=0", "=0"], [17, "=0"], ["=0", "=0"]]
    assert list(read_spins(book(rows))) == ["0", "17", "0"]


def test_a_list_of_formulas_with_no_values_names_the_cause(book):
    with pytest.raises(BadValue, match="line 2: a formula has no saved value"):
        list(read_spins(book([["Number"], [FORMULA]], swap=(b"", b""))))


@pytest.mark.parametrize("dates", ["m-d", "d/m", "mm\\-dd", "d-mmm", "[$-409]mmm d", 'm"月"d"日"'])
@pytest.mark.parametrize(
    "rows",
    [
        [["2-5"], [ROLL_DATE], ["6-1"]],
        [[ROLL_DATE], ["2-5"], ["6-1"]],
        [["Roll"], [ROLL_DATE], [ROLL_DATE]],
        [["2-5", ROLL_DATE, "6-1"]],
        [["2-5", ROLL_DATE], [ROLL_DATE, "6-1"]],
        [["No", "Dice"], [1, "2-5"], [2, ROLL_DATE]],
        [["No", "Dice"], [1, ROLL_DATE], [2, ROLL_DATE]],
    ],
)
def test_rolls_that_became_dates_are_refused_and_never_skipped(book, rows, dates):
    with pytest.raises(BadValue, match=r"line \d: the date .* a spreadsheet turns 3-4"):
        read_rolls(book(rows, dates), skip_bad=True)


@pytest.mark.parametrize(
    ("rows", "dates"),
    [
        ([["Date", "Dice"], [ROLL_DATE, "2-5"], [ROLL_DATE, "4-4"]], "m-d"),
        ([[ROLL_DATE, "2-5"], [ROLL_DATE, "4-4"]], "m-d"),
        ([[ROLL_DATE], ["Dice"], ["2-5"], ["4-4"]], "m-d"),
        ([[7], [ROLL_DATE], [8]], "m-d"),
        ([["2-5"], [datetime(2024, 3, 15)], ["4-4"]], "m-d"),
        ([["2-5"], [ROLL_DATE], ["4-4"]], "yyyy-mm-dd"),
    ],
)
def test_a_column_of_dates_or_a_dated_heading_is_no_roll(book, rows, dates):
    assert totals(read_rolls(book(rows, dates))) == [7, 8]


def test_a_hidden_sheet_is_read_only_by_name(book):
    path = book([[7, 8, 9]], hidden=[10, 11, 4])
    assert totals(read_rolls(path)) == [7, 8, 9]
    assert totals(read_rolls(path, sheet="Old")) == [10, 11, 4]
    with pytest.raises(BadValue, match=r"sheet= .*\n\n'Old' \(hidden\)\n'Sheet'"):
        read_rolls(book([["seven"]], hidden=[10, 11, 4]))


def test_a_strict_workbook_is_told_how_to_be_saved(book):
    usual = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    path = book([[7, 8]], swap=(usual, b"http://purl.oclc.org/ooxml/spreadsheetml/main"))
    with pytest.raises(BadValue, match=r"Strict Open XML.*save it as an ordinary"):
        read_rolls(path)
