"""A study's tables and report, against sums done by hand and closed forms."""

import pickle
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest

from casino import craps, roulette, sim
from casino.core import BadValue, CasinoError, Session
from casino.core.progressions import Flat, Martingale
from casino.craps.strategies import PassLine
from casino.sim import _recording

WHEEL = roulette.Game()
ONLY_ZERO = roulette.Game(weights={event.name: int(event.name == "0") for event in WHEEL.events})


def run(game, strategy, n=5, per_session=True, **session):
    session = Session(**{"bankroll": 100, **session})
    return sim.simulate(game, strategy, session, n, seed=1, per_session=per_session)


def as_lists(table):
    return {name: list(column) for name, column in table.items()}


class Script:
    """Loses 10, sits out, loses 20 + 5, wins 35, and loses 30, on a wheel that only comes 0."""

    def __init__(self):
        self.spins = []

    def play(self, player):
        plays = [{"red": 10}, {}, {"red": 20, "odd": 5}, {"0": 1}, {"red": 30}]
        player.keep({"0": 0} | plays[len(self.spins)])
        self.spins.append(len(self.spins))
        if len(self.spins) in (1, 3):
            player.note("so far", self.spins)


def test_a_session_worked_by_hand():
    study = run(ONLY_ZERO, Script(), n=1, events=5).study()
    assert as_lists(study.events) == {
        "session": [0] * 5,
        "event": [1, 2, 3, 4, 5],
        "hand": [1, 2, 3, 4, 5],
        "name": ["0"] * 5,
        "staked": [10, 0, 25, 1, 30],
        "net": [-10, 0, -25, 35, -30],
        "equity": [90, 90, 65, 100, 70],
    }
    assert as_lists(study.sessions) == {
        "session": [0],
        "longest_losing": [2],
        "largest_stake": [30],
        # She is 35 down when she bets 1 more.
        "outlay": [36],
        "idle": [1],
    }
    assert as_lists(study.notes) == {
        "session": [0, 0],
        "event": [1, 3],
        "label": ["so far", "so far"],
        "value": [[0], [0, 1, 2]],
    }
    assert list(study.bands([50])[50]) == [100, 90, 90, 65, 100, 70]
    report = " ".join(str(study).split())
    assert "1 of the run's 1 session, with 5 spins" in report
    assert "nothing was up for 20.00% of the spins" in report
    assert "so far 2 2.00 100.00% 0" in report
    assert "shooter" not in report


def test_the_rows_are_those_of_the_replays_with_their_run_outs():
    results = run(craps.Game(), PassLine(10, odds=2), events=15)
    study = results.study()
    events = pd.DataFrame(study.events)
    hands = pd.DataFrame(study.hands)
    for k in range(5):
        replay = results.replay(k)
        rows = events[events.session == k]
        assert list(rows.name) == [report.event.name for report in replay]
        ends = [report.hand_ended for report in replay]
        assert list(rows.hand) == list(accumulate(ends[:-1], initial=1))
        assert rows.equity.iloc[-1] == results.final[k]
        assert hands[hands.session == k].net.sum() == results.final[k] - 100
    assert len(events) == hands.events.sum() > results.events.sum()


def test_a_hand_lasts_as_long_as_the_closed_form_says():
    study = run(craps.Game(), PassLine(10), n=200, bankroll=5000, hands=10).study()
    assert len(study.hands["hand"]) == 2000
    assert study.hands["events"].mean() == pytest.approx(1671 / 196, abs=0.5)
    share = np.mean(study.hands["net"] > 0)
    assert f"{share:.2%} of 2,000 hands made a profit" in str(study)


def test_bands_hold_the_last_equity_of_a_session_that_has_ended():
    results = run(WHEEL, Flat("red", 10), n=40, bankroll=20, events=12)
    paths = []
    for k in range(40):
        nets = [float(report.settlements[0].net) for report in results.replay(k)]
        paths.append(list(accumulate(nets + [0] * (12 - len(nets)), initial=20)))
    assert results.events.min() < 12
    bands = results.study().bands([0, 2.5, 50, 100])
    for percentile, rank in ((0, 0), (2.5, 0), (50, 19), (100, 39)):
        assert list(bands[percentile]) == list(np.sort(paths, axis=0)[rank])


@pytest.mark.parametrize("percentiles", [50, "50", [101], [-1], ["x"], [float("nan")]])
def test_bad_percentiles_are_refused(percentiles):
    with pytest.raises(BadValue, match="percentile"):
        run(WHEEL, Flat("red", 10), events=1).study().bands(percentiles)


def test_a_run_in_which_nothing_is_played_still_has_a_study():
    def leaves(player):
        player.note("bye")
        player.leave()

    study = run(craps.Game(), leaves, events=5).study()
    assert pd.DataFrame(study.events).empty
    assert list(study.notes["event"]) == [1] * 5
    assert list(study.bands()[50]) == [100]
    assert "no roll was played" in str(study)


def test_any_results_can_be_studied():
    session = Session(bankroll=100, events=5)
    strategy = Martingale("red", 5)
    plain = run(WHEEL, strategy, events=5)
    older = pickle.loads(pickle.dumps(plain))
    del older._as_given
    compared = sim.compare(WHEEL, {"a": Flat("odd", 5), "b": strategy}, session, 5, seed=1)
    wanted = as_lists(plain.study(3).events)
    assert set(wanted["session"]) == {0, 1, 2}
    for results in (older, compared["b"], run(WHEEL, strategy, per_session=False, events=5)):
        assert as_lists(results.study(3).events) == wanted
    assert str(pickle.loads(pickle.dumps(plain.study()))) == str(plain.study())
    with pytest.raises(BadValue, match="sessions"):
        plain.study(0)


def test_a_label_stays_text_and_a_value_that_cannot_be_copied_is_described():
    def noter(player):
        player.keep("red", 5)
        player.note("<b>$x$\x1b", {"a": 1}.keys())
        player.note("bets", player.bets)
        player.note("me", [player])

    study = run(WHEEL, noter, n=1, events=1).study()
    assert study.notes["value"] == [
        "dict_keys(['a'])",
        {"red": 5},
        ["<Player Player: 95 in hand; red 5>"],
    ]
    assert "\x1b" not in str(study)
    assert "<b>" not in study._repr_html_()


@pytest.mark.parametrize("per_session", [True, False])
def test_a_study_stops_at_its_limit_and_says_so(monkeypatch, per_session):
    results = run(WHEEL, Flat("red", 5), per_session=per_session, events=10)
    monkeypatch.setattr(_recording, "MOST_ROWS", 25)
    with pytest.warns(RuntimeWarning, match="rests on 2 sessions"):
        study = results.study()
    assert len(study.events["event"]) == 20
    assert "2 of the run's 5 sessions" in str(study)
    monkeypatch.setattr(_recording, "MOST_ROWS", 9)
    with pytest.raises(CasinoError, match="first session has more"):
        results.study()


def test_a_log_outside_the_strategy_is_pointed_to_notes():
    log = []

    def logger(player):
        log.append(1)
        player.keep("red", 5 + len(log) % 7)

    with pytest.warns(RuntimeWarning, match=r"player\.note"):
        results = run(WHEEL, logger, events=3)
    with pytest.raises(CasinoError, match="would not match"):
        results.study()
