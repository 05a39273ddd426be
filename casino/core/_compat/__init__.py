"""All that is there only for earlier releases. Private."""

__all__: list[str] = []
