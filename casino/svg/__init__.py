"""Pictures of a table, as SVG text: for a web page, a notebook or a file.

A picture scales to the room that it is given. It has no ids, styles or scripts, so a page may
hold any number of them.

The files, in reading order:

- ``markup``: writing SVG elements.
- ``pieces``: the chips, the puck, the dolly and the dice.
- ``cloth``: the outline and lettering of each area of a felt.
- ``table``: a whole table.
- ``wheels``: a wheel.
"""

from casino.svg.table import felt
from casino.svg.wheels import wheel

__all__ = ["felt", "wheel"]
