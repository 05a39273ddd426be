"""The example of a table with wallets neither makes money nor loses it."""

import runpy
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random
from unittest import mock

import pytest

from casino import craps
from casino.core import BetRefused

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "docs/examples/wallets.py"))
Club = EXAMPLE["Club"]
WalletError = EXAMPLE["WalletError"]
NAMES = ["Ann", "Bob", "Cy"]
PHRASES = [
    "10 on the pass line",
    "15 come",
    "10 dont pass",
    "max odds",
    "5 on the field and 44 inside",
    "buy 4 for 40",
    "5 each on the hardways",
    "400 on the field",
    "press the 6",
    "same bet",
    "take me down",
    "nonsense",
]


def all_the_money(club):
    table = club.table()
    at_the_table = sum(player.equity for player in table.players.values())
    return sum(map(club.balance, NAMES)) + at_the_table + table.house


def everything(club):
    return club.table().dumps(), [club.balance(name) for name in NAMES]


def random_command(club, random):
    name = random.choice(NAMES)
    (command,) = random.choices(["say", "roll", "undo", "go_home"], weights=[6, 3, 1, 1])
    if command == "say":
        club.say(name, random.choice(PHRASES))
    elif command == "roll":
        club.roll()
    else:
        getattr(club, command)(name)
    return command


@pytest.mark.parametrize("seed", range(3))
def test_money_is_conserved_across_random_commands_crashes_and_restarts(tmp_path, seed):
    random = Random(seed)
    path = tmp_path / "club.db"
    with closing(Club(path, seed)) as club:
        for name in NAMES:
            club.deposit(name, 300)

    seen = Counter()
    for _ in range(10):
        with closing(Club(path)) as club:
            for _ in range(12):
                before = everything(club)
                try:
                    seen[random_command(club, random)] += 1
                except (BetRefused, WalletError):
                    seen["refusal"] += 1
                    assert everything(club) == before
                assert all_the_money(club) == 900

            # Crash after a wallet has changed, and before the table is saved.
            before = everything(club)
            crash = mock.patch.object(craps.Table, "dumps", side_effect=OSError)
            with crash, pytest.raises(OSError):  # noqa: PT011 - the mock has no message
                club.go_home(random.choice(NAMES))
            assert everything(club) == before
    assert seen.keys() >= {"say", "roll", "go_home", "refusal"}


def test_a_contract_bet_is_paid_into_the_wallet_of_a_player_who_has_gone_home():
    with closing(Club(":memory:")) as club:
        club.deposit("Ann", 100)
        club.say("Ann", "10 on the pass line")
        club.roll(2, 2)
        club.say("Ann", "5 on the field")
        club.undo("Ann")
        club.go_home("Ann")
        assert club.balance("Ann") == 90
        club.roll(2, 2)
        assert club.balance("Ann") == 110
        assert not club.table().players


def test_a_wallet_cannot_be_overdrawn():
    with closing(Club(":memory:")) as club:
        club.deposit("Ann", 12)
        with pytest.raises(WalletError, match="needs 15 more in chips, and her wallet has 12"):
            club.say("Ann", "10 on the pass line and 5 on the field")
        assert club.balance("Ann") == 12
