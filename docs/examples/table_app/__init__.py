"""A table for several players, on Flask. ``web_table.py`` starts it.

- ``routes``: the requests and their replies.
- ``actions``: what a player may ask for.
- ``view``: what a player is shown.
- ``turns``: who may roll or spin, and when.
- ``proofs``: events that the house cannot choose.
- ``store``: the table's file.
"""
