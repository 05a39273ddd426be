"""Tabulating a bet at a time, and a strategy by what it asks. It needs numba.

The chain keys on the whole layout, so six pressed numbers multiply. Here they add.

``felt`` learns what events do to each stack of chips. ``recorder`` is the player that a strategy
is given: ``play`` merges what it asks into a tree, and ``questions`` finds the answers. ``cells``
holds all that as integers, ``loop`` walks it, and ``grower`` fills the gaps. Start at ``engine``.
"""

__all__: list[str] = []
