"""Pictures of a table, as SVG text: for a web page, a notebook or a file.

A picture scales to the room that it is given. It has no ids, styles or scripts, so a page may
hold any number of them.

The files, in reading order:

- ``markup``: writing SVG elements.
- ``boxes``: rectangles, and the room left between them.
- ``pieces``: the puck, the dolly and the dice.
- ``chips``: the players' chips on one bet.
- ``cloth``: the outline of each area of a felt.
- ``lettering``: what is printed in an area.
- ``placing``: sharing each area between its lettering and its chips.
- ``table``: a whole table.
- ``wheels``: a wheel.
"""

from casino.svg.table import felt
from casino.svg.wheels import wheel

__all__ = ["felt", "wheel"]
