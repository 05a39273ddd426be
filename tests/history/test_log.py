import random
import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from casino import craps, roulette
from casino.core.errors import BadValue, CasinoError
from casino.history import read_counts, read_rolls, read_spins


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


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("each", ["{n},{p},", '{n},{p},"two\nlines"'])
def test_batches_keep_the_order_and_check_each_pocket_once(saved, each, newest_first):
    pockets = random.Random(1).choices(range(37), k=6000)
    lines = [each.format(n=n, p=p) for n, p in enumerate(pockets, 1)]
    lines[4000:4000] = ["# tea", "0,,"]
    log = read_spins(saved("\n".join(["No,Number,Note", *lines])), newest_first=newest_first)
    checked = []

    def check(pocket):
        checked.append(pocket)
        return int(pocket)

    read = [pocket for batch in log.batches(check) for pocket in batch]
    assert read == (pockets[::-1] if newest_first else pockets)
    assert (len(checked), log.count, log.left_out) == (37, 6000, (1, 6001, "rows"))


def test_batches_go_on_from_the_last_event_read(saved):
    log = read_spins(saved("1 5 9\n4"))
    assert (next(log), list(log.batches(int)), log.count) == ("1", [[5, 9, 4]], 4)


def test_a_failed_check_gives_its_line(saved):
    log = read_spins(saved("17\n" * 9000 + "00\n5"))
    with pytest.raises(BadValue, match=r"line 9001: .*'00'"):
        list(log.batches(roulette.Game(wheel="european").event))


@pytest.mark.parametrize(
    ("read", "text", "left_out"),
    [
        (read_spins, "Friday\n17\n# tea\n4\nTotal: 2", (0, 2, "rows")),
        (read_spins, "Spin,Number\n1,17\n2,\n3,x\nSaturday\n4,9\nHighest,17", (2, 4, "rows")),
        (read_spins, "17 4 x 9\n5 8", (1, 6, "spins")),
        (read_rolls, "[ 5 9 7 8 ]", (0, 4, "rolls")),
        (read_spins, "17\n4\n41 42 43 44 9", (5, 7, "spins")),
        (read_rolls, "3 4\n5 8\n2 2", (1, 3, "rows")),
        (read_rolls, "3-4 2-2\n1-1\n7-1 8-2 9-3", (3, 6, "rolls")),
        (read_rolls, "3-4\n2024-02-05\n2-2", (1, 3, "rows")),
    ],
)
def test_what_was_left_out_is_counted_in_rows_or_in_events(saved, read, text, left_out):
    log = read(saved(text), skip_bad=True)
    list(log)
    assert log.left_out == left_out


@pytest.mark.parametrize(
    ("last", "left_out"), [("13,90", (90, 100, "rolls")), ("8,lots", (1, 3, "counts"))]
)
def test_a_tally_says_how_many_events_were_left_out_if_it_can(saved, last, left_out):
    counts = read_counts(saved(f"Sum,Count\n6,4\n7,6\n{last}"), craps.Game(), skip_bad=True)
    assert counts.log.left_out == left_out


@pytest.mark.parametrize(
    ("text", "column", "start"),
    [
        ("Mon,Tue\n4,9\n8,11", "all", "The rolls come from several columns: each row"),
        ("Hand,Rolls\n1,4 9 7\n2,8 7", None, "Some cells hold several rolls: each cell"),
        ("d1,d2\n3,4\n2,2", None, ""),
        ("3,4\n2,2", None, ""),
        ("4 9 7\n8 7 5", None, ""),
    ],
)
def test_the_order_of_reading_is_told_where_a_table_has_many_to_a_row(saved, text, column, start):
    log = read_rolls(saved(text), column=column)
    list(log)
    assert log.reading_order.partition(" was read")[0] == start


@pytest.mark.parametrize(
    ("times", "warned"),
    [
        ("20:05 21:40 20:11 20:30", True),
        ("2024-03-01 2024-03-09 2024-03-02 2024-03-10", True),
        ("20:05 20:05 20:06 20:06", False),
        ("21:00 20:30 20:30 20:00", False),
        ("23:58 23:59 00:01 00:02", False),
        ("12:58 12:59 1:00 1:01", False),
        ("11/01/2024 12/01/2024 01/02/2024 02/02/2024", False),
    ],
)
@pytest.mark.parametrize("header", ["", "Time,Number\n"])
def test_times_that_both_rise_and_fall_bring_a_warning(saved, header, times, warned):
    log = read_spins(saved(header + "\n".join(f"{time},17" for time in times.split())))
    assert ("neither forwards nor backwards" in log.order_warning) == warned
