"""Sharing a run among processes. Private."""

__all__: list[str] = []
