"""Copying a strategy's memory, and checking that it keeps none elsewhere. Private."""

__all__: list[str] = []
