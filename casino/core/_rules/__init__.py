"""The index of a game's bets: their names, spreads and limits. Private."""

__all__: list[str] = []
