"""Describing a bet in English, for a bet that has no description of its own."""

from collections.abc import Collection, Mapping

from casino.core._rules.own_code import is_library_class
from casino.core.event import RandomEvent
from casino.core.money import Number, show_odds

_MOST_LISTED = 18


def opening(kind: type) -> str:
    """The first paragraph of the docstring of a user's class, on one line."""
    # The library's own docstrings are written for programmers, not for players.
    if is_library_class(kind):
        return ""
    docstring = vars(kind).get("__doc__") or ""
    first_paragraph, _, _ = docstring.partition("\n\n")
    return " ".join(first_paragraph.split())


def wins(odds: Mapping[RandomEvent, Number], every: Collection[RandomEvent], noun: str) -> str:
    """A sentence such as ``Wins on 3, 11 at 3:1; on 2, 12 at 27:4.``

    :param odds: What the bet pays on each event that wins.
    :param every: All the game's events.
    :param noun: The game's word for an event, such as "roll".
    """
    if not odds:
        return f"It cannot win on its first {noun}."
    clauses = []
    for price in sorted(set(odds.values())):
        events = [event for event in odds if odds[event] == price]
        clauses.append(f"on {_listed(events, every, noun)} at {show_odds(price)}")
    return f"Wins {'; '.join(clauses)}."


def _listed(events: list[RandomEvent], every: Collection[RandomEvent], noun: str) -> str:
    """Some events as text. They go by their totals where that is shorter and means the same."""
    totals = {event.event_id for event in events}
    with_those_totals = [event for event in every if event.event_id in totals]
    totals_mean_the_same = len(with_those_totals) == len(events)
    events_share_totals = len({event.event_id for event in every}) < len(every)

    if totals_mean_the_same and events_share_totals:
        names = [str(total) for total in sorted(totals)]
    else:
        names = [event.name for event in sorted(events, key=lambda event: event.event_id)]
    if len(names) > _MOST_LISTED:
        return f"{len(events)} different {noun}s"
    return ", ".join(names)
