"""The ``casino`` command: arguments in, tables and pictures out. It holds no game logic.

NumPy is slow to load, so each command imports what it needs when it runs.
"""

from casino.cli.program import main

__all__ = ["main"]
