"""Choosing the roulette wheel to test a log against, when the user has not named one."""

from collections import Counter
from textwrap import fill
from typing import Any

import attrs

from casino import core, roulette
from casino.core.errors import BadValue
from casino.history.counts import are_colours
from casino.history.significance import LEVEL, at_least
from casino.history.wording import WIDTH
from casino.roulette.pockets import WHEELS

_WHEEL_TITLES = {"european": "European", "american": "American", "triple zero": "triple-zero"}
# Above this multiple of its expected count, 0 looks more like two pockets than one.
_LOOKS_DOUBLED = 1.5


@attrs.frozen
class WheelShown:
    """The wheel that was chosen for a log."""

    #: The game, on the chosen wheel.
    game: roulette.Game
    #: Why the wheel was chosen, followed by any reasons to doubt the choice.
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"wheel": self.game.wheel, "notes": list(self.notes)}

    def __str__(self) -> str:
        return "\n".join(fill(note, WIDTH, break_on_hyphens=False) for note in self.notes)


def wheel_shown(game: core.Game, spins: Counter[str]) -> WheelShown:
    """Choose the smallest wheel that has every pocket in ``spins``, and put the game on it.

    A fair American wheel may happen to give no 00. Its spins are then even over the other 37
    pockets, so choosing the European wheel by mistake raises no false alarm.
    """
    assert isinstance(game, roulette.Game)
    if are_colours(game, spins):
        title = _WHEEL_TITLES[game.wheel]
        note = f"Testing the {title} wheel, because colours show no wheel; --wheel names another."
        return WheelShown(game, (note,))
    game = _on_smallest_wheel(game, spins)
    notes = [_reason_for_choice(game, spins)]
    if game.wheel == "european":
        notes += _doubts_about_european(game, spins)
    return WheelShown(game, tuple(notes))


def _on_smallest_wheel(game: roulette.Game, spins: Counter[str]) -> roulette.Game:
    pockets_seen = {name for name, count in spins.items() if count > 0}
    for wheel in sorted(WHEELS, key=lambda wheel: len(WHEELS[wheel])):
        if pockets_seen.issubset(WHEELS[wheel]):
            try:
                return attrs.evolve(game, wheel=wheel)
            except BadValue:
                # Another option needs a larger wheel, as a weight for 00 does.
                continue
    return game


def _reason_for_choice(game: roulette.Game, spins: Counter[str]) -> str:
    zeros = [name for name in WHEELS[game.wheel] if name.startswith("0")]
    longest_zero = max(zeros, key=len)
    if game.wheel == "european":
        reason = "the log has no 00"
    elif spins[longest_zero]:
        reason = f"the log has {longest_zero}"
    else:
        reason = "the other options need it"
    return (
        f"Testing the {_WHEEL_TITLES[game.wheel]} wheel, because {reason}; --wheel names another. "
        "Beware that spreadsheets turn 00 into 0."
    )


def _doubts_about_european(game: roulette.Game, spins: Counter[str]) -> list[str]:
    """Signs that a log with no 00 may have come from an American wheel all the same."""
    doubts = []
    n = spins.total()

    chance_of_00 = 1 / len(WHEELS["american"])
    chance_of_no_00 = (1 - chance_of_00) ** n
    if chance_of_no_00 > LEVEL:
        doubts.append(
            f"The log is too short to tell: {chance_of_no_00:.0%} of American logs of this length "
            "have no 00. The two wheels' pockets are in different orders, so name the wheel before "
            "you rely on the sectors or the signature."
        )

    zeros = spins["0"]
    chance_of_0 = game.events.get(game.event("0"), 0) / sum(game.events.values())
    if zeros > _LOOKS_DOUBLED * n * chance_of_0 and at_least(zeros, n, chance_of_0) <= LEVEL:
        doubts.append(
            f"0 came in {zeros:,} of the spins, against {n * chance_of_0:,.1f} expected. Counts "
            "cannot tell a wheel that favours 0 from an American wheel whose 00 was written as 0. "
            "To test the second, give --wheel american --weight 0=2 --weight 00=0."
        )
    return doubts
