import io
import sys
from math import comb

import pytest
from matplotlib.figure import Figure

from casino import exact, plot, roulette, search, sim
from casino.core import CasinoError, Session
from casino.core.progressions import Flat

GAME, RED, WIN = roulette.Game(), Flat("red", 10), 18 / 38


@pytest.fixture
def ax():
    return Figure().subplots()


def simulated(session, n=40_000):
    return sim.simulate(GAME, RED, session, n, seed=1, per_session=False)


def solved(session):
    return exact.solve(GAME, RED, session)


@pytest.mark.parametrize("ask", [simulated, solved])
def test_the_bars_of_four_spins_are_binomial(ax, ask):
    assert plot.finals(ask(Session(bankroll=100, events=4)), ax) is ax
    heights = {bar.get_center()[0]: bar.get_height() for bar in ax.patches}
    wanted = {60 + 20 * k: comb(4, k) * WIN**k * (1 - WIN) ** (4 - k) for k in range(5)}
    assert heights == pytest.approx(wanted, abs=0.008)


@pytest.mark.parametrize("ask", [simulated, solved])
def test_with_one_stake_in_hand_a_second_spin_needs_a_win(ax, ask):
    (line,) = plot.survival(ask(Session(bankroll=10, events=4)), ax).lines
    wanted = [1, 1, WIN, WIN, WIN * (1 - (1 - WIN) ** 2)]
    assert list(line.get_ydata()) == pytest.approx(wanted, abs=0.008)


def test_two_far_ends_are_two_narrow_bars(ax):
    bars = plot.finals(solved(Session(bankroll=100, target=200)), ax).patches
    assert [bar.get_center()[0] for bar in bars] == pytest.approx([0, 200])
    assert max(bar.get_width() for bar in bars) <= 10


def test_wide_bars_hold_all_the_chance_and_part_at_the_bankroll(ax):
    bars = plot.finals(solved(Session(bankroll=5000, events=400)), ax).patches
    ahead = sum(comb(400, k) * WIN**k * (1 - WIN) ** (400 - k) for k in range(201, 401))
    assert sum(bar.get_height() for bar in bars) == pytest.approx(1)
    assert sum(bar.get_height() for bar in bars if bar.get_center()[0] > 5000) == pytest.approx(
        ahead
    )


def test_a_pile_at_ruin_leaves_the_other_bars_their_detail(ax):
    plot.finals(solved(Session(bankroll=30, events=400)), ax)
    assert len(ax.patches) > 20


def test_a_path_runs_from_the_bankroll_to_its_sessions_end(ax):
    results = sim.simulate(GAME, RED, Session(bankroll=30, events=20), 8, seed=1)
    paths = plot.paths(results, ax).lines[:8]
    assert [path.get_ydata()[0] for path in paths] == [30] * 8
    assert [path.get_ydata()[-1] for path in paths] == list(results.final)


@pytest.mark.parametrize("picture", [plot.comparison, plot.survival])
def test_a_name_stays_text(ax, picture):
    names = {r"$\nosuch$": RED, "_shy": Flat("odd", 5)}
    picture(sim.compare(GAME, names, Session(bankroll=100, events=5), 50, seed=1), ax)
    ax.figure.savefig(io.BytesIO(), format="svg")
    texts = ax.get_legend().get_texts() if ax.get_legend() else ax.get_yticklabels()
    assert {text.get_text() for text in texts} == set(names)


@pytest.mark.parametrize("picture", [plot.finals, plot.paths, plot.survival])
def test_sessions_that_never_began_can_be_drawn(ax, picture):
    assert picture(simulated(Session(bankroll=0, events=5), n=3), ax).has_data()


@pytest.mark.parametrize(
    "picture", [plot.finals, plot.paths, plot.survival, plot.comparison, plot.sweep]
)
def test_a_picture_of_something_else_is_refused(picture):
    with pytest.raises(CasinoError, match="give what"):
        picture([1, 2, 3])


def test_without_matplotlib_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match="'plot' extra"):
        plot.finals(solved(Session(bankroll=10, events=1)))


@pytest.mark.parametrize("rows", [2, 20])
def test_each_mean_is_written_level_with_its_own_row(ax, rows):
    names = {f"{'long ' * 9}{k}{' tail' * 9}": Flat("red", k) for k in range(1, rows + 1)}
    compared = sim.compare(GAME, names, Session(bankroll=100, events=2), 20, seed=1)
    plot.comparison(compared, ax).figure.draw_without_rendering()
    assert len({label.get_text() for label in ax.get_yticklabels()}) == rows
    for row, (name, text) in enumerate(zip(compared.ranking, ax.texts, strict=True)):
        assert float(text.get_text()) == pytest.approx(compared[name].final.mean() - 100, abs=0.006)
        ends = text.get_window_extent().transformed(ax.transData.inverted()).intervaly
        assert row - 0.55 < min(ends) < row < max(ends) < row + 0.55


def swept(**vary):
    def question(stake=19, spins=1, bet="red"):
        return GAME, Flat(bet, stake), Session(bankroll=1000, events=spins)

    return search.sweep(question, vary, method="exact")


def test_a_sweep_of_one_name_is_a_line_in_rising_order(ax):
    line, star = plot.sweep(swept(stake=[38, 19, 57], spins=[1]), ax).lines
    assert line.get_xydata().ravel() == pytest.approx([19, -1, 38, -2, 57, -3])
    assert star.get_xydata().ravel() == pytest.approx([19, -1])


def test_a_sweep_of_more_is_a_heat_map_through_the_best_point(ax):
    plot.sweep(swept(stake=[38, 19], spins=[2, 0, 1], bet=["red", "odd"]), ax)
    assert ax.images[0].get_array().filled(9).ravel() == pytest.approx([-4, 9, -2, -2, 9, -1])
    assert ax.lines[0].get_xydata().tolist() == [[2, 1]]
