"""Moving chips: what players and events do to a layout, and a table's own state. Private."""

__all__: list[str] = []
