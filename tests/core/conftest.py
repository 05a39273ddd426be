import pytest

from casino import craps
from casino.core import BetRefused


@pytest.fixture
def table():
    """A craps table in whole dollars, 10 to 500: craps has the most rules to try the core on."""
    return craps.Table(craps.Game(chip=1, minimum=10, maximum=500), seed=1)


@pytest.fixture
def ann(table):
    return table.add_player("Ann", 200)


@pytest.fixture
def refused(table):
    """The refusal of a call, once it is seen to have changed nothing at the table."""

    def refused(action, *arguments):
        before = table.dumps()
        with pytest.raises(BetRefused) as caught:
            action(*arguments)
        assert table.dumps() == before
        return caught.value

    return refused
