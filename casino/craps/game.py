"""One house's rules for craps: its options, and the throws and bets that follow from them."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, ClassVar

import attrs

from casino import core
from casino.core import BadValue
from casino.core.options import built_in, flag, limit, name_in_errors, weighted
from casino.craps import one_roll_odds, options, pay_table
from casino.craps.bets import all_bets
from casino.craps.bets.optional import offered
from casino.craps.calls import announcement, stickmans_call
from casino.craps.dice import Dice, ThrowBuilder
from casino.craps.felt import felt
from casino.craps.nicknames import nicknames
from casino.craps.spreads import spreads
from casino.craps.state import State
from casino.craps.throws import Throw

_PRESETS: Mapping[str, Mapping[str, Any]] = {
    "standard": {},
    "whole dollar": {"chip": 1},
    "strip": {"chip": 1, "minimum": 15, "maximum": 5000, "commission_on_win": (4, 10)},
    "downtown": {"chip": 1, "minimum": 10, "maximum": 2000, "odds": 10, "payouts": {"field 12": 3}},
    "crapless": {"crapless": True},
    "bubble": {
        "minimum": 3,
        "maximum": 1000,
        "odds": 2,
        "commission_on_win": True,
        "place_working": True,
        "side_bets": ("low dice", "high dice"),
    },
}


@attrs.frozen(kw_only=True, eq=False, repr=False, field_transformer=name_in_errors)
class Game(core.Game[State, Throw]):
    """The rules of one craps table. Every option is a keyword, and becomes a read-only attribute.

    >>> game = craps.Game(minimum=10, odds=2, payouts={"field 12": 3})
    >>> print(game.describe("field"))
    Made at any time, for one roll. Wins on 3, 4, 9, 10, 11 at 1:1; on 2 at 2:1; on 12 at 3:1.
    >>> craps.Game.preset("crapless").points
    (2, 3, 4, 5, 6, 8, 9, 10, 11, 12)

    It also takes the options of every game, which :class:`casino.core.Game` explains:

    - ``minimum``, ``maximum`` and ``limits``: how much a bet may hold.
    - ``chip`` and ``win_rounding``: the smallest coin, and how a win is rounded to it.
    - ``payouts``: odds that differ from the standard pay table.
    - ``excluded`` and ``extra_bets``: bets to leave out, and bets of your own.
    - ``weights``: throws that are more or less likely than the rest.

    Two games are equal when they build the same throws and bets, whatever built them.

    :param odds: The most odds for each unit of flat bet: one number, or three, for 4/10, 5/9 and
        6/8. By default, 3-4-5. A don't bettor may lay enough to win that multiple.
    :param bar: The come-out total on which don't bets push: 12 (the default) or 2.
    :param commission: The share that is charged on a buy bet's stake and on a lay bet's win. By
        default, 5%. The charge is at least one chip, unless the share is 0.
    :param commission_rounding: How that charge is rounded to a chip: ``"down"`` (the default),
        ``"nearest"`` (halves go up) or ``"up"``.
    :param commission_on_win: ``False`` (the default) if the commission is paid in advance, and
        ``True`` if it is paid out of a win. With a list of numbers, such as ``[4, 10]``, it is
        paid out of a win on those alone.
    :param hardways_working: Whether hard bets work on a come-out when the player has not called
        them on or off. By default, they do not.
    :param place_working: The same, for place and buy bets.
    :param crapless: Whether 2, 3, 11 and 12 are points. Such a table has no don't, lay or fire
        bets.
    :param prop_minimum: The least on a hardway, a side bet, or any one-roll bet but the field.
        By default, one chip.
    :param prop_maximum: The most on those bets. By default, the ``maximum``.
    :param side_bets: Side bets to offer beside fire, small, tall and all. The choices are
        ``"repeater"`` (or just one, such as ``"repeater 6"``), ``"different doubles"``,
        ``"sharp shooter"``, ``"ride the line"``, ``"replay"``, ``"low dice"``, ``"high dice"``,
        ``"under 7"`` and ``"over 7"``.
    :param rolls_per_seven: For dice setters: a 7 comes once in so many rolls, such as 6.3 or
        ``"43/7"``. Fair dice have 6. The other throws keep their proportions, under any
        ``weights``.
    :param builder: A :class:`ThrowBuilder`, which makes the throws and their one-roll outcomes.
    :raises BadValue: If an option is impossible.
    """

    odds: tuple[Fraction, ...] = attrs.field(default=(3, 4, 5), converter=options.odds_multiples)
    bar: int = attrs.field(default=12, converter=options.bar)
    commission: Fraction = attrs.field(default=Fraction(1, 20), converter=options.commission)
    commission_rounding: str = attrs.field(default="down", converter=options.rounding)
    commission_on_win: bool | frozenset[int] = attrs.field(default=False, converter=options.on_win)
    hardways_working: bool = attrs.field(default=False, converter=flag)
    place_working: bool = attrs.field(default=False, converter=flag, metadata={"later": True})
    crapless: bool = attrs.field(default=False, converter=flag)
    prop_minimum: Decimal | None = attrs.field(default=None, converter=limit)
    prop_maximum: Decimal | None = attrs.field(default=None, converter=limit)
    side_bets: frozenset[str] = attrs.field(
        default=frozenset(), converter=options.side_bets, metadata={"later": True}
    )
    rolls_per_seven: Decimal | Fraction | None = attrs.field(
        default=None, converter=options.rolls_per_seven, metadata={"later": True}
    )
    builder: ThrowBuilder = attrs.field(
        default=None, converter=options.builder, metadata={"stands_for": ThrowBuilder()}
    )

    name: ClassVar[str] = "craps"
    event_noun: ClassVar[str] = "roll"
    events_per_hour: ClassVar[int] = 100
    has_shooter: ClassVar[bool] = True
    first_state: ClassVar[State] = State()
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = _PRESETS
    code_options: ClassVar[tuple[str, ...]] = ("extra_bets", "builder")
    weight_options: ClassVar[tuple[str, ...]] = ("weights", "rolls_per_seven")

    @property
    def points(self) -> tuple[int, ...]:
        """The numbers that can be a point."""
        return pay_table.CRAPLESS_POINTS if self.crapless else pay_table.POINTS

    def make_events(self) -> Iterable[Throw]:
        return self._throws

    def make_bets(self) -> Iterable[core.Bet]:
        return all_bets(self, self._throws)

    def make_weights(self) -> Mapping[str, int]:
        rolls_per_seven = built_in(self, "rolls_per_seven")
        if rolls_per_seven is None:
            return self.weights
        throws = weighted(self.make_events())
        return _weights_for_a_setter(throws, self.weights, Fraction(rolls_per_seven))

    def make_spreads(self) -> Mapping[str, Mapping[str, int]]:
        return spreads()

    def make_felt(self, state: State, throw: Throw | None) -> core.Felt:
        return felt(self, state, throw)

    def make_nicknames(self) -> Mapping[str, str | tuple[str, ...]]:
        return nicknames()

    def standard_payouts(self) -> Mapping[str, Any]:
        lines = pay_table.standard_lines(crapless=self.crapless)
        lines.update(one_roll_odds.one_roll_lines(self._throws))
        for name in offered(self):
            lines.update(pay_table.SIDE_BETS[name])
        return lines

    def next_state(self, state: State, throw: Throw) -> State:
        return throw.next_state(state)

    def ends_hand(self, state: State, throw: Throw) -> bool:
        return state.point is not None and throw.passes(state.point) is False

    def announce(self, state: State, throw: Throw) -> str:
        return announcement(state, throw)

    def call_out(self, state: State, throw: Throw) -> str:
        return stickmans_call(state, throw, self.next_state(state, throw))

    def __attrs_post_init__(self) -> None:
        if self.prop_maximum:
            self.check_limits("prop_minimum", "prop_maximum")
        else:
            self.check_limits("prop_minimum", "maximum")
        self._check_commission_on_win()
        self._check_side_bets()
        super().__attrs_post_init__()

    def _other_houses(self) -> Iterable[tuple[str, core.Game]]:
        crapless = bool(self.crapless)
        # A subclass may have left out a standard bet, which no option brings back.
        yield "", _standard(crapless=crapless)
        yield f"crapless={not crapless}", _standard(crapless=not crapless)
        for name in ("repeater", *pay_table.SIDE_BETS):
            if name.startswith("repeater "):
                continue
            lacking = f"side_bets=[{name!r}]"
            if crapless and name == "replay":
                lacking += " and crapless=False"
            yield lacking, _standard(side_bets=(name,))

    def _check_commission_on_win(self) -> None:
        if isinstance(self.commission_on_win, frozenset):
            for number in sorted(self.commission_on_win):
                if number not in self.points:
                    raise BadValue(f"commission_on_win: {number} is not a point at this table")

    def _check_side_bets(self) -> None:
        """Refuse a side bet that cannot be played here, and payouts for one that is not offered."""
        if self.crapless and "replay" in offered(self):
            raise BadValue("side_bets: replay has no awards for the points of a crapless table")
        unknown_lines = self.payouts.keys() - self.standard_payouts().keys()
        for name, lines in pay_table.SIDE_BETS.items():
            for line in sorted(unknown_lines):
                if line in lines:
                    raise BadValue(f"payouts: {line!r} needs the house's own {name} in side_bets")

    @cached_property
    def _throws(self) -> tuple[Throw, ...]:
        """The builder's 36 throws, paying this house's odds."""
        dice = Dice(seed=0, builder=self.builder, crapless=self.crapless)
        return one_roll_odds.repriced(dice.throws, self.payouts)


@cache
def _standard(**settings: Any) -> Game:
    return Game(**settings)


def _weights_for_a_setter(
    throws: list[tuple[Throw, int]], house_weights: Mapping[str, int], rolls_per_seven: Fraction
) -> dict[str, int]:
    """A house's weights, scaled so that a 7 comes once in ``rolls_per_seven`` rolls.

    :param throws: Each throw, with the weight that ``make_events`` gave it.
    """
    sevens = 0
    others = 0
    for throw, own_weight in throws:
        weight = own_weight * house_weights.get(throw.name, 1)
        if throw.total == 7:
            sevens += weight
        else:
            others += weight
    if sevens == 0 or others == 0:
        raise BadValue("rolls_per_seven needs weights that allow a 7, and some other throw")

    # For each 7 there must be rolls_per_seven - 1 other throws, so scale the others by this.
    # Weights are whole numbers, so the 7s take the denominator and the others the numerator.
    scale = (rolls_per_seven - 1) * sevens / others
    scaled = dict(house_weights)
    for throw, _ in throws:
        factor = scale.denominator if throw.total == 7 else scale.numerator
        scaled[throw.name] = house_weights.get(throw.name, 1) * factor
    return scaled
