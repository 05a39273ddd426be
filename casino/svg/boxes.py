"""Rectangles, and the room that is left between them."""

from collections.abc import Iterable
from typing import NamedTuple

from casino.core import Area

# Boxes that overlap by less than this only touch, and the rest is rounding error.
_TOLERANCE = 0.001


class Box(NamedTuple):
    """A rectangle. ``y`` grows downwards."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def of(cls, area: Area) -> "Box":
        return cls(area.x, area.y, area.width, area.height)

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        """The box that is centred on a point."""
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, margin: float) -> "Box":
        """The box with a margin taken off each side. Each side keeps at least half its length."""
        width = max(self.width - 2 * margin, self.width / 2)
        height = max(self.height - 2 * margin, self.height / 2)
        return Box.around(*self.middle, width, height)

    def overlaps(self, other: "Box") -> bool:
        return (
            self.x + _TOLERANCE < other.right
            and other.x + _TOLERANCE < self.right
            and self.y + _TOLERANCE < other.bottom
            and other.y + _TOLERANCE < self.bottom
        )

    def moved_into(self, outer: "Box") -> "Box":
        """The nearest box of this size that is inside a larger one."""
        x = max(outer.x, min(self.x, outer.right - self.width))
        y = max(outer.y, min(self.y, outer.bottom - self.height))
        return Box(x, y, self.width, self.height)

    def cut_across(self, share: float) -> tuple["Box", "Box"]:
        """The top part, which has this share of the height, and the bottom part."""
        top = self._replace(height=share * self.height)
        return top, Box(self.x, top.bottom, self.width, self.height - top.height)

    def cut_down(self, share: float) -> tuple["Box", "Box"]:
        """The left part, which has this share of the width, and the right part."""
        left = self._replace(width=share * self.width)
        return left, Box(left.right, self.y, self.width - left.width, self.height)

    def clear_of(self, obstacles: Iterable["Box"]) -> "Box":
        """The largest part of this box that no obstacle overlaps; or all of it, if none is free."""
        parts = {self}
        for obstacle in obstacles:
            parts = {rest for part in parts for rest in part.beside(obstacle)}
        return max(sorted(parts), key=lambda part: part.width * part.height, default=self)

    def beside(self, obstacle: "Box") -> list["Box"]:
        """The parts of this box to the left and right of an obstacle, and above and below it."""
        if not self.overlaps(obstacle):
            return [self]
        parts = [
            self._replace(width=obstacle.x - self.x),
            self._replace(x=obstacle.right, width=self.right - obstacle.right),
            self._replace(height=obstacle.y - self.y),
            self._replace(y=obstacle.bottom, height=self.bottom - obstacle.bottom),
        ]
        return [part for part in parts if min(part.width, part.height) > _TOLERANCE]
