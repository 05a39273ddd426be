"""Named legal bets, shortfalls and sitting out are alike in every engine."""

import pytest

from casino import craps
from casino.core import BetRefused, Session


def bets_the_least_of_a_list(player):
    for name, limits in player.legal_bets(["Pass Line", "pass odds", "inside"]).items():
        if name not in player.bets:
            player.keep(name, limits.unit * 5)


def asks_with_a_generator(player):
    for name in player.legal_bets(names=(name for name in ("come", "field"))):
        player.keep(name, 10)


def bets_by_the_shortfall(player):
    try:
        player.say("20 on the field and max yo")
    except BetRefused as refusal:
        player.keep("any 7", 1 + refusal.shortfall % 3)


def sits_out_on_a_point(player):
    player.keep({"pass": 10, "field": 5})
    if player.state.point:
        player.sit_out()


@pytest.mark.parametrize(
    "strategy",
    [bets_the_least_of_a_list, asks_with_a_generator, bets_by_the_shortfall, sits_out_on_a_point],
)
def test_every_engine_plays_as_the_table_does(as_at_the_table, strategy):
    game = craps.Game(chip=1, maximum=50)
    as_at_the_table(game, strategy, Session(bankroll=60, events=6), n=30)
