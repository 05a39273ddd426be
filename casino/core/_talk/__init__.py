"""Table talk: parsing a phrase, and carrying it out. Private."""

__all__: list[str] = []
