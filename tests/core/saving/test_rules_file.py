import codecs

import pytest
from repeater import Repeater

from casino import craps, roulette
from casino.core import CasinoError

TEXT = """\
# Le Café
minimum = 2.50
odds = "2x"
commission-on-win = [4, 10]

[payouts]
"field 12" = 3
hard_6 = "19:2"
"""
HOUSE = craps.Game(
    minimum="2.5", odds=2, commission_on_win=(4, 10), payouts={"field 12": 3, "hard 6": 9.5}
)
UNUSUAL = [
    craps.Game(
        minimum="0.25",
        maximum=500,
        chip="0.05",
        excluded=["big 6", "fire"],
        weights={(3, 4): 2},
        payouts={"hard 6": "19:2"},
        odds=(2, 2, 2.5),
        bar=2,
        commission="4%",
        commission_rounding="up",
        commission_on_win=(4, 10),
        hardways_working=True,
        prop_minimum=1,
        prop_maximum=50,
    ),
    roulette.Game(
        zero_rule="en prison", inside_minimum=1, inside_maximum=20, weights={"00": 2, 0: 3}
    ),
]
PRESETS = [kind.preset(name) for kind in (craps.Game, roulette.Game) for name in kind.presets]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "house.toml"


@pytest.mark.parametrize("game", PRESETS + UNUSUAL, ids=lambda game: game.name)
def test_a_house_survives_a_round_trip(path, game):
    text = game.to_toml(path)
    assert type(game).from_toml(text) == type(game).from_toml(str(path)) == game
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_saved_again_by_a_windows_editor_reads_the_same(path, mark, encoding, newline):
    path.write_bytes(mark + TEXT.replace("\n", newline).encode(encoding))
    assert craps.Game.from_toml(path) == HOUSE


def test_text_with_a_mark_and_windows_line_ends_reads_the_same():
    assert craps.Game.from_toml("\ufeff" + TEXT.replace("\n", "\r\n")) == HOUSE


def test_options_change_a_file_and_a_file_changes_a_preset():
    game = roulette.Game.from_toml('preset = "french"\nminimum = 5\nmaximum = 50', minimum=10)
    assert game == roulette.Game(wheel="european", zero_rule="la partage", minimum=10, maximum=50)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("minimun = 10", "'minimun'; did you mean 'minimum'"),
        ('[payouts]\n"feild 12" = 3', "did you mean 'field 12'"),
        ('wheel = "european"', "no craps option is called 'wheel'"),
        ('builder = "Mine"', "no craps option is called 'builder'"),
        ('game = "roulette"', "rules for 'roulette', not for craps"),
        ('preset = "stripp"', "did you mean 'strip'"),
        ("prop_minimum = 1\nprop-minimum = 2", "twice"),
        ("minimum = true", "minimum"),
        ("minimum = nan", "minimum"),
        ("minimum = 1e999999999", "minimum"),
        ("minimum = 2024-01-01", "minimum"),
        ("payouts = 3", "payouts"),
        ("minimum: 10", "not a TOML rules file.*line 1"),
        pytest.param("odds = " + "[" * 5000, "not a TOML", id="nested without end"),
    ],
)
def test_a_mistake_is_named_with_its_file(path, text, message):
    path.write_text(text)
    with pytest.raises(CasinoError, match=rf"house\.toml: .*{message}"):
        craps.Game.from_toml(path)


def test_another_games_file_is_called_that_whatever_it_holds():
    with pytest.raises(CasinoError, match="rules for 'roulette', not for craps"):
        craps.Game.from_toml(roulette.Game(wheel="european").to_toml())


def test_a_rules_file_has_a_size_limit(path):
    text = "# comment\n" * 10_000
    assert craps.Game.from_toml(text) == craps.Game()
    path.write_text(text + "\n")
    for source in path, text + "\n":
        with pytest.raises(CasinoError, match="100,000 characters"):
            craps.Game.from_toml(source)


def test_a_file_that_cannot_be_read_or_written_is_named(path):
    with pytest.raises(CasinoError, match=r"cannot read .*house\.toml"):
        craps.Game.from_toml(path)
    with pytest.raises(CasinoError, match=r"cannot write .*house\.toml"):
        craps.Game().to_toml(path / "inside.toml")


def test_code_is_never_dropped_from_a_rules_file_silently(path):
    class Mine(craps.ThrowBuilder):
        pass

    for name, code in {"builder": Mine(), "extra_bets": [Repeater("twice", 2, 2, 40)]}.items():
        with pytest.raises(CasinoError, match=f"cannot hold this game's {name}"):
            craps.Game(**{name: code}).to_toml(path)
    assert not path.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["", " \t\r\n", "# minimum = 5\n"])
def test_an_empty_file_is_an_error_though_empty_text_is_not(path, text, encoding):
    path.write_text(text, encoding)
    with pytest.raises(CasinoError, match=r'house\.toml: .*is empty.*game = "craps"'):
        craps.Game.from_toml(path)
    assert craps.Game.from_toml(text) == craps.Game()


def test_standard_rules_are_not_written_as_an_empty_file(path):
    craps.Game().to_toml(path)
    assert craps.Game.from_toml(path) == craps.Game()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("odds" + ".a" * 3000 + " = 1", "nested"),
        ("[game" + ' . "a"' * 3000 + "]", "nested"),
        ("odds = " + "[" * 200 + "]" * 200, "nested"),
        ("commission_on_win = [0x" + "f" * 9000 + "]", "digits"),
    ],
    ids=["key", "table", "list", "number"],
)
def test_rules_that_are_too_deep_or_too_large_to_show_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        craps.Game.from_toml(text + "\n")
    assert isinstance(refusal.value, CasinoError)
