"""Saving and loading: rules files, snapshots of tables, and text files in general. Private.

Read the files in this order:

- ``rules_file``: a house's rules as TOML.
- ``snapshot``: a whole table as JSON.
- ``values``: the JSON form of a game's state, and of other values.
- ``digests``: short hashes by which a snapshot recognises a user's code.
- ``files``: reading text in any common encoding, and writing a file safely.
- ``drafts``: replacing a file with a finished draft.
"""

__all__: list[str] = []
