import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CAGE, WHEEL = "cage.py:ChuckALuck", "wheel.py:european"
COIN = """
import attrs
from casino import core

HEADS = core.Outcome("heads", 1)

@attrs.frozen(kw_only=True, eq=False, repr=False)
class Coin(core.Game):
    bias: int = 1

    def make_events(self):
        up, down = core.RandomEvent([HEADS], 1, "Face Up"), core.RandomEvent([], 0, "Down")
        return {up: 1, down: self.bias}

    def make_bets(self):
        return [core.OutcomeBet("heads", HEADS)]
"""


@pytest.fixture(autouse=True)
def files(casino):
    shutil.copy(EXAMPLES / "chuck_a_luck.py", "cage.py")
    shutil.copy(EXAMPLES / "multiplier.py", "wheel.py")
    Path("coin.py").write_text(COIN)
    Path("cage.txt").write_text("# Monday\n1-2-3, 4-4-4\n2-5-6 1-1-2\n")
    Path("wheel.txt").write_text("17@29\n0@49\n")


@pytest.mark.parametrize("game", [CAGE, WHEEL])
@pytest.mark.parametrize(
    "line",
    [
        "odds {}",
        "strategies {}",
        "simulate {} flat --events 5 --sessions 20 --engine numpy",
        "compare {} flat martingale --events 5 --sessions 20 --engine numpy",
        "solve {} flat --events 3",
        "long-run {} flat",
        "sweep {} flat --vary minimum=1,2 --events 3 --exact",
        "best {} --bankroll 2 --unit 1 --events 2",
        "replay {} flat {log} --sessions 20 --engine numpy",
        "fairness {} {log}",
    ],
)
def test_every_command_takes_a_game_from_a_file(casino, game, line):
    ran = casino(line.format(game, log=game.partition(".")[0] + ".txt"))
    assert (ran.status, ran.err) == (0, "")


@pytest.mark.parametrize("game", [CAGE, WHEEL])
def test_workers_play_the_same_sessions(casino, game):
    line = f"simulate {game} flat --events 5 --sessions 40 --seed 1 --engine numpy --json"
    assert casino(line, "--workers", "2").json["mean"] == casino(line).json["mean"]


def test_rules_and_flags_change_a_game_that_is_already_made(casino):
    Path("house.toml").write_text("minimum = 5\nmaximum = 50")
    ran = casino(f"odds {WHEEL} 17 --rules house.toml --maximum 60 --json")
    assert ran.json["rules"] == {"wheel": "european", "minimum": 5, "maximum": 60}
    ran = casino(f"odds {WHEEL} 17 --rules triple-zero --json")
    assert ran.json["rules"] == {"wheel": "triple zero"}


def test_its_own_options_can_be_given_and_varied(casino):
    assert " 1/2 " in casino("odds coin.py:Coin:bias=3").out
    assert "-5.00" in casino("sweep coin.py:Coin flat --vary bias=1,3 --events 1 --exact").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"odds {CAGE} --wheel european", "--wheel is not a rule of chuck-a-luck"),
        (f"odds {CAGE} --rules french", "has no presets"),
        ("odds cage.py", "say which game, as in cage.py:ChuckALuck"),
        ("odds cage.py:Shake", "not a Game"),
        ("odds none.py:Game", "there is no file"),
        ("odds coin.py:Coin:bais=2", "did you mean 'bias'"),
        (f"odds {WHEEL}:minimum=5", "already made"),
        (f"solve {CAGE} pass-line", "a strategy for craps"),
        (f"fairness {CAGE} wheel.txt", "wheel.txt, line 1: no shake"),
    ],
)
def test_mistakes_are_named(casino, line, message):
    assert message in casino(line).error


def test_a_save_resumes_only_with_the_game_that_the_command_names(casino):
    ran = casino("play coin.py:Coin --minimum 5 --save s.json", typed="heads 10\nevent Face Up\n")
    assert "wins 10" in ran.out
    assert "coin.py" not in Path("s.json").read_text()
    ran = casino("play coin.py:Coin --save s.json")
    assert "minimum=5" in ran.out
    assert "1010" in ran.out.replace(",", "")
    Path("coin.py").write_text(COIN.replace('"heads", 1', '"heads", 2'))
    assert "this game differs" in casino("play coin.py:Coin --save s.json").error


def test_a_wheel_of_your_own_is_played_on_the_roulette_layout(casino):
    out = casino(f"play {WHEEL} --save s.json", typed="17 1\nspin 17@99\n").out
    assert "DOZEN 1" in out
    assert "wins 99" in out
    assert "not of roulette" in casino("play roulette --save s.json").error


@pytest.mark.parametrize(("game", "file"), [("both", "both.py"), ("boost", "other.py")])
def test_a_strategy_knows_the_classes_of_the_games_file(casino, game, file):
    strategy = """
def knowing(player):
    if isinstance(player.game, Multiplier):
        player.keep("red", 37)
"""
    Path(f"{game}.py").write_text(Path("wheel.py").read_text() + strategy)
    Path("other.py").write_text("from boost import Multiplier" + strategy)
    # In full, since a worker from an earlier test is in another folder.
    spec = f"{Path(file).resolve()}:knowing"
    assert "-2.00" in casino(f"solve {game}.py:european --events 2", spec).out
    line = f"sweep {game}.py:european --vary events=1,2 --exact --workers 2"
    assert "-2.00" in casino(line, spec).out
