"""Short hashes by which a saved table recognises its own text, and a user's code.

A snapshot cannot hold code, so the user passes the game again when loading it. A digest of that
code's events and bets shows whether it is the same game. Users' snapshots store these digests,
so the text that is hashed must never change.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from fractions import Fraction
from hashlib import sha256
from numbers import Number
from typing import Any

import attrs

from casino.core import options
from casino.core._rules.own_code import is_library_class
from casino.core.bet import Bet, CompoundBet, OutcomeBet
from casino.core.event import RandomEvent
from casino.core.game import Game, rulebook
from casino.core.outcome import Outcome

_Payout = Callable[[Outcome, RandomEvent], Fraction]

# The library's bets that belong to no game. A user defines such a bet by giving its fields.
_GENERAL_BETS = (OutcomeBet, CompoundBet)


def digest(data: object) -> str:
    """A short hash of anything that JSON can hold."""
    return _digest_of_text(json.dumps(data, sort_keys=True))


def _payout(outcome: Outcome, event: RandomEvent) -> Fraction:
    return outcome.win_amount(event)


def code_digests(game: Game, payout: _Payout = _payout) -> dict[str, str]:
    """A digest for each part of a game that is a user's code: an option, or the class itself."""
    events = ""
    if rulebook(game).has_own_code:
        events = f"[{', '.join(_events_as_json(game, payout))}]"

    digests = {}
    for option in options.changed(game).keys() & game.code_options:
        digests[option] = _digest_of_text(events)
    if game.extra_bets:
        digests["extra_bets"] = digest(_as_plain_data(game.extra_bets))
    if not is_library_class(type(game)):
        name = json.dumps(type(game).__name__)
        bets = json.dumps(list(game.bets))
        digests["class"] = _digest_of_text(f"[{name}, {events}, {bets}]")
    return digests


def _digest_of_text(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _events_as_json(game: Game, payout: _Payout) -> Iterator[str]:
    """The name, payouts and any weight of each event. A repeated event is priced only once."""
    ways = rulebook(game).ways
    priced: dict[tuple[str, RandomEvent], tuple[RandomEvent, str]] = {}
    for event in ways.events:
        earlier, text = priced.get((event.name, event), (None, ""))
        # Equal events may still differ in an attribute that a payout depends on.
        if earlier is None or vars(earlier) != vars(event):
            payouts = sorted([outcome.name, str(payout(outcome, event))] for outcome in event)
            entry: list[object] = [event.name, payouts]
            if ways.weights:
                entry.append(ways.weight(event, {}))
            text = json.dumps(entry)
            priced[event.name, event] = event, text
        yield text


def _as_plain_data(value: Any) -> Any:
    """A bet, or any value inside one, as data that is the same in every process."""
    kind = type(value)
    # A class may ask to go by its fields under another name. Its subclasses do not inherit this.
    other_name = vars(kind).get("_digest_as")
    is_library_bet = isinstance(value, Bet) and is_library_class(kind)
    if is_library_bet and kind not in _GENERAL_BETS and other_name is None:
        # A game's own bet goes by its name, since its fields may change between releases.
        return value.name

    if attrs.has(kind):
        fields = {}
        for name, field in attrs.asdict(value, recurse=False).items():
            if field is not None:
                fields[name] = _as_plain_data(field)
        return [other_name or kind.__name__, fields]
    if isinstance(value, Mapping):
        return sorted(map(_as_plain_data, value.items()), key=repr)
    if isinstance(value, frozenset):
        return sorted(map(_as_plain_data, value), key=repr)
    if isinstance(value, tuple | list):
        return [_as_plain_data(item) for item in value]
    if isinstance(value, str | Number | Enum | None):
        return str(value)
    return kind.__name__
