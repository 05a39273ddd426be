"""Games of ``casino play --save``: how each is begun, and how it plays on when it is resumed."""

from pathlib import Path

from . import commands
from .playing import positions, seats
from .records import Keys
from .samples import table_class

# The options, what is typed before the game is saved, and what is typed after it is resumed.
GAMES = {
    "craps": (
        "--seed 3 --rules strip --side-bet repeater",
        ["pass 15", "repeater 6 5", "roll 2-4", "come 15", "roll 4-4", "place 5 15", "field 15"],
        ["undo", "pass odds 30", "roll", "roll", "repeat", "roll", "roll"],
    ),
    # With no seed the spins cannot be foretold, so each is given.
    "roulette": (
        "--bankroll 300 --wheel european --zero-rule en-prison",
        ["red 10", "17 5", "spin 0", "odd 20"],
        ["repeat", "spin 17", "black 5", "spin 3"],
    ),
}


def _play(game, options, lines):
    commands.run(f"play {game} --save game.json {options}", "\n".join([*lines, "quit\n"]))
    return Path("game.json").read_bytes()


def begin(game):
    """The file that a new game leaves in the current folder."""
    options, lines, _ = GAMES[game]
    Path("game.json").unlink(missing_ok=True)
    return _play(game, options, lines)


def resume(game, data):
    """The table that is saved after some more moves. It is played in the current folder."""
    _, _, lines = GAMES[game]
    Path("game.json").write_bytes(data)
    table = table_class(game).loads(_play(game, "", lines))
    return Keys(game=table.game, state=table.state, seats=seats(table), positions=positions(table))
