"""Table talk: parsing a phrase such as "press the six", and carrying it out. Private.

Read the files in this order:

- ``grammar``: the patterns of each action, and matching words against them.
- ``phrases``: parsing a whole phrase into instructions, with the names of one game's bets.
- ``talk``: carrying out the instructions for a player.
"""

__all__: list[str] = []
