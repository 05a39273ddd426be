"""The odds of roulette's bets: reading them from the bins, and changing them.

The pay table has one *line* for each kind of bet, such as ``"split"``. Each bin holds the outcomes
that it wins, and each outcome holds its own odds. So a house that changes a line with ``payouts``
needs new outcomes, and new bins to hold them.
"""

from collections.abc import Container, Iterable, Mapping
from fractions import Fraction

from casino.core import BadValue, Outcome
from casino.roulette.layout import Spot, spots
from casino.roulette.wheel import Bin


def outcomes_of(wheel: str, bins: Iterable[Bin]) -> dict[Spot, Outcome]:
    """The outcome that the builder made for each spot of the layout.

    :raises BadValue: If two different outcomes have one name, or a spot has no outcome.
    """
    by_name: dict[str, Outcome] = {}
    for outcome in frozenset().union(*bins):
        name = outcome.name.lower()
        if name in by_name:
            raise BadValue(f"the builder made two different outcomes called {outcome.name!r}")
        by_name[name] = outcome

    by_spot = {}
    for spot in spots(wheel):
        if spot.name not in by_name:
            raise BadValue(
                f"the builder must make an outcome called {spot.name.capitalize()!r}: "
                "make_outcome(name, odds) must keep the name that it is given"
            )
        by_spot[spot] = by_name[spot.name]
    return by_spot


def lines_of(outcomes: Mapping[Spot, Outcome]) -> dict[str, Fraction | int]:
    """Each line, at the builder's odds. Where the bets of one line differ, at the usual odds."""
    odds_by_kind: dict[str, set[Fraction]] = {}
    for spot, outcome in outcomes.items():
        odds_by_kind.setdefault(spot.kind, set()).add(outcome.odds)

    lines: dict[str, Fraction | int] = {}
    for spot, outcome in outcomes.items():
        all_pay_alike = len(odds_by_kind[spot.kind]) == 1
        lines[spot.kind] = outcome.odds if all_pay_alike else spot.odds
    return lines


def repriced(
    wheel: str, bins: tuple[Bin, ...], pay_table: Mapping[str, Fraction], changed: Container[str]
) -> tuple[Bin, ...]:
    """A builder's bins, paying the odds in a house's ``pay_table``.

    :param changed: The lines that the house's ``payouts`` name.
    :raises BadValue: If the builder and the house both change the same line.
    """
    outcomes = outcomes_of(wheel, bins)
    as_built = lines_of(outcomes)
    replacements = {}
    for spot, outcome in outcomes.items():
        odds = pay_table.get(spot.kind, as_built[spot.kind])
        if spot.kind not in changed and odds == as_built[spot.kind]:
            continue
        standard = Outcome(outcome.name, spot.odds)
        if outcome != standard:
            raise BadValue(f"the builder and payouts both change {spot.kind!r}; use one of them")
        replacements[outcome] = Outcome(outcome.name, odds)

    if not replacements:
        return bins
    return tuple(_rebuilt(bin, replacements) for bin in bins)


def _rebuilt(bin: Bin, replacements: Mapping[Outcome, Outcome]) -> Bin:
    """A copy of a bin, with some of its outcomes replaced."""
    outcomes = [replacements.get(outcome, outcome) for outcome in bin]
    # A builder's own class of bin may take other arguments, so its constructor is not called.
    copy = frozenset.__new__(type(bin), outcomes)
    vars(copy).update(vars(bin))
    return copy
