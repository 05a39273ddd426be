from functools import cache

import pytest

from casino import roulette


class Table(roulette.Table):
    def results(self, pocket):
        """What a spin did: the result and the net, by bet."""
        return {done.bet: (done.result, done.net) for done in self.spin(pocket).settlements}


@pytest.fixture(scope="session")
def sit():
    """``table, ann = sit(**house_rules)``, with 10,000 in Ann's hand."""
    plain_game = cache(roulette.Game)

    def sit(bankroll=10_000, payouts=None, **rules):
        game = roulette.Game(payouts=payouts, **rules) if payouts else plain_game(**rules)
        table = Table(game, seed=1)
        return table, table.add_player("Ann", bankroll)

    return sit
