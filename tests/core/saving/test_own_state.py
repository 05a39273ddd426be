import itertools
import logging
import random
import threading
from collections import Counter, deque

import pytest

from casino import craps
from casino.core import BadValue


class Shoe(craps.Dice):
    cards = None

    def draw(self):
        if not self.cards:
            self.cards = list(self.ways)
            self.rng.shuffle(self.cards)
        return self.cards.pop()


class Deck:
    def __init__(self, rng):
        self.rng = rng
        self.cards = deque()

    def deal(self):
        if not self.cards:
            self.cards.extend(self.rng.sample(range(1, 7), 6))
        return self.cards.popleft()


class Dealt(craps.Dice):
    def __init__(self, **options):
        super().__init__(**options)
        self.deck = Deck(self.rng)

    def draw(self):
        return self.get_throw(self.deck.deal(), self.deck.deal())


class Dwindling(craps.Dice):
    def draw(self):
        throw = super().draw()
        self.load([way for way in self.ways if way is not throw] or self.throws)
        return throw


class Watched(craps.Dice):
    def __init__(self, **options):
        super().__init__(**options)
        self.lock = threading.Lock()
        self.logger = logging.getLogger("dice")
        self.on_roll = lambda: None
        self.seen = Counter()
        self.drift = random.Random()
        self.heat = 0.1

    def draw(self):
        self.heat += self.drift.random()
        self.seen[int(self.heat)] += 1
        return self.ways[(int(self.heat * 100) + len(self.seen)) % 36]


def table_with(randomizer):
    return type("OwnTable", (craps.Table,), {"randomizer_class": randomizer})(seed=1)


def events(table, count):
    return [table.roll().event.name for _ in range(count)]


@pytest.mark.parametrize("randomizer", [Shoe, Dealt, Dwindling, Watched])
def test_a_loaded_table_deals_the_same_cards(randomizer):
    table = table_with(randomizer)
    events(table, 4)
    loaded = type(table).loads(table.dumps())
    assert events(loaded, 80) == events(table, 80)


def test_an_iterator_is_refused_with_what_to_write():
    table = table_with(Shoe)
    table.dice.script = itertools.cycle([1, 2])
    with pytest.raises(BadValue, match=r"Shoe\.script.*plain data.*__getstate__"):
        table.dumps()


def test_an_object_that_would_be_lost_is_named_unless_getstate_drops_it():
    class Forgetful(Shoe):
        def __getstate__(self):
            return {name: value for name, value in super().__getstate__().items() if name != "deck"}

    table = table_with(Shoe)
    table.dice.deck = Deck(None)
    with pytest.warns(RuntimeWarning, match=r"Shoe\.deck"):
        table.dumps()
    table = table_with(Forgetful)
    table.dice.deck = Deck(None)
    assert "deck" not in table.dumps()


def test_a_table_without_the_shoe_warns():
    table = table_with(Shoe)
    table.roll()
    with pytest.warns(RuntimeWarning, match="Shoe"):
        craps.Table.loads(table.dumps())
