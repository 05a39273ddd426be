"""A version 1 snapshot of a game with code in it: its digests must be recognised for good."""

from pathlib import Path

from repeater import Repeater

from casino import craps

SAMPLE = Path(__file__).parent / "snapshots" / "own-code-v1.json"


class TripleTwelve(craps.ThrowBuilder):
    def field(self):
        return craps.OutcomeField(twelve=3)


GAME = craps.Game(builder=TripleTwelve(), extra_bets=[Repeater("twelves", 12, 2, 40)])


def test_it_opens_with_its_game_and_plays_on():
    # Ann brought 100, has seen one 12 towards her 1 on twelves, and has 10 on the field.
    table = craps.Table.loads(SAMPLE.read_text(), game=GAME)
    table.roll(6, 6)
    assert table.players["Ann"].bankroll == 100 + 40 + 3 * 10
