"""Whatever ``dumps`` writes, ``loads`` reads."""

import json

import pytest

from casino import craps, roulette
from casino.core import BetRefused, CasinoError
from casino.core._saving import snapshot


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(snapshot, "MOST_CHARACTERS", 50_000)


def undo_all(player):
    count = 0
    while True:
        try:
            player.undo()
        except BetRefused:
            return count
        count += 1


def test_seventy_thousand_actions_load_and_a_live_table_undoes_them_all():
    table = roulette.Table(seed=1)
    ann = table.add_player("Ann", 100_000)
    for action in range(70_000):
        ann.bet(str(1 + action % 8), 1)
    text = table.dumps()
    assert len(json.loads(text)["players"][0]["undo"]) < 70_000
    assert roulette.Table.loads(text + "\r\n").to_dict() == table.to_dict()
    assert (undo_all(ann), ann.bankroll) == (70_000, 100_000)


@pytest.mark.usefixtures("small_limit")
def test_each_player_keeps_her_latest_actions():
    table = craps.Table(seed=1)
    for name, actions in {"Ann": 900, "Bob": 3, "Cy": 800}.items():
        player = table.add_player(name, 1000)
        for _ in range(actions):
            player.bet("field", 1)
    text = table.dumps()
    assert 49_500 < len(text) <= 50_000
    ann, bob, cy = craps.Table.loads(text).players.values()
    kept = undo_all(ann)
    assert (undo_all(bob), undo_all(cy)) == (3, kept)
    assert (ann.bankroll, ann.bets["field"]) == (100 + kept, 900 - kept)


@pytest.mark.usefixtures("small_limit")
def test_players_who_cannot_fit_are_refused_when_saving():
    table = craps.Table(seed=1)
    for number in range(500):
        table.add_player(f"Seat {number}", 100)
    with pytest.raises(CasinoError, match=r"500 players.*pickle"):
        table.dumps()


def test_money_too_large_to_load_is_refused_when_saving():
    table = craps.Table(seed=1)
    table.add_player("Ann", 10**100 - 1).buy_chips(1)
    with pytest.raises(CasinoError, match=r"100 digits.*pickle"):
        table.dumps()
