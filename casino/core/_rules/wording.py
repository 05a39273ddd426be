"""Putting a bet into words, from its rule alone."""

from collections.abc import Collection, Mapping

from casino.core.event import RandomEvent
from casino.core.money import Number, show_odds

_MOST_LISTED = 18


def opening(kind: type) -> str:
    """The first paragraph of a user's docstring. Ours are for programmers, not for players."""
    text = "" if kind.__module__.startswith("casino.") else vars(kind).get("__doc__") or ""
    return " ".join(text.partition("\n\n")[0].split())


def wins(odds: Mapping[RandomEvent, Number], every: Collection[RandomEvent], noun: str) -> str:
    """``Wins on 3, 11 at 3:1; on 2, 12 at 27:4.``, from the odds on each winning event."""
    if not odds:
        return f"It cannot win on its first {noun}."
    prices = [
        f"on {_listed([event for event in odds if odds[event] == price], every, noun)} "
        f"at {show_odds(price)}"
        for price in sorted(set(odds.values()))
    ]
    return f"Wins {'; '.join(prices)}."


def _listed(some: list[RandomEvent], every: Collection[RandomEvent], noun: str) -> str:
    """By their totals, where those are fewer and say the same."""
    totals = {event.event_id for event in some}
    same = sum(event.event_id in totals for event in every) == len(some)
    by_total = same and len({event.event_id for event in every}) < len(every)
    in_order = sorted(some, key=lambda event: event.event_id)
    names = [*map(str, sorted(totals))] if by_total else [event.name for event in in_order]
    return ", ".join(names) if len(names) <= _MOST_LISTED else f"{len(some)} different {noun}s"
