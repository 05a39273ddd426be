"""The tree engine, which learns one bet at a time, and a strategy by what it asks. Private.

The chain engine keys on the whole layout, so the stakes of six pressed numbers multiply. Here they
add. The strategy is run only until its plays are known, and the plays are kept as a decision tree::

    won("place 6")?                        <- a node asks one question
    +- True -> keep("place 6", 12)         <- an answer selects a branch
    |          +- True -> end              <- a leaf ends the play
    +- False -> keep("place 6", 6)
                +- True -> end

A compiled loop follows the tree, and returns to Python wherever a branch is missing. So this engine
needs numba. ``docs/background/tree.rst`` has a larger diagram and a worked trace.

The files, in reading order:

- ``cells``: the terms, and the layout of every record in the one integer array that holds a tree.
- ``stacks``: numbers the states and the stacks of chips, and learns what each event does to them.
- ``recorder``: the player that a strategy is given, which reports all that the strategy asks.
- ``play``: writes those questions into the tree, as one path from a root to a leaf.
- ``questions``: makes the record of each question, and gets its answer from a real player.
- ``counts``: keeps the parts of the scorecard that a strategy asks for.
- ``loop``: the compiled loop, which plays sessions from the array.
- ``grower``: runs the loop, and supplies whatever the loop finds missing.
- ``engine``: offers all that as an engine, and sends to a table the sessions that do not fit.
"""

__all__: list[str] = []
