import attrs
import pytest

from casino.core import CasinoError, Strategy
from casino.core.progressions import Flat


@attrs.frozen
class Doubler(Strategy):
    stake: int = 10

    def play(self, player):
        stake = self.stake
        for done in player.settlements:
            stake = 2 * stake if done.result == "lose" else 10
        player.keep("field", stake)
        return attrs.evolve(self, stake=stake)


def pass_line(player):
    return player.keep("pass", 10)


def test_a_function_bets_at_the_start_of_each_roll_and_what_it_returns_is_ignored(table):
    ann = table.add_player("Ann", 100, strategy=pass_line)
    assert ann.bets == {}
    table.roll(3, 4)
    table.roll(5, 6)
    assert (ann.bankroll, ann.bets, ann.strategy) == (120, {}, pass_line)


def test_a_strategy_remembers_in_its_next_self_and_leaks_nothing(table):
    doubler = Doubler()
    ann = table.add_player("Ann", 100, doubler)
    for _ in range(3):
        table.roll(3, 4)
    assert (ann.bankroll, ann.strategy, doubler) == (100 - 10 - 20 - 40, Doubler(40), Doubler(10))


def test_the_parts_of_a_sum_play_left_to_right_and_either_may_be_a_function(table):
    field = Flat("field", 10)
    table.add_player("Ann", 10, pass_line + field)
    table.add_player("Bob", 10, field + pass_line)
    assert [done.bet for done in table.roll(3, 4).settlements] == ["pass", "field"]


def test_each_part_of_a_sum_keeps_its_memory(table, ann):
    ann.strategy = Flat("place 6", 12) + Doubler()
    table.roll(2, 3)
    table.roll(2, 3)
    assert ann.strategy == Flat("place 6", 12) + Doubler(20)


def test_a_sum_is_a_value_however_it_is_bracketed():
    a, b = Flat("field", 10), Doubler()
    assert len({(a + b) + pass_line, a + (b + pass_line)}) == 1
    assert repr(a + pass_line) == "Flat('field', stake=10) + pass_line"


def test_a_strategy_that_leaves_takes_its_bets_and_plays_no_more(table, ann):
    ann.strategy = Flat("big 6", 10) + (lambda player: player.leave()) + Flat("field", 10)
    assert table.roll(3, 4).settlements == table.roll(3, 4).settlements == ()
    assert (ann.left, ann.bankroll) == (True, 200)


def test_a_strategy_cannot_undo_what_was_done_by_hand(table, ann, refused):
    ann.bet("field", 10)
    ann.strategy = lambda player: player.undo()
    assert refused(table.roll).reason == "no_such_bet"


@pytest.mark.parametrize(
    "action",
    [
        lambda player: player.buy_chips(10),
        lambda player: player.repeat_bets(),
        lambda player: player.leave(forfeit=True),
        lambda player: setattr(player, "strategy", None),
    ],
)
def test_some_things_are_done_only_by_hand(table, ann, action):
    ann.strategy = action
    with pytest.raises(CasinoError, match="a strategy cannot"):
        table.roll()


@pytest.mark.parametrize(
    ("strategy", "message"),
    [(Doubler, "is a class"), ("pass", "a function or a Strategy")],
)
def test_a_strategy_is_checked_on_entry(table, strategy, message):
    with pytest.raises(CasinoError, match=message):
        table.add_player("Ann", 100, strategy)
    with pytest.raises(CasinoError, match=message):
        Doubler() + strategy
    assert table.players == {}


def test_its_next_self_is_checked_too(table, ann):
    class Chatty(Strategy):
        def play(self, player):
            return player.keep("field", 10)

    ann.strategy = Chatty()
    with pytest.raises(CasinoError, match="must return a Strategy or None"):
        table.roll()
