"""How the best play is found: as the solution of a Markov decision process. Private.

The files, in reading order:

- ``allowed_bets``: what the player may choose from. ``symmetry`` leaves out duplicate bets.
- ``positions``: every layout that the player can reach, and what an event does to each.
- ``size``: an estimate of how large the problem is. ``fitting`` uses it to choose a unit.
- ``lookahead``: the best choice, given the values one event later.
- ``solving``: the best choice everywhere, by repeating that step.
- ``policy_table``: looking up those choices. ``playing`` carries them out at a table.
- ``baselines`` and ``strategy_card``: what is printed about the result.
"""
