import random
import threading

import pytest

from casino import craps, roulette
from casino.core import CasinoError


def events(table, count=30):
    return [table.play().event.name for _ in range(count)]


class Rising:
    def __init__(self):
        self.stakes = []

    def play(self, player):
        self.stakes.append(len(self.stakes) + player.random.randint(1, 5))
        player.keep("field", self.stakes[-1])


class Shoe(craps.Dice):
    cards = None

    def draw(self):
        if not self.cards:
            self.cards = [1, 2, 3, 4, 5, 6] * 4
            self.rng.shuffle(self.cards)
        return self.get_throw(self.cards.pop(), self.cards.pop())


class ShoeTable(craps.Table):
    randomizer_class = Shoe


@pytest.mark.parametrize("kind", [craps.Table, roulette.Table, ShoeTable])
def test_a_copy_throws_what_its_table_would(kind):
    table = kind(seed=1)
    table.play()
    twin = table.copy()
    assert type(twin) is kind
    assert events(twin) == events(table)


@pytest.mark.parametrize("rng", [random.Random, random.SystemRandom])
@pytest.mark.parametrize("seed", [0, 7])
def test_a_seeded_copy_throws_what_a_new_table_would(rng, seed):
    assert events(craps.Table(rng=rng()).copy(seed)) == events(craps.Table(seed=seed))


def test_a_copy_of_the_systems_randomness_stays_secret():
    twin = craps.Table(rng=random.SystemRandom()).copy()
    assert type(twin.randomizer.rng) is random.SystemRandom


def test_a_source_of_your_own_is_copied_with_its_attributes():
    class Scripted(random.Random):
        def __init__(self, numbers):
            self.numbers = list(numbers)

        def randrange(self, stop):
            return self.numbers.pop()

    table = craps.Table(rng=Scripted((0, 35)))
    assert events(table.copy(), 2) == events(table, 2) == ["6-6", "1-1"]


def test_play_at_a_copy_leaves_the_table_alone_and_goes_as_it_would():
    table = craps.Table(seed=3)
    table.add_player("Ann", 10_000, Rising())
    bob = table.add_player("Bob", 100)
    events(table)
    bob.bet("hard 8", 5)
    bob.misses("field")
    before = table.dumps()

    def go_on(table):
        table.players["Bob"].undo()
        table.add_player("Cy", 5)
        table.pass_dice()
        events(table)
        return table.players["Bob"].misses("field"), table.dumps()

    twin = table.copy()
    assert twin.dumps() == before
    at_the_copy = go_on(twin)
    assert table.dumps() == before
    assert go_on(table) == at_the_copy


def test_your_own_attributes_refer_to_the_copy():
    table = craps.Table()
    ann = table.add_player("Ann", 100, Rising())
    ann.strategy.table = table
    ann.drinks = ["tea"]
    table.regulars = [ann]
    twin = table.copy()
    (copied,) = twin.regulars
    assert copied is twin.players["Ann"]
    assert copied.strategy.table is twin
    copied.drinks.append("gin")
    assert (ann.drinks, copied.drinks) == (["tea"], ["tea", "gin"])


def test_what_cannot_be_copied_is_named():
    table = craps.Table()
    table.add_player("Ann", 100, Rising()).strategy.lock = threading.Lock()
    with pytest.raises(CasinoError, match=r"strategy of Ann cannot be copied.*lock"):
        table.copy()
