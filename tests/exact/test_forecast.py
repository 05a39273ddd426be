"""A hopeless question is refused before the work is spent, and one with an answer never is."""

import re

import attrs
import pytest

from casino import craps, exact, roulette
from casino.core import Session, Strategy
from casino.core.progressions import Flat, Labouchere, Martingale, OscarsGrind
from casino.craps.strategies import PassLine
from casino.exact import limits

CRAPS, WHEEL = craps.Game(), roulette.Game()
RED, SEVENTEEN = Flat("red", 1), Flat("17", 1)


@pytest.fixture
def spent(monkeypatch):
    """Each piece of work that is done."""
    pieces, spend = [], limits.WorkBudget.spend

    def noting(work, links):
        pieces.append(links + limits.OVERHEAD)
        spend(work, links)

    monkeypatch.setattr(limits.WorkBudget, "spend", noting)
    return pieces


@pytest.mark.parametrize(
    ("game", "strategy", "session", "advice"),
    [
        (CRAPS, PassLine(10), Session(bankroll=1000, hands=5000), r"\d hands or fewer"),
        (WHEEL, SEVENTEEN, Session(bankroll=10_000, events=100_000), r"\d events or fewer"),
        (WHEEL, RED, Session(bankroll=10**6, hands=10**30), r"\d hands or fewer"),
        (WHEEL, RED, Session(bankroll=10**5, floor=0), "floor closer"),
        (WHEEL, SEVENTEEN, Session(bankroll=10**5, target=10**7), "floor closer"),
    ],
)
def test_a_hopeless_session_is_refused_early_with_advice(spent, game, strategy, session, advice):
    with pytest.raises(exact.TooLarge, match=advice):
        exact.solve(game, strategy, session)
    assert sum(spent) < limits.MOST_WORK / 20


def test_a_hopeless_search_for_a_bankroll_is_refused_early(spent):
    with pytest.raises(exact.TooLarge, match=r"\d events or fewer"):
        exact.bankroll_needed(WHEEL, SEVENTEEN, events=100_000)
    assert sum(spent) < limits.MOST_WORK / 10


def test_the_number_of_events_that_is_advised_can_be_solved(monkeypatch):
    monkeypatch.setattr(limits, "MOST_WORK", 10**8)
    with pytest.raises(exact.TooLarge) as refusal:
        exact.solve(WHEEL, RED, Session(bankroll=10**6, events=10**6))
    events = int(re.search(r"about ([\d,]+) events", str(refusal.value))[1].replace(",", ""))
    answer = exact.solve(WHEEL, RED, Session(bankroll=10**6, events=events))
    assert events >= 500
    assert 10**6 - answer.mean == pytest.approx(events / 19)


def test_a_player_who_soon_leaves_is_solved_however_many_events_are_allowed():
    # She leaves after three losses in a row, which takes (1 - q^3) / (p q^3) spins.
    game, q = roulette.Game(maximum=4), 20 / 38
    strategy = Martingale("red", 1, at_maximum="leave")
    answer = exact.solve(game, strategy, Session(bankroll=10**6, events=10**9))
    assert answer.mean_events == pytest.approx((1 - q**3) / ((1 - q) * q**3))


@pytest.mark.parametrize("system", [Labouchere, OscarsGrind])
def test_a_system_with_no_cap_has_no_long_run(system):
    with pytest.raises(exact.TooLarge, match=r"without end.*starts again"):
        exact.long_run(WHEEL, system("red", 1))


@attrs.frozen
class Remembers(Strategy):
    results: tuple = ()

    def play(self, player):
        won = any(done.net > 0 for done in player.settlements)
        player.keep("red", 1)
        return Remembers((*self.results, won)[-12:])


def test_a_long_memory_that_has_an_end_has_a_long_run():
    assert exact.long_run(WHEEL, Remembers()).edge == pytest.approx(1 / 19)


def test_max_odds_at_a_house_with_a_vast_limit_are_all_that_she_has():
    game, strategy = craps.Game(odds=10**30), PassLine(10, odds="max")
    table = craps.Table(game)
    ann = table.add_player("Ann", 100, strategy)
    table.play(game.event("2-2"))
    table.play(game.event("2-3"))
    assert ann.bets["pass odds"] == 90
    # Odds are fair, so all that she loses is the edge on the flat bet.
    answer = exact.solve(game, strategy, Session(bankroll=100, events=2))
    assert 0 < 100 - answer.mean <= 20 * 7 / 495
