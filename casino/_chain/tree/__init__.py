"""Tabulating a bet at a time, and a strategy by what it asks. It needs numba.

The chain keys on the whole layout, so six pressed numbers multiply. Here they add. ``felt`` learns
what events do to each stack of chips, ``recorder`` merges a strategy's plays into a tree of
questions, ``cells`` holds all that as integers, and ``loop`` walks it. ``grower`` ties them together.
"""

__all__: list[str] = []
