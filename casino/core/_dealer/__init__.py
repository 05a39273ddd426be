"""Moving chips: what players and events do to a layout, and the state of a table. Private.

Every amount here is a whole number of chips. Read the files in this order:

- ``layout``: one player's wagers, and what an event does to a wager.
- ``account``: a player's cash and layout together.
- ``dealer``: the checks behind every change of a stake.
- ``pressing``: how far a press raises each stake, and how an amount is fitted to a bet.
- ``orders``: a player's request to bet, keep or press, with its names and amounts read.
- ``changes``: the dealer's answer to an order, in a form that can be cached.
- ``event_log``: a table's past events, kept short.
- ``caches``: the caches for one state of the game, and for one event in that state.
- ``scorecard``: how an event changes each count that a player may ask for.
- ``seats``: who is at the table, and who has the dice.
- ``state``: all that a table stores about the game and about each player.
- ``stakes``: the mapping that a player sees as ``player.bets``.
"""

__all__: list[str] = []
