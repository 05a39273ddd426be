"""Putting one session at the table into words, play by play.

The files, in reading order:

- ``narrator``: a player who says what each of a strategy's actions did, or why it did nothing.
- ``attributes``: a strategy's attributes as text, and how they change.
- ``explainer``: the text of a whole session.
"""
