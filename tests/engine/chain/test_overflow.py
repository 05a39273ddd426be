"""Huge amounts are simulated rightly or refused: they never wrap round."""

import csv
from fractions import Fraction

import pytest

from casino import exact, roulette, sim
from casino.core import CasinoError, Session
from casino.core.progressions import Flat, Martingale, Paroli

WHEEL = roulette.Game(chip=1)
ONLY_17 = roulette.Game(chip=1, wheel="european", weights={str(n): int(n == 17) for n in range(37)})

HUGE = {
    "a stake": (WHEEL, Flat("red", 2**62), Session(bankroll=2**64, events=9)),
    "a bankroll": (WHEEL, Flat("red", 1), Session(bankroll=10**30, events=9)),
    "a bankroll that just fits": (WHEEL, Flat("red", 1), Session(bankroll=2**63 - 1, events=9)),
    "a win": (ONLY_17, Flat("straight 17", 2**58), Session(bankroll=2**58, events=2)),
    "doubled wins": (ONLY_17, Paroli("black", 1, wins=99), Session(bankroll=1, events=80)),
    "doubled losses": (ONLY_17, Martingale("red", 1), Session(bankroll=2**70, events=80)),
}


@pytest.mark.parametrize("engine", ["numpy", "numba"])
@pytest.mark.parametrize("case", HUGE)
def test_a_fast_engine_refuses_amounts_that_it_cannot_hold(case, engine):
    with pytest.raises(CasinoError, match='engine="table"'):
        sim.simulate(*HUGE[case], n=3, seed=1, engine=engine)


@pytest.mark.parametrize("case", HUGE)
def test_by_default_such_amounts_are_played_at_the_table_to_the_chip(case, tmp_path):
    results = sim.simulate(*HUGE[case], n=3, seed=1)
    assert results.engine == "table"
    bankroll = int(results.session.bankroll)
    finals = [
        bankroll + sum(int(done.net) for report in results.replay(k) for done in report.settlements)
        for k in range(3)
    ]
    results.to_csv(tmp_path / "huge.csv")
    rows = csv.DictReader((tmp_path / "huge.csv").read_text().splitlines())
    assert [int(row["final"]) for row in rows] == finals
    assert results.summary().mean == float(Fraction(sum(finals), 3))


@pytest.mark.parametrize("case", HUGE)
def test_the_solver_refuses_such_amounts(case):
    with pytest.raises(exact.TooLarge, match=r"sim\.simulate"):
        exact.solve(*HUGE[case])


@pytest.mark.parametrize("engine", ["numpy", "numba"])
@pytest.mark.parametrize("bets", [{"black": 2**47}, {"black": 2**47, "red": 2**47}])
def test_small_steps_cannot_add_up_to_an_overflow_of_equity_or_of_the_amount_wagered(engine, bets):
    session = Session(bankroll=2**48, events=2**16 + 1)
    with pytest.raises(CasinoError, match='engine="table"'):
        sim.simulate(ONLY_17, Flat(bets), session, n=1, seed=1, engine=engine)


@pytest.mark.parametrize("power", [31, 32, 40, 41, 42, 43, 45])
def test_large_amounts_that_fit_give_the_tables_results(as_at_the_table, power):
    def by_thirds(player):
        stakes = (2**power * n for n in (3, 2))
        player.keep("red", next((each for each in stakes if player.can_afford(2 * each)), 2**power))

    session = Session(bankroll=4 * 2**power, events=12, target=15 * 2**power)
    as_at_the_table(WHEEL, by_thirds, session, n=40)


def test_limits_beyond_64_bits_are_simply_never_reached(as_at_the_table):
    def dreams(player):
        player.keep("red", 10**30 if player.can_afford(10**30) else 1)

    session = Session(bankroll=3, target=10**30, hands=10**30, events=10**30, floor=0)
    results, _ = as_at_the_table(WHEEL, dreams, session, n=20)
    assert set(results.stop) == {"floor"}


def test_sums_of_squares_beyond_64_bits_are_exact():
    session = Session(bankroll=2**60, events=1)
    results = sim.simulate(WHEEL, Flat("red", 2**40), session, n=1000, seed=1, engine="numpy")
    wins = (results.final > 2**60).mean()
    stderr = 2**41 * (wins * (1 - wins) / 999) ** 0.5
    assert results.summary().mean.stderr == pytest.approx(stderr, rel=1e-12)
