"""Snapshots, rules files, old pickles, and reading and writing text. Private."""

__all__: list[str] = []
