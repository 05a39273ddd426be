"""Memory kept outside the strategy is named in a warning. Luck comes from ``player.random``."""

import random
import warnings

import pytest

from casino import exact, roulette, sim
from casino.core import CasinoError, Session

GAME = roulette.Game()
SESSION = Session(bankroll=500, events=12)
spins_so_far = 0
helpers_tally = 0
shared_book = {"spins": 0}


def in_a_closure():
    closed_over = 0

    def play(player):
        nonlocal closed_over
        closed_over += 1
        player.keep("red", 1 + closed_over % 5)

    return play


def in_a_closures_list():
    stakes_to_come = [1, 2, 3, 4, 5]

    def play(player):
        stakes_to_come.append(stakes_to_come.pop(0))
        player.keep("red", stakes_to_come[0])

    return play


def in_a_log_that_is_read():
    diary = []

    def play(player):
        diary.append(1)
        player.keep("red", 1 + len(diary) % 5)

    return play


def in_a_global():
    def play(player):
        global spins_so_far
        spins_so_far += 1
        player.keep("red", 1 + spins_so_far % 5)

    return play


def in_a_global_dict_used_by_a_method():
    class Bookkeeper:
        def play(self, player):
            shared_book["spins"] += 1
            player.keep("red", 1 + shared_book["spins"] % 5)

    return Bookkeeper()


def next_stake():
    global helpers_tally
    helpers_tally += 1
    return 1 + helpers_tally % 5


def in_a_helpers_global():
    return lambda player: player.keep("red", next_stake())


def in_a_default_argument():
    def play(player, notebook=[0]):  # noqa: B006
        notebook[0] += 1
        player.keep("red", 1 + notebook[0] % 5)

    return play


def in_a_keyword_default():
    def play(player, *, jotter={"spins": 0}):  # noqa: B006
        jotter["spins"] += 1
        player.keep("red", 1 + jotter["spins"] % 5)

    return play


def in_a_class_attribute():
    class Counts:
        head_count = 0

        def play(self, player):
            type(self).head_count += 1
            player.keep("red", 1 + self.head_count % 5)

    return Counts()


def in_a_class_list_reached_through_self():
    class Base:
        common_list = [0]  # noqa: RUF012

    class Counts(Base):
        def play(self, player):
            self.common_list[0] += 1
            player.keep("red", 1 + self.common_list[0] % 5)

    return Counts()


def in_a_function_attribute():
    def play(player):
        play.times_called += 1
        player.keep("red", 1 + play.times_called % 5)

    play.times_called = 0
    return play


def on_the_player():
    def play(player):
        player.pinned_on = getattr(player, "pinned_on", 0) + 1
        player.keep("red", 1 + player.pinned_on % 5)

    return play


def in_the_random_module():
    return lambda player: player.keep("red", random.randint(1, 50))


def in_a_generator_of_her_own():
    lucky_coin = random.Random(1)
    return lambda player: player.keep("red", lucky_coin.randint(1, 50))


def seldom_acted_on():
    long_count = 0

    def play(player):
        nonlocal long_count
        long_count += 1
        player.keep("red", 1 if long_count < 10**9 else 2)

    return play


def seldom_changed():
    zeros_seen = 0

    def play(player):
        nonlocal zeros_seen
        zeros_seen += player.would_have_won("straight 00")
        player.keep("red", 1 if zeros_seen < 10**9 else 2)

    return play


def changed_and_changed_back():
    on_black = False

    def play(player):
        nonlocal on_black
        on_black = not on_black
        player.keep("black" if on_black else "red", 1)

    return play


def seldom_random():
    return lambda player: player.keep("red", 2 if random.random() < 1e-9 else 1)


NAMES = {
    in_a_closure: "closed_over",
    in_a_closures_list: "stakes_to_come",
    in_a_log_that_is_read: "diary",
    in_a_global: "spins_so_far",
    in_a_global_dict_used_by_a_method: "shared_book",
    in_a_helpers_global: "helpers_tally",
    in_a_default_argument: "notebook",
    in_a_keyword_default: "jotter",
    in_a_class_attribute: "head_count",
    in_a_class_list_reached_through_self: "common_list",
    in_a_function_attribute: "times_called",
    on_the_player: "pinned_on",
    in_the_random_module: "random",
    in_a_generator_of_her_own: "lucky_coin",
    seldom_acted_on: "long_count",
    seldom_changed: "zeros_seen",
    changed_and_changed_back: "on_black",
    seldom_random: "random",
}
TABULATED = {
    "auto": lambda strategy: sim.simulate(GAME, strategy, SESSION, 100, 1),
    "numpy": lambda strategy: sim.simulate(GAME, strategy, SESSION, 100, 1, engine="numpy"),
    "numba": lambda strategy: sim.simulate(GAME, strategy, SESSION, 100, 1, engine="numba"),
    "solve": lambda strategy: exact.solve(GAME, strategy, SESSION),
    "long_run": lambda strategy: exact.long_run(GAME, strategy),
    "bankroll_needed": lambda strategy: exact.bankroll_needed(GAME, strategy, events=5),
}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("make", NAMES)
def test_the_default_engine_plays_it_at_the_table_and_names_it(make, workers):
    with pytest.warns(RuntimeWarning, match=NAMES[make]):
        results = sim.simulate(GAME, make(), SESSION, 100, 1, workers=workers)
    assert results.engine == "table"
    assert any(NAMES[make] in sentence for sentence in results.summary().warnings)


@pytest.mark.parametrize("way", [way for way in TABULATED if way != "auto"])
@pytest.mark.parametrize("make", NAMES)
def test_what_must_tabulate_names_it_in_a_warning_or_a_refusal(make, way):
    # Memory that goes round may be back where it began, and then only its effect is seen.
    goes_round = make in (changed_and_changed_back, in_a_closures_list)
    cause = "played differently" if goes_round else NAMES[make]
    with pytest.raises((CasinoError, RuntimeWarning), match=cause):
        TABULATED[way](make())


def test_a_counter_outside_goes_on_from_one_session_to_the_next():
    with pytest.warns(RuntimeWarning, match="closed_over"):
        results = sim.simulate(GAME, in_a_closure(), SESSION, 500, 1, workers=2)
    stakes = [1 + play % 5 for play in range(1, 500 * 12 + 1)]
    assert results.wagered.tolist() == [sum(stakes[12 * k : 12 * k + 12]) for k in range(500)]


@pytest.mark.parametrize("make", NAMES)
def test_the_table_engine_runs_it_with_a_warning(make):
    with pytest.warns(Warning, match=NAMES[make]) as caught:
        results = sim.simulate(GAME, make(), SESSION, 20, seed=1, engine="table")
    assert results.events.tolist() == [SESSION.events] * 20
    sentence = str(caught[0].message)
    assert sentence in results.summary().warnings
    assert make is on_the_player or "not reset between sessions" in sentence


@pytest.mark.parametrize("make", NAMES)
def test_a_replay_matches_its_run_or_names_what_may_differ(make):
    with pytest.warns(RuntimeWarning):
        results = sim.simulate(GAME, make(), SESSION, 6, seed=1, engine="table")
    for k in range(results.n):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                replay = results.replay(k)
                staked = sum(done.stake for report in replay for done in report.settlements)
                matches = (replay.final, staked) == (results.final[k], results.wagered[k])
                said = [str(each.message) for each in caught]
            except CasinoError as error:
                matches = False
                said = [str(error)]
        assert matches or any(NAMES[make] in sentence for sentence in said)


def logger():
    log = []

    def logs(player):
        log.append(player.bets)
        player.keep("red", 2)

    return logs, log


def test_a_log_outside_holds_each_play_of_each_session_once():
    logs, log = logger()
    with pytest.warns(RuntimeWarning, match="closure variable log"):
        results = sim.simulate(GAME, logs, SESSION, 2000, 1)
    assert set(results.wagered) == {24}
    assert len(log) == 2000 * 12


@pytest.mark.parametrize("engine", ["numpy", "numba"])
def test_a_fast_engine_by_name_says_that_a_log_holds_trial_plays(engine):
    with pytest.warns(RuntimeWarning, match="log, which now holds trial plays"):
        results = sim.simulate(GAME, logger()[0], SESSION, 20, 1, engine=engine)
    assert set(results.wagered) == {24}
    assert "trial plays" in " ".join(str(results.summary()).split())


def test_a_solver_says_that_a_log_holds_trial_plays():
    with pytest.warns(RuntimeWarning, match="log, which now holds trial plays"):
        answer = exact.solve(GAME, logger()[0], SESSION)
    assert answer.mean == pytest.approx(500 - 24 / 19)
    assert "trial plays" in " ".join(str(answer).split())


def test_a_change_that_shows_only_late_has_the_run_played_again():
    def make():
        seen = set()

        def notes_long_runs(player):
            if player.bankroll >= 511:
                seen.add(player.bankroll)
            player.keep("red", 2 if seen else 1)

        return notes_long_runs

    with pytest.warns(RuntimeWarning, match="seen.*showed only late"):
        results = sim.simulate(GAME, make(), SESSION, 20_000, 1)
    assert results.engine == "table"


@pytest.mark.parametrize("way", TABULATED)
def test_settings_that_are_only_read_are_not_memory(way):
    settings = {"stakes": [2, 3]}

    class Reads:
        bets = ["red"]  # noqa: RUF012

        def play(self, player, which=[0]):  # noqa: B006
            player.keep(self.bets[0], settings["stakes"][which[0]])

    def written_out(player):
        player.keep("red", 2)

    def figure(answer):
        answer = answer.summary() if isinstance(answer, sim.Results) else answer
        return getattr(answer, "mean", None) or getattr(answer, "per_event", answer)

    assert figure(TABULATED[way](Reads())) == figure(TABULATED[way](written_out))


def gambler():
    return lambda player: player.keep("red", player.random.randint(1, 9))


def test_a_gambler_is_played_at_the_table_and_each_session_has_luck_of_its_own():
    results = sim.simulate(GAME, gambler(), SESSION, 200, seed=1)
    assert results.engine == "table"
    wagered = results.summary().wagered
    assert wagered == pytest.approx(12 * 5, abs=4 * wagered.stderr)
    # One draw from 1 to 9 has a variance of 80 / 12.
    assert results.wagered.var() == pytest.approx(80, rel=0.4)


@pytest.mark.parametrize("way", [way for way in TABULATED if way != "auto"])
def test_what_must_tabulate_refuses_a_gambler(way):
    with pytest.raises(CasinoError, match=r"player\.random"):
        TABULATED[way](gambler())


def test_a_gamblers_luck_depends_on_the_seed_and_the_session_alone():
    def wagered(n, seed, **options):
        return sim.simulate(GAME, gambler(), SESSION, n, seed, **options).wagered.tolist()

    alone = wagered(40, 1)
    assert wagered(40, 1, workers=2) == wagered(40, 1, engine="table") == alone
    assert wagered(10, 1) == alone[:10]
    assert wagered(40, 2) != alone


def test_a_gamblers_sessions_are_replayed():
    results = sim.simulate(GAME, gambler(), SESSION, 8, seed=1)
    for k in 5, 0, 5:
        assert results.replay(k).final == results.final[k]
        assert sim.replay(GAME, gambler(), SESSION, seed=1, k=k).final == results.final[k]


def test_one_who_seldom_gambles_is_played_as_at_the_table():
    def after_a_zero(player):
        player.keep("red", player.random.randint(2, 9) if player.would_have_won("0") else 1)

    auto, table = (
        sim.simulate(GAME, after_a_zero, SESSION, 60, 1, engine=e) for e in ("auto", "table")
    )
    assert auto.final.tolist() == table.final.tolist()
    assert auto.wagered.max() > 12


def test_a_seeded_live_table_repeats_her_luck_and_keeps_its_spins():
    def played(strategy, seed):
        table = roulette.Table(seed=seed)
        table.add_player("Ann", 500, strategy)
        reports = [table.spin() for _ in range(20)]
        stakes = [done.stake for report in reports for done in report.settlements]
        return [report.event.name for report in reports], stakes

    spins, stakes = played(gambler(), 1)
    assert played(gambler(), 1) == (spins, stakes)
    assert played(None, 1)[0] == spins
    assert played(gambler(), 2)[1] != stakes
    assert len(set(stakes)) > 1
