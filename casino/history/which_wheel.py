"""The wheel that a log shows, for when nobody has said which it came from."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from textwrap import fill
from typing import Any

import attrs

from casino import core, roulette
from casino.core.errors import BadValue
from casino.history.significance import LEVEL, at_least
from casino.history.wording import WIDTH
from casino.roulette.pockets import WHEELS

_NAMES = {"european": "European", "american": "American", "triple zero": "triple-zero"}
# Halfway from one pocket's share to two.
_NEARER_DOUBLE = 1.5


@attrs.frozen
class WheelShown:
    """A game on the wheel that a log shows, and what the log can and cannot tell of that."""

    game: roulette.Game
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"wheel": self.game.wheel, "notes": [*self.notes]}

    def __str__(self) -> str:
        return "\n".join(fill(note, WIDTH, break_on_hyphens=False) for note in self.notes)


def wheel_shown(game: core.Game, spins: Counter[str]) -> WheelShown:
    """Move a game to the smallest wheel that has every pocket that came.

    Spins of a fair wheel that happen to lack 00 are spins of a fair wheel of 37 pockets, so a
    wrong choice raises no false alarm.
    """
    assert isinstance(game, roulette.Game)
    came = set(+spins)
    for wheel in sorted(WHEELS, key=lambda wheel: len(WHEELS[wheel])):
        if came <= set(WHEELS[wheel]):
            # The game's other options may need a larger wheel, as a weight for 00 does.
            with suppress(BadValue):
                game = attrs.evolve(game, wheel=wheel)
                break
    return WheelShown(game, tuple(_notes(game, spins)))


def _notes(game: roulette.Game, spins: Counter[str]) -> Iterator[str]:
    last_zero = max((name for name in WHEELS[game.wheel] if name.startswith("0")), key=len)
    if game.wheel == "european":
        why = "the log has no 00"
    else:
        why = f"the log has {last_zero}" if spins[last_zero] else "the other options need it"
    yield (
        f"Testing the {_NAMES[game.wheel]} wheel, because {why}; --wheel names another. "
        "Beware that spreadsheets turn 00 into 0."
    )
    if game.wheel != "european":
        return

    n, american = spins.total(), len(WHEELS["american"])
    if (missed := (1 - 1 / american) ** n) > LEVEL:
        yield (
            f"The log is too short to tell: {missed:.0%} of American logs of this length have no "
            "00. The two wheels' pockets are in different orders, so name the wheel before you "
            "rely on the sectors."
        )
    chance = game.events.get(game.event("0"), 0) / sum(game.events.values())
    if spins["0"] > _NEARER_DOUBLE * n * chance and at_least(spins["0"], n, chance) <= LEVEL:
        yield (
            f"0 came in {spins['0']:,} of the spins, against {n * chance:,.1f} expected. Counts "
            "cannot tell a wheel that favours 0 from an American wheel whose 00 was written as 0. "
            "To test the second, give --wheel american --weight 0=2 --weight 00=0."
        )
