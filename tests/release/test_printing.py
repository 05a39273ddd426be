"""All that is public prints readably, and a release's results gain the later reports."""

import pickle
import sys
from enum import Enum
from importlib import import_module
from inspect import isclass
from pathlib import Path
from typing import Protocol

import pytest

from casino import core, craps, exact, history, roulette, search, sim

from . import samples
from .records import FIRST_RELEASE, public_values
from .test_saved import stored

sys.path.append(str(Path(__file__).parents[2] / "docs/_ext"))
api_checks = import_module("api_checks")

LONGEST_LINE = 500


def opened(name):
    return pickle.loads(stored(FIRST_RELEASE, f"{name}.pickle"))


def one_spin(stake):
    red = roulette.strategies.FixedBets({"red": stake})
    return roulette.Game(), red, core.Session(bankroll=9, events=1)


def within(things):
    """These objects, and all of ours that they lead to by public attributes."""
    found, queue = {}, list(things)
    for thing in queue:
        if id(thing) in found or isinstance(thing, type):
            continue
        ours = type(thing).__module__.startswith("casino.")
        found[id(thing)] = thing if ours else [thing]
        if isinstance(thing, dict):
            queue += [*thing, *thing.values()]
        elif isinstance(thing, list | tuple | frozenset):
            queue += thing
        if ours and not isinstance(thing, Enum | float):
            try:
                queue += [getattr(thing, name) for name in public_values(thing)]
            except core.CasinoError:
                continue
    return [thing for thing in found.values() if not isinstance(thing, list)]


def test_nothing_public_prints_as_one_long_line_or_as_an_address(logs):
    saved = samples.everything(logs)
    costs, game = saved["answer/counted"].by_bet(), craps.Game()
    (logs / "tally.csv").write_text("".join(f"{total},20\n" for total in range(2, 13)))
    # A picture is text, and prints as any long string does.
    del saved["picture/wheel"]
    things = within(
        [
            *saved.values(),
            *samples.instances(logs),
            history.read_counts(logs / "tally.csv", game),
            *(costs, saved["player/Ann"].legal_bets(), exact.bet_odds(game, "fire")),
            *(game.bet("pass").win(1), craps.ThrowBuilder(), roulette.BinBuilder()),
            game.make_felt(game.first_state, None),
            search.sweep(one_spin, {"stake": [1, 2]}, n=2),
            sim.simulate(*one_spin(1), n=2).study(),
            sim.simulate(*one_spin(1), n=2).trip(days=2),
            search.bankroll_needed(*one_spin(1)[:2], events=1, risk=0.5, n=20),
            *(core.CasinoError("no"), exact.TooLarge("no")),
            search.best_play(roulette.Game(), core.Session(bankroll=5, target=9), "red", 1),
        ]
    )
    for text in map(repr, things):
        assert max(map(len, text.splitlines())) <= LONGEST_LINE, text
        assert " at 0x" not in text

    # Every class has a sample here, but for interfaces, and strategies, which share one repr.
    modules = api_checks.public_modules()
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    classes = {each for each in exported if isclass(each)}
    unmet = classes - {kind for each in things for kind in type(each).__mro__}
    assert not [kind for kind in unmet if not {Protocol, core.Strategy} & set(kind.__mro__)]


def test_a_strategy_with_many_bets_is_named_on_one_line():
    spread = roulette.strategies.FixedBets({f"straight {n}": 1 for n in range(37)})
    answer = exact.solve(roulette.Game(), spread, core.Session(bankroll=99, events=1))
    assert "\n" not in answer.strategy


@pytest.mark.parametrize("name", ["results/numpy", "results/summary only"])
def test_old_results_give_their_costs(name):
    assert opened(name).by_bet()["pass"].edge == pytest.approx(7 / 495)


def test_an_old_answer_says_to_solve_again():
    with pytest.raises(core.CasinoError, match="solve it again"):
        opened("answer/counted").by_bet()


def test_an_old_long_run_and_odds_table_print_in_full():
    assert "(exactly 1/165)" in str(opened("value/LongRun"))
    assert opened("odds/craps").rows()[-1][-1] == "1.35"
