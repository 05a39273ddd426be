"""The index of a game's bets and events: their names, spreads and limits. Private.

Read the files in this order:

- ``rulebook``: the index itself. Each game has one.
- ``spread``: one name for several bets.
- ``limits``: limits for single bets, for families, and for several bets together.
- ``event_weights``: how likely each event is.
- ``nicknames``: loose spellings of names, and suggestions for unknown names.
- ``wording``: a bet's rule, described in English.
- ``memo``: the caches of a game, with a limit on their size.
- ``own_code``: telling a user's code from the library's, to know what may be cached.
"""

__all__: list[str] = []
