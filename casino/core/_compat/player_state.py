"""The fields that earlier releases pickled for a player's state."""

from typing import Any


def current_fields(pickled: dict[str, Any]) -> dict[str, Any]:
    """The pickled fields of a ``PlayerState`` from any release, under the names it takes today."""
    fields = dict(pickled)
    if "scene" in fields:
        fields["table_state"] = fields.pop("scene")
    if "account" in fields:
        fields["cash"], fields["wagers"], fields["held"] = fields.pop("account")
    return fields
