"""The odds of every bet that a house offers."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from casino._report.printable import Block, Columns, Printable
from casino._report.session_report import family_text
from casino.core import Bet, Game, Result
from casino.core._saving.rules_file import rules_of
from casino.core.game import ByBet, require_game
from casino.core.money import Amount
from casino.core.options import list_of
from casino.exact.bets import BetOdds, bet_odds

# An exact edge is shown only if its denominator is below this.
_LONG_DENOMINATOR = 10**5
# A row names all of its bets only if that takes at most this many characters.
_WIDEST_LABEL = 24


class OddsTable(Printable, Mapping[str, BetOdds]):
    """A mapping of each bet's name to its :class:`BetOdds`. Print it for a table."""

    def __init__(self, game: Game, odds: Mapping[str, BetOdds]) -> None:
        #: The house's rules.
        self.game = game
        self._odds = odds

    def rows(self) -> list[list[str]]:
        """The printed table as text cells.

        :returns: The headings, then a row for each set of like bets.
        """
        # Bets share a row if they are of one family and have the same figures.
        alike: dict[tuple[str, tuple[str, ...]], list[Bet]] = {}
        for name, odds in self.items():
            bet = self.game.bets[name]
            alike.setdefault((str(bet.family), _figures(odds)), []).append(bet)

        noun = self.game.event_noun
        events = f"{noun.capitalize()}s"
        rows = [["Bet", "Pays", "Wins", "Edge", "Exactly", events, f"Per {noun}", "Stdev"]]
        for (_, figures), bets in alike.items():
            rows.append([_label(bets), *figures])
        return rows

    def to_dict(self) -> dict[str, Any]:
        """The rules and every bet's figures, ready for ``json.dumps``.

        :returns: ``game``, ``rules``, and ``bets``: a list of :meth:`BetOdds.to_dict`.
        """
        bets = [odds.to_dict() for odds in self.values()]
        return {"game": self.game.name, "rules": rules_of(self.game), "bets": bets}

    def __getitem__(self, name: str) -> BetOdds:
        return self._odds[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._odds)

    def __len__(self) -> int:
        return len(self._odds)

    def _blocks(self) -> list[Block]:
        return [Columns(self.rows())]


def odds_table(
    game: Game, bets: Iterable[str] | None = None, amount: Amount | None = None
) -> OddsTable:
    """The odds of many bets at once.

    >>> from casino import craps, exact
    >>> exact.odds_table(craps.Game(), ["pass", "any 7"])["any 7"].edge
    Fraction(1, 6)

    :param game: The house's rules.
    :param bets: Their names; by default, every bet that a player can start.
    :param amount: A stake, whose payouts are rounded as at the table. By default, the least that is
        paid in full.
    :returns: Each bet's odds, by name.
    :raises BetRefused: If the house has no such bet, or would not take that amount.
    :raises CasinoError: If the game's weights may leave a bet undecided for ever.
    """
    require_game(game)
    if bets is None:
        bets = [name for name, bet in game.bets.items() if bet.placed_as == name]
    names: tuple[str, ...] = list_of(bets, "bets", str)
    found = [bet_odds(game, name, amount) for name in names]
    return OddsTable(game, ByBet({odds.bet: odds for odds in found}, game))


def _figures(odds: BetOdds) -> tuple[str, ...]:
    """The cells of a row, after its label."""
    exact_edge = str(odds.edge) if odds.edge.denominator < _LONG_DENOMINATOR else ""
    return (
        odds.pays,
        f"{float(odds.chances.get(Result.WIN, 0)):.2%}",
        f"{float(odds.edge):.3%}",
        exact_edge,
        f"{float(odds.mean_events):.2f}",
        f"{float(odds.edge_per_event):.3%}",
        f"{odds.stdev_at_risk:.2f}",
    )


def _label(bets: list[Bet]) -> str:
    """The first cell of a row: ``place 6/8``, or ``split 0-1 (+61 more)``."""
    all_names = family_text(bets)
    if len(bets) == 1 or len(all_names) <= _WIDEST_LABEL:
        return all_names
    return f"{bets[0].name} (+{len(bets) - 1} more)"
