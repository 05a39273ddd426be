"""All that a craps table remembers between rolls."""

import attrs


@attrs.frozen(cache_hash=True)
class State:
    """The point, and two flags that the side bets need."""

    #: ``None`` on a come-out.
    point: int | None = None
    #: The last roll was a 7, or there was none.
    after_seven: bool = True
    #: This shooter has set a point.
    point_was_set: bool = False

    def __str__(self) -> str:
        return "coming out" if self.point is None else f"the point is {self.point}"
