"""What holds at any table, under any house's rules, whatever the players do."""

from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from casino import craps, roulette
from casino.core import BetRefused


def houses(kind, **own):
    shared = {"chip": ["0.01", "0.5", 1], "minimum": [None, 5], "maximum": [None, 10, 100]}
    options = {name: st.sampled_from(values) for name, values in (shared | own).items()}
    return st.builds(kind, **options)


CRAPS = houses(
    craps.Game,
    odds=["3-4-5", 0, 1, (2, 2, 2.5)],
    bar=[12, 2],
    commission=["5%", 0, "40%"],
    commission_rounding=["down", "nearest", "up"],
    commission_on_win=[False, True, (4, 10)],
    hardways_working=[False, True],
    crapless=[False, False, True],
    prop_minimum=[None, 2],
    prop_maximum=[None, 5],
    payouts=[{}, {"field 12": 3, "hard 6": "19:2", "number 3": 2}],
    weights=[{}, {(3, 4): 3, (6, 6): 0}],
    excluded=[[], ["big 6", "come"]],
)
ROULETTE = houses(
    roulette.Game,
    wheel=["american", "european", "triple zero"],
    zero_rule=["en prison", "en prison", "la partage", None],
    inside_minimum=[None, 2],
    inside_maximum=[None, 5],
    payouts=[{}, {"straight": 34, "split": "33:2"}],
    weights=[{"0": 15}, {}],
    excluded=[[], ["red", "straight 17"]],
)
# Hypothesis makes one draw a step, and the step makes its many small choices from it.
CHANCE = st.randoms(use_true_random=True)
AMOUNTS = [-1, 0, "0.001", "0.5", 1, 3, 5, 10, 20, 60, 10_000]


def some_bet(chance, names):
    """First a kind of bet and then one of that kind, so that 62 splits do not crowd out red."""
    kinds = {}
    for name in names:
        kinds.setdefault(name.rstrip("0123456789- "), []).append(name)
    return chance.choice(chance.choice(list(kinds.values())))


def outcome(action, *arguments, **options):
    try:
        return action(*arguments, **options)
    except BetRefused as refusal:
        return refusal


class AnyTable(RuleBasedStateMachine):
    """Every action is taken at the table and at its twin, which comes from a snapshot."""

    def __init__(self, kind, games, seen):
        super().__init__()
        self.kind, self.games, self.seen = kind, games, seen

    @initialize(data=st.data(), chance=CHANCE)
    def open_the_table(self, data, chance):
        self.table = self.kind(data.draw(self.games), seed=chance.randrange(1000))
        self.twin = self.kind.loads(self.table.dumps())
        self.game, self.everyone, self.brought = self.table.game, [], 0
        for bankroll in (1000, 30):
            self.seat(bankroll)

    def seat(self, bankroll):
        name = f"Player {len(self.everyone)}"
        self.everyone.append(self.table.add_player(name, bankroll))
        self.twin.add_player(name, bankroll)
        self.brought += bankroll

    def someone(self, chance):
        return chance.choice(list(self.table.players.values()))

    def act(self, player, action, *arguments, **options):
        before, twin = self.table.dumps(), self.twin.players[player.name]
        result = outcome(getattr(player, action), *arguments, **options)
        assert repr(outcome(getattr(twin, action), *arguments, **options)) == repr(result)
        if isinstance(result, BetRefused) or result is False:
            assert self.table.dumps() == before
        return result

    def bet(self, player, name, amount, limits):
        foretold, equity = player.refusal(name, amount), player.equity
        refusal = self.act(player, "bet", name, amount)
        assert repr(refusal) == repr(foretold)
        assert player.equity == equity
        if refusal is None:
            assert limits.least <= Decimal(amount) <= limits.most
        return refusal

    @rule(chance=CHANCE)
    def make_a_legal_bet(self, chance):
        player = self.someone(chance)
        if legal := player.legal_bets():
            odds = [name for name in legal if self.game.bet(name).base]
            name = some_bet(chance, odds if odds and chance.random() < 0.5 else legal)
            least, most = legal[name].least, legal[name].most
            amount = chance.choice([least, min(most, 3 * least), min(most, 20 * least), most])
            assert self.bet(player, name, amount, legal[name]) is None

    @rule(chance=CHANCE)
    def try_any_bet(self, chance):
        player, name = self.someone(chance), some_bet(chance, self.game.bets)
        self.bet(player, name, chance.choice(AMOUNTS), player.legal_bets().get(name))

    @rule(chance=CHANCE)
    def keep_a_spread(self, chance):
        player = self.someone(chance)
        spread = {some_bet(chance, self.game.bets): chance.choice([0, 5, 10]) for _ in range(2)}
        if self.act(player, "keep", spread) is True:
            assert {name: player.bets.get(name, 0) for name in spread} == spread

    @rule(chance=CHANCE)
    def take_down(self, chance):
        player = self.someone(chance)
        name = some_bet(chance, player.bets or self.game.bets)
        amount, allowed = chance.choice([None, None, 1, 5]), player.can_take_down(name)
        refusal = self.act(player, "take_down", name, amount)
        if amount is None:
            assert (refusal is None) == allowed

    @rule(chance=CHANCE)
    def call_a_bet(self, chance):
        player = self.someone(chance)
        callable_bets = [name for name in player.bets if self.game.bet(name).can_be_called]
        name = some_bet(chance, callable_bets or player.bets or self.game.bets)
        call = chance.choice([True, False, None])
        if self.act(player, "set_working", name, call) is None and call is not None:
            assert player.is_working(name) is call

    @rule(chance=CHANCE, action=st.sampled_from(["undo", "repeat_bets", "buy_chips"]))
    def undo_repeat_or_buy(self, chance, action):
        player = self.someone(chance)
        equity = player.equity
        self.act(player, action, *[7] * (action == "buy_chips"))
        # Only a buy-in, or the undoing of one, changes what she has.
        change = player.equity - equity
        assert change in {"undo": (0, -7), "repeat_bets": (0,), "buy_chips": (0, 7)}[action]
        self.brought += change

    @rule(chance=CHANCE, forfeit=st.booleans())
    def leave_and_make_room(self, chance, forfeit):
        player = self.someone(chance)
        equity = player.equity
        settlements = self.act(player, "leave", forfeit=forfeit)
        assert player.equity == equity + sum(done.net for done in settlements)
        assert not any(map(player.can_take_down, player.bets))
        assert (player.name in self.table.players) == bool(player.bets)
        if sum(not each.left for each in self.everyone) < 3:
            self.seat(chance.choice([0, 12, 300]))

    @rule(chance=CHANCE)
    def bet_all_round_and_play(self, chance):
        for _ in range(3):
            for _ in range(3):
                self.make_a_legal_bet(chance)
            self.play()

    @rule()
    def play(self):
        before = {player: player.equity for player in self.table.players.values()}
        report = self.table.play()
        assert self.twin.play() == report
        for player, equity in before.items():
            assert player.equity == equity + sum(done.net for done in player.settlements)
        self.seen.update(done.result for done in report.settlements)

    @rule()
    def restore_the_twin(self):
        self.twin = self.kind.loads(self.table.dumps())

    @rule(chance=CHANCE)
    def legal_bets_agree_with_refusals_and_limits(self, chance):
        player = self.someone(chance)
        legal = player.legal_bets()
        for name in {*player.bets, *(some_bet(chance, self.game.bets) for _ in range(20))}:
            step, held = self.game.chip * self.game.bet(name).parts, player.bets.get(name, 0)
            whole = outcome(player.limits, name)
            if name in legal:
                least, most = legal[name].least, legal[name].most
                tried = (least - step, least, most, most + step)
                accepted = [player.refusal(name, amount) is None for amount in tried]
                assert accepted == [False, True, True, False]
                assert whole.least <= held + least <= held + most <= (whole.most or held + most)
            elif isinstance(whole, BetRefused):
                assert repr(player.refusal(name, step)) == repr(whole)
            else:
                assert player.refusal(name, max(whole.least - held, step)) is not None

    @invariant()
    def chips_are_conserved(self):
        assert sum(player.equity for player in self.everyone) + self.table.house == self.brought

    @invariant()
    def no_bankroll_is_negative_and_every_stake_is_within_its_limits(self):
        for player in self.everyone:
            assert player.bankroll >= 0
            for name, stake in player.bets.items():
                limits = player.limits(name)
                assert limits.least <= stake <= (stake if limits.most is None else limits.most)

    @invariant()
    def the_twin_is_identical(self):
        assert self.twin.dumps() == self.table.dumps()
        assert self.twin.to_dict() == self.table.to_dict()
        assert self.kind.loads(self.table.dumps(), game=self.game).to_dict() == self.table.to_dict()


@pytest.mark.parametrize(
    ("kind", "games", "results"),
    [
        (craps.Table, CRAPS, {"win", "lose", "travel"}),
        (roulette.Table, ROULETTE, {"win", "lose", "imprisoned"}),
    ],
    ids=["craps", "roulette"],
)
def test_chips_are_conserved_refusals_change_nothing_and_snapshots_play_on(kind, games, results):
    seen = Counter()
    run_state_machine_as_test(
        lambda: AnyTable(kind, games, seen),
        # Shrinking takes minutes here, and a failure is at most 40 steps long.
        settings=settings(stateful_step_count=40, phases=[Phase.generate]),
    )
    if settings.get_current_profile_name() == "quick":
        results = results - {"imprisoned"}  # too rare to count on in a few games
    assert results <= seen.keys()  # or else the machine has not played a real game
