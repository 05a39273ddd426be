from pathlib import Path

import pytest

from casino import craps


def last_line(ran):
    assert (ran.status, ran.err) == (0, "")
    return ran.out.splitlines()[-1]


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("pass 10; roll 3 4", "110 in hand; no bets"),
        ("roll 2-2; come 10; roll 5-5; come 10 5", "85 in hand; come 10 15"),
        ("roll 2-2; bet Buy 4 $20; off buy 4", "79 in hand; buy 4 20 (off)"),
        ("big 6 12; down big 6 5", "93 in hand; big 6 7"),
        ("roll 2-2; come 15; down come 10", "95 in hand; come 5"),
        ("field 5; yo 1; undo; chips 50", "145 in hand; field 5"),
        ("field 5; roll 1-1; repeat", "105 in hand; field 5"),
    ],
)
def test_craps_is_played_by_typing(casino, typed, left):
    assert (
        last_line(casino("play craps --bankroll 100", typed=typed.replace("; ", "\n")))
        == f"Player: {left}"
    )


def test_roulette_is_played_by_typing(casino):
    ran = casino("play roulette --bankroll 100", typed="00 2\nred 10\nspin 00\n")
    assert "00*" in ran.out
    assert "RED [10]" in ran.out
    assert last_line(ran) == "Player: 160 in hand; no bets"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("come 10", "No: come can be bet only with a point on"),
        ("place 6", "No: how much? place 6 takes 15 to 5000"),
        ("odds 20", "did you mean 'pass odds'"),
        ("feild 20", "did you mean 'field'"),
        ("roll 7 1", "No: no roll of this game is called '7-1'"),
        ("bets big", "big 6, big 8: 15 to 1000"),
    ],
)
def test_the_table_explains_itself(casino, typed, said):
    assert said in casino("play craps --rules strip", typed=typed).out


def test_help_offers_on_and_off_only_where_a_bet_can_be_called(casino):
    assert "off BET" in casino("play craps", typed="").out
    assert "off BET" not in casino("play roulette", typed="").out


def test_the_layout_shows_the_puck_and_every_stake(casino):
    typed = "roll 2-4\ncome 10\nroll 4-5\ncome odds 9 20\nhop 1-2 1\n"
    lines = casino("play craps", typed=typed).out.split("> ")[-2].splitlines()
    row = next(index for index, line in enumerate(lines) if "PLACE 6" in line)
    assert lines[row - 1].split("|")[3].strip() == "puck ON"
    for stake in "COME 9 [10]", "COME ODDS 9 [20]", "HOP 1-2 [1]":
        assert stake in "".join(lines)
    assert len({len(line) for line in lines if line[0] in "+|"}) == 1


def test_enter_throws_the_dice_of_the_seed(casino):
    assert str(craps.Table(seed=5).roll()) in casino("play craps --seed 5", typed="\n").out


def test_the_call_the_shooter_and_the_last_results_are_shown(casino):
    casino("play craps --save t.json", typed="roll 2-2\n")
    out = casino("play craps --save t.json", typed="roll 5-6\n").out
    assert "Shooter: Player\nLast rolls: 2-2 5-6\n" in out
    assert '"Yo eleven!"' in out
    out = casino("play roulette", typed="spin 00\nspin 17\n").out
    assert "Last spins: 00 17\n" in out
    assert "Shooter" not in out


def test_a_save_is_resumed(casino):
    casino("play craps --minimum 5 --save t.json", typed="pass 10\nroll 2-2\n")
    ran = casino("play craps --save t.json", typed="roll 1-3\n")
    assert "Player: 1010 in hand" in ran.out
    assert "other rules" in casino("play craps --minimum 9 --save t.json").error
    assert "not of roulette" in casino("play roulette --save t.json").error


def test_a_damaged_save_is_left_as_it_is(casino):
    Path("t.json").write_text('{"format": "casino ta')
    assert "t.json" in casino("play craps --save t.json").error
    assert Path("t.json").read_text() == '{"format": "casino ta'


def test_a_crash_while_saving_keeps_the_last_save(casino, monkeypatch):
    casino("play craps --save t.json", typed="pass 10\n")
    before, synced = Path("t.json").read_text(), []

    def full_disk_the_second_time(descriptor):
        synced.append(descriptor)
        if len(synced) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk_the_second_time)
    assert "No space left" in casino("play craps --save t.json", typed="field 5\n").error
    assert Path("t.json").read_text() == before
    assert [each.name for each in Path().iterdir()] == ["t.json"]


@pytest.mark.parametrize(
    ("game", "typed", "left"),
    [
        (
            "craps",
            "22 inside; press the six; take me down; undo; down inside 22",
            "place 6 6 (off)",
        ),
        ("craps", "roll 2-2; place six 6; bets off", "place 6 6 (off)"),
        ("roulette", "10 6; 1 18; $5 on 1-18; down 1 18", "straight 10 6, low 5"),
    ],
)
def test_the_terminal_takes_table_talk(casino, game, typed, left):
    assert last_line(casino(f"play {game}", typed=typed.replace("; ", "\n"))).endswith(f"; {left}")
