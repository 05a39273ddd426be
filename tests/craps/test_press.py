import attrs
import pytest

from casino import craps, sim
from casino.core import BadValue, Session
from casino.core.strategy import Together
from casino.craps.strategies import PassLine, Press


def after_each(table, strategy, *totals):
    """The stakes on the 6 and the 8 after each roll, once the point is 4."""
    ann, seen = table.add_player("Ann", 1000, strategy), []
    table.rolls(4)
    for total in totals:
        # A strategy plays before a roll, so throw a 3 to see its answer to the last one.
        table.rolls(total, 3)
        seen.append((ann.bets.get("place 6", 0), ann.bets.get("place 8", 0)))
    return seen


@pytest.mark.parametrize(
    ("schedule", "options", "stakes"),
    [
        (["collect", "unit"], {}, [(18, 18), (18, 18), (24, 18), (30, 18), (30, 24)]),
        (["collect", "full"], {"repeat": True}, [(18, 18), (18, 18), (36, 18), (36, 18), (36, 36)]),
        (["collect", 30], {"together": True}, [(18, 18), (18, 30), (30, 30), (30, 30), (30, 30)]),
        (["power"], {"up_to": 100}, [(36, 18), (36, 36), (78, 36), (96, 36), (96, 78)]),
        ([6, "down"], {}, [(6, 18), (6, 6), (0, 6), (0, 6), (0, 0)]),
    ],
)
def test_each_hit_takes_a_step(table, schedule, options, stakes):
    assert after_each(table, Press({6: 18, 8: 18}, schedule, **options), 6, 8, 6, 6, 8) == stakes


def test_a_new_shooter_starts_again_and_the_memory_is_as_it_was(table):
    system = Press({6: 18, 8: 18}, ["full", "down"])
    assert after_each(table, system, 6, 8, 8, 7, 4)[2:] == [(36, 0), (0, 0), (18, 18)]
    assert table.players["Ann"].strategy == system


def test_a_spread_stands_for_its_numbers():
    by_hand = Press({4: 15, 5: 15, 6: 18, 8: 18, 9: 15, 10: 15}, ["unit"])
    assert Press({"across": 96}, ["unit"]) == by_hand
    assert Press(craps.Game().spread("across", 96), ["unit"]) == by_hand


@pytest.mark.parametrize(
    ("amounts", "schedule", "message"),
    [
        ({6: 6}, ["colect"], "did you mean 'collect'"),
        ({6: 6}, "full", "a list of steps"),
        ({6: 6}, [-6], "more than 0"),
        ({7: 6}, ["full"], "by number"),
        ({"inside": 45}, ["full"], "22 parts"),
        ({"inside": 44, 6: 6}, ["full"], "the 6 twice"),
    ],
)
def test_mistakes_are_named(amounts, schedule, message):
    with pytest.raises(BadValue, match=message):
        Press(amounts, schedule)


def test_its_independent_parts_play_as_it_does_even_when_short():
    whole = PassLine(5) + Press({"across": 64}, ["collect", "power", 30, "half", "down"])
    parts = whole.independent_parts()
    assert len(parts) == 7
    session = Session(bankroll=110, events=60)
    finals = [
        list(sim.simulate(craps.Game(), each, session, 40, 1, engine=engine).final)
        for each, engine in [(whole, "table"), (Together(parts), "table"), (whole, "auto")]
    ]
    assert finals[0] == finals[1] == finals[2]


def test_numbers_that_may_depend_on_each_other_are_one_part():
    @attrs.frozen
    class Mine(Press):
        def play(self, player):
            return None if len(player.bets) > 1 else super().play(player)

    for system in Press({6: 6, 8: 6}, ["full"], together=True), Mine({6: 6, 8: 6}, ["full"]):
        assert system.independent_parts() == (system,)
