"""An ordinary object keeps its memory in ``self``, and is played alike everywhere."""

import pickle
from collections import Counter, deque
from dataclasses import dataclass, field
from fractions import Fraction

import attrs
import pytest

from casino import exact, history, roulette, sim
from casino.core import Session, Stop, Strategy

GAME = roulette.Game()
SESSION = Session(bankroll=100, events=8)
ENGINES = "auto", "numpy", "numba", "table"
MISS = Fraction(20, 38)
# Red loses four times, wins, loses and wins.
SPINS, STAKES = ["2", "4", "00", "6", "1", "2", "3"], [1, 2, 4, 1, 2, 1, 2]


def lost(player):
    return any(done.result == "lose" for done in player.settlements)


def next_streak(streak, player):
    return (streak + 1) % 3 if lost(player) else 0


# Each of these stakes 1, 2, 4 on red as it loses. It starts again after a win, or after the 4.


@attrs.frozen
class Frozen(Strategy):
    streak: int = 0

    def play(self, player):
        streak = next_streak(self.streak, player)
        player.keep("red", 2**streak)
        return Frozen(streak)


class Doubles:
    __slots__ = ()

    def play(self, player):
        self.streak = next_streak(self.streak, player)
        player.keep("red", 2**self.streak)


class Plain(Doubles):
    def __init__(self):
        self.streak = 0


class Subclass(Plain, Strategy):
    pass


class StartsFromAClassDefault(Doubles):
    streak = 0


class Slots(Doubles):
    __slots__ = ("streak",)

    def __init__(self):
        self.streak = 0


class PrivateSlotSetLate:
    __slots__ = ("__streak",)

    def play(self, player):
        self.__streak = next_streak(self.__streak, player) if player.event else 0
        player.keep("red", 2**self.__streak)


class Called:
    def __init__(self):
        self.streak = 0

    __call__ = Doubles.play


@dataclass
class Data(Doubles):
    streak: int = 0


@dataclass(unsafe_hash=True)
class HashedData(Doubles, Strategy):
    streak: int = 0


@dataclass(unsafe_hash=True)
class UncomparedData(Doubles, Strategy):
    streak: int = field(default=0, compare=False)


@attrs.define
class Defined(Doubles, Strategy):
    streak: int = 0


@attrs.frozen
class UncomparedField(Strategy):
    streak: int = attrs.field(default=0, eq=False)

    def play(self, player):
        streak = next_streak(self.streak, player)
        player.keep("red", 2**streak)
        return UncomparedField(streak)


class InAList:
    def __init__(self):
        self.stakes = [1]

    def play(self, player):
        if lost(player) and len(self.stakes) < 3:
            self.stakes.append(2 * self.stakes[-1])
        else:
            del self.stakes[1:]
        player.keep("red", self.stakes[-1])


class InADict:
    def __init__(self, kind=dict):
        self.losses = kind()

    def play(self, player):
        self.losses["red"] = next_streak(self.losses.get("red", 0), player)
        player.keep("red", 2 ** self.losses["red"])


class InACounter(InADict):
    def __init__(self):
        super().__init__(Counter)

    def play(self, player):
        # Only a Counter counts from a missing key.
        self.losses["red"] += 1
        if not lost(player) or self.losses["red"] == 3:
            self.losses.clear()
        player.keep("red", 2 ** self.losses["red"])


class InADeque:
    def __init__(self):
        self.stakes = deque([1], maxlen=1)

    def play(self, player):
        self.stakes.append(2 * self.stakes[0] % 7 if lost(player) else 1)
        player.keep("red", self.stakes[0])


class InASet:
    def __init__(self):
        self.tried = set()

    def play(self, player):
        if not lost(player) or 4 in self.tried:
            self.tried.clear()
        stake = min({1, 2, 4} - self.tried)
        self.tried.add(stake)
        player.keep("red", stake)


class InTheOrderOfKeys:
    def __init__(self):
        self.stakes = dict.fromkeys([1, 2, 4])

    def play(self, player):
        first, *rest = self.stakes
        self.stakes = dict.fromkeys([*rest, first] if lost(player) else [1, 2, 4])
        player.keep("red", next(iter(self.stakes)))


class InTheType:
    """1, True and 1.0 are equal, and have one hash."""

    def __init__(self):
        self.one = 1

    def play(self, player):
        streak = next_streak([int, bool, float].index(type(self.one)), player)
        self.one = [1, True, 1.0][streak]
        player.keep("red", 2**streak)


class UnderTwoNames:
    def __init__(self):
        self.written = self.read = [0]

    def play(self, player):
        self.written[0] = next_streak(self.read[0], player)
        player.keep("red", 2 ** self.read[0])


class InWhichListIsMeant:
    def __init__(self):
        self.lists = [[], [], []]
        self.meant = self.lists[0]

    def play(self, player):
        streak = next_streak([each is self.meant for each in self.lists].index(True), player)
        self.meant = self.lists[streak]
        player.keep("red", 2**streak)


class Nested:
    def __init__(self):
        self.parts = {"red": (Plain(),)}
        self.parts["red"][0].owner = self

    def play(self, player):
        self.parts["red"][0].play(player)


class Watcher(Strategy):
    def play(self, player):
        pass


def watches(player):
    pass


STYLES = {
    each.__name__: each
    for each in (
        *(Plain, Subclass, StartsFromAClassDefault, Slots, PrivateSlotSetLate, Called),
        *(Data, HashedData, UncomparedData, Defined, UncomparedField),
        *(InAList, InADict, InACounter, InADeque, InASet, InTheOrderOfKeys, InTheType),
        *(UnderTwoNames, InWhichListIsMeant, Nested),
    )
} | {
    "bound method": lambda: Plain().play,
    "first of a sum": lambda: Subclass() + watches,
    "last of a sum": lambda: Watcher() + InAList(),
    "uncompared in a sum": lambda: UncomparedField() + watches,
}
every_style = pytest.mark.parametrize("make", STYLES.values(), ids=STYLES)


def sessions_of(results):
    return {name: column.tolist() for name, column in results.columns().items()}


@pytest.fixture(scope="module")
def frozen():
    return sim.simulate(GAME, Frozen(), SESSION, 30, seed=1, engine="table")


@every_style
def test_a_live_table_stakes_what_the_object_remembers(make):
    table = roulette.Table()
    table.add_player("Ann", 100, make())
    assert [table.spin(pocket).settlements[0].stake for pocket in SPINS] == STAKES


@every_style
def test_every_engine_plays_it_as_its_frozen_twin_and_leaves_it_unchanged(make, frozen):
    strategy = make()
    before = pickle.dumps(strategy)
    for engine in ENGINES:
        results = sim.simulate(GAME, strategy, SESSION, 30, seed=1, engine=engine)
        assert sessions_of(results) == sessions_of(frozen), engine
        assert [results.replay(k).final for k in (7, 0, 7)] == frozen.final[[7, 0, 7]].tolist()
        assert pickle.dumps(strategy) == before, engine


@every_style
def test_the_solver_follows_its_memory_and_leaves_it_unchanged(make):
    strategy = make()
    before = pickle.dumps(strategy)
    first, second, third, wagered = 1, 0, 0, 0
    for _ in range(SESSION.events):
        wagered += first + 2 * second + 4 * third
        first, second, third = 1 - MISS * (first + second), MISS * first, MISS * second

    answer = exact.solve(GAME, strategy, SESSION)
    assert (answer.wagered, answer.mean) == pytest.approx((wagered, 100 - wagered / 19))
    mean_stake = (1 + 2 * MISS + 4 * MISS**2) / (1 + MISS + MISS**2)
    assert exact.long_run(GAME, strategy).wagered_per_event == pytest.approx(mean_stake)
    assert pickle.dumps(strategy) == before


@every_style
def test_a_log_is_replayed_from_a_fresh_memory_each_time(make):
    strategy = make()
    for _ in range(2):
        ledger = history.replay(GAME, strategy, SPINS[:6], 100, n=5)
        assert [entry.settlements[0].stake for entry in ledger.entries] == STAKES[:6]


@pytest.mark.parametrize("engine", ["numpy", "table"])
def test_workers_each_start_from_the_callers_object(engine, frozen):
    class Local:
        def __init__(self):
            self.stakes = deque([1], maxlen=1)

        def play(self, player):
            down = any(done.net < 0 for done in player.settlements)
            self.stakes.append(2 * self.stakes[0] % 7 if down else 1)
            player.keep("red", self.stakes[0])

    shared = sim.simulate(GAME, Local(), SESSION, 30, seed=1, engine=engine, workers=2)
    assert sessions_of(shared) == sessions_of(frozen)


def test_one_object_may_be_entered_twice_in_a_comparison(frozen):
    strategy = InAList()
    both = sim.compare(GAME, {"a": strategy, "b": strategy}, SESSION, 30, seed=1)
    assert sessions_of(both["a"]) == sessions_of(both["b"]) == sessions_of(frozen)


def test_a_replay_is_of_the_object_as_it_was_when_it_ran(frozen):
    strategy = InAList()
    results = sim.simulate(GAME, strategy, SESSION, 30, seed=1)
    strategy.stakes[0] = 3
    assert results.replay(0).final == frozen.final[0]


@pytest.mark.parametrize("make", [Plain, Subclass, Slots, Called, Data, Defined])
def test_a_live_table_plays_the_object_itself(make):
    table, strategy = roulette.Table(), make()
    ann = table.add_player("Ann", 100, strategy)
    for pocket in SPINS[:3]:
        table.spin(pocket)
    assert ann.strategy is strategy
    assert strategy.streak == 2


class QuitAfterTenLosses(Strategy):
    def __init__(self):
        self.losses = 0

    def play(self, player):
        self.losses = self.losses + 1 if lost(player) else 0
        if self.losses == 10:
            player.leave()
        else:
            player.keep("red", 5)


def test_a_rare_streak_is_counted():
    # The player cannot leave after the last spin, so the streak must come in the first 199.
    streaks = [1.0] + [0.0] * 9
    for _ in range(199):
        streaks = [(1 - MISS) * sum(streaks), *(MISS * each for each in streaks[:-1])]
    leaves = 1 - sum(streaks)
    problem = GAME, QuitAfterTenLosses(), Session(bankroll=1000, events=200)
    assert exact.solve(*problem).p_stop[Stop.LEFT] == pytest.approx(leaves)
    for seed in range(3):
        left = sim.simulate(*problem, 2000, seed).summary().p_stop[Stop.LEFT]
        assert left == pytest.approx(leaves, abs=4 * left.stderr)


@pytest.mark.parametrize("engine", ENGINES)
def test_no_session_sees_the_memory_of_another(engine):
    @dataclass(unsafe_hash=True)
    class TenSpins:
        spins: int = 0

        def __call__(self, player):
            self.spins += 1
            if self.spins <= 10:
                player.keep("red", 1)
            else:
                player.leave()

    results = sim.simulate(GAME, TenSpins(), Session(bankroll=50, events=30), 5, 1, engine=engine)
    assert results.events.tolist() == [10] * 5


def test_the_bankroll_needed_follows_its_memory():
    assert exact.bankroll_needed(GAME, InAList(), events=4, risk=0.1) == exact.bankroll_needed(
        GAME, Frozen(), events=4, risk=0.1
    )
