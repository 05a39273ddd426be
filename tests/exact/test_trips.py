"""Trips of several days, from a solved session and from a simulated one."""

import json
import pickle
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import comb, isnan, sqrt
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from casino import craps, exact, roulette, sim
from casino._stats import aggregate
from casino._stats.days import Days
from casino.core import CasinoError, Session
from casino.core.errors import BadValue
from casino.core.progressions import Martingale

LOSE = 20 / 38
WIN = 18 / 38


def on_red(player):
    player.keep("red", 10)


ONE_SPIN = roulette.Game(), on_red, Session(bankroll=10, events=1)
LINE = craps.Game(), craps.strategies.PassLine(10, odds=2), Session(bankroll=100, events=6)


def by_brute_force(pmf, needed, days, bankroll):
    """The chance of being short, and of each final amount, with no arrays and no units."""
    playing = {Fraction(bankroll): 1.0}
    home = Counter()
    for _ in range(days):
        evening = Counter()
        for money, chance in playing.items():
            if money < needed:
                home[money] += chance
                continue
            for final, p_final in pmf.items():
                evening[money - needed + Fraction(final)] += chance * p_final
        playing = evening
    return sum(home.values()), home + playing


def test_with_twenty_for_three_spins_she_is_short_after_two_losses():
    trip = exact.solve(*ONE_SPIN).trip(days=3, bankroll=20)
    assert trip.p_short == pytest.approx(LOSE**2)
    assert trip.mean == pytest.approx(20 - (3 - LOSE**2) * 10 * 2 / 38)
    assert [trip.quantile(share) for share in (0, LOSE**2, 0.28, 1)] == [0, 0, 10, 50]
    assert type(trip.p_short) is float


def test_a_long_trip_is_the_gamblers_ruin():
    # By the ballot theorem, 5 units are first gone on day k with 5/k of the chance of a net of -5.
    p_gone = sum(
        5 / k * comb(k, (k - 5) // 2) * WIN ** ((k - 5) // 2) * LOSE ** ((k + 5) // 2)
        for k in range(5, 400, 2)
    )
    assert exact.solve(*ONE_SPIN).trip(400, 50).p_short == pytest.approx(p_gone)


@pytest.mark.parametrize(
    ("question", "bankroll"),
    [
        (LINE, "123.37"),
        ((roulette.Game(), Martingale("red", 1), Session(bankroll=10**9, events=12)), 10**9 + 9),
        (
            (
                craps.Game(),
                craps.strategies.Place({6: 7}),
                Session(bankroll="50.25", floor=30, hard_floor=True, events=8),
            ),
            70,
        ),
    ],
)
def test_a_trip_agrees_with_brute_force(question, bankroll):
    answer = exact.solve(*question)
    needed = Fraction(answer.session.bankroll)
    p_short, finals = by_brute_force(answer.pmf, needed, 3, bankroll)
    trip = answer.trip(3, bankroll)
    assert trip.p_short == pytest.approx(p_short)
    mean = sum(money * chance for money, chance in finals.items())
    assert trip.mean == pytest.approx(mean, rel=1e-13)
    for share in (0.01, 0.3, 0.5, 0.99):
        amounts = sorted(finals)
        index = np.cumsum([finals[money] for money in amounts]).searchsorted(share)
        assert trip.quantile(share) == float(amounts[index])


@pytest.mark.parametrize("spacing", [2, 10**9], ids=["close together", "far apart"])
def test_the_error_is_that_of_the_derivatives_by_each_chance(spacing):
    chances = np.random.default_rng(1).dirichlet(np.ones(120))
    nets = [(k - 70) * spacing + (k == 0) for k in range(120)]

    def days_of(weights):
        return Days(dict(zip(nets, weights, strict=True)), 3, 60 * spacing)

    days = days_of(chances)
    p_short, _ = by_brute_force(dict(zip(nets, chances, strict=True)), 0, 3, 60 * spacing)
    assert days.p_short == pytest.approx(p_short)
    nudged = [days_of(chances + 1e-7 * row).p_short for row in np.eye(120)]
    slopes = (np.array(nudged) - days.p_short) / 1e-7
    assert days.stderr_of_p_short(101) == pytest.approx(sqrt(slopes**2 @ chances / 100), rel=1e-4)


def test_a_simulated_trip_has_the_errors_of_its_closed_form():
    results = sim.simulate(*ONE_SPIN, n=2000, seed=1, per_session=False)
    lose = 1 - results.summary().p_profit
    trip = results.trip(days=3, bankroll=20)
    assert trip.p_short == pytest.approx(lose**2)
    assert trip.p_short.stderr == pytest.approx(2 * lose * sqrt(lose * (1 - lose) / 1999))
    assert results.trip(3).mean.stderr == pytest.approx(3 * results.summary().mean.stderr)


def test_the_intervals_cover_the_exact_figures_about_95_times_in_100():
    def figures(trip):
        return trip.p_short, trip.mean, trip.quantile(0.25)

    question = roulette.Game(), on_red, Session(bankroll=50, events=8)
    answer = exact.solve(*question)
    truths = figures(answer.trip(4, 90))
    chips = [int(100 * final) for final in answer.pmf]
    # To draw the samples from the exact chances is far quicker than to play them.
    samples = np.random.default_rng(1).multinomial(200, list(answer.pmf.values()), size=200)
    covered = np.zeros(3)
    for counts in samples:
        finals = {final: count / 200 for final, count in zip(chips, counts, strict=True) if count}
        trip = sim.Trip(answer, finals, 4, 90, warnings=(), n=200)
        pairs = zip(figures(trip), truths, strict=True)
        covered += [each.low <= truth <= each.high for each, truth in pairs]
    assert covered.min() >= 0.91 * 200


@pytest.mark.filterwarnings("ignore")
def test_a_sample_that_missed_the_ruin_warns_and_does_not_rule_it_out():
    question = roulette.Game(), Martingale("red", 1), Session(bankroll=4095, target=4096)
    results = sim.simulate(*question, n=200, seed=1)
    trip = results.trip(5, 5000)
    assert trip.p_short == 0
    assert trip.p_short.high > 1 - (1 - LOSE**12) ** 4
    assert trip.warnings == results.summary().warnings != ()
    assert "Warning" in str(trip)


def test_what_the_money_alone_decides_has_no_error():
    session = Session(bankroll=100, floor=80, hard_floor=True, events=5)
    results = sim.simulate(roulette.Game(), on_red, session, n=100, seed=1)
    assert results.trip(3, 140).p_short.high == 0
    assert results.trip(3, 139).p_short.low > 0
    assert results.trip(3).bankroll == 300

    too_little = results.trip(3, 99)
    assert (too_little.p_short.low, too_little.mean, too_little.quantile(0.5)) == (1, 99, 99)
    assert "cannot play even the first day" in too_little.warnings[0]


def test_a_watcher_is_never_short():
    answer = exact.solve(roulette.Game(), lambda player: None, Session(bankroll=0, events=2))
    trip = answer.trip(3, 5)
    assert (trip.p_short, trip.mean, trip.quantile(0.5)) == (0, 5, 5)


def test_one_session_gives_no_error():
    trip = sim.simulate(*ONE_SPIN, n=1, seed=1).trip(3, 20)
    assert all(isnan(each.stderr) for each in (trip.p_short, trip.mean, trip.quantile(0.5)))
    assert json.dumps(trip.to_dict(), allow_nan=False)


def test_a_trip_says_when_the_run_kept_only_rounded_amounts(monkeypatch):
    monkeypatch.setattr(aggregate, "MOST_BINS", 20)
    trip = sim.simulate(*LINE, n=500, seed=1).trip(2)
    assert "rounded down" in trip.warnings[-1]


def test_a_trip_prints_and_pickles():
    trip = pickle.loads(pickle.dumps(exact.solve(*ONE_SPIN).trip(3, 20)))
    assert "27.70% that she lacks 10 before some day" in str(trip)
    assert "27.70%" in trip._repr_html_()
    assert trip.to_dict()["quantiles"]["0.05"] == 0
    assert trip.bankroll == Decimal(20)


@pytest.mark.parametrize("release", ["c3333a7", "2bd47fc"])
@pytest.mark.parametrize("name", ["results/summary only", "answer/counted"])
def test_what_a_release_pickled_makes_a_trip(release, name):
    with ZipFile(Path(__file__).parents[1] / "release" / release / "saved.zip") as archive:
        saved = pickle.loads(archive.read(f"{name}.pickle"))
    figures = saved.summary() if isinstance(saved, sim.Results) else saved
    assert saved.trip(3).mean == pytest.approx(3 * figures.mean)


@pytest.mark.parametrize(
    ("days", "bankroll", "message"),
    [
        (0, 20, "days must be a whole number, 1 or more"),
        (2.5, 20, "days must be a whole number"),
        (3, -1, "bankroll must be 0 or more"),
        (3, "20.001", "bankroll must be in whole chips"),
        (3, "lots", "bankroll must be a finite number"),
    ],
)
def test_a_bad_trip_is_refused(days, bankroll, message):
    with pytest.raises(BadValue, match=message):
        exact.solve(*ONE_SPIN).trip(days, bankroll)


@pytest.mark.parametrize(
    ("nets", "days", "message"),
    [
        ([-1, 1], 1001, "at most 1,000 days"),
        ([-(10**19), 1], 2, "pass 18 digits"),
        ([k**3 for k in range(4000)], 2, "limit of 8,000,000 amounts"),
        (range(5000), 1000, "limit of 60,000 amounts"),
    ],
)
def test_a_trip_past_a_limit_is_refused(nets, days, message):
    with pytest.raises(CasinoError, match=message):
        Days(dict.fromkeys(nets, 1.0), days, 0)
