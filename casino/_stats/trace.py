"""A trace is the steps of one session, kept so that its wagers can be priced."""

from typing import Any, NamedTuple

from casino.core import RandomEvent
from casino.core._dealer.layout import Layout


class Step(NamedTuple):
    """An event, and how things stood before it."""

    state: Any
    layout: Layout
    event: RandomEvent
