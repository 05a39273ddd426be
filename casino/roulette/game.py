"""One house's rules for roulette."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar

import attrs

from casino import core
from casino.core.money import exact
from casino.core.options import built_in, choice, limit, name_in_errors
from casino.roulette import pay_table
from casino.roulette.announced import announced_bets
from casino.roulette.bets import SECOND_ZEROS, ZERO_RULES, is_inside, layout_bets
from casino.roulette.felt import felt
from casino.roulette.nicknames import nicknames
from casino.roulette.pockets import EVENT_IDS, WHEELS, ascending, croupiers_call
from casino.roulette.spreads import spreads
from casino.roulette.wheel import Bin, BinBuilder, Wheel, pocket_of

_PRESETS: Mapping[str, Mapping[str, Any]] = {
    "american": {},
    "european": {"wheel": "european"},
    "french": {"wheel": "european", "zero_rule": "la partage"},
    "atlantic city": {"zero_rule": "surrender"},
    "triple zero": {"wheel": "triple zero"},
    "strip": {"chip": 1, "minimum": 15, "maximum": 5000, "inside_total": 15, "inside_maximum": 200},
}


def _wheel(name: str) -> str:
    return choice(name, "wheel", WHEELS)


def _zero_rule(name: str | None) -> str | None:
    return None if name is None else choice(name, "zero_rule", ZERO_RULES)


def _builder(builder: BinBuilder | None) -> BinBuilder:
    if not isinstance(builder, BinBuilder | None):
        raise core.BadValue(f"builder must be an instance of BinBuilder, not {core.quote(builder)}")
    return BinBuilder() if builder is None else builder


def _second_zero(name: str) -> str:
    return choice(name, "second_zero", SECOND_ZEROS)


@attrs.frozen(kw_only=True, eq=False, repr=False, field_transformer=name_in_errors)
class Game(core.Game[None, Bin]):
    """The rules of one roulette table. It also takes the options of :class:`casino.core.Game`,
    whose ``minimum`` and ``maximum`` are for the outside bets.
    """

    #: ``"american"`` (0, 00), ``"european"`` (0) or ``"triple zero"`` (0, 00, 000).
    wheel: str = attrs.field(default="american", converter=_wheel)
    #: What a zero does to even-money bets: ``"la partage"`` or ``"surrender"`` (half comes
    #: back), ``"en prison"`` (held for a spin), or ``None`` (they lose).
    zero_rule: str | None = attrs.field(default=None, converter=_zero_rule, eq=ZERO_RULES.get)
    #: What a zero does to a bet in prison: ``"lose"``, ``"hold"`` or ``"win"`` (it is freed).
    second_zero: str = attrs.field(default="lose", converter=_second_zero, metadata={"later": True})
    #: The least that a player's inside bets must add up to. Less is handed back at the spin.
    inside_total: Decimal | None = attrs.field(
        default=None, converter=limit, metadata={"later": True}
    )
    #: The least on each inside bet. ``None`` is one chip.
    inside_minimum: Decimal | None = attrs.field(default=None, converter=limit)
    #: The most for each number that an inside bet covers. ``None`` is no limit.
    inside_maximum: Decimal | None = attrs.field(default=None, converter=limit)
    #: Fills the bins with the outcomes that pay the layout's bets.
    builder: BinBuilder = attrs.field(
        default=BinBuilder(), converter=_builder, metadata={"later": True}
    )

    name: ClassVar[str] = "roulette"
    event_noun: ClassVar[str] = "spin"
    events_per_hour: ClassVar[int] = 40
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = _PRESETS
    code_options: ClassVar[tuple[str, ...]] = ("extra_bets", "builder")

    def make_events(self) -> Iterable[Bin]:
        return pay_table.repriced(self.wheel, self._built_bins, self.pay_table, self.payouts)

    def make_bets(self) -> Iterable[core.Bet]:
        layout = {bet.name: bet for bet in layout_bets(self)}
        return [*layout.values(), *announced_bets(self.wheel, layout)]

    def make_spreads(self) -> Mapping[str, Mapping[str, int]]:
        return spreads(self.wheel, self.bets)

    def make_felt(self, state: None, bin: Bin | None) -> core.Felt:
        return felt(self, bin)

    def make_nicknames(self) -> Mapping[str, str | tuple[str, ...]]:
        return nicknames(self.wheel)

    def make_totals(self) -> Mapping[str, tuple[core.Amount, Iterable[str]]]:
        if (least := built_in(self, "inside_total")) is None:
            return {}
        return {"inside bets": (least, [name for name, bet in self.bets.items() if is_inside(bet)])}

    def standard_payouts(self) -> Mapping[str, Any]:
        return pay_table.lines_of(pay_table.outcomes_of(self.wheel, self._built_bins))

    def event(self, which: object) -> Bin:
        try:
            return super().event(which)
        except core.BadValue:
            # Where the spins are plain pockets, the wheel has the better words for it.
            if not isinstance(which, core.RandomEvent) and all(
                each.name in EVENT_IDS for each in self.events
            ):
                pocket_of(self.wheel, which)
            raise

    def announce(self, state: None, bin: Bin) -> str:
        # A house's own events, such as two balls at once, may have no colour.
        return f"{bin} {bin.colour}" if hasattr(bin, "colour") else str(bin)

    def call_out(self, state: None, bin: Bin) -> str:
        # A subclass may have events of its own, such as a pair of balls.
        return croupiers_call(bin.name) if type(bin) is Bin else self.announce(state, bin)

    def __attrs_post_init__(self) -> None:
        self.check_limits("inside_minimum", "inside_maximum")
        if (least := built_in(self, "inside_total")) and exact(least) % exact(self.chip):
            raise core.BadValue(f"inside_total must be in whole chips of {self.chip}, not {least}")
        if built_in(self, "second_zero") != "lose" and self.zero_rule != "en prison":
            raise core.BadValue("second_zero needs zero_rule='en prison'")
        super().__attrs_post_init__()

    def spell_bet(self, name: str) -> str:
        # The numbers in a name may come in any order.
        kind, _, rest = super().spell_bet(name).partition(" ")
        pockets = rest.split()
        if all(pocket in EVENT_IDS for pocket in pockets):
            pockets.sort(key=ascending)
        return " ".join([kind, *pockets])

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        # A subclass may have a plain option of this name, with a meaning of its own.
        if isinstance(attrs.fields(cls).builder.default, str | int):
            cls.code_options = tuple(name for name in cls.code_options if name != "builder")

    @cached_property
    def _built_bins(self) -> tuple[Bin, ...]:
        builder = self.builder if isinstance(self.builder, BinBuilder) else None
        return Wheel(self.wheel, seed=0, builder=builder).bins
