"""A third game, written outside the package against core alone: the manual's chuck-a-luck."""

import pickle
from fractions import Fraction
from itertools import product

import pytest
from chuck_a_luck import ChuckALuck

from casino.core import CasinoError, Limits, Table
from casino.core.progressions import Martingale


@pytest.fixture
def table():
    return Table(ChuckALuck(chip=1, minimum=2, maximum=100), seed=1)


def test_equal_events_add_up_to_one_weight():
    game = ChuckALuck()
    assert (len(game.events), sum(game.events.values())) == (56, 216)
    assert [game.events[game.event(name)] for name in ("1-1-1", "1-1-2", "1-2-3")] == [1, 3, 6]


@pytest.mark.parametrize(
    ("shake", "net"), [("1-2-3", -5), ("1-2-4", 5), ("1-4-4", 10), ("4-4-4", 15)]
)
def test_a_number_pays_once_for_each_die_that_shows_it(table, ann, shake, net):
    ann.bet("single 4", 5)
    table.play(shake)
    assert ann.bankroll == 200 + net


@pytest.mark.parametrize(
    ("bet", "edge"),
    [("single 6", "17/216"), ("triple", "5/36"), ("big", "1/36"), ("small", "1/36")],
)
def test_its_bets_have_their_published_edges(table, ann, bet, edge):
    ann.buy_chips(1000)
    for faces in product(range(1, 7), repeat=3):
        ann.bet(bet, 2)
        table.play("-".join(map(str, sorted(faces))))
    assert Fraction(table.house) / (2 * 216) == Fraction(edge)


def test_it_gets_limits_refusals_and_reports_for_free(table, ann, refused):
    assert list(ann.legal_bets().values()) == [Limits(2, 100, 1)] * 9
    assert "did you mean 'triple'" in str(refused(ann.bet, "tripel", 5))
    ann.bet("triple", 2)
    assert str(table.play("2-2-2")) == "Shake 1: 2-2-2\n  Ann: triple for 2 wins 60"


def test_it_gets_every_games_options_and_rules_files_for_free():
    game = ChuckALuck(payouts={"triple": 33}, excluded=["big"], weights={"6-6-6": 10**9})
    table = Table(ChuckALuck.from_toml(game.to_toml()), seed=1)
    ann = table.add_player("Ann", 10)
    assert (table.game, ann.refusal("big", 1).reason) == (game, "unknown_bet")
    ann.bet("triple", 1)
    assert (table.play().event.name, ann.bankroll) == ("6-6-6", 43)


def test_it_gets_progressions_snapshots_and_pickling_for_free(table, ann):
    ann.strategy = Martingale("big", 5)
    table.play("1-1-2")
    table.play("6-6-6")
    text, strategies = table.dumps(), {"Ann": ann.strategy}
    with pytest.raises(CasinoError, match="pass game="):
        Table.loads(text, strategies=strategies)
    twins = [Table.loads(text, game=table.game, strategies=strategies)]
    twins.append(pickle.loads(pickle.dumps(table)))
    reports = [table.play() for _ in range(20)]
    assert reports[0].settlements[0].stake == 20
    for twin in twins:
        assert [twin.play() for _ in range(20)] == reports


@pytest.mark.parametrize("total", [1, 10**12])
def test_the_weights_may_add_up_to_anything_from_one_to_a_trillion(total):
    first, *others = ChuckALuck().events
    game = ChuckALuck(weights={first.name: total} | {event.name: 0 for event in others})
    assert sum(game.events.values()) == total
