"""The scorecard at a live table, against sums kept by hand."""

import inspect
import json
import pickle
from copy import deepcopy
from decimal import Decimal
from random import Random

import attrs
import pytest

from casino import craps, roulette
from casino.core import BadValue, BetRefused, CasinoError, Result
from casino.core._dealer import event_log, state
from casino.core._saving.digests import digest

HOUSES = {
    "craps": (
        craps.Table,
        craps.Game(),
        {"pass": 10, "come": 10, "inside": 44, "field": 10, "buy 4": 20, "hardways": 4},
        ["pass", "don't pass", "come", "inside", "place 6", "hard 8", "hardways", "any 7"],
    ),
    "roulette": (
        roulette.Table,
        roulette.Game(wheel="european", zero_rule="la partage"),
        {"red": 10, "dozen 1": 10, "straight 17": 5},
        ["red", "dozen 1", "straight 17", "straight 0", "voisins"],
    ),
}


class ByHand:
    """A player's scorecard, from the table's reports and every past result."""

    def __init__(self, game, names):
        self.game = game
        self.spreads = game.make_spreads()
        self.nets = [0]
        self.hand = []
        self.results = {name: [] for name in names}

    def members(self, name):
        return self.spreads.get(name, [name])

    def record(self, report, player):
        self.nets.append(self.nets[-1] + sum(each.net for each in player.settlements))
        won = {name for name in self.results if player.won(name)}
        self.hand.append((self.nets[-1] - self.nets[-2], won))
        if report.hand_ended:
            self.hand = []
        for name, results in self.results.items():
            bets = map(self.game.bet, self.members(name))
            decisions = [bet.settle(report.event, report.before) for bet in bets]
            found = {decision.result for decision in decisions if decision}
            results.append("W" if Result.WIN in found else "L" if Result.LOSE in found else "-")

    def check(self, player, name):
        assert player.net == self.nets[-1]
        assert player.behind == max(self.nets) - self.nets[-1]
        results = "".join(self.results[name])
        assert player.misses(name) == len(results.split("W")[-1])
        assert player.misses(name, up_to=3) == min(len(results.split("W")[-1]), 3)
        decided = results.replace("-", "")
        streak = len(decided.split("L")[-1]) - len(decided.split("W")[-1])
        assert player.streak(name) == streak
        assert player.streak(name, up_to=2) == sorted([-2, streak, 2])[1]
        if self.game.has_shooter:
            assert player.hand_net == sum(net for net, _ in self.hand)
            assert player.hits(name) == sum(name in won for _, won in self.hand)


@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("seed", range(3))
def test_the_scorecard_agrees_with_sums_kept_by_hand(house, seed, monkeypatch):
    monkeypatch.setattr(state, "COMPACT_EVERY", 37)
    kind, game, stakes, names = HOUSES[house]
    rng = Random(seed)
    table = kind(game, seed)
    cards = {}
    restarts = [
        lambda: kind.loads(table.dumps()),
        lambda: pickle.loads(pickle.dumps(table)),
        lambda: deepcopy(table),
    ]
    for number in range(400):
        if number in (0, 45, 220):
            table.add_player(f"P{number}", 10_000)
            cards[f"P{number}"] = ByHand(game, names)
        for player in table.players.values():
            player.keep(*rng.choice(list(stakes.items())))
            if rng.random() < 0.1:
                player.buy_chips(50)
                rng.choice([player.undo, lambda player=player: player.cash_out(20)])()
        report = table.play()
        for name, card in cards.items():
            card.record(report, table.players[name])
        if rng.random() < 0.03:
            table = rng.choice(restarts)()
        for name, card in cards.items():
            # Some names go unasked for a long while.
            card.check(table.players[name], rng.choices(names, range(1, len(names) + 1))[0])


def test_a_forfeit_is_a_loss(table, ann):
    ann.bet("pass", 10)
    table.play((2, 2))
    ann.leave(forfeit=True)
    assert (ann.net, ann.hand_net, ann.behind) == (-10, -10, 10)


def test_a_player_who_was_away_keeps_her_net_and_counts_events_afresh():
    table = roulette.Table()
    ann = table.add_player("Ann", 100)
    ann.bet("red", 10)
    table.play("2")
    ann.leave()
    table.play("2")
    ann.rejoin()
    table.play("2")
    assert (ann.net, ann.misses("red"), ann.streak("black")) == (-10, 1, 1)


def test_the_log_of_a_long_game_stays_short(monkeypatch):
    monkeypatch.setattr(state, "COMPACT_EVERY", 100)
    table = roulette.Table(seed=1)
    table.add_player("Ann", 100)
    for _ in range(3000):
        table.play()
    # Between two last occurrences there is one run for each pocket, at the most.
    log = table._table_state.log
    assert len(log.runs) + len(log.latest) <= 38 * 39 // 2


def test_a_loaded_table_goes_on_to_the_same_snapshot():
    table = craps.Table(seed=1)
    table.add_player("Ann", 100)
    for _ in range(300):
        table.play()
    loaded = craps.Table.loads(table.dumps())
    for _ in range(300):
        table.play()
        loaded.play()
    assert loaded.dumps() == table.dumps()


def test_the_log_is_limited_where_states_never_repeat(monkeypatch):
    @attrs.frozen
    class Counting(roulette.Game):
        first_state = 0

        def next_state(self, state, event):
            return state + 1

    monkeypatch.setattr(event_log, "MOST_RUNS", 10)
    table = roulette.Table(Counting())
    table.add_player("Ann", 100)
    for _ in range(25):
        table.play("2")
    loaded = roulette.Table.loads(table.dumps(), game=table.game)
    assert loaded.players["Ann"].misses("red") == 10


def resealed(table, change):
    body = json.loads(table.dumps())
    del body["checksum"]
    change(body)
    return json.dumps({**body, "checksum": digest(body)})


def test_a_snapshot_with_no_scorecard_starts_from_zero(table, ann):
    ann.bet("field", 10)
    table.play((3, 3))

    def drop(body):
        del body["log"], body["players"][0]["scorecard"]

    loaded = craps.Table.loads(resealed(table, drop)).players[ann.name]
    assert (loaded.net, loaded.behind, loaded.misses("field")) == (0, 0, 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda body: body["players"][0]["scorecard"].update(net="much"),
        lambda body: body["players"][0]["scorecard"].update(behind="-1"),
        lambda body: body["players"][0]["scorecard"].update(events=-1),
        lambda body: body["players"][0]["scorecard"].update(hand_wins=[[["red"], 1]]),
        lambda body: body["players"][0].pop("scorecard"),
        lambda body: body["log"].update(times=[0]),
        lambda body: body["log"].update(times=[]),
        lambda body: body["log"].update(runs=[-1]),
        lambda body: body["log"].update(kinds=[[None, ["7-7", 0]]]),
    ],
)
def test_a_damaged_scorecard_is_refused(table, ann, change):
    table.play((3, 3))
    with pytest.raises(BadValue):
        craps.Table.loads(resealed(table, change))


def test_roulette_has_no_counts_for_a_hand():
    ann = roulette.Table().add_player("Ann", 100)
    with pytest.raises(CasinoError, match=r"player\.net, or player\.streak"):
        ann.hits("red")
    with pytest.raises(CasinoError, match="each spin is a hand"):
        _ = ann.hand_net
    assert "net" in dict(inspect.getmembers(ann))


@pytest.mark.parametrize(
    "name", ["net", "hand_net", "behind", "hits", "misses", "streak", "fit", "note"]
)
def test_a_strategy_may_keep_its_own_value_under_any_of_the_names(ann, name):
    setattr(ann, name, 3)
    assert getattr(ann, name) == 3


def test_bad_questions_are_refused(ann):
    with pytest.raises(BadValue, match="up_to"):
        ann.misses("field", up_to=2.5)
    with pytest.raises(BetRefused, match="feild"):
        ann.streak("feild")
    with pytest.raises(BadValue, match="label"):
        ann.note(7)


@pytest.mark.parametrize(
    ("name", "amount", "stake"),
    [
        ("place 6", 31.5, 30),
        ("place 6", 0, 12),
        ("place 6", 9999, 498),
        ("field", Decimal("17.9"), 17),
        ("inside", 100, 88),
        ("inside", 1, 44),
        ("pass odds", 30, 0),
    ],
)
def test_fit_gives_whole_units_within_the_limits(name, amount, stake):
    ann = craps.Table(craps.Game(minimum=10, maximum=500)).add_player("Ann", 5)
    assert ann.fit(name, amount) == stake


def test_fit_holds_odds_to_what_the_line_bet_allows():
    table = craps.Table()
    ann = table.add_player("Ann", 100)
    ann.bet("pass", 10)
    table.play((2, 3))
    assert (ann.fit("pass odds", 25), ann.fit("pass odds", 99)) == (24, 40)


def test_a_pocket_has_a_number_a_dozen_and_a_column():
    game = roulette.Game(wheel="triple zero")
    found = {event.name: (event.number, event.dozen, event.column) for event in game.events}
    assert found["17"] == (17, 2, 2)
    assert found["12"] == (12, 1, 3)
    assert found["25"] == (25, 3, 1)
    assert found["0"] == (0, None, None)
    assert found["00"] == found["000"] == (None, None, None)


def test_a_users_bin_keeps_its_own_meaning_of_those_names():
    class Lettered(roulette.Bin):
        def __init__(self, pocket):
            object.__setattr__(self, "column", "B")

    assert (Lettered(17).column, Lettered(17).dozen) == ("B", 2)
