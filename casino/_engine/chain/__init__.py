"""The chain engine, which learns what follows from each whole position. Private.

A strategy is a pure function of a small state, so a session is a Markov chain. The strategy is run
once for each situation, and its answer is kept. After that, a step is a few array look-ups::

            an event                 the strategy plays
    node ----- move -----> landing -------- choice --------> next node

The files, in reading order:

- ``chain``: those four terms, and the chain itself, which is filled in as sessions need it.
- ``arrays``: the same chain as arrays of integers, which the loops can read.
- ``walk``: plays many sessions side by side. A loop takes the known steps, and the chain the rest.
- ``numpy_loop``: the loop, in NumPy.
- ``numba_loop``: the same loop, compiled.
- ``transition_counts``: counts the steps taken, to find what each bet costs.
- ``engine``: offers all that as an engine.
"""

__all__: list[str] = []
