"""A house's limits for single bets and families, and its minimums for several bets together."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from casino.core.bet import Bet
from casino.core.errors import BadValue, no_such, quote
from casino.core.options import Bounds, built_in, words

#: The name of the bet that answers to some spelling, if any does.
Canonical: TypeAlias = Callable[[str], str | None]


class Total(NamedTuple):
    """Some ``bets`` on which a player has nothing, or ``least`` chips in all."""

    name: str
    least: int
    bets: frozenset[str]


def by_bet(
    game: Any, bets: Iterable[Bet], canonical: Canonical
) -> dict[str, tuple[int | None, int | None]]:
    """The least and most, in chips, of each bet that the house's ``limits`` reach.

    A bet's own entry comes before its family's. ``None`` is the usual limit.
    """
    given: Mapping[str, Bounds] = built_in(game, "limits")
    if not given:
        return {}
    families = {bet.name: words(str(bet.family)) for bet in bets}
    own: dict[str, Bounds] = {}
    for key, bounds in given.items():
        name = canonical(key)
        if name is None and key not in families.values():
            known = dict.fromkeys([*families.values(), *families])
            raise BadValue(f"limits: {no_such('bet or family', key, known)}")
        if name in own:
            raise BadValue(f"limits names {name} twice")
        if name is not None:
            own[name] = bounds
    found = {}
    for name, family in families.items():
        mine, shared = own.get(name, Bounds()), given.get(family, Bounds())
        least, most = mine.least or shared.least, mine.most or shared.most
        if least or most:
            try:
                low, high = game.chip_range(least, most)
            except BadValue as error:
                raise BadValue(f"limits for {name}: {error}") from None
            found[name] = (low if least else None), high
    return found


def totals(game: Any, canonical: Canonical) -> tuple[Total, ...]:
    found = []
    for name, (amount, bets) in game.make_totals().items():
        names = {bet: canonical(bet) for bet in bets}
        if unknown := [bet for bet, known in names.items() if known is None]:
            raise BadValue(f"the total of {name}: no bet is called {quote(unknown[0])}")
        least, _ = game.chip_range(amount, None)
        found.append(Total(name, least, frozenset(filter(None, names.values()))))
    return tuple(found)
