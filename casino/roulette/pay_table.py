"""What a builder's bins pay, and how a house's own lines reach them."""

from collections.abc import Container, Iterable, Mapping
from fractions import Fraction

from casino.core import BadValue, Outcome
from casino.roulette.layout import Spot, spots
from casino.roulette.wheel import Bin


def outcomes_of(wheel: str, bins: Iterable[Bin]) -> dict[Spot, Outcome]:
    """The outcome that the builder made for each spot of the layout."""
    found: dict[str, Outcome] = {}
    for outcome in frozenset().union(*bins):
        if found.setdefault(outcome.name.lower(), outcome) != outcome:
            raise BadValue(f"the builder made two different outcomes called {outcome.name!r}")
    layout = spots(wheel)
    if missing := [spot.name.capitalize() for spot in layout if spot.name not in found]:
        raise BadValue(f"the builder must make an outcome called {missing[0]!r}")
    return {spot: found[spot.name] for spot in layout}


def lines_of(outcomes: Mapping[Spot, Outcome]) -> dict[str, Fraction | int]:
    """Each line as the builder pays it; or the usual odds, where its bets differ."""
    paid: dict[str, set[Fraction]] = {}
    for spot, outcome in outcomes.items():
        paid.setdefault(spot.kind, set()).add(outcome.odds)
    return {
        spot.kind: outcome.odds if len(paid[spot.kind]) == 1 else spot.odds
        for spot, outcome in outcomes.items()
    }


def repriced(
    wheel: str, bins: tuple[Bin, ...], pay_table: Mapping[str, Fraction], changed: Container[str]
) -> tuple[Bin, ...]:
    """The builder's bins, paying by a house's table, of which ``payouts`` has ``changed`` some."""
    outcomes = outcomes_of(wheel, bins)
    built, swaps = lines_of(outcomes), {}
    for spot, outcome in outcomes.items():
        odds = pay_table.get(spot.kind, built[spot.kind])
        if spot.kind in changed or odds != built[spot.kind]:
            if outcome != Outcome(outcome.name, spot.odds):
                raise BadValue(
                    f"the builder and payouts both change {spot.kind!r}; use one of them"
                )
            swaps[outcome] = Outcome(outcome.name, odds)
    return tuple(_swapped(bin, swaps) for bin in bins) if swaps else bins


def _swapped(bin: Bin, swaps: Mapping[Outcome, Outcome]) -> Bin:
    # A builder's own kind of bin may take other arguments, so go round its constructor.
    twin = frozenset.__new__(type(bin), [swaps.get(each, each) for each in bin])
    vars(twin).update(vars(bin))
    return twin
