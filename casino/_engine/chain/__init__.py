"""The chain engine, which learns what follows from each whole position. Private."""

__all__: list[str] = []
