"""Problems that are too large, or have no end, are refused rather than answered wrongly."""

import pickle

import attrs
import pytest

from casino import craps, exact, roulette
from casino.core import CasinoError, Session, Strategy
from casino.core.progressions import DAlembert, Flat, Labouchere, ShareOfBankroll
from casino.craps.strategies import IronCross, PassLine

CRAPS, WHEEL = craps.Game(), roulette.Game(wheel="european")
LONG, OPEN = Session(bankroll=1000, events=200), Session(bankroll=1000, target=2000)
NO_SEVENS = craps.Game(weights={(n, 7 - n): 0 for n in range(1, 7)})


@attrs.frozen
class Counts(Strategy):
    spins: int = 0

    def play(self, player):
        player.keep("red", 1)
        return Counts(self.spins + 1)


@pytest.mark.parametrize(
    ("limit", "size", "ask"),
    [
        ("MOST_STEPS", 2000, lambda: exact.solve(WHEEL, ShareOfBankroll("red"), LONG)),
        ("MOST_STEPS", 2000, lambda: exact.solve(WHEEL, Labouchere("red", 1), LONG)),
        ("MOST_STEPS", 2000, lambda: exact.solve(WHEEL, Counts(), OPEN)),
        ("MOST_STEPS", 2000, lambda: exact.long_run(WHEEL, DAlembert("red", 1))),
        ("MOST_BET_STEPS", 2000, lambda: exact.house_edge(CRAPS, "all")),
        ("MOST_STATES", 3000, lambda: exact.solve(CRAPS, IronCross(10), LONG)),
        ("MOST_STATES", 3000, lambda: exact.bankroll_needed(CRAPS, IronCross(10))),
        ("MOST_LINKS", 3000, lambda: exact.solve(CRAPS, IronCross(10), LONG)),
        ("MOST_UNKNOWNS", 300, lambda: exact.solve(CRAPS, PassLine(10), OPEN)),
        ("MOST_WORK", 10**6, lambda: exact.solve(CRAPS, PassLine(10), LONG)),
        ("MOST_ARITHMETIC", 10, lambda: exact.house_edge(CRAPS, "small")),
    ],
)
def test_a_problem_past_a_limit_is_refused_with_the_limit_and_the_way_out(
    monkeypatch, limit, size, ask
):
    monkeypatch.setattr(f"casino.exact.limits.{limit}", size)
    way_out = r"(sim\.simulate|search\.bankroll_needed)"
    with pytest.raises(exact.TooLarge, match=rf"limit of {size:,} .*{way_out}") as caught:
        ask()
    assert isinstance(caught.value, CasinoError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("room", [0, 3000, 30_000])
def test_a_chain_that_is_full_is_a_refusal_and_never_a_wrong_answer(monkeypatch, room):
    monkeypatch.setattr("casino._engine.chain.chain.ROOM", room)
    with pytest.raises(exact.TooLarge, match="memory"):
        exact.solve(CRAPS, IronCross(10), LONG)
    with pytest.raises(exact.TooLarge, match="memory"):
        exact.long_run(CRAPS, IronCross(10))


def stops_betting_when_ahead(player):
    if not player.can_afford(12):
        player.keep("red", 1)


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        (WHEEL, lambda player: None),
        (WHEEL, stops_betting_when_ahead),
        (roulette.Game(wheel="european", weights={"0": 0}), Flat({"red": 1, "black": 1})),
    ],
)
def test_a_session_that_can_go_on_for_ever_is_refused(game, strategy):
    with pytest.raises(CasinoError, match=r"may never end.*events="):
        exact.solve(game, strategy, Session(bankroll=10, target=20, floor=0))


@pytest.mark.parametrize(
    ("game", "strategy", "stops"),
    [
        (NO_SEVENS, lambda player: None, {"hands": 1}),
        (roulette.Game(weights={"1": 30}), Flat("red", 1), {"floor": 0}),
    ],
    ids=["a hand with no end", "a player with the edge"],
)
def test_a_session_that_need_not_end_is_never_cut_off_in_silence(
    monkeypatch, game, strategy, stops
):
    monkeypatch.setattr("casino.exact.limits.MOST_WORK", 10**7)
    with pytest.raises(CasinoError, match=r"too large|never end"):
        exact.solve(game, strategy, Session(bankroll=10, **stops))


def test_a_strategys_exception_reaches_the_caller_however_unlikely_its_situation():
    def fails_when_far_ahead(player):
        if player.can_afford(125):
            raise ZeroDivisionError("too lucky")
        player.keep("red", 1)

    with pytest.raises(ZeroDivisionError, match="too lucky"):
        exact.solve(WHEEL, fails_when_far_ahead, Session(bankroll=100, events=26))
    answer = exact.solve(WHEEL, fails_when_far_ahead, Session(bankroll=100, events=25))
    assert answer.pmf[125] == pytest.approx((18 / 37) ** 25, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: exact.solve(craps.Game, PassLine(1), LONG), "must be a Game"),
        (lambda: exact.solve(CRAPS, PassLine, LONG), "is a class"),
        (lambda: exact.solve(CRAPS, PassLine(1), 200), "must be a Session"),
        (lambda: exact.house_edge("craps", "pass"), "must be a Game"),
        (lambda: exact.long_run("craps", PassLine(1)), "must be a Game"),
        (lambda: exact.bankroll_needed("craps", PassLine(1)), "must be a Game"),
        (lambda: exact.odds_table(craps.Game), "must be a Game"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(ask, message):
    with pytest.raises(ValueError, match=message):
        ask()
