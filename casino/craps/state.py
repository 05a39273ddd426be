"""All that a craps table remembers between rolls."""

import attrs


@attrs.frozen(cache_hash=True)
class State:
    """The point, and two flags that the side bets need."""

    #: The number that the shooter is trying to make. ``None`` on a come-out.
    point: int | None = None
    #: Whether the last roll was a 7. It is true before the first roll too.
    after_seven: bool = True
    #: Whether this shooter has set a point.
    point_was_set: bool = False

    def __str__(self) -> str:
        if self.point is None:
            return "coming out"
        return f"the point is {self.point}"
