"""Code that keeps the programs and pickles of earlier releases working. Private.

Skip this package on a first reading. Its files are independent:

- ``moved``: old import paths.
- ``missing_fields``: defaults for the fields that an old pickle lacks.
- ``pickles``: tables, players and randomizers whose attributes have changed.
- ``old_horn``: snapshots of a builder whose ``horn()`` was ignored.
- ``own_names``: names that a user's subclass had before the library did.
"""

__all__: list[str] = []
