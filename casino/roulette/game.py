"""One house's rules for roulette: its options, and the bins and bets that follow from them."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property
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
    if name is None:
        return None
    return choice(name, "zero_rule", ZERO_RULES)


def _builder(builder: BinBuilder | None) -> BinBuilder:
    if builder is None:
        return BinBuilder()
    if not isinstance(builder, BinBuilder):
        raise core.BadValue(f"builder must be an instance of BinBuilder, not {core.quote(builder)}")
    return builder


def _second_zero(name: str) -> str:
    return choice(name, "second_zero", SECOND_ZEROS)


@attrs.frozen(kw_only=True, eq=False, repr=False, field_transformer=name_in_errors)
class Game(core.Game[None, Bin]):
    """The rules of one roulette table. Every option is a keyword, and a read-only attribute.

    >>> from casino import roulette
    >>> game = roulette.Game(wheel="european", zero_rule="la partage", minimum=5)
    >>> len(game.events)
    37
    >>> game == roulette.Game.preset("french", minimum=5)
    True

    It also takes the options of every game, which :class:`casino.core.Game` explains:

    - ``minimum`` and ``maximum``: how much an outside bet may hold.
    - ``limits``: the same, for any one bet or family of bets.
    - ``chip`` and ``win_rounding``: the smallest coin, and how a win is rounded to it.
    - ``payouts``: odds that differ from the standard pay table.
    - ``excluded`` and ``extra_bets``: bets to leave out, and bets of your own.
    - ``weights``: pockets that are more or less likely than the rest.

    :param wheel: ``"american"`` (0 and 00; the default), ``"european"`` (0) or ``"triple zero"``
        (0, 00 and 000).
    :param zero_rule: What a zero does to even-money bets. With ``"la partage"`` or
        ``"surrender"``, half comes back. With ``"en prison"``, the bet is held for a spin. By
        default, they lose.
    :param second_zero: What a zero does to a bet in prison: ``"lose"`` (the default), ``"hold"``
        (it is held again) or ``"win"`` (it is freed).
    :param inside_total: The least that a player's inside bets must add up to. Less is handed back
        at the spin. By default, there is no such minimum.
    :param inside_minimum: The least on each inside bet. By default, one chip.
    :param inside_maximum: The most for each number that an inside bet covers, so a split may hold
        twice this. By default, there is no limit.
    :param builder: A :class:`BinBuilder`, which fills the bins with the outcomes that pay the
        layout's bets.
    :raises BadValue: If an option is impossible.
    """

    wheel: str = attrs.field(default="american", converter=_wheel)
    # Games are compared by the class of bet, so "surrender" equals "la partage".
    zero_rule: str | None = attrs.field(default=None, converter=_zero_rule, eq=ZERO_RULES.get)
    second_zero: str = attrs.field(default="lose", converter=_second_zero, metadata={"later": True})
    inside_total: Decimal | None = attrs.field(
        default=None, converter=limit, metadata={"later": True}
    )
    inside_minimum: Decimal | None = attrs.field(default=None, converter=limit)
    inside_maximum: Decimal | None = attrs.field(default=None, converter=limit)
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
        inside_total = built_in(self, "inside_total")
        if inside_total is None:
            return {}
        inside_bets = [name for name, bet in self.bets.items() if is_inside(bet)]
        return {"inside bets": (inside_total, inside_bets)}

    def standard_payouts(self) -> Mapping[str, Any]:
        outcomes = pay_table.outcomes_of(self.wheel, self._built_bins)
        return pay_table.lines_of(outcomes)

    def event(self, which: object) -> Bin:
        try:
            return super().event(which)
        except core.BadValue:
            has_plain_pockets = all(event.name in EVENT_IDS for event in self.events)
            if has_plain_pockets and not isinstance(which, core.RandomEvent):
                # If the wheel lacks the pocket, this raises an error that says so more clearly.
                pocket_of(self.wheel, which)
            raise

    def announce(self, state: None, bin: Bin) -> str:
        # A house's own events, such as two balls at once, may have no colour.
        if not hasattr(bin, "colour"):
            return str(bin)
        return f"{bin} {bin.colour}"

    def call_out(self, state: None, bin: Bin) -> str:
        # A house's own events have no standard call.
        if type(bin) is not Bin:
            return self.announce(state, bin)
        return croupiers_call(bin.name)

    def __attrs_post_init__(self) -> None:
        self.check_limits("inside_minimum", "inside_maximum")
        total = built_in(self, "inside_total")
        if total is not None and exact(total) % exact(self.chip) != 0:
            raise core.BadValue(f"inside_total must be in whole chips of {self.chip}, not {total}")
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

    def _other_houses(self) -> Iterable[tuple[str, core.Game]]:
        # A subclass may have left out a standard bet, which no option brings back.
        yield "", _standard(wheel=self.wheel)
        for wheel in WHEELS:
            yield f"wheel={wheel!r}", _standard(wheel=wheel)
        yield "zero_rule='en prison'", _standard(zero_rule="en prison")

    @cached_property
    def _built_bins(self) -> tuple[Bin, ...]:
        """The bins as the builder made them, before the house's ``payouts`` are applied."""
        builder = self.builder if isinstance(self.builder, BinBuilder) else None
        return Wheel(self.wheel, seed=0, builder=builder).bins


@cache
def _standard(**settings: Any) -> Game:
    return Game(**settings)
