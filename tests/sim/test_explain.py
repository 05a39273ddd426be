"""Picking a session, and reading it play by play."""

import pickle
from collections import deque

import attrs
import pytest

from casino import craps, roulette, sim
from casino._engine.explaining import explainer
from casino.core import BadValue, BetRefused, CasinoError, Session, Strategy
from casino.core.progressions import Flat, Martingale

WHEEL = roulette.Game()
DICE = craps.Game()


def replayed(game, strategy, bankroll=500, events=60, **stops):
    session = Session(bankroll=bankroll, events=events, **stops)
    return sim.replay(game, strategy, session, seed=1, k=0)


def lines_of(game, strategy, **session):
    return [line.strip() for line in replayed(game, strategy, **session).explain().splitlines()]


def test_pick_gives_the_first_session_with_the_lowest_highest_or_lower_median_final():
    results = sim.simulate(WHEEL, Flat("17", 1), Session(bankroll=100, events=90), n=10, seed=3)
    finals = list(results.final)
    ordered = sorted(finals)
    for which, rank in (("worst", 0), ("typical", 4), ("best", 9)):
        assert results.pick(which) == finals.index(ordered[rank])
    with pytest.raises(BadValue, match="did you mean 'worst'"):
        results.pick("worse")


def test_pick_needs_the_sessions():
    session = Session(bankroll=100, events=2)
    results = sim.simulate(WHEEL, Flat("red", 10), session, n=10, per_session=False)
    with pytest.raises(CasinoError, match="per_session=False"):
        results.pick("best")


def test_a_wheel_that_only_comes_zero_is_told_in_full():
    class Doubler:
        def __init__(self):
            self.stake = 10

        def play(self, player):
            if player.lost("red"):
                self.stake *= 2
                player.note("doubled", self.stake)
            player.keep("red", self.stake)
            player.keep("red", self.stake)

    game = roulette.Game(weights={event.name: int(event.name == "0") for event in WHEEL.events})
    assert replayed(game, Doubler(), bankroll=35).explain().splitlines() == [
        "Starting equity: 35",
        "Spin 1",
        "  bets 10 on red",
        "  has up 10 on red",
        "  comes 0 green",
        "  red for 10 loses 10",
        "  equity 25 (-10)",
        "Spin 2",
        "  note: doubled = 20",
        "  bets 20 on red",
        "  self.stake: 10 -> 20",
        "  has up 20 on red",
        "  comes 0 green",
        "  red for 20 loses 20",
        "  equity 5 (-20)",
        "Last play",
        "  note: doubled = 40",
        "  skipped keep('red', 40): cannot pay 40, with 5 in hand",
        "  skipped keep('red', 40): cannot pay 40, with 5 in hand",
        "  self.stake: 20 -> 40",
        "The session stops: short",
        "Final equity: 5",
    ]


def caught(player):
    try:
        player.bet("place 6", 9000)
    except BetRefused:
        player.keep("field", 5)


@pytest.mark.parametrize(
    ("strategy", "told"),
    [
        (lambda p: p.keep("come", 10), "keep('come', 10): come can be bet only with a point on"),
        (lambda p: p.keep("pass odds", 10), "pass odds needs a bet on pass first"),
        (lambda p: p.keep("pass odds", "max"), "pass odds needs a bet on pass first"),
        (lambda p: p.keep("pass", 20 if p.state.point else 10), "under way, and stays at 10"),
        (lambda p: p.keep("field", 600), "cannot pay 600, with 500 in hand"),
        (
            lambda p: p.keep({"pass": 10, "pass odds": 10}),
            "only with a point on (so none of these bets changes)",
        ),
        (lambda p: p.press("place 6"), "skipped press('place 6', 'full'): place 6 is not up"),
        (lambda p: (p.keep("place 6", 12), p.press("place 6", 5)), "rounded down to units of 6"),
        (lambda p: (p.keep("place 6", 12), p.press("place 6", up_to=15)), "held by up_to"),
        (lambda p: (p.keep("place 6", 300), p.press("place 6")), "cannot pay 300, with 200 in"),
        (lambda p: (p.keep("place 6", 12), p.press("place 6")), "presses place 6 from 12 to 24"),
        (lambda p: (p.leave(), p.keep("field", 5)), "the player has left the table"),
        (lambda p: p.can_afford(501), "cannot afford 501, with 500 in hand"),
        (lambda p: (p.bet("field", 5), p.undo()), "takes down 5 from field"),
        (lambda p: (p.keep("place 6", 6), p.set_working("place 6", True)), "calls place 6 on"),
        (caught, "refused bet('place 6', 9000): "),
    ],
)
def test_an_action_is_told_with_the_reason_if_it_is_not_done(strategy, told):
    assert told in replayed(DICE, strategy).explain()


def test_a_hard_floor_is_named_as_the_reason():
    lines = lines_of(WHEEL, lambda p: p.keep("red", 200), floor=400, hard_floor=True)
    assert lines[2].endswith("cannot pay 200, with 100 in hand above the hard floor of 400")


def test_a_phrase_is_told_once():
    lines = lines_of(DICE, lambda player: player.say("5 on the field"), events=1)
    assert lines.count("bets 5 on field") == 1


def test_the_run_out_follows_the_stop_and_what_came_down_at_it():
    def line_and_six(player):
        player.keep("pass", 10)
        player.keep("place 6", 6)

    replay = replayed(DICE, line_and_six, events=1)
    assert len(replay) > 1
    assert "stops: events\n  takes down 6 from place 6\nRoll 2 (run-out)\n" in replay.explain()
    assert replay.explain().endswith(f"Final equity: {replay.final}")


def test_changes_inside_lists_objects_and_the_player_are_shown():
    class Count:
        def __init__(self):
            self.spins = 0

    class Keeper:
        def __init__(self):
            self.seen = deque()
            self.counts = {"all": [Count()]}

        def play(self, player):
            self.seen.append(len(self.seen))
            self.counts["all"][0].spins += 1
            player.notes = getattr(player, "notes", 0) + 1

    lines = lines_of(WHEEL, Keeper(), events=60)
    assert "self.seen: deque([0]) -> deque([0, 1])" in lines
    assert "self.counts['all'][0].spins: 1 -> 2" in lines
    assert "player.notes: (unset) -> 1" in lines
    assert any(line.startswith("self.seen: ...") and line.endswith("58, 59])") for line in lines)


def test_each_part_of_a_sum_of_frozen_strategies_is_named():
    @attrs.frozen
    class Clock(Strategy):
        spins: int = 0

        def play(self, player):
            return Clock(self.spins + 1)

    lines = lines_of(WHEEL, Clock() + Martingale("red", 5) + Clock(10), events=2)
    assert "Clock.spins: 1 -> 2" in lines
    assert "Clock#2.spins: 11 -> 12" in lines


def test_a_count_that_is_not_reset_shows_at_the_next_shooter():
    class Rolls:
        def __init__(self):
            self.rolls = 0

        def play(self, player):
            self.rolls += 1

    replay = replayed(DICE, Rolls())
    first = next(report.number for report in replay if report.hand_ended) + 1
    assert f"starts the hand with self.rolls = {first}\n" in replay.explain()


def test_a_gambler_is_told_as_she_played_and_alike_each_time():
    replay = replayed(WHEEL, lambda p: p.keep("red", p.random.randint(5, 50)), events=5)
    bets = [line for line in replay.explain().splitlines() if "bets" in line]
    assert bets == [f"  bets {report.settlements[0].stake} on red" for report in replay]
    assert replay.explain() == replay.explain()


def test_a_note_cannot_drive_the_terminal():
    assert r"note: a\x1b[2J\nb" in lines_of(WHEEL, lambda p: p.note("a\x1b[2J\nb"), events=1)


def test_the_middle_of_a_long_session_is_left_out(monkeypatch):
    monkeypatch.setattr(explainer, "MOST_EVENTS", 4)
    lines = lines_of(WHEEL, Flat("red", 5), events=10)
    spins = [line for line in lines if line.startswith(("Spin", "("))]
    assert spins == ["Spin 1", "Spin 2", "(6 spins are left out here)", "Spin 9", "Spin 10"]


def test_a_strategy_that_plays_differently_is_not_explained():
    stakes = [10]
    replay = replayed(WHEEL, lambda player: player.keep("red", stakes[0]))
    stakes[0] = 20
    with pytest.raises(CasinoError, match="would not match"):
        replay.explain()


def test_a_pickled_replay_is_explained_and_an_older_one_says_what_to_do():
    replay = replayed(WHEEL, Martingale("red", 5), events=5)
    assert pickle.loads(pickle.dumps(replay)).explain() == replay.explain()

    state = replay.__getstate__()
    del state["_origin"]
    older = sim.Replay.__new__(sim.Replay)
    older.__setstate__(state)
    assert pickle.loads(pickle.dumps(older)) == replay
    with pytest.raises(CasinoError, match=r"results\.replay"):
        older.explain()
