import json
import random
from pathlib import Path

import pytest
from repeater import Repeater

from casino import craps, roulette
from casino.core import CasinoError
from casino.core.progressions import Martingale

# Saved by each version of the format. Every later release must read them: never make them again.
SAMPLES = Path(__file__).parent / "snapshots"


class FieldTwelve(craps.ThrowBuilder):
    def __init__(self, odds):
        self.odds = odds

    def field(self):
        return craps.OutcomeField(twelve=self.odds)


class OwnRandom(random.Random):
    pass


def play_on(table, count=30):
    return [table.play() for _ in range(count)], table.dumps()


def nets(report):
    return {(done.player, done.bet): done.net for done in report.settlements}


def names(table, count=5):
    return [table.play().event.name for _ in range(count)]


def sample(kind, name):
    return kind.loads((SAMPLES / f"{name}-v1.json").read_bytes())


@pytest.fixture
def text(table, ann):
    ann.keep({"pass": 10, "lay 4": 40, "fire": 1, "all": 1})
    for roll in ("3-3", "4-2", "2-3"):
        table.play(roll)
    ann.bet("hard 8", 2)
    ann.set_working("lay 4", False)
    return table.dumps()


def test_a_restored_table_plays_on_identically(table, text):
    twin = craps.Table.loads(text)
    assert (twin.game, twin.report, twin.dumps()) == (table.game, table.report, text)
    assert play_on(twin) == play_on(table)


@pytest.mark.parametrize("kind", [craps.Table, roulette.Table])
def test_so_does_an_empty_one(kind):
    table = kind()
    assert play_on(kind.loads(table.dumps())) == play_on(table)


def test_a_restored_player_can_undo_and_repeat(text):
    ann = craps.Table.loads(text).players["Ann"]
    ann.undo()
    ann.undo()
    assert (list(ann.bets), ann.is_working("lay 4")) == (["lay 4", "fire", "all"], True)
    with pytest.raises(CasinoError, match="pass can be bet only on a come-out"):
        ann.repeat_bets()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_snapshot_saved_again_by_a_windows_editor_reads_the_same(text, encoding):
    tidied = json.dumps(json.loads(text), indent=4).replace("\n", "\r\n")
    assert craps.Table.loads(tidied.encode(encoding)).dumps() == text
    assert craps.Table.loads("\ufeff" + tidied).dumps() == text


def test_a_strategy_is_passed_again_and_reads_the_last_report(table, ann):
    ann.strategy = Martingale("field", 10)
    table.roll(2, 3)
    table.roll(2, 3)
    text = table.dumps()
    with pytest.raises(CasinoError, match=r"strategy of 'Ann'.*strategies="):
        craps.Table.loads(text)
    twin = craps.Table.loads(text, strategies={"Ann": ann.strategy})
    assert nets(twin.roll(1, 2)) == {("Ann", "field"): 40}
    assert craps.Table.loads(text, strategies={"Ann": None}).roll().settlements == ()


def test_a_strategy_for_nobody_is_refused(text):
    with pytest.raises(CasinoError, match="no player in the snapshot is called 'Anne'"):
        craps.Table.loads(text, strategies={"Anne": Martingale("field", 10)})


@pytest.mark.parametrize(
    ("option", "make"),
    [("builder", FieldTwelve), ("extra_bets", lambda odds: [Repeater("twice", 2, 2, odds)])],
)
def test_a_games_own_code_is_passed_again_and_must_be_the_same(option, make):
    table = craps.Table(craps.Game(**{option: make(3)}))
    text = table.dumps()
    with pytest.raises(CasinoError, match=f"{option}: pass game="):
        craps.Table.loads(text)
    for other in craps.Game(), craps.Game(**{option: make(4)}):
        with pytest.raises(CasinoError, match=f"differs .* {option}"):
            craps.Table.loads(text, game=other)
    twin = craps.Table.loads(text, game=craps.Game(**{option: make(3)}))
    assert play_on(twin) == play_on(table)


def test_a_game_with_other_rules_is_refused(text):
    with pytest.raises(CasinoError, match=r"differs .* minimum"):
        craps.Table.loads(text, game=craps.Game(chip=1, minimum=5, maximum=500))


@pytest.mark.parametrize(
    "slip", [{"game": craps.Game}, {"game": "craps"}, {"strategies": [Martingale("field", 10)]}]
)
def test_a_wrong_argument_is_not_blamed_on_the_snapshot(text, slip):
    with pytest.raises(CasinoError, match=f"^{next(iter(slip))}"):
        craps.Table.loads(text, **slip)


def test_a_random_source_of_ones_own_is_passed_again():
    text = craps.Table(rng=OwnRandom(1)).dumps()
    with pytest.raises(CasinoError, match="pass rng="):
        craps.Table.loads(text)
    assert names(craps.Table.loads(text, rng=OwnRandom(2))) == names(craps.Table(seed=2))


def test_the_systems_randomness_is_saved_as_no_stream_and_loads_fresh():
    table = craps.Table(rng=random.SystemRandom())
    text = table.dumps()
    assert text == craps.Table(rng=random.SystemRandom()).dumps() == craps.Table.loads(text).dumps()
    assert names(craps.Table.loads(text), 30) != names(craps.Table.loads(text), 30)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: text.replace('"bankroll": "', '"bankroll": "9'), "damaged"),
        (lambda text: text.replace('"players"', '"people"'), "damaged"),
        (lambda text: text.replace('"version": 2', '"version": "two"'), "damaged"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3, newer.*upgrade"),
        (lambda text: "", "not a snapshot"),
        (lambda text: "[1, 2]", "not a snapshot"),
        (lambda text: '{"name": "a-package", "version": 3}', "not a snapshot"),
        (lambda text: b"\x89PNG\r\n\x1a\n\xff", "not a snapshot"),
        (lambda text: "[" * 100_000, "not a snapshot"),
        (lambda text: json.loads(text), "is text"),
        (lambda text: text + " " * 20_000_000, "limited to 20,000,000 characters"),
        (lambda text: roulette.Table().dumps(), "of 'roulette', not of craps"),
    ],
)
def test_a_damaged_foreign_or_newer_snapshot_gets_a_clear_error(text, spoil, message):
    with pytest.raises(CasinoError, match=message):
        craps.Table.loads(spoil(text))


def test_the_version_1_craps_sample_holds_its_table():
    table = sample(craps.Table, "craps")
    ann, bob = table.players.values()
    assert table.game == craps.Game(
        minimum=5, odds=(2, 2, 2.5), commission_on_win=(4, 10), payouts={"field 12": 3}
    )
    assert (table.point, table.report.number, table.house) == (4, 4, -10)
    assert ann.bets == {
        "pass": 10,
        "pass odds": 20,
        "come 9": 5,
        "place 8": 12,
        "buy 5": 20,
        "fire": 1,
        "small": 2,
    }
    assert (ann.bankroll, ann.equity, ann.is_working("place 8")) == (439, 510, False)
    assert [done.bet for done in ann.settlements] == ["come"]
    assert (str(bob.bankroll), bob.bets) == ("50.25", {"dont pass": 10, "lay 10": 40})
    ann.undo()
    assert "pass odds" not in ann.bets


def test_version_1_gives_the_dice_to_the_first_player_and_remembers_one_roll():
    table = sample(craps.Table, "craps")
    assert (table.shooter.name, table.recent) == ("Ann", (table.report.event,))


def test_the_version_2_sample_holds_its_people():
    table = craps.Table.loads((SAMPLES / "craps-v2.json").read_bytes())
    ann, bob, cy = table.players.values()
    assert [throw.name for throw in table.recent] == ["2-2", "4-3", "5-1"]
    assert (table.shooter, bob.bankroll, cy.bankroll) == (bob, 100, 100)
    assert (ann.left, ann.bankroll, ann.bets) == (True, 0, {"pass": 10})
    table.roll(3, 4)
    assert (table.shooter, list(table.players), table.house) == (cy, ["Bob", "Cy"], 10)


def test_the_version_1_craps_sample_plays_on():
    assert names(sample(craps.Table, "craps")) == ["4-3", "2-4", "5-2", "1-4", "1-5"]
    table = sample(craps.Table, "craps")
    for roll in ("1-1", "1-2"):
        table.play(roll)
    # The 6 and the 4 had shown for small, and the 6 had been made for fire.
    assert nets(table.play("2-3")) == {("Ann", "buy 5"): 29, ("Ann", "small"): 60}
    for roll in ("2-2", "4-4", "4-4", "5-5", "5-5", "3-3"):
        table.play(roll)
    assert nets(table.play("3-4"))["Ann", "fire"] == 24


def test_the_version_1_roulette_sample_holds_its_table():
    table = sample(roulette.Table, "roulette")
    ann, bob = table.players.values()
    assert table.game == roulette.Game(
        wheel="european", zero_rule="en prison", chip="0.5", inside_maximum=50, weights={17: 2}
    )
    assert (table.report.number, table.report.event.name, table.house) == (2, "0", -15)
    assert (ann.bankroll, ann.bets) == (200, {"split 17-20": 1, "prison red": 10, "voisins": 9})
    assert (bob.left, bob.bankroll, bob.bets) == (True, 75, {"prison even": 20})
    ann.repeat_bets()
    assert (ann.bets["red"], ann.bets["voisins"]) == (10, 9)


def test_the_version_1_roulette_sample_plays_on():
    assert names(sample(roulette.Table, "roulette")) == ["5", "17", "20", "19", "4"]
    assert nets(sample(roulette.Table, "roulette").spin(7)) == {
        ("Ann", "split 17-20"): -1,
        ("Ann", "prison red"): 0,
        ("Ann", "voisins"): 9,
        ("Bob", "prison even"): -20,
    }
