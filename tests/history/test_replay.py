import csv
import json

import pytest

from casino import craps, history, roulette
from casino.core import CasinoError
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import PassLine, Place
from casino.history import Roll


def faces(text):
    pairs = [(int(pair[0]), int(pair[1])) for pair in text.split()]
    return [Roll(sum(pair), pair) for pair in pairs]


def totals(*sums):
    return [Roll(total, None) for total in sums]


def replay(strategy, log, bankroll=100, game=None, **options):
    return history.replay(game or craps.Game(), strategy, log, bankroll, **{"n": 20} | options)


@pytest.mark.parametrize("log", [faces("34 11 22 13 33"), totals(7, 2, 4, 4, 6), [7, 2, 4, 4, 6]])
def test_the_ledger_follows_the_log_and_a_bet_still_up_counts_at_face_value(log):
    ledger = replay(PassLine(10, odds=2), log)
    assert [entry.equity for entry in ledger.entries] == [110, 100, 100, 150, 150]
    assert (ledger.final, ledger.stop) == (150, "events")


def test_the_ledger_shows_what_could_not_be_paid_for():
    ledger = replay(PassLine(10) + Place({6: 12, 8: 12}), faces("22 56"), bankroll=25)
    assert [entry.unpaid for entry in ledger.entries] == [{}, {"place 8": 12}]
    assert "could not pay for place 8 (12)" in str(ledger)


def test_a_player_who_runs_short_stops_and_the_ledger_says_so():
    ledger = replay(Martingale("red", 10), ["2", "00", "1", "1"], 50, roulette.Game())
    assert (ledger.stop, ledger.final, ledger.unpaid) == ("short", 20, {"red": 40})
    assert "2 of the log's 4 spins" in str(ledger)


def test_a_target_ends_the_replay():
    assert len(replay(PassLine(10), totals(7, 7, 7, 7), target=120).entries) == 2


@pytest.mark.parametrize(("bet", "total"), [("hard 8", 8), ("hop 2-5", 7)])
def test_a_bet_that_needs_the_faces_is_refused_by_name(bet, total):
    with pytest.raises(CasinoError, match=f"{bet} needs the faces of the dice, and roll 2 has"):
        replay(Flat(bet, 1), totals(4, total))


def test_a_strategy_that_looks_at_the_faces_is_refused_too():
    def after_a_pair(player):
        if player.event is not None and player.event.hard:
            player.keep("field", 5)

    with pytest.raises(CasinoError, match="after_a_pair plays by the faces"):
        replay(after_a_pair, totals(6, 3))


def test_luck_is_the_place_among_random_logs_as_long():
    ledger = replay(Flat("red", 1), ["1", "2"], game=roulette.Game(), n=100_000)
    lose, win = 20 / 38, 18 / 38
    assert ledger.luck == pytest.approx((lose**2, 2 * lose * win, win**2), abs=0.006)


def test_the_ledger_goes_to_json_and_to_csv(tmp_path):
    ledger = replay(PassLine(10), faces("34 66"))
    assert json.loads(json.dumps(ledger.to_dict()))["ledger"][0]["equity"] == "110"
    ledger.to_csv(tmp_path / "ledger.csv")
    with open(tmp_path / "ledger.csv", newline="") as file:
        assert list(csv.reader(file))[2] == ["2", "6 6", "100", "pass for 10 loses 10", ""]


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ([], "from 1 to"),
        ("rolls.txt", "give the events"),
        ([Roll(7, (3, 4)), Roll(5, (3, 4))], "event 2"),
        (totals(13), "not a roll of two dice"),
    ],
)
def test_a_bad_log_is_refused(log, cause):
    with pytest.raises(CasinoError, match=cause):
        replay(PassLine(10), log)
