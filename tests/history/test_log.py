import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from casino.core.errors import BadValue, CasinoError
from casino.history import read_rolls, read_spins


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_log_reads_the_same_however_it_was_saved(saved, encoding):
    path = saved("Café;\r\n;\r\nSpin;Number\r\n1;\u00a000\r\n2;17\r\n;\r\n", encoding)
    assert list(read_spins(path)) == ["00", "17"]


def test_a_log_says_its_form_and_counts_as_it_goes(saved):
    log = read_rolls(saved("No,D1,D2\n1,3,4\n2,6,6"))
    assert (log.form, log.count) == ("faces, in columns 'D1' and 'D2'", 0)
    assert (next(log), log.count) == ((7, (3, 4)), 1)
    assert (list(log), log.count) == ([(12, (6, 6))], 2)


def test_every_line_of_a_list_that_holds_no_event_is_reported(saved):
    log = read_rolls(saved("At home\n\n3-4\n# break\nShooter 2\n2-2 # hard\nAt home\nCount: 2"))
    assert [roll.total for roll in log] == [7, 4]
    assert log.passed_over == [
        (1, "At home"),
        (4, "# break"),
        (5, "Shooter 2"),
        (6, "# hard"),
        (7, "At home"),
        (8, "Count: 2"),
    ]
    assert str(log.passed_over[0]) == "line 1: 'At home'"


def test_every_row_of_a_table_that_holds_no_event_is_reported(saved):
    rows = ["Friday,,", "spin,number,note", "1,17,", ",,tea", "Saturday", "Spin,Number,Note"]
    log = read_spins(saved("\n".join([*rows, "2,5,", "3,,", "Average,11,"])))
    assert list(log) == ["17", "5"]
    assert [line.number for line in log.passed_over] == [1, 4, 5, 6, 8, 9]


def test_only_the_first_hundred_such_lines_are_kept(saved):
    log = read_spins(saved("# note\n" * 300 + "17"))
    assert list(log) == ["17"]
    assert (len(log.passed_over), log.passed_over_count) == (100, 300)


@pytest.mark.parametrize("text", ["", "\ufeff", ",,\n\n", "Friday", "# note", "result,note\n"])
@pytest.mark.parametrize("read", [read_rolls, read_spins])
def test_a_file_without_events_is_refused(saved, read, text):
    with pytest.raises(BadValue, match=r"no (rolls|spins)"):
        list(read(saved(text)))


def test_a_workbook_a_directory_and_a_missing_file_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "log.xlsx", "w") as book:
        book.writestr("[Content_Types].xml", "<Types/>")
    with pytest.raises(BadValue, match="save it as CSV"):
        read_rolls(tmp_path / "log.xlsx")
    with pytest.raises(BadValue, match="directory"):
        read_rolls(tmp_path)
    with pytest.raises(CasinoError, match="cannot read"):
        read_rolls(tmp_path / "missing.txt")


def test_a_hundred_thousand_events_may_share_a_line(saved):
    assert list(read_spins(saved("17, 00, " * 50_000))) == ["17", "00"] * 50_000


def test_a_line_over_the_limit_is_refused(saved):
    with pytest.raises(BadValue, match=r"line 2: .* 5,000,000 characters"):
        read_spins(saved("17\n" + "1," * 2_500_001))


def test_a_long_log_is_not_held_in_memory(saved):
    path = saved("number,note\n" + f"17,{'x' * 1000}\n" * 8000)
    # On first use chardet loads its models, whose size does not depend on the log.
    list(read_spins(path))
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_spins(path))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 8000
    assert peak < path.stat().st_size / 4


def test_reading_logs_loads_neither_numpy_nor_scipy():
    code = "import sys, casino.history; sys.exit('numpy' in sys.modules or 'scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
