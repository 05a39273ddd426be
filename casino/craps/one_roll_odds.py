"""The odds of the field and the propositions: reading them from the throws, and changing them.

Each throw holds the one-roll outcomes that it wins, and each outcome holds its own odds. So a house
that changes those odds with ``payouts`` needs new outcomes, and new throws to hold them.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from casino.core import BadValue, Outcome, quote
from casino.craps.dice import OUTCOME_METHODS, Dice, horn_of
from casino.craps.outcomes import FieldByNumber, OutcomeField
from casino.craps.pay_table import HORN_NUMBERS, PLAIN_FIELD_NUMBERS
from casino.craps.throws import Throw


class _Source(NamedTuple):
    """Where the throws keep the odds of one line of the pay table."""

    #: The name of the outcome.
    outcome: str
    #: The attribute of that outcome which holds the odds.
    attribute: str = "odds"
    #: The total that is paid these odds, if the outcome pays other totals differently.
    total: int | None = None


_SOURCES = {
    "field 2": _Source("Field", "two", total=2),
    "field 12": _Source("Field", "twelve", total=12),
    "any 7": _Source("Any 7"),
    "any craps": _Source("Any Craps"),
    "number 2": _Source("Number 2"),
    "number 3": _Source("Number 3"),
    "number 11": _Source("Number 11"),
    "number 12": _Source("Number 12"),
}


def outcomes_of(throws: Iterable[Throw]) -> dict[str, Outcome]:
    """The outcomes that these throws hold, by name.

    :raises BadValue: If two different outcomes have one name, or one that a bet needs is missing.
    """
    by_name: dict[str, Outcome] = {}
    for outcome in frozenset().union(*throws):
        if outcome.name in by_name:
            raise BadValue(f"the builder made two different outcomes called {outcome.name!r}")
        by_name[outcome.name] = outcome

    for name, method in OUTCOME_METHODS.items():
        if name not in by_name:
            message = f"the builder must make an outcome called {name!r}, in {method}()"
            unused = sorted(by_name.keys() - OUTCOME_METHODS.keys())
            if unused:
                message += f"; no standard bet is paid by {', '.join(map(quote, unused))}"
            raise BadValue(message)
    return by_name


def one_roll_lines(throws: Iterable[Throw]) -> dict[str, Fraction]:
    """The one-roll lines of the pay table, as these throws pay them."""
    by_total = {throw.total: throw for throw in throws}
    outcomes = outcomes_of(by_total.values())
    lines = {}
    for line, source in _SOURCES.items():
        throw = None if source.total is None else by_total[source.total]
        lines[line] = outcomes[source.outcome].win_amount(throw)
    return lines


def repriced(throws: tuple[Throw, ...], payouts: Mapping[str, Fraction]) -> tuple[Throw, ...]:
    """A builder's throws, with a house's ``payouts`` written into their outcomes.

    :raises BadValue: If the builder and the payouts both change the same line.
    """
    changed_lines = sorted(line for line in payouts if line in _SOURCES)
    field_odds = {
        total: payouts[f"field {total}"]
        for total in PLAIN_FIELD_NUMBERS
        if f"field {total}" in payouts
    }
    if not changed_lines and not field_odds:
        return throws

    outcomes = outcomes_of(throws)
    horn_follows_numbers = outcomes["Horn"] == _usual_horn(outcomes)
    as_built = one_roll_lines(throws)
    standard = one_roll_lines(Dice(seed=0).throws)
    for line in changed_lines:
        if as_built[line] != standard[line]:
            raise _changed_twice(line)
        name = _SOURCES[line].outcome
        outcomes[name] = _with_odds(outcomes[name], line, payouts[line])
    if field_odds:
        outcomes["Field"] = _field_with(outcomes["Field"], field_odds)

    if horn_follows_numbers:
        outcomes["Horn"] = _usual_horn(outcomes)
    return tuple(_rebuilt(throw, outcomes) for throw in throws)


def _usual_horn(outcomes: Mapping[str, Outcome]) -> Outcome:
    """The horn that pays as its four numbers do."""
    numbers = [outcomes[f"Number {total}"] for total in HORN_NUMBERS]
    return horn_of(*numbers)


def _with_odds(outcome: Outcome, line: str, odds: Fraction) -> Outcome:
    """A copy of an outcome, with other odds on one of its lines."""
    # A builder's own class of outcome may work out its odds in any way.
    if type(outcome) not in (Outcome, OutcomeField):
        raise _changed_twice(line)
    source = _SOURCES[line]
    if not hasattr(outcome, source.attribute):
        raise BadValue(f"the builder's {source.outcome} has no line {line!r} for payouts to change")
    change: dict[str, Any] = {source.attribute: odds}
    return attrs.evolve(outcome, **change)


def _field_with(field: Outcome, odds_by_total: Mapping[int, Fraction]) -> Outcome:
    """The field, with these odds on some of its plain numbers."""
    if type(field) is not OutcomeField or field.odds != 1:
        raise _changed_twice(f"field {min(odds_by_total)}")
    others = tuple((total, odds) for total, odds in odds_by_total.items() if odds != field.odds)
    if not others:
        return field
    return FieldByNumber(two=field.two, twelve=field.twelve, others=others)


def _rebuilt(throw: Throw, outcomes: Mapping[str, Outcome]) -> Throw:
    """A copy of a throw, in which each outcome is replaced by the one of the same name."""
    winners = [outcomes[old.name] for old in throw]
    # The constructor is not called: it would repeat any warning, and may take other arguments.
    copy = frozenset.__new__(type(throw), winners)
    vars(copy).update(vars(throw))
    return copy


def _changed_twice(line: str) -> BadValue:
    return BadValue(f"the builder and payouts both change {line!r}; use one of them")
