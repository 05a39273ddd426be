import pytest

from casino import craps
from casino.core import BetRefused


class Table(craps.Table):
    def rolls(self, *throws):
        """Play pairs of faces, or totals thrown the easy way. Returns the last report."""
        for throw in throws:
            if isinstance(throw, int):
                throw = (1, throw - 1) if throw <= 7 else (throw - 6, 6)
            self.roll(*throw)
        return self.report

    def results(self, *throws):
        """What the last of these throws did: the result and the net, by bet."""
        return {done.bet: (done.result, done.net) for done in self.rolls(*throws).settlements}


@pytest.fixture
def sit():
    """``table, ann = sit(**house_rules)``, with 1,000 in Ann's hand."""

    def sit(bankroll=1000, **rules):
        table = Table(craps.Game(**rules), seed=1)
        return table, table.add_player("Ann", bankroll)

    return sit


@pytest.fixture
def table():
    return Table(seed=1)


@pytest.fixture
def ann(table):
    return table.add_player("Ann", 1000)


@pytest.fixture
def triple_twelve():
    class TripleTwelve(craps.ThrowBuilder):
        def field(self):
            return craps.OutcomeField(twelve=3)

    return TripleTwelve()


@pytest.fixture
def refused():
    """The reason for which a call is refused."""

    def refused(action, *arguments):
        with pytest.raises(BetRefused) as caught:
            action(*arguments)
        return caught.value.reason

    return refused
