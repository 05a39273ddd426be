"""Totals over many sessions, and what a wager should cost. Private."""

__all__: list[str] = []
