"""A house's limits for single bets and families, and its minimums for several bets together."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from casino.core.bet import Bet
from casino.core.errors import BadValue, no_such, quote
from casino.core.options import Bounds, built_in, words

#: A function from any spelling of a bet's name to its canonical name, or to ``None``.
Canonical: TypeAlias = Callable[[str], str | None]


class Total(NamedTuple):
    """A minimum for several ``bets``: a player has nothing on them, or ``least`` chips in all."""

    name: str
    least: int
    bets: frozenset[str]


def by_bet(
    game: Any, bets: Iterable[Bet], canonical: Canonical
) -> dict[str, tuple[int | None, int | None]]:
    """The least and the most, in chips, of each bet that the house's ``limits`` option covers.

    A bet's own entry overrides its family's. ``None`` stands for the usual limit.
    """
    given: Mapping[str, Bounds] = built_in(game, "limits")
    if not given:
        return {}
    family_of = {bet.name: words(str(bet.family)) for bet in bets}
    own_entries = _entries_for_bets(given, family_of, canonical)

    found = {}
    for name, family in family_of.items():
        own = own_entries.get(name, Bounds())
        shared = given.get(family, Bounds())
        least = own.least or shared.least
        most = own.most or shared.most
        if not least and not most:
            continue
        try:
            least_chips, most_chips = game.chip_range(least, most)
        except BadValue as error:
            raise BadValue(f"limits for {name}: {error}") from None
        if not least:
            least_chips = None
        found[name] = least_chips, most_chips
    return found


def _entries_for_bets(
    given: Mapping[str, Bounds], family_of: Mapping[str, str], canonical: Canonical
) -> dict[str, Bounds]:
    """The entries that name one bet, by canonical name. Any other entry must name a family."""
    entries: dict[str, Bounds] = {}
    for key, bounds in given.items():
        name = canonical(key)
        if name is None:
            if key not in family_of.values():
                known = dict.fromkeys([*family_of.values(), *family_of])
                raise BadValue(f"limits: {no_such('bet or family', key, known)}")
        elif name in entries:
            raise BadValue(f"limits names {name} twice")
        else:
            entries[name] = bounds
    return entries


def totals(game: Any, canonical: Canonical) -> tuple[Total, ...]:
    """The game's ``make_totals``, in chips and with canonical names."""
    found = []
    for name, (amount, bets) in game.make_totals().items():
        members = set()
        for bet in bets:
            member = canonical(bet)
            if member is None:
                raise BadValue(f"the total of {name}: no bet is called {quote(bet)}")
            members.add(member)
        least, _ = game.chip_range(amount, None)
        found.append(Total(name, least, frozenset(members)))
    return tuple(found)
