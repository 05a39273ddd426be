"""Pictures of a table, as SVG text: for a web page, a notebook or a file.

A picture scales to the room that it is given. It has no ids, styles or scripts, so a page may
hold any number of them.
"""

from casino.svg.table import felt
from casino.svg.wheels import wheel

__all__ = ["felt", "wheel"]
