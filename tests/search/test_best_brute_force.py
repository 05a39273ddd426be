"""Tiny games, where every way to play can be tried at a live table."""

import math
from functools import cache

import attrs
import pytest

from casino import core, craps, exact, roulette, search
from casino.core import BetRefused, Session


@attrs.frozen
class Streak(core.Bet):
    """Pays 5:2 on two heads running. It can be made only after a tail."""

    def settle(self, toss, heads):
        if toss.name != "heads":
            return self.lose()
        return self.win("5:2") if self.progress else self.advance(1)

    def refusal(self, heads, stake):
        if heads or stake:
            return self.allowed_only("after a tail, and never raised")
        return None


@attrs.frozen
class Tails(core.Bet):
    """Pays better after a head. A coin on its edge leaves it up."""

    def settle(self, toss, heads):
        if toss.name == "edge":
            return None
        return self.win(2 if heads else 1) if toss.name == "tails" else self.lose()


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Toss(core.Game):
    name = "toss"
    first_state = False

    def make_events(self):
        names = ["heads"] * 5 + ["tails"] * 2 + ["edge"]
        return [core.RandomEvent([core.Outcome(x, 1)], len(x) + (x > "s"), x) for x in names]

    def make_bets(self):
        return Streak("streak"), Tails("tails")

    def next_state(self, heads, toss):
        return toss.name == "heads"


def layout_of(player):
    shown = player.to_dict()["bets"]
    return tuple((name, each["stake"], each["progress"]) for name, each in shown.items())


def changed(table, action):
    """A copy of the table, after this is done at it; or None, if it is refused."""
    table = table.copy()
    try:
        action(table, table.players["Ann"])
    except BetRefused:
        return None
    return table


def brute_force(game, session, bets, at_once, goal):
    """Try every layout that a live player can reach, before every event, in units of 1."""
    total, seen = sum(game.events.values()), {}
    reserve = session.floor if session.hard_floor else 0

    def key(table):
        ann = table.players["Ann"]
        found = ann.state, layout_of(ann), ann.equity
        seen.setdefault(found, table)
        return found

    @cache
    def outcomes(at):
        return [
            (weight / total, key(changed(seen[at], lambda table, _, e=event: table.play(e))))
            for event, weight in game.events.items()
        ]

    @cache
    def moves(at):
        actions = [
            lambda _, ann, verb=verb, name=name, n=n: getattr(ann, verb)(name, n)
            for verb in ("bet", "take_down")
            for name in bets
            for n in range(1, int(at[2]) + 1)
        ]
        tables = filter(None, (changed(seen[at], action) for action in actions))
        return [
            key(table)
            for table in tables
            if len((ann := table.players["Ann"]).bets) <= at_once and ann.bankroll >= reserve
        ]

    def stopped(at):
        riding = [name for name, _, progress in at[1] if progress or name.startswith("prison")]
        if not (riding and session.run_out):
            return goal(float(at[2]))

        def clear(_, ann):
            for name in {*ann.bets} - {*riding}:
                ann.take_down(name)

        return sum(p * stopped(to) for p, to in outcomes(key(changed(seen[at], clear))))

    @cache
    def value(at, left):
        if not left or not (session.floor or -1) < at[2] < (session.target or math.inf):
            return stopped(at)
        reach = [at]
        for each in reach:
            reach += {*moves(each)} - {*reach}
        return max(sum(p * value(to, left - 1) for p, to in outcomes(each)) for each in reach)

    table = core.Table(game, seed=0)
    table.add_player("Ann", session.bankroll)
    return value(key(table), session.events)


TOSS = Toss(chip=1)


@pytest.mark.parametrize(
    ("game", "bets", "at_once", "stops"),
    [
        (TOSS, ["streak", "tails"], 1, {"events": 4}),
        (TOSS, ["streak", "tails"], 2, {"events": 3}),
        (TOSS, ["streak", "tails"], 2, {"events": 3, "run_out": False}),
        (TOSS, ["streak", "tails"], 1, {"events": 4, "floor": 1}),
        (TOSS, ["streak", "tails"], 1, {"events": 4, "floor": 1, "hard_floor": True}),
        (Toss(chip=1, minimum=2, maximum=3), ["streak", "tails"], 2, {"events": 4}),
        (roulette.Game(chip=1, zero_rule="en prison"), ["red"], 1, {"events": 2}),
    ],
)
def test_no_way_of_playing_does_better(game, bets, at_once, stops):
    session = Session(bankroll=3, target=7, **stops)
    plan = search.best_play(game, session, bets, 1, at_once)
    best = brute_force(game, session, bets, at_once, lambda money: money >= 7)
    assert 0 < best < 1
    assert plan.value == pytest.approx(best, abs=1e-12)
    assert exact.solve(game, plan.strategy, session).p_final_at_least(7) == pytest.approx(best)


def test_any_goal_with_no_target():
    session, game = Session(bankroll=2, events=3), Toss(chip=1, maximum=2)
    plan = search.best_play(game, session, unit=1, goal=math.exp)
    best = brute_force(game, session, ["streak", "tails"], 1, math.exp)
    assert plan.value == pytest.approx(best, abs=1e-12)
    assert best > math.exp(2)
    finals = exact.solve(game, plan.strategy, session).pmf
    assert sum(p * math.exp(x) for x, p in finals.items()) == pytest.approx(best)


@pytest.mark.parametrize("at_once", [1, 2])
def test_with_time_enough_the_clock_does_not_matter(at_once):
    values = [
        search.best_play(TOSS, Session(bankroll=3, target=9, events=n), None, 1, at_once).value
        for n in (None, 600)
    ]
    assert values[0] == pytest.approx(values[1], abs=1e-10)


@attrs.frozen
class ButForOne(core.Strategy):
    """The plan, but for one situation, in which it makes this bet instead."""

    plan: core.Strategy
    situation: tuple
    bet: str
    stake: int

    def play(self, player):
        if (player.state, layout_of(player), player.equity) == self.situation:
            player.bet(self.bet, self.stake)
        else:
            self.plan.play(player)


@pytest.mark.parametrize(
    ("game", "bets", "unit", "bankroll"),
    [(TOSS, ["streak", "tails"], 1, 3), (craps.Game(chip=1), ["pass", "pass odds"], 10, 20)],
)
@pytest.mark.filterwarnings("ignore:.* hides ruin")
def test_no_single_change_of_play_raises_the_value(game, bets, unit, bankroll):
    session = Session(bankroll=bankroll, target=2 * bankroll)
    plan = search.best_play(game, session, bets, unit, at_once=2)
    changes = set()

    def watching(player):
        situation = player.state, layout_of(player), player.equity
        stakes = [(bet, stake) for bet in bets for stake in range(unit, 3 * bankroll, unit)]
        changes.update((situation, *each) for each in stakes if not player.refusal(*each))
        plan.strategy.play(player)

    for seed in range(40):
        table = core.Table(game, seed=seed)
        ann = table.add_player("Ann", bankroll, watching)
        while not ann.left and ann.equity < session.target:
            table.play()
    values = [
        exact.solve(game, ButForOne(plan.strategy, *change), session).p_kept_target
        for change in changes
    ]
    assert min(values) < plan.value - 1e-3
    assert max(values) <= plan.value + 1e-12
