import pytest

from casino.core.errors import BadValue
from casino.history import read_spins

SPINS = [
    ("26", "black"),
    ("0", "green"),
    ("19", "red"),
    ("00", "green"),
    ("4", "black"),
    ("36", "red"),
    ("1", "red"),
    ("10", "black"),
]
POCKETS = [pocket for pocket, _ in SPINS]


def written(each, between="\n"):
    """The eight spins: ``n`` counts them, ``p`` is the pocket, ``c`` and ``C`` its colour."""
    return between.join(
        each.format(n=n, p=p, c=c, C=c[0].upper()) for n, (p, c) in enumerate(SPINS, 1)
    )


@pytest.mark.parametrize("between", ["\n", " ", ", ", ";"])
@pytest.mark.parametrize(
    "each",
    [
        "{p}",
        "{p} {c}",
        "{c} {p}",
        "{p}{C}",
        "{C}{p}",
        "{p} ({c})",
        "{p}-{C}",
        '="{p}"',
        "'{p}",
        "{p}.0",
    ],
)
def test_pockets_are_read_with_or_without_their_colours(saved, each, between):
    assert list(read_spins(saved(written(each, between)))) == POCKETS


@pytest.mark.parametrize(
    ("top", "each"),
    [
        ("outcomes\n", "{p}"),
        ("", "{n},{p}"),
        ("", "{n}) {p} {c}"),
        ("", "20:0{n} {p}"),
        ("Spin\tWinning number\tColour\tStake", "{n}\t{p}\t{c}\t5"),
        ("Spin,Color", "{p},{C}"),
        ("Number,Result", "{n},{p}"),
        ("Number,Result", "{p},lost"),
        ("Number,Result", "{p},{c}"),
        ("Number,Winning number", "7,{p}"),
        ("Spin, Number, Stake", "{n},{p},5"),
        ("number stake", "{p} 5"),
        ("Roulette spins", "{p} {c}"),
        ("Winning number", "{p} {c}"),
        ("sep=|\ndate|result|", '2024-03-05|="{p}"|'),
        ("Wheel 2\nDealer: Ann\n# by hand", "{p}"),
    ],
)
def test_the_column_of_spins_is_found(saved, top, each):
    assert list(read_spins(saved(f"{top}\n{written(each)}"))) == POCKETS


@pytest.mark.parametrize(
    ("text", "pockets"),
    [
        ("26,0,19\n00,4,36,1\n10", POCKETS),
        ("26 0 19 00\n4 36 1 10", POCKETS),
        ("0, red 19, black 4", ["0", "19", "4"]),
        ("1 red\n2 black\n3 red", ["1", "2", "3"]),
        ("number,colour\n1,red\n2,black\n3,red", ["1", "2", "3"]),
        (",0\n0,17\n1,5\n2,8", ["17", "5", "8"]),
        ("07\n0\n00\n000", ["7", "0", "00", "000"]),
    ],
)
def test_a_list_is_read_line_by_line(saved, text, pockets):
    assert list(read_spins(saved(text))) == pockets


@pytest.mark.parametrize(
    ("column", "pockets"),
    [
        (" B ", ["4", "19"]),
        (3, ["19", "9"]),
        ("1", ["26", "4"]),
        ("all", ["26", "4", "19", "4", "19", "9"]),
    ],
)
def test_a_column_is_given_by_name_or_number(saved, column, pockets):
    assert list(read_spins(saved("a,b,c\n26,4,19\n4,19,9"), column=column)) == pockets


def test_a_lone_header_may_be_given_as_the_column(saved):
    assert list(read_spins(saved("Zahl\n" + written("{p}")), column="zahl")) == POCKETS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("26 black\n19 black", "line 2: 19 is red"),
        ("26B 19B", "line 1: 19 is red"),
        ("number,colour\n26,black\n0,red", "line 3: 0 is green"),
        ("number,colour\n26,black\n,red", "line 3: the number is missing"),
        ("26 black red", "line 1: the colour 'red' has no number"),
        ("26\n37", "line 2: no wheel has a pocket 37"),
        ("result\nred\nblack", "colours but no numbers"),
        ("spin,colour\n1,red\n2,red\n3,black", "colours but no numbers"),
        ("a,b,c\n26,4,19\n4,19,9", "does not say which column .* column="),
        ("number,result\n26,4\n4,19\n8,8", "does not say which column .* column="),
        ("26,5\n0,10\n19,20", "two numbers.* column="),
        ("1,26\n2,0", "row numbers.* column="),
        (written("{p},{n},5"), "one column runs .* column="),
        ("Ann,26\nBob,0", "column="),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(BadValue, match=message):
        list(read_spins(saved(text)))


@pytest.mark.parametrize(
    "first", ["l7", "1O", "O", "37", "17 blak", "blak 17", "double zero", "-1"]
)
def test_a_mistyped_first_line_is_not_taken_for_a_title(saved, first):
    with pytest.raises(BadValue, match="line 1:"):
        list(read_spins(saved(f"{first}\n{written('{p}')}")))


def test_a_mistyped_first_row_is_not_taken_for_a_header(saved):
    with pytest.raises(BadValue, match="line 1: 'l7'"):
        list(read_spins(saved("Ann,l7\n" + written("Ann,{p}")), column=2))
