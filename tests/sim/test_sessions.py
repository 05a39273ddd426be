"""How a session runs and stops, in worked numbers, for each engine and for the solver."""

from typing import NamedTuple

import attrs
import pytest

from casino import core, exact, sim
from casino.core import CasinoError, Session
from casino.core.progressions import Flat, Martingale


@attrs.frozen
class Even(core.Bet):
    tape: str

    def settle(self, event, state):
        mark = self.tape[state]
        if mark == ".":
            return self.advance("under way")
        return {"w": self.win(1), "l": self.lose(), "p": self.push()}.get(mark.lower())


@attrs.frozen(kw_only=True)
class Tape(core.Game):
    """A game with no luck in it. Its one bet wins, loses, pushes, gets under way or is left
    alone as a looped tape of ``w``, ``l``, ``p``, ``.`` and ``-`` says. A capital ends a hand."""

    tape: str
    first_state = 0

    def make_events(self):
        return [core.RandomEvent([], event_id=0, name="tick")]

    def make_bets(self):
        return [Even("even", self.tape)]

    def next_state(self, state, event):
        return (state + 1) % len(self.tape)

    def ends_hand(self, state, event):
        return self.tape[state].isupper()


class End(NamedTuple):
    stop: str
    events: int
    final: int
    wagered: int


TEN = Flat("even", 10)
ENGINES = ["table", "numpy", "numba"]


@pytest.fixture(params=[*ENGINES, "solver"])
def play(request):
    def play(tape, strategy=TEN, bankroll=100, **stops):
        problem = Tape(tape=tape), strategy, Session(bankroll=bankroll, **stops)
        if request.param == "solver":
            answer = exact.solve(*problem)
            (stop,) = answer.held
            figures = answer.mean_events, answer.mean, answer.wagered
            return End(stop, *(round(each, 9) for each in figures))
        results = sim.simulate(*problem, n=1, seed=1, engine=request.param)
        return End(*(getattr(results, name)[0] for name in End._fields))

    return play


@pytest.mark.parametrize(
    ("tape", "stops", "end"),
    [
        ("wlw", {"events": 5}, ("events", 5, 110, 50)),
        ("wLlwW", {"hands": 3}, ("hands", 7, 110, 70)),
        ("wwl", {"target": 130}, ("target", 5, 130, 50)),
        ("w", {"target": 125}, ("target", 3, 130, 30)),
        ("llw", {"floor": 70}, ("floor", 5, 70, 50)),
        ("l", {"floor": 75}, ("floor", 3, 70, 30)),
        ("l", {"floor": 0}, ("floor", 10, 0, 100)),
        ("l", {"target": 200}, ("short", 10, 0, 100)),
    ],
)
def test_a_session_ends_at_its_stop(play, tape, stops, end):
    assert play(tape, **stops) == end


@pytest.mark.parametrize(
    ("tape", "stops", "stop"),
    [
        ("W", {"target": 120, "events": 2, "hands": 2}, "target"),
        ("L", {"floor": 80, "events": 2, "hands": 2}, "floor"),
        ("L", {"events": 2, "hands": 2}, "events"),
        ("L", {"events": 3, "hands": 2}, "hands"),
        ("L", {"bankroll": 20, "events": 2}, "events"),
        ("L", {"bankroll": 20, "hands": 2}, "hands"),
    ],
)
def test_the_first_of_target_floor_events_and_hands_is_the_reason(play, tape, stops, stop):
    assert play(tape, **stops)[:2] == (stop, 2)


def test_chips_on_the_layout_count_towards_the_target_and_the_floor(play):
    assert play("-.w", floor=95, target=110) == ("target", 3, 110, 10)


def test_a_martingale_runs_short_with_money_in_hand(play):
    assert play("l", Martingale("even", 10), events=50) == ("short", 3, 30, 10 + 20 + 40)


def test_a_player_who_cannot_pay_for_the_first_bet_sees_no_event(play):
    assert play("w", bankroll=9, events=5) == ("short", 0, 9, 0)
    assert play("w", bankroll=0, target=5) == ("short", 0, 0, 0)


def test_a_player_with_a_bet_on_the_layout_is_not_short(play):
    def greedy(player):
        player.keep("even", 10)
        player.can_afford(10**6)

    assert play("--l", greedy, bankroll=10, events=9) == ("short", 3, 0, 10)


def test_a_false_can_afford_counts_as_short(play):
    def careful(player):
        if player.can_afford(75):
            player.keep("even", 10)

    assert play("l", careful, events=9) == ("short", 3, 70, 30)


def test_a_player_who_chooses_not_to_bet_is_not_short(play):
    assert play("l", lambda player: None, bankroll=0, events=4) == ("events", 4, 0, 0)


def leaves_at(position):
    return TEN + (lambda player: player.state == position and player.leave())


def test_a_player_who_leaves_takes_back_a_bet_that_is_not_under_way(play):
    assert play("wwl", leaves_at(2), events=9) == ("left", 2, 120, 20)
    assert play("wwl", leaves_at(0), events=9) == ("left", 0, 100, 0)


def test_leaving_comes_before_being_short(play):
    assert play("ll", leaves_at(1), bankroll=10, events=9) == ("left", 1, 0, 10)


def test_the_strategy_does_not_play_once_the_session_has_stopped(play):
    def fails_late(player):
        assert player.state < 3
        player.keep("even", 10)

    assert play("wwwww", fails_late, events=3) == ("events", 3, 130, 30)
    assert play("wwwww", fails_late, target=130) == ("target", 3, 130, 30)
    assert play("lllll", fails_late, floor=70) == ("floor", 3, 70, 30)
    assert play("wwWww", fails_late, hands=1) == ("hands", 3, 130, 30)


def test_a_stake_is_wagered_when_it_wins_loses_or_pushes_and_not_while_it_waits(play):
    assert play("w-p..l-", events=7) == ("events", 7, 100, 30)


@pytest.mark.parametrize(
    ("tape", "run_out", "final", "wagered"),
    [
        ("w.--w", True, 120, 20),
        ("w.--l", True, 100, 20),
        ("w.--l", False, 110, 10),
        ("w---l", True, 110, 10),
    ],
)
def test_a_run_out_decides_bets_under_way_and_adds_no_events(play, tape, run_out, final, wagered):
    assert play(tape, events=2, run_out=run_out) == ("events", 2, final, wagered)


def test_a_bet_under_way_is_run_out_after_the_player_has_left(play):
    assert play("..l", leaves_at(1), events=9) == ("left", 1, 90, 10)
    assert play("..l", leaves_at(1), events=9, run_out=False) == ("left", 1, 100, 0)


def test_a_run_out_that_passes_a_limit_does_not_change_the_reason(play):
    assert play(".-W", events=1, target=110, hands=1) == ("events", 1, 110, 10)
    assert play(".-L", events=1, floor=90, hands=1) == ("events", 1, 90, 10)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("tape", "events", "peak", "drawdown"),
    [
        ("wwlllwwwwwl", 11, 140, 30),
        ("lll", 3, 100, 30),
        ("www", 3, 130, 0),
        ("w.w", 2, 110, 0),
        ("l.l", 2, 100, 10),
    ],
)
def test_the_peak_and_the_largest_fall_count_the_bankroll_but_not_the_run_out(
    engine, tape, events, peak, drawdown
):
    session = Session(bankroll=100, events=events)
    results = sim.simulate(Tape(tape=tape), TEN, session, n=1, seed=1, engine=engine)
    assert (results.peak[0], results.drawdown[0]) == (peak, drawdown)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("stops", [{"target": 500}, {"floor": 0}, {"hands": 1}])
def test_a_session_that_would_pass_max_events_raises(engine, stops):
    session = Session(bankroll=100, max_events=50, **stops)
    with pytest.raises(CasinoError, match=r"after 50 events.*max_events"):
        sim.simulate(Tape(tape="wl"), TEN, session, n=2, seed=1, engine=engine)


def test_a_session_may_take_exactly_max_events(play):
    assert play("w", target=150, max_events=5) == ("target", 5, 150, 50)


def test_max_events_does_not_cut_a_count_of_events_short(play):
    assert play("wl", events=20, max_events=5) == ("events", 20, 100, 200)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_run_out_that_never_ends_raises(engine):
    session = Session(bankroll=100, events=3, max_events=50)
    with pytest.raises(CasinoError, match="has not ended"):
        sim.simulate(Tape(tape="."), TEN, session, n=2, seed=1, engine=engine)
