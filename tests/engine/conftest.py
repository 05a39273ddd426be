"""Random problems: a house, a strategy and a session, poor enough that bets are refused."""

from unittest.mock import patch

import attrs
import numpy as np
import pytest
from hypothesis import strategies as st

from casino import craps, roulette, sim
from casino._engine.chain.engine import ChainEngine
from casino._engine.protocol import ChangeEngine
from casino.core import BetRefused, Session, Strategy, progressions
from casino.core.strategy import Together
from casino.craps import strategies as dice
from casino.roulette import strategies as wheel

ENGINES = "numpy", "numba"


def cautious(bet):
    def play(player):
        if player.can_afford(36):
            player.keep(bet, 12)
        elif player.can_afford(18):
            player.keep(bet, 6)
        else:
            player.keep(bet, 2)

    return play


def gives_up(bet):
    def play(player):
        if player.can_afford(9):
            player.keep(bet, 4)

    return play


def counts_cash(bet):
    return lambda player: player.keep(bet, 2 + 2 * (player.bankroll // 2 % 3))


def counts_equity(bet):
    return lambda player: player.keep(bet, 6 if player.equity < 25 else 2)


def counts_what_she_may_stake(bet):
    return lambda player: player.keep(bet, min(max(player.spendable // 4 * 2, 2), 12))


def asks_what_is_legal(bet):
    def play(player):
        if bet not in player.bets and (limits := player.legal_bets().get(bet)):
            player.bet(bet, min(limits.most, 6))

    return play


def chases(bet):
    def play(player):
        lost = sum(done.stake for done in player.settlements if done.net < 0)
        player.keep(bet, min(2 + lost, 10))

    return play


def follows_the_event(bet):
    return lambda player: player.keep(bet, 2 + player.event.event_id % 3 if player.event else 2)


def looks_only_when_poor(bet):
    # The chain learns late that this strategy tells events apart.
    def play(player):
        if player.can_afford(18):
            player.keep(bet, 4)
        elif player.settlements and not player.can_afford(10):
            player.keep(bet, 2 + player.event.event_id % 2)
        else:
            player.keep(bet, 3)

    return play


def waits_for_a_miss(bet):
    def play(player):
        if not player.would_have_won(bet):
            player.keep(bet, 6)

    return play


def leaves_on_a_win(bet):
    def play(player):
        player.keep(bet, 4)
        if any(done.result == "win" for done in player.settlements) and player.can_afford(22):
            player.leave()

    return play


def has_second_thoughts(bet):
    def play(player):
        if bet not in player.bets and player.keep(bet, 10) and not player.can_afford(10):
            player.undo()
            player.keep(bet, 2)

    return play


def asks_the_dealer(bet):
    def play(player):
        if bet not in player.bets:
            try:
                player.bet(bet, 8)
            except BetRefused:
                if player.refusal(bet, 2) is None:
                    player.bet(bet, 2)

    return play


def calls_bets_on_and_off(player):
    player.keep("place 8", 6)
    for name in player.bets:
        if name.startswith(("place", "come odds")):
            player.set_working(name, player.new_hand or player.can_afford(12))


@attrs.frozen
class SitsOut(Strategy):
    bet: str
    hands: int = 0

    def play(self, player):
        hands = (self.hands + player.new_hand) % 3
        player.keep(self.bet, 4 * hands)
        return attrs.evolve(self, hands=hands)


# Each of these takes the name of a bet, and gives a strategy.
ONE_BET = [
    cautious,
    gives_up,
    counts_cash,
    counts_equity,
    counts_what_she_may_stake,
    asks_what_is_legal,
    chases,
    follows_the_event,
    looks_only_when_poor,
    waits_for_a_miss,
    leaves_on_a_win,
    has_second_thoughts,
    asks_the_dealer,
    SitsOut,
    lambda bet: progressions.Flat(bet, 5),
    lambda bet: progressions.Martingale(bet, 2),
    lambda bet: progressions.Martingale(bet, 4, at_maximum="leave"),
    lambda bet: progressions.Paroli(bet, 3, at_maximum="restart"),
    lambda bet: progressions.DAlembert(bet, 2),
    lambda bet: progressions.Fibonacci(bet, 2),
    lambda bet: progressions.OneThreeTwoSix(bet, 2),
    lambda bet: progressions.Labouchere(bet, 2),
    lambda bet: progressions.OscarsGrind(bet, 2),
    lambda bet: progressions.ShareOfBankroll(bet, "20%"),
]
CRAPS_BETS = ["pass", "come", "field", "place 6", "buy 4", "hard 8", "put 5", "small"]
DONT_BETS = ["dont pass", "dont come", "lay 10", "fire"]
ROULETTE_BETS = ["red", "even", "dozen 2", "line 1-6", "straight 17"]

CRAPS_SYSTEMS = [
    calls_bets_on_and_off,
    dice.PassLine(5, odds="max"),
    dice.Come(4, odds=2),
    dice.IronCross(5),
    dice.ThreePointMolly(2, odds=1),
    dice.Place.inside(5, skip_point=True),
    dice.PlaceLadder([{6: 6, 8: 6}, {6: 12, 8: 12}, {}]),
    dice.SevenCounter(3, wait=2),
]
DONT_SYSTEMS = [dice.DontPass(4, odds="max"), dice.ThreePointDolly(2, odds=1), dice.Hammerlock(5)]
ROULETTE_SYSTEMS = [
    wheel.JamesBond(1),
    wheel.WaitForStreak(5, length=2),
    wheel.FixedBets({"black": 5, "split 17-20": 2}),
]

HOUSE = {"chip": 1, "minimum": 2, "maximum": 12}
# Each is a game, the bets that may be made in it, and the systems that may be played.
HOUSES = [
    (game, CRAPS_BETS + DONT_BETS, CRAPS_SYSTEMS + DONT_SYSTEMS)
    for game in (
        craps.Game(**HOUSE),
        craps.Game(**HOUSE, odds=2, bar=2, commission_on_win=True, hardways_working=True),
        craps.Game(chip="0.5", weights={(3, 4): 0, (4, 3): 0, (3, 3): 4}),
        craps.Game(**HOUSE, weights={(1, 1): 30, (2, 4): 70, (1, 6): 40}, payouts={"field 2": 3}),
    )
] + [
    (craps.Game(**HOUSE, rolls_per_seven=6.3), CRAPS_BETS, CRAPS_SYSTEMS),
    (craps.Game(**HOUSE, crapless=True), CRAPS_BETS, CRAPS_SYSTEMS),
    (roulette.Game(), ROULETTE_BETS, ROULETTE_SYSTEMS),
    (roulette.Game(**HOUSE, zero_rule="surrender"), ROULETTE_BETS, ROULETTE_SYSTEMS[1:]),
    (
        roulette.Game(chip=1, wheel="european", zero_rule="en prison", weights={"0": 9, "1": 0}),
        ROULETTE_BETS,
        ROULETTE_SYSTEMS,
    ),
]


@st.composite
def random_problems(draw):
    # Hypothesis favours the first of a list and near repeats; a plain shuffle covers more.
    rng = draw(st.randoms(use_true_random=True))
    game, bets, systems = rng.choice(HOUSES)
    parts = []
    for _ in range(rng.choice([1, 1, 2])):
        if rng.random() < 0.25:
            parts.append(rng.choice(systems))
        else:
            make_strategy = rng.choice(ONE_BET)
            parts.append(make_strategy(rng.choice(bets)))
    bankroll = rng.randint(5, 40)
    stops = {
        "target": bankroll + rng.randint(1, 25),
        "floor": rng.randrange(bankroll),
        "hands": rng.randint(1, 5),
        "trailing": rng.randint(1, 20),
    }
    stops = {name: value for name, value in stops.items() if rng.random() < 0.4}
    if "hands" not in stops or rng.random() < 0.5:
        stops["events"] = rng.randint(1, 25)
        stops["finish_hand"] = rng.random() < 0.4
    stops["hard_floor"] = "floor" in stops and rng.random() < 0.6
    session = Session(bankroll=bankroll, run_out=rng.random() < 0.7, **stops)
    return game, Together(tuple(parts)), session


@pytest.fixture(scope="session")
def problems():
    """Draws ``(game, strategy, session)``."""
    return random_problems()


def trees_only():
    """A patch that makes every chain give way to a tree before its first step."""
    return patch.object(ChainEngine, "play", side_effect=ChangeEngine(to_a_tree=True))


@pytest.fixture(scope="session")
def on_a_tree():
    """Like ``sim.simulate``, but always on the tree engine."""

    def on_a_tree(*question, n, seed=1):
        with trees_only():
            return sim.simulate(*question, n, seed, engine="numba")

    return on_a_tree


@pytest.fixture(scope="session")
def as_at_the_table():
    """A function that asserts that the chain and the tree give the table's results.

    It returns the chain's results: those from NumPy, and those from numba.
    """

    def as_at_the_table(game, strategy, session, n, seed=1):
        real = sim.simulate(game, strategy, session, n, seed, engine="table")
        if session.hard_floor:
            assert real.final.min() >= session.floor
        fast = [sim.simulate(game, strategy, session, n, seed, engine=e) for e in ENGINES]
        assert tuple(results.engine for results in fast) == ENGINES
        with trees_only():
            tree = sim.simulate(game, strategy, session, n, seed, engine="numba")
        for engine, results in zip((*ENGINES, "tree"), (*fast, tree), strict=True):
            for name, column in real.columns().items():
                np.testing.assert_array_equal(getattr(results, name), column, f"{engine}: {name}")
            assert results.summary().to_dict() == real.summary().to_dict()
        return fast

    return as_at_the_table
