import decimal
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from casino import craps
from casino.core import CasinoError
from casino.core.progressions import Martingale

NOT_AMOUNTS = [True, None, "ten", "", [5], 1j, float("nan"), float("inf"), "-inf", Decimal("sNaN")]
NOT_CHIPS = [0.001, "10.005", 0.1 + 0.2, Fraction(1, 3)]
TOO_LONG = ["1e999999999", "1e-999999999", 1e300, pytest.param(10**5000, id="10**5000")]


@pytest.fixture
def table():
    return craps.Table()


@pytest.mark.parametrize(
    "amount", [1.1, "1.10", "11e-1", Decimal("1.1"), Fraction(11, 10), np.float64(1.1)]
)
def test_an_amount_in_any_form_is_read_exactly(ann, amount):
    ann.bet("field", amount)
    assert (ann.bets, ann.bankroll) == ({"field": Decimal("1.1")}, Decimal("198.9"))


def test_money_comes_back_as_a_plain_decimal(table, ann):
    ann.bet("field", np.int64(10))
    assert repr(ann.bankroll) == "Decimal('190')"
    ann.bet("field", 0.5)
    assert repr(table.roll(1, 2).settlements[0].net) == "Decimal('10.50')"


def test_floats_do_not_drift(ann):
    for _ in range(30):
        ann.bet("field", 0.1)
    assert (ann.bets["field"], ann.bankroll) == (3, 197)


@pytest.mark.parametrize("amount", [*NOT_AMOUNTS, *NOT_CHIPS, *TOO_LONG, -5])
def test_what_is_not_a_number_of_chips_is_refused_wherever_money_is_asked_for(
    table, ann, refused, amount
):
    assert refused(ann.bet, "field", amount).reason == "bad_amount"
    assert refused(ann.keep, "field", amount).reason == "bad_amount"
    for action in ann.buy_chips, lambda amount: table.add_player("Bob", amount):
        with pytest.raises(ValueError, match=r"buy-in|bankroll") as caught:
            action(amount)
        assert isinstance(caught.value, CasinoError)
    assert (ann.bankroll, list(table.players)) == (200, ["Ann"])


def test_a_huge_bankroll_keeps_its_last_cent(table):
    ann = table.add_player("Ann", f"{10**40}.01")
    ann.bet("number 2", 10**39)
    table.roll(1, 1)
    assert str(ann.bankroll) == f"{4 * 10**40}.01"


@pytest.mark.parametrize("traps", [[], list(decimal.getcontext().traps)], ids=["none", "all"])
def test_the_callers_decimal_context_changes_nothing(traps):
    hostile = decimal.Context(prec=1, rounding=decimal.ROUND_UP, Emax=2, Emin=-1, traps=traps)
    with decimal.localcontext(hostile):
        game = craps.Game.from_toml("minimum = 1.25\nmaximum = 12345.75\n")
        table = craps.Table(game)
        ann = table.add_player("Ann", 12345.67)
        bob = table.add_player("Bob", "999.99", Martingale("field", 12.35))
        table.roll(2, 3)
        ann.keep({"place 6": 123.45, "lay 4": "1234.50"})
        table = craps.Table.loads(table.dumps(), strategies={"Bob": bob.strategy})
        report = str(table.roll(3, 3))
        ann = table.players["Ann"]
        seen = [str(ann.equity), str(table.house), str(ann.limits("field")), game.to_toml()]
        assert ann.refusal("field", "ten").reason == "bad_amount"
    # 123.45 at 7:6 is 144.025, and Bob has lost 12.35 and then twice that.
    assert seen[:3] == ["12489.69", "-106.97", "1.25 to 12345.75, best in units of 0.01"]
    assert 'maximum = "12345.75"' in seen[3]
    assert "place 6 for 123.45 wins 144.02" in report
    assert "field for 24.70 loses 24.70" in report
