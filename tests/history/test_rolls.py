import random

import pytest

from casino.core.errors import BadValue
from casino.history import Roll, read_rolls

FACES = [(6, 3), (2, 2), (5, 6), (1, 1), (3, 4), (1, 2), (4, 4), (5, 2)]
WITH_FACES = [Roll(a + b, (a, b)) for a, b in FACES]
TOTALS_ONLY = [Roll(a + b, None) for a, b in FACES]


def written(each, between="\n"):
    """The eight rolls: ``n`` counts them, ``a`` and ``b`` are the dice, ``t`` is the total."""
    return between.join(each.format(n=n, a=a, b=b, t=a + b) for n, (a, b) in enumerate(FACES, 1))


@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", "\n\n", " ", ", ", ";", "\t"])
@pytest.mark.parametrize(
    "each",
    [
        "{a} {b}",
        "{a}-{b}",
        "{a},{b}",
        "{a}{b}",
        "({a}, {b})",
        "{a} + {b}",
        "{a}/{b}",
        '"{a}","{b}"',
    ],
)
def test_faces_are_read_one_to_a_line_or_many(saved, each, between):
    assert list(read_rolls(saved(written(each, between)))) == WITH_FACES


@pytest.mark.parametrize(
    "each",
    [
        "{a}.0,{b}.0,",
        "  {a}\u00a0 {b}  ",
        "{a}\u2013{b}",
        "{a}:{b}",
        "{a:.18e} {b:.18e}",
        "{n},{a},{b}",
        "{n}. {a}-{b}",
        "#{n} {a} {b}",
        "Roll {n}: {a} {b}",
        "{a},{b},{t}",
        "{t} ({a}-{b})",
        "{a}+{b}={t}",
        "{n};{a};{b};{t}",
        "2024-03-05 20:0{n}:00,{a},{b}",
        "{a}-{b}  # a remark",
    ],
)
def test_faces_are_read_among_counters_totals_and_times(saved, each):
    assert list(read_rolls(saved(written(each)))) == WITH_FACES


@pytest.mark.parametrize(
    ("top", "each"),
    [
        ("Roll,Die 1,Die 2,Total,Note", "{n},{a},{b},{t},"),
        ("Home practice;;\nMin;5;\n;;\nNo;D1;D2", "{n};{a};{b}"),
        ("sep=;\n#;First die;Second die;", "{n};{a},0;{b},0;"),
        ("DIE_2\tDIE_1", "{b}\t{a}"),
        (",d1,d2", "{n},{a}.0,{b}.0"),
        ("# die1,die2", "{a},{b}"),
        ("Die,Die", "{a},{b}"),
        ("Roll Die 1 Die 2", "{n} {a} {b}"),
        ("Roll   Die 1   Die 2", "{n}      {a}       {b}"),
        ("| Roll | Dice |\n|---|---|", "| {n} | {a}-{b} |"),
        ("shooter,dice,point", '1,"({a}, {b})",4'),
        ("Roll,Total", "{a}-{b},{t}"),
        ("Roll,Dice,Sum", "{n},{a}{b},{t}"),
        ("note,d1,d2", '"two lines,\nquoted",{a},{b}'),
        ("Friday, table 3", "{a},{b}"),
        ("Bellagio, Las Vegas\n5 March 2024\n100 rolls\n-----", "{a},{b}"),
        ("Dice rolls", "{a} {b}"),
        ("Table results", "{a} {b}"),
        ("```csv\nd1,d2", "{a},{b}"),
        ("Practice throws", "{a} {b}"),
    ],
)
def test_faces_are_found_under_titles_and_headers(saved, top, each):
    assert list(read_rolls(saved(f"{top}\n{written(each)}\n"))) == WITH_FACES


@pytest.mark.parametrize(
    "text",
    [
        written("{t}"),
        written("{t}", ", "),
        written("{t}", "-"),
        f"[{written('{t}', ', ')}]",
        written("{n} {t}"),
        "Roll\n" + written("{t}"),
        "Roll,Total\n" + written("{n},{t}"),
        "No,Roll,Point\n" + written("{n},{t},4"),
        "Roll,Result\n" + written("{t},win"),
        "Wurf;Augen\n" + written("{n};{t}"),
        "Shooter 1: 9 4 11 2 7\nShooter 2: 3 8 7",
    ],
)
def test_totals_have_no_faces(saved, text):
    assert list(read_rolls(saved(text))) == TOTALS_ONLY


def test_a_counter_may_start_again_for_each_shooter(saved):
    text = "Roll,Result\n1,9\n2,4\n3,11\n4,2\n5,7\n1,3\n2,8\n3,7"
    assert list(read_rolls(saved(text))) == TOTALS_ONLY


def test_two_small_numbers_are_faces_even_if_the_first_seems_to_count(saved):
    assert [roll.faces for roll in read_rolls(saved("1 4\n2 2\n3 6"))] == [(1, 4), (2, 2), (3, 6)]


def test_a_row_whose_dice_were_missed_keeps_its_total(saved):
    assert list(read_rolls(saved("d1,d2,total\n3,4,\n,,9"))) == [Roll(7, (3, 4)), Roll(9, None)]


@pytest.mark.parametrize(
    "column", [("Left  hand", "RIGHT hand"), "left hand,right hand", "2, 3", [2, 3]]
)
def test_two_columns_may_be_given_for_the_dice(saved, column):
    path = saved("Tuesday\nstake,left hand,right hand\n" + written("5,{a},{b}"))
    assert list(read_rolls(path, column=column)) == WITH_FACES


@pytest.mark.parametrize(
    "each", ["Ann,{a}-{b},5", 'Ann,"({a}, {b})"', "Ann {a}-{b}", "Ann Lee: {a} {b}"]
)
def test_a_column_may_be_given_by_number_where_there_is_no_header(saved, each):
    log = read_rolls(saved("Our evening at the table\n" + written(each)), column=2)
    assert list(log) == WITH_FACES
    assert [line.number for line in log.passed_over] == [1]


@pytest.mark.parametrize("text", ["11\n12\n11", "4 6 5 3", "3 4 7"])
def test_a_log_that_could_be_either_asks_for_the_form(saved, text):
    with pytest.raises(BadValue, match=r"could be .* form="):
        read_rolls(saved(text))


@pytest.mark.parametrize(
    ("text", "form", "totals"),
    [
        ("11\n12", "faces", [2, 3]),
        ("11\n12", "totals", [11, 12]),
        ("4 6 5 3", "faces", [10, 8]),
        ("3 4\n2 8", "totals", [3, 4, 2, 8]),
        ("3 4 7", "faces", [7]),
        ("Total\n11\n12", None, [11, 12]),
    ],
)
def test_the_form_or_the_header_settles_it(saved, text, form, totals):
    assert [roll.total for roll in read_rolls(saved(text), form=form)] == totals


@pytest.mark.parametrize(("last", "first"), [("7", Roll(11, None)), ("34", Roll(2, (1, 1)))])
def test_the_last_line_may_be_the_one_that_tells_the_form(saved, last, first):
    assert next(read_rolls(saved("11\n12\n" * 1000 + last))) == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("6 4\n2 2\n5 8\n1 1", r"line 3: a die of 8 .* form="),
        ("6 4\n2 2\n5\n1 1", "line 3: one die of the two is missing"),
        ("6 4\n2 2\n5 10", "line 3: a die of 10"),
        ("6-4\n0-2", "line 2: a die of 0"),
        ("6-4\n2-2\n11", "line 3: 11 could be a total or faces"),
        ("6-4 2-2 7 5-1", "line 1: 7 is not a pair"),
        ("34\n22\n58", "line 3: a die of 8"),
        ("7\n\n8\n13\n9", "line 4: a total of 13"),
        ("7\n8\n1\n9", "line 3: a total of 1 "),
        ("7\n8\n-4", "line 3: '-4' is not a roll"),
        ("7\n8\n4.5", "line 3: '4.5' is not a roll"),
        ("7\n8\noops\n9", "line 3: 'oops' is not a roll"),
        ("7\n8\n#N/A\n9", "line 3: '#N/A' is not a roll"),
        ("7\n8\n" + "9" * 5000, "line 3: '999"),
        ("d1,d2,sum\n6,4,10\n2,2,5", "line 3: the faces and the total disagree"),
        ("6,4,10\n2,2,5\n1,1,2\n3,3,6", "line 2: the faces and the total disagree"),
        ("d1,d2\n6,4\n2,", "line 3: one die of the two is missing"),
        ("d1,d2\n6,4\n2,2,5", "line 3: the row has 3 cells"),
        ("dice,note\n04-Mar,\n02-Feb,", "a spreadsheet turns 3-4"),
        ("04-Mar\n02-Feb", "a spreadsheet turns 3-4"),
        ('d1,d2,note\n6,4,"\n2,2,"\n1,1,', "line 2: a quotation mark"),
        ("a,b\n6,4\n2,2", "does not say which column .* column="),
        ("d1,d2,d3\n6,4,1\n2,2,3", "does not say which column .* column="),
        (written("10,{a},{b}"), "one column runs .* column="),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(BadValue, match=message):
        list(read_rolls(saved(text)))


@pytest.mark.parametrize(
    "first",
    [
        "3-x",
        "3 4x",
        "x 4",
        "3 9",
        "three four",
        "?",
        "3-4 nice",
        "Friday 3-4 2-2",
        "3,x",
        "oops,4",
        "inf 4",
        "#DIV/0!,4",
        "Shooter 5-6",
    ],
)
def test_a_mistyped_first_line_is_not_taken_for_a_title(saved, first):
    with pytest.raises(BadValue, match="line 1:"):
        list(read_rolls(saved(f"{first}\n{written('{a},{b}')}")))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "total"}, "did you mean 'totals'"),
        ({"column": "dise"}, "did you mean 'dice'"),
        ({"column": 0}, "a number from 1"),
        ({"column": True}, "a number from 1"),
        ({"column": (1, 2, 3)}, "a number from 1"),
        ({"column": (2, "dice")}, "the same column"),
        ({"column": 9}, "no column 9"),
        ({"form": "totals"}, "6-3 is a pair of faces"),
    ],
)
def test_a_wrong_option_is_explained(saved, options, message):
    with pytest.raises(BadValue, match=message):
        list(read_rolls(saved("roll,dice\n" + written("{n},{a}-{b}")), **options))


@pytest.mark.parametrize("to_a_line", [1, 2, 3, 5, 10, 1000])
@pytest.mark.parametrize("each", ["{a}-{b}", "{a} {b}", "{a}{b}", "{t}"])
def test_random_logs_come_back_as_they_were_written(saved, each, to_a_line):
    for seed in range(10):
        rng = random.Random(seed)
        rolls = [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(30)]
        cells = [each.format(a=a, b=b, t=a + b) for a, b in rolls]
        text = "\n".join(" ".join(cells[at : at + to_a_line]) for at in range(0, 30, to_a_line))
        assert [roll.total for roll in read_rolls(saved(text))] == [a + b for a, b in rolls]
