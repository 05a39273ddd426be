"""Tallies, JSON, workbooks, pipes and arrays, and the order of a log."""

import io
import json
import os
import random
import threading
import zipfile
from collections import Counter
from datetime import datetime
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest

from casino import craps, roulette
from casino.core.errors import BadValue
from casino.core.progressions import Flat
from casino.history import Roll, fairness, read_counts, read_rolls, read_spins, replay
from casino.history._reading import workbook
from casino.history.counts import tally

CRAPS, WHEEL = craps.Game(), roulette.Game()
TOTALS = dict(zip(range(2, 13), [9, 21, 33, 40, 55, 61, 48, 44, 27, 18, 11], strict=True))
POCKETS = {str(n): 3 + n * 7 % 11 for n in range(37)}
GRID = {(a, b): 5 + 3 * a + b * b % 7 for a, b in product(range(1, 7), repeat=2)}
FACES = [(2, 5), (4, 4), (6, 1), (3, 2)]
ROLLS = [Roll(sum(pair), pair) for pair in FACES]


def down(each, counts=TOTALS, between="\n"):
    n = sum(counts.values())
    return between.join(each.format(k=k, n=v, p=100 * v / n, e=n // 11) for k, v in counts.items())


def grid(each):
    rows = ((a, [GRID[a, b] for b in range(1, 7)]) for a in range(1, 7))
    return "\n".join(each.format(a=a, r=",".join(map(str, r)), s=sum(r)) for a, r in rows)


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        made = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = made.create_sheet(name)
            for row in rows:
                sheet.append(row)
        made.save(tmp_path / "log.xlsx")
        return tmp_path / "log.xlsx"

    return save


@pytest.mark.parametrize(
    "text",
    [
        down("{k},{n}"),
        down("{k} {n}"),
        down("{n} {k}"),
        down("{k:.18e} {n:.18e}"),
        down("{k},{n}") + "\n367",
        down("{k}: {n}"),
        down("{k} = {n}"),
        down("{k} - {n}"),
        down("{k}: {n}", between=", "),
        down("Sum {k}: {n} times ({p:.1f}%)"),
        down("{k} was rolled {n} times"),
        down("{k},{n}", dict(sorted(TOTALS.items(), key=lambda item: -item[1]))),
        "Period 3\n" + down("{k}: {n}") + "\nTotal: 367",
        "Class of 2024,,\n,,\nTotal,Count,Percent\n"
        + down("{k},{n},{p:.1f}%")
        + "\nTotal,367,100%",
        "Sum;Expected;Observed\n" + down("{k};{e};{n}") + "\n;363;367",
        "Count,Total\n" + down("{n},{k}"),
        "Roll,Total\n" + down("{k},{n}"),
        "Augen\tWie oft\n" + down("{k}\t{n}.0"),
        "| Sum | Times rolled |\n|---|---|\n" + down("| {k} | {n} |"),
        "Sum   Number of rolls\n" + down("{k}   {n}"),
        '"","Var1","Freq"\n' + "\n".join(f'"{k - 1}","{k}",{n}' for k, n in TOTALS.items()),
        "Sum,Frequency (out of 36),Ours\n" + down("{k},{e},{n}"),
        down("{k} x{n}"),
        down("{k} ({n})"),
        "Call,Total,Rolls\n" + down("snake eyes,{k},{n}"),
        "Augen,Rolls\n" + down("{k},{n}"),
        "Augen Number of rolls\n" + down("{k} {n}"),
        "Augen,Wie oft\n" + down('"{k},0","{n},0"'),
        "5 March 2024\n# Sum,n\n" + down("{k},{n}"),
        f"Total,{down('{k}', between=',')}\nCount,{down('{n}', between=',')}",
        f"{down('{k}', between=' ')}\n{down('{n}', between=' ')}",
        f"Sum,{down('{k}', between=',')},Total\nFreq,{down('{n}', between=',')},367\n"
        f"%,{down('{p:.0f}', between=',')},100",
        "Sum,N,,Sum,N\n2,9,,8,48\n3,21,,9,44\n4,33,,10,27\n5,40,,11,18\n6,55,,12,11\n7,61,,,",
        json.dumps(TOTALS),
        json.dumps({"class": "4b", "counts": TOTALS}, indent=1),
        json.dumps([{"total": k, "count": n} for k, n in TOTALS.items()]),
        json.dumps(list(TOTALS.items())),
        repr(Counter(TOTALS)),
    ],
)
def test_a_tally_is_read_however_it_is_laid_out_and_never_as_rolls(saved, text):
    assert read_counts(saved(text), CRAPS) == {Roll(k, None): n for k, n in TOTALS.items()}
    with pytest.raises(BadValue, match=r"is a tally.*read_counts"):
        read_rolls(saved(text))


@pytest.mark.parametrize("gap", ["   ", " ", "\t", ";", " | ", "~", ": "])
@pytest.mark.parametrize("header", ["", "Sum{0}Frequency\n"])
def test_a_count_keeps_its_thousands(saved, header, gap):
    counts = {k: 1000 + 97 * n for k, n in TOTALS.items()}
    path = saved(header.format(gap) + down(f"{{k}}{gap}{{n:,}}", counts))
    assert read_counts(path, CRAPS) == {Roll(k, None): n for k, n in counts.items()}


@pytest.mark.parametrize(
    "text",
    [
        grid("{r}"),
        ",1,2,3,4,5,6\n" + grid("{a},{r}"),
        "Die,1,2,3,4,5,6,Total\n" + grid("{a},{r},{s}"),
        "d1,d2,count\n" + down("{k[0]},{k[1]},{n}", GRID),
        "d1 d2 Rolls\n" + down("{k[0]} {k[1]} {n}", GRID),
        down("{k[0]}-{k[1]}: {n}", GRID),
        down("{k[0]}{k[1]},{n}", GRID),
        json.dumps({a: {b: GRID[a, b] for b in range(1, 7)} for a in range(1, 7)}),
    ],
)
def test_a_tally_by_first_die_and_second_keeps_its_faces(saved, text):
    assert read_counts(saved(text), CRAPS) == {Roll(sum(k), k): n for k, n in GRID.items()}
    with pytest.raises(BadValue, match="is a tally"):
        read_rolls(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "Number,Hits\n" + down("{k},{n}", POCKETS),
        "Pocket,Spins\n" + down("{k},{n}", POCKETS),
        down("{k} {n}", POCKETS),
        down("{n},{k}", POCKETS),
        "Class 4b, period 3\nPocket   Frequency\n" + down("{k}   {n}", POCKETS),
        "Rank,Number,Drawn\n"
        + "\n".join(f"{n},{k},{v}" for n, (k, v) in enumerate(Counter(POCKETS).most_common(), 1)),
        down("{n}", POCKETS),
        json.dumps(POCKETS),
        f"{down('{k}', POCKETS, ',')}\n{down('{n}', POCKETS, ',')}",
    ],
)
def test_a_tally_of_pockets_is_never_read_as_spins(saved, text):
    assert read_counts(saved(text), WHEEL) == POCKETS
    with pytest.raises(BadValue, match="tally"):
        read_spins(saved(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Total,Count\n" + down("{k},{n}") + "\nTotal,400", "line 13: .* add up to 367, not 400"),
        ("Total,Count\n" + down("{k},{n}") + "\n13,4", "line 13: '13' is counted"),
        ("Total,Count\n6,5\n7,-3\n8,4", "line 3: '-3' is not a count"),
        ("Total,Count\n6,5\n7,2.5\n8,4", "line 3: '2.5' is not a count"),
        ("Total,Percent\n" + down("{k},{p:.0f}"), "shares, not counts"),
        ("Total,Ann,Bob\n" + down("{k},{n},{n}"), "several columns could hold its counts; column="),
        ("Total,Count\n" + down("{k},{n}") + "\n7,4", "line 13: '7' is counted twice"),
        ("Total,Count\nn/a,4\n" + down("{k},{n}"), "line 2: 'n/a' is counted"),
        ("Total,Count\n6,987\n7,1,204", "line 3: the row has 3 cells"),
        (down("{k} ||||"), "not written as numbers"),
        ('[{"count": 3, "total": 7}, null]', "record 2: 'null' is not a record"),
        ("7\n8\n7", "no tally"),
        ("Total\n" + down("{k}"), "no tally"),
        ("Total,Count\n" + down("{k},"), "no count above 0"),
    ],
)
def test_a_tally_with_a_fault_is_refused(saved, text, message):
    with pytest.raises(BadValue, match=message):
        read_counts(saved(text), CRAPS)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(FACES),
        json.dumps(FACES, indent=1),
        json.dumps([f"{a}-{b}" for a, b in FACES], indent=1),
        json.dumps({"by": "Ann", "tags": ["x"], "data": {"rolls": FACES}}),
        json.dumps([{"dice": pair, "total": sum(pair)} for pair in FACES]),
        json.dumps([{"id": 9, "roll": {"die1": float(a), "die2": str(b)}} for a, b in FACES]),
        json.dumps([{"shooter": "Ann", "rolls": FACES[:3]}, {"shooter": "Bo", "rolls": FACES[3:]}]),
        json.dumps({"sessions": [{"rolls": [{"d1": a, "d2": b} for a, b in FACES]}]}),
        "\n".join(json.dumps({"d1": a, "d2": b}) for a, b in FACES),
        f"```json\n{json.dumps([{'dice': pair} for pair in FACES], indent=1)}\n```",
        "// Friday\n" + "\n".join(json.dumps({"dice": pair}) for pair in FACES),
        *(
            pd.DataFrame(FACES, columns=["d1", "d2"]).to_json(orient=orient)
            for orient in ("columns", "index", "split", "table")
        ),
        *(pd.DataFrame(FACES).to_json(orient=orient) for orient in ("columns", "index", "split")),
        "Roll 1,Roll 2,Total\n" + "\n".join(f"{a},{b},{a + b}" for a, b in FACES),
        "x,y,Total\n" + "\n".join(f"{a},{b},{a + b}" for a, b in FACES),
    ],
)
def test_faces_are_found_in_json_and_beside_their_total(saved, text):
    assert list(read_rolls(saved(text))) == ROLLS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 100_000, "nested deeper"),
        ('{"a":' * 30 + "1" + "}" * 30, "nested deeper"),
        ('{"7": 3, "7": 4}', "stands twice"),
        ('[{"total": 7}, {"total"', "not valid JSON"),
        ('[{"total": 7}, {"total": 13}]', "record 2: a total of 13"),
        ('{"total": 7}\n{"total": 8}\n{"tot', "line 3: not valid JSON.*skip_bad"),
    ],
)
def test_bad_json_is_refused(saved, text, message):
    with pytest.raises(BadValue, match=message):
        list(read_rolls(saved(text)))


@pytest.mark.parametrize(
    "text",
    [
        "Spin,Number\n1,17\n2,4\n3,17\n4,9\nMedian,13\nRed,1\nMost often,17",
        "Spin,Number,Hits\n1,17,1\n2,4,1\n3,17,2\n4,9,1",
        "Id,Colour,Number\n#1,black,17\n#2,black,4\n#3,black,17\n#4,red,9",
        "Casino: Bellagio\nTable: 12\n17 4 17 9",
        "[1] 17  4\n[3] 17  9",
        json.dumps({"pad": "x" * 9000, "spins": [17, 4]}) + '\n{"spins": [17, 9]}',
    ],
)
def test_spins_are_told_from_the_numbers_around_them(saved, text):
    assert list(read_spins(saved(text))) == ["17", "4", "17", "9"]


def test_a_session_of_two_totals_is_no_pair_of_faces(saved):
    log = read_rolls(saved('[{"rolls": [3, 4]}, {"rolls": [7, 8, 9]}]'), form="totals")
    assert [roll.total for roll in log] == [3, 4, 7, 8, 9]


def test_a_spin_is_not_kept_by_skipping_its_wrong_colour(saved):
    assert list(read_spins(saved("4\n17 red 5\n3"), skip_bad=True)) == ["4", "3"]


def test_a_quoted_note_may_run_from_one_block_into_the_next(saved):
    for before in range(2040, 2050):
        path = saved("Note,Number\n" + "a,5\n" * before + '"hot\ntable",17\n' + "a,5\n" * 50)
        assert tally(WHEEL, read_spins(path)) == {"5": before + 50, "17": 1}


def test_a_data_frame_with_no_names_keeps_its_zeros(saved):
    text = pd.DataFrame([17, 0, 5, 0]).to_json(orient="split")
    assert list(read_spins(saved(text))) == ["17", "0", "5", "0"]


def test_faces_beside_their_total_may_be_read_as_totals(saved):
    log = read_rolls(saved("a,b,Total\n3,4,7\n6,6,12"), form="totals")
    assert list(log) == [Roll(7, None), Roll(12, None)]


@pytest.mark.parametrize("each", ["{n},{p}", "20:{n:02},{p}"])
def test_as_many_spins_as_pockets_are_no_tally_if_one_is_00(saved, each):
    spins = ["00", *(str(n * n % 37) for n in range(36))]
    text = "\n".join(each.format(n=n, p=p) for n, p in enumerate(spins))
    assert list(read_spins(saved(text))) == spins


def test_as_many_spins_as_pockets_are_no_tally_of_their_winnings(saved):
    spins = [str(n * n % 37) for n in range(36)]
    rows = (f"{n},{p},{40 + n % 7}" for n, p in enumerate(spins, 1))
    assert list(read_spins(saved("\n".join(["Trial,Number,Winnings", *rows])))) == spins


def test_a_row_with_a_stray_quotation_mark_may_be_skipped(saved):
    log = read_spins(saved('number,note\n17,"hot\n4,\n9,"two\nlines"'), skip_bad=True)
    assert (list(log), log.skipped) == (["4", "9"], [(2, '17,"hot')])


def test_a_column_of_counts_is_numbered_as_the_sheet_shows_it(book):
    path = book(Log=[[None, "Sum", "Ann", "Bob"], *([None, k, n, 1] for k, n in TOTALS.items())])
    assert read_counts(path, CRAPS, column=3)[7] == 61


def test_a_workbook_may_have_titles_dates_formulas_and_other_sheets(book):
    rows = [[datetime(2024, 5, 1, 20, a), float(a), str(b), "=B3+C3"] for a, b in FACES]
    path = book(Notes=[["Kept by Ann"]], Log=[["Friday"], ["When", "D1", "D2", "Total"], *rows])
    assert list(read_rolls(path)) == ROLLS


def test_a_workbook_with_two_logs_asks_for_the_sheet(book):
    path = book(Friday=FACES, Counts=[["Sum", "Count"], *TOTALS.items()])
    with pytest.raises(BadValue, match=r"sheet= .*\n\n'Friday'\n'Counts'$"):
        read_rolls(path)
    assert list(read_rolls(path, sheet="Friday")) == ROLLS
    assert read_counts(path, CRAPS, sheet="Counts")[7] == 61


def test_a_formula_without_a_value_is_no_blank(book):
    with pytest.raises(BadValue, match="line 3: a formula has no saved value"):
        list(read_spins(book(Log=[["Time", "Number"], [1, 17], [2, "=4+4"]])))


def test_a_workbook_is_refused_by_its_unpacked_size(book, monkeypatch):
    with zipfile.ZipFile(path := book(Log=FACES), "a", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("padding", bytes(200_000))
    monkeypatch.setattr(workbook, "MOST_UNPACKED", 100_000)
    with pytest.raises(BadValue, match="unpacks to more than"):
        read_rolls(path)


def test_a_log_may_come_from_standard_input(monkeypatch, book):
    piped = io.BytesIO(book(Log=FACES).read_bytes())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
    assert list(read_rolls("-")) == ROLLS


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["17 00 4"], daemon=True).start()
    assert list(read_spins(pipe)) == ["17", "00", "4"]


def test_only_whole_words_are_renamed(saved):
    log = read_spins(saved("-1\n1\n37\n-1.0\n17"), rename={"-1": "00", 37: "000", "7": "8"})
    assert list(log) == ["00", "1", "000", "00", "17"]


def test_every_skipped_line_is_reported(saved):
    log = read_spins(saved("17\n40\n" * 150 + "5 6 x 7"), skip_bad=True)
    assert list(log) == ["17"] * 150 + ["5", "6", "7"]
    assert log.skipped == [*((n, "40") for n in range(2, 301, 2)), (301, "x")]


@pytest.mark.parametrize(
    "text",
    [
        "Spin,Result\n3,8\n2,32\n1,13",
        "id,number\n907,8\n850,32\n811,13",
        "3. 8\n2. 32\n1. 13",
        "00:02 8\n23:58 32\n23:50 13",
        "Date,Time,Number\n02/03/2024,1:05 pm,8\n02/03/2024,11:00 am,32\n28/02/2024,9:00 pm,13",
        json.dumps([{"at": f"2024-05-0{9 - n}", "number": p} for n, p in enumerate([8, 32, 13])]),
    ],
)
def test_a_log_that_runs_backwards_is_played_only_when_its_order_is_given(saved, text):
    def played(**order):
        ledger = replay(WHEEL, Flat("red", 1), read_spins(saved(text), **order), 100, n=2)
        return [entry.event for entry in ledger.entries]

    with pytest.raises(BadValue, match=r"backwards.*newest_first=True.*newest_first=False"):
        played()
    assert played(newest_first=True) == ["13", "32", "8"]
    assert played(newest_first=False) == ["8", "32", "13"]


@pytest.mark.parametrize("text", ["23:58 8\n00:01 32", "number,balance\n8,99\n32,98\n4,97"])
def test_midnight_and_a_falling_bankroll_are_not_backwards(saved, text):
    assert replay(WHEEL, Flat("red", 1), read_spins(saved(text)), 100, n=2).entries


@pytest.mark.parametrize(
    "events",
    [
        np.array(FACES),
        np.array(FACES, dtype=float),
        list(np.array(FACES)),
        pd.DataFrame(FACES),
    ],
)
def test_an_array_of_faces_is_a_log(events):
    assert tally(CRAPS, events) == Counter(ROLLS)
    assert replay(CRAPS, Flat("field", 1), events, 100, n=2).final == 96


@pytest.mark.parametrize("kind", [np.array, pd.Series, lambda x: np.array(x, dtype=np.float32)])
def test_arrays_and_columns_are_logs(kind):
    assert tally(CRAPS, kind([7, 7, 4])) == {Roll(7, None): 2, Roll(4, None): 1}
    assert tally(WHEEL, kind([7, 7, 0])) == {"7": 2, "0": 1}


@pytest.mark.parametrize(
    "counts",
    [{7: 3, "4": 2.0, 5: 0}, Counter([7, 7, 7, 4, 4]), pd.Series([7, 7, 7, 4, 4]).value_counts()],
)
def test_counts_are_tested_but_not_replayed(counts):
    report = fairness(CRAPS, counts)
    assert (report.count, report.sevens.p_value) == (5, pytest.approx(276 / 6**5))
    with pytest.raises(BadValue, match="tally"):
        replay(CRAPS, Flat("field", 1), counts, 100)


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ({7: -1}, "count of 7"),
        ({7: 0.5}, "count of 7"),
        ({13: 2}, "not a Roll"),
        (np.array([7, np.nan]), "event 2"),
        (pd.Series({6: 4, 7: 5}), "could be a tally"),
        (pd.Series([7, 7, 4]).value_counts(normalize=True), "whole number"),
    ],
)
def test_bad_counts_and_arrays_are_refused(events, message):
    with pytest.raises(BadValue, match=message):
        fairness(CRAPS, events)


@pytest.mark.parametrize(
    ("top", "each"),
    [
        ("", "{a} {b}"),
        ("", "{n}. {a}-{b}"),
        ("n,d1,d2", "{n},{a},{b}"),
        ("n,at,d1,d2", "{n},1/5/2024 9:{a}0,{a},{b}"),
    ],
)
def test_counting_a_long_log_misses_no_roll_and_no_slip(saved, top, each):
    rng = random.Random(1)
    pairs = [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(12_000)]
    lines = [top, *(each.format(n=n, a=a, b=b) for n, (a, b) in enumerate(pairs, 1))]
    lines[9000:9000] = ["# tea", each.format(n=0, a=7, b=1)]
    log = read_rolls(saved("\n".join(lines)), skip_bad=True)
    assert tally(CRAPS, log) == Counter(Roll(sum(pair), pair) for pair in pairs)
    assert (log.count, log.passed_over[0].number, log.skipped[0].number) == (12_000, 9001, 9002)


def test_a_log_with_its_summary_beside_it_could_be_either(saved):
    path = saved("D1,D2,,Sum,Count\n2,5,,5,1\n4,4,,7,2\n6,1,,8,1\n3,2,,,")
    with pytest.raises(BadValue, match=r"could be a tally.*column="):
        read_rolls(path)
    assert list(read_rolls(path, column="1,2")) == ROLLS
    assert read_counts(path, CRAPS) == Counter(Roll(roll.total, None) for roll in ROLLS)


@pytest.mark.parametrize(
    "text",
    [
        "Colour,Times\nred,88\nblack,97\ngreen,15\nTotal,200",
        "Farbe;Expected;Observed\nRot;95;88\nSchwarz;95;97\nGrün;10;15",
        "R: 88\nB: 97\nG: 15",
        "red 88, black 97, green 15",
        "Red,Black,Green\n88,97,15",
        '{"red": 88, "black": 97, "green": 15}',
    ],
)
def test_a_tally_may_count_colours_alone(saved, text):
    assert read_counts(saved(text), WHEEL) == {"red": 88, "black": 97, "green": 15}
    with pytest.raises(BadValue, match="is a tally"):
        read_spins(saved(text))


def test_colours_beside_their_pockets_are_spins_unless_they_are_called_counts(saved):
    assert list(read_spins(saved("red 32\nblack 17"))) == ["32", "17"]
    assert read_counts(saved("red 32\nblack 17"), WHEEL) == {"red": 32, "black": 17}
    with pytest.raises(BadValue, match="is a tally"):
        read_spins(saved("Colour,Count\nred,32\nblack,17"))
