"""One house's rules for craps."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import attrs

from casino import core
from casino.core import BadValue
from casino.core.options import built_in, flag, limit, name_in_errors, weighted
from casino.craps import options, pay_table
from casino.craps.bets import all_bets
from casino.craps.bets.optional import offered
from casino.craps.calls import stickmans_call
from casino.craps.dice import Dice, ThrowBuilder
from casino.craps.felt import felt
from casino.craps.nicknames import nicknames
from casino.craps.spreads import spreads
from casino.craps.state import State
from casino.craps.throws import HARD_WAYS, Throw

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
    """The rules of one craps table. It also takes the options of :class:`casino.core.Game`.

    Games are equal when they build the same throws and bets, whatever built them.
    """

    #: The most odds for each unit of flat bet: one number, or three, for 4/10, 5/9 and 6/8.
    #: A don't bettor may lay enough to win that multiple.
    odds: tuple[Fraction, ...] = attrs.field(default=(3, 4, 5), converter=options.odds_multiples)
    #: The come-out total on which don't bets push: 12 or 2.
    bar: int = attrs.field(default=12, converter=options.bar)
    #: Charged on a buy bet's stake and on a lay bet's win. One chip at least, unless it is 0.
    commission: Fraction = attrs.field(default=Fraction(1, 20), converter=options.commission)
    #: ``"down"``, ``"nearest"`` (halves go up) or ``"up"``, to a chip.
    commission_rounding: str = attrs.field(default="down", converter=options.rounding)
    #: ``False``: paid in advance. ``True``, or the numbers it holds for: paid out of a win.
    commission_on_win: bool | frozenset[int] = attrs.field(default=False, converter=options.on_win)
    #: Whether hard bets work on a come-out when they have not been called.
    hardways_working: bool = attrs.field(default=False, converter=flag)
    #: Whether place and buy bets work on a come-out when they have not been called.
    place_working: bool = attrs.field(default=False, converter=flag, metadata={"later": True})
    #: Whether 2, 3, 11 and 12 are points. Such a table has no don't, lay or fire bets.
    crapless: bool = attrs.field(default=False, converter=flag)
    #: The least on a hardway, a side bet, or a one-roll bet but the field. ``None`` is one chip.
    prop_minimum: Decimal | None = attrs.field(default=None, converter=limit)
    #: The most on those bets. ``None`` is ``maximum``.
    prop_maximum: Decimal | None = attrs.field(default=None, converter=limit)
    #: Side bets to offer beside fire, small, tall and all: ``["repeater", "sharp shooter"]``.
    side_bets: frozenset[str] = attrs.field(
        default=frozenset(), converter=options.side_bets, metadata={"later": True}
    )
    #: For dice setters: a 7 comes once in so many rolls, such as 6.3 or ``"43/7"``; 6 is fair.
    #: The other throws keep their proportions, under any ``weights``.
    rolls_per_seven: Decimal | Fraction | None = attrs.field(
        default=None, converter=options.rolls_per_seven, metadata={"later": True}
    )
    #: Makes the throws and their one-roll outcomes.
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
        if (rolls := built_in(self, "rolls_per_seven")) is None:
            return self.weights
        made = weighted(self.make_events())
        throws = [(throw, own * self.weights.get(throw.name, 1)) for throw, own in made]
        sevens = sum(weight for throw, weight in throws if throw.total == 7)
        others = sum(weight for throw, weight in throws if throw.total != 7)
        if not (sevens and others):
            raise BadValue("rolls_per_seven needs weights that allow a 7, and some other throw")
        # Scale the two kinds, so that there are rolls_per_seven - 1 others for each 7.
        scale = (Fraction(rolls) - 1) * sevens / others
        return dict(self.weights) | {
            throw.name: self.weights.get(throw.name, 1)
            * (scale.denominator if throw.total == 7 else scale.numerator)
            for throw, _ in throws
        }

    def make_spreads(self) -> Mapping[str, Mapping[str, int]]:
        return spreads()

    def make_felt(self, state: State, throw: Throw | None) -> core.Felt:
        return felt(self, state, throw)

    def make_nicknames(self) -> Mapping[str, str | tuple[str, ...]]:
        return nicknames()

    def standard_payouts(self) -> Mapping[str, Any]:
        one_roll = pay_table.one_roll_lines(self._throws)
        lines = pay_table.other_lines(crapless=self.crapless) | one_roll
        for name in offered(self):
            lines.update(pay_table.SIDE_BETS[name])
        return lines

    def next_state(self, state: State, throw: Throw) -> State:
        return throw.next_state(state)

    def ends_hand(self, state: State, throw: Throw) -> bool:
        return state.point is not None and throw.passes(state.point) is False

    def announce(self, state: State, throw: Throw) -> str:
        way = ("hard " if throw.hard else "easy ") if throw.total in HARD_WAYS else ""
        calls = {
            True: "the point is made",
            False: "seven out, new shooter",
            None: f"the point is still {state.point}",
        }
        call = throw.come_out_call if state.point is None else calls[throw.passes(state.point)]
        return f"{throw} ({way}{throw.total}), {call}"

    def call_out(self, state: State, throw: Throw) -> str:
        return stickmans_call(state, throw, self.next_state(state, throw))

    def __attrs_post_init__(self) -> None:
        self.check_limits("prop_minimum", "prop_maximum" if self.prop_maximum else "maximum")
        on_win = self.commission_on_win
        if isinstance(on_win, frozenset) and (others := sorted(on_win.difference(self.points))):
            raise BadValue(f"commission_on_win: {others[0]} is not a point at this table")
        self._check_side_bets()
        super().__attrs_post_init__()

    def _check_side_bets(self) -> None:
        if self.crapless and "replay" in offered(self):
            raise BadValue("side_bets: replay has no awards for the points of a crapless table")
        unknown = self.payouts.keys() - self.standard_payouts().keys()
        for name, lines in pay_table.SIDE_BETS.items():
            if strays := sorted(unknown & lines.keys()):
                raise BadValue(f"payouts: {strays[0]!r} needs the house's own {name} in side_bets")

    @cached_property
    def _throws(self) -> tuple[Throw, ...]:
        dice = Dice(seed=0, builder=self.builder, crapless=self.crapless)
        return pay_table.repriced(dice.throws, self.payouts)
