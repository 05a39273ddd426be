"""A strategy that presses (raises) or lowers its place bets by a schedule, as they win."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Self

import attrs

from casino.core import BadValue, FrozenDict, Player, Strategy, options, quote
from casino.core.money import Stake
from casino.craps.strategies.numbers import by_number

_STEP_NAMES = ("collect", "unit", "half", "full", "power", "down")
# The one key of ``Press.places`` when the numbers go through the schedule together.
_SHARED = 0


def _step(step: object) -> str | Stake:
    """Check one step, which is a name or an amount. Text that starts with a digit is an amount."""
    if isinstance(step, str) and not step[:1].isdigit():
        return options.choice(step, "step of a schedule", _STEP_NAMES)
    return options.stake(step)


def _schedule(steps: object) -> tuple[str | Stake, ...]:
    """Check a list of steps."""
    if not (isinstance(steps, tuple | list) and steps):
        raise BadValue(f"give a list of steps, as in ['collect', 'full'], not {quote(steps)}")
    return tuple(map(_step, steps))


@attrs.frozen(repr=False, field_transformer=options.name_in_errors)
class Press(Strategy):
    """Place bets that take the next step of a ``schedule`` each time that they hit.

    This is 96 across, collecting the first hit on each number and then pressing it a unit a hit:

    >>> system = craps.strategies.Press({"across": 96}, ["collect", "unit"])

    The numbers are placed once a point is on, and a new shooter starts it all again.
    Short of money, it places those that it can pay for, the lowest number first, and a step that
    it cannot pay for is passed over.
    """

    #: The first stake on each number, or the total ``"inside"``, ``"outside"`` or ``"across"``.
    amounts: Mapping[int, Stake] = attrs.field(converter=by_number)
    #: What each hit does to the number that was hit: ``"collect"`` leaves it; ``"unit"``,
    #: ``"half"``, ``"full"`` and ``"power"`` are as in :meth:`casino.core.Player.press`; an amount
    #: is the stake to go to, up or down; ``"down"`` takes it down until the next shooter.
    schedule: tuple[str | Stake, ...] = attrs.field(converter=_schedule)
    #: Whether the numbers share one place in the schedule, which a hit on any of them moves on.
    together: bool = attrs.field(default=False, converter=options.flag)
    #: Whether the first step follows the last. If not, the last is taken at every further hit.
    repeat: bool = attrs.field(default=False, converter=options.flag)
    #: The most that a press may bring a number to.
    up_to: Decimal | None = attrs.field(default=None, kw_only=True, converter=options.limit)
    #: Its memory: the place in the schedule of each number that is past the first step (they
    #: share the key 0 if ``together``).
    places: Mapping[int, int] = attrs.field(default=FrozenDict(), kw_only=True)
    #: Its memory: the numbers that are down until the next shooter.
    down: frozenset[int] = attrs.field(default=frozenset(), kw_only=True)

    def play(self, player: Player) -> Self | None:
        if player.new_hand:
            return self._start_again(player)
        successor = None
        for number, stake in self.amounts.items():
            name = f"place {number}"
            if number in self.down:
                continue
            if player.won(name):
                # One roll hits one number at most.
                successor = self._hit(player, number)
            elif name not in player.bets and player.state.point is not None:
                player.keep(name, stake)
        return successor

    def independent_parts(self) -> tuple[Strategy, ...]:
        # A subclass's own ``play`` might let one number affect another.
        if self.together or type(self).play is not Press.play:
            return (self,)
        return tuple(self._on_one_number(number) for number in self.amounts)

    def _on_one_number(self, number: int) -> Self:
        """A copy that bets on this number alone, and keeps its memory of that number."""
        places = {}
        if number in self.places:
            places[number] = self.places[number]
        return attrs.evolve(
            self,
            amounts={number: self.amounts[number]},
            places=FrozenDict(places),
            down=self.down & {number},
        )

    def _start_again(self, player: Player) -> Self | None:
        """Go back to the first stakes, and forget the last shooter's hits."""
        for number, stake in self.amounts.items():
            # Only a bet that was called off outlives the seven-out.
            if f"place {number}" in player.bets:
                player.keep(f"place {number}", stake)
        if self.places or self.down:
            return attrs.evolve(self, places=FrozenDict(), down=frozenset())
        return None

    def _hit(self, player: Player, number: int) -> Self | None:
        """Take this number's next step. Return a copy with the new memory, if that has changed."""
        name = f"place {number}"
        key = _SHARED if self.together else number
        index = self.places.get(key, 0)
        step = self.schedule[index]

        down = self.down
        if step == "down":
            player.keep(name, 0)
            down |= {number}
        elif not isinstance(step, str):
            player.keep(name, step)
        elif step != "collect":
            player.press(name, step, up_to=self.up_to)

        next_index = index + 1
        if next_index == len(self.schedule):
            next_index = 0 if self.repeat else index
        if next_index == index and down == self.down:
            return None

        places = {**self.places, key: next_index}
        if next_index == 0:
            # The first step is never stored, so that equal memories compare equal.
            del places[key]
        return attrs.evolve(self, places=FrozenDict(places), down=down)
