"""Pressing place bets by a schedule."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Self

import attrs

from casino.core import BadValue, FrozenDict, Player, Strategy, options, quote
from casino.core.money import Stake
from casino.craps.strategies.numbers import by_number

_WORDS = "collect", "unit", "half", "full", "power", "down"
# Where the numbers keep their one place in the schedule, when they go together.
_SHARED = 0


def _step(step: object) -> str | Stake:
    if isinstance(step, str) and not step[:1].isdigit():
        return options.choice(step, "step of a schedule", _WORDS)
    return options.stake(step)


def _schedule(steps: object) -> tuple[str | Stake, ...]:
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
        after = None
        for number, stake in self.amounts.items():
            name = f"place {number}"
            if number in self.down:
                continue
            if player.won(name):
                # One roll hits one number at most.
                after = self._hit(player, number)
            elif name not in player.bets and player.state.point is not None:
                player.keep(name, stake)
        return after

    def independent_parts(self) -> tuple[Strategy, ...]:
        # What a subclass's own play does with several numbers cannot be known.
        if self.together or type(self).play is not Press.play:
            return (self,)
        return tuple(
            attrs.evolve(
                self,
                amounts={number: stake},
                places=FrozenDict({n: place for n, place in self.places.items() if n == number}),
                down=self.down & {number},
            )
            for number, stake in self.amounts.items()
        )

    def _start_again(self, player: Player) -> Self | None:
        for number, stake in self.amounts.items():
            # Only a bet that was called off outlives the seven-out.
            if f"place {number}" in player.bets:
                player.keep(f"place {number}", stake)
        if self.places or self.down:
            return attrs.evolve(self, places=FrozenDict(), down=frozenset())
        return None

    def _hit(self, player: Player, number: int) -> Self | None:
        """Take this number's next step."""
        name, key = f"place {number}", _SHARED if self.together else number
        place, steps = self.places.get(key, 0), len(self.schedule)
        step, down = self.schedule[place], self.down
        if step == "down":
            player.keep(name, 0)
            down |= {number}
        elif not isinstance(step, str):
            player.keep(name, step)
        elif step != "collect":
            player.press(name, step, up_to=self.up_to)
        following = (place + 1) % steps if self.repeat else min(place + 1, steps - 1)
        if (following, down) == (place, self.down):
            return None
        places = {n: each for n, each in {**self.places, key: following}.items() if each}
        return attrs.evolve(self, places=FrozenDict(places), down=down)
