"""The scorecard along a tree: the table's values, and no branch that a strategy did not ask for."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino import craps, roulette, search, sim
from casino._engine.chain.engine import ChainEngine
from casino._engine.protocol import ChangeEngine
from casino.core import BetRefused, CasinoError, Session
from casino.core.strategy import Together
from casino.craps.strategies import Place, ThreePointMolly

DICE = craps.Game(chip=1)
WHEEL = roulette.Game(chip=1, wheel="european", zero_rule="en prison", weights={"0": 5})
SESSION = Session(bankroll=300, events=40)
DICE_BETS = "pass", "dont pass", "come", "come odds 6", "place 6", "inside", "field", "hard 8"
WHEEL_BETS = "red", "dozen 2", "line 1-6", "17"


def trees_only():
    return patch.object(ChainEngine, "play", side_effect=ChangeEngine(to_a_tree=True))


def columns(results):
    return {name: column.tolist() for name, column in results.columns().items()}


@pytest.fixture(scope="module")
def as_on_a_tree(on_a_tree):
    """Asserts that a tree gives the table's sessions. It returns the tree's results."""

    def as_on_a_tree(game, strategy, session=SESSION, n=30):
        real = sim.simulate(game, strategy, session, n, seed=1, engine="table")
        results = on_a_tree(game, strategy, session, n=n)
        assert columns(results) == columns(real)
        return results

    return as_on_a_tree


def stakes_by(bet, member, *args, **kwargs):
    """A strategy whose stake on a bet shows the value of one member of the scorecard."""

    def play(player):
        value = getattr(player, member)
        if args:
            value = value(*args, **kwargs)
        player.keep(bet, 1 + int(value) % 7)

    return play


@given(rng=st.randoms(use_true_random=True))
def test_a_tree_gives_a_strategy_the_tables_scorecard(as_on_a_tree, rng):
    if rng.random() < 0.7:
        game = DICE
        names = DICE_BETS
        members = "net", "behind", "hand_net", "hits", "hits", "misses", "streak"
        parts = [ThreePointMolly(2, odds=1), Place.inside(5)]
        bets = "field", "any craps", "hard 8"
    else:
        game = WHEEL
        names = WHEEL_BETS
        members = "net", "behind", "misses", "streak"
        parts = []
        bets = "red", "dozen 2", "odd"
    for bet in bets:
        member = rng.choice(members)
        if member in ("net", "behind", "hand_net"):
            parts.append(stakes_by(bet, member))
        else:
            parts.append(stakes_by(bet, member, rng.choice(names), up_to=rng.choice([None, 1, 3])))
    session = Session(bankroll=rng.choice([40, 300]), events=25, run_out=rng.random() < 0.5)
    results = as_on_a_tree(game, Together(tuple(parts)), session, n=12)
    assert results.engine == "numba"


def asks_late(player):
    """It needs its second count only in a rare spot, long after the run has begun."""
    player.keep("pass", 5)
    if player.streak("field", up_to=8) == -8:
        player.keep("field", 1 + player.misses("hard 8"))


def test_a_count_that_is_first_asked_for_late_has_counted_from_the_start(as_on_a_tree):
    results = as_on_a_tree(DICE, asks_late, n=200)
    assert results.chain_share > 0.9
    real = sim.simulate(DICE, asks_late, SESSION, 200, seed=1, engine="table")
    with trees_only():
        assert results.by_bet() == real.by_bet()


def test_a_strategy_that_catches_everything_still_gets_its_count(as_on_a_tree):
    def careless(player):
        try:
            misses = player.misses("red", up_to=3)
        except BaseException:
            misses = 50
        player.keep("red", 1 + misses)

    assert as_on_a_tree(WHEEL, careless).chain_share > 0.9


def test_only_the_capped_value_is_branched_on_and_a_note_is_no_branch(on_a_tree):
    def waits(player):
        if player.misses("17", up_to=2) == 2:
            player.note("asleep", 17)
            player.keep("red", 1)

    results = on_a_tree(roulette.Game(), waits, Session(bankroll=500, events=100), n=100)
    # One play finds the count. Then there are three values, and each play is made twice.
    assert round((1 - results.chain_share) * results.events.sum()) == 1 + 2 * 3


def test_a_fitted_stake_of_0_or_1_is_still_an_amount(as_on_a_tree):
    def fits(player):
        player.keep("pass", 1)
        stakes = [player.fit("pass odds", 1), player.fit("field", 1), player.has(1)]
        player.keep("field", len(repr(stakes)))
        player.keep("place 6", player.fit("place 6", player.behind / 2))

    as_on_a_tree(DICE, fits)


@pytest.mark.parametrize("name", ["net", "hand_net", "behind", "hits", "misses", "streak", "note"])
def test_a_strategy_may_keep_its_own_value_under_a_name_of_the_scorecard(as_on_a_tree, name):
    def keeps_its_own(player):
        if player.event is None:
            setattr(player, name, 0)
        setattr(player, name, getattr(player, name) + 1)
        player.keep("field", getattr(player, name))

    with pytest.warns(RuntimeWarning, match=f"keeps memory in player.{name}"):
        as_on_a_tree(DICE, keeps_its_own, n=3)


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda player: player.hand_net, CasinoError, "player.net"),
        (lambda player: player.hits("red"), CasinoError, "player.streak"),
        (lambda player: player.misses("rde"), BetRefused, "red"),
        (lambda player: player.streak("red", up_to=-1), CasinoError, "up_to"),
    ],
)
def test_a_bad_question_is_refused_as_at_the_table(on_a_tree, ask, error, message):
    with pytest.raises(error, match=message):
        on_a_tree(WHEEL, ask, SESSION, n=2)


def test_a_strategy_with_too_many_counts_is_played_at_the_table(as_on_a_tree):
    def asks_for_many(player):
        player.keep("red", 1 + sum(player.misses("red", up_to=n) for n in range(1, 5)))

    with patch("casino._engine.tree.cells.MOST_COUNTS", 3):
        assert as_on_a_tree(WHEEL, asks_for_many, n=3).chain_share == 0


def test_a_tree_that_is_reused_with_another_bankroll_gives_the_same_net():
    strategy = stakes_by("red", "net")

    def question(bankroll):
        return WHEEL, strategy, Session(bankroll=bankroll, events=15)

    with trees_only():
        swept = search.sweep(question, {"bankroll": [20, 33, 90]}, "mean", 40, 1, engine="numba")
    real = search.sweep(question, {"bankroll": [20, 33, 90]}, "mean", 40, 1, engine="table")
    assert swept.to_dict() == real.to_dict()
