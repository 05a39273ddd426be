"""What the player may choose from: which bets, in what steps, and how many at once."""

from collections.abc import Iterable
from math import lcm
from typing import Any, NamedTuple

from casino.core import BadValue, Bet, BetRefused, Game, quote
from casino.core.game import coin_of, rulebook
from casino.core.options import words
from casino.search._best.symmetry import without_duplicates


class AllowedBets(NamedTuple):
    """The bets that the search may use, and the stakes that it may try."""

    game: Game
    bets: tuple[Bet, ...]
    #: Every stake is a multiple of this many chips.
    unit: int
    #: The most bets that may be up, odds aside.
    at_once: int

    @classmethod
    def of(cls, game: Game, bets: tuple[Bet, ...], unit: int, at_once: int) -> "AllowedBets":
        """Allow these bets, leaving out any that only duplicate another."""
        # With several bets up there are no duplicates: a straight that overlaps another bet
        # differs from a straight that does not.
        if at_once == 1:
            bets = without_duplicates(game, bets)
        return cls(game, bets, unit, at_once)

    def stakes(self, state: Any, bet: Bet, base_stake: int, purse: int) -> range:
        """The stakes that are within the limits, up to ``purse``.

        :param base_stake: For odds, the stake on the bet in front of them.
        """
        step = lcm(self.unit, bet.parts)
        least, most = rulebook(self.game).range_alone(bet, state, base_stake)
        if most is None or most > purse:
            most = purse
        least_multiple = (least + step - 1) // step * step
        return range(max(least_multiple, step), most + 1, step)


def is_starting_bet(bet: Bet) -> bool:
    """Whether a bet is made on its own: it is not odds, and no other bet travels to become it."""
    return bet.base is None and bet.placed_as == bet.name


def bets_named(game: Game, names: str | Iterable[str] | None) -> tuple[Bet, ...]:
    """The bets that these names, families and spreads stand for, with those they travel to."""
    if names is None:
        chosen = _default_names(game)
    elif isinstance(names, str):
        chosen = set(_members(game, names))
    elif isinstance(names, Iterable):
        chosen = {member for name in names for member in _members(game, name)}
    else:
        raise BadValue(f"bets must be a list of names, not {quote(names)}")

    bets = {
        name: bet for name, bet in game.bets.items() if name in chosen or bet.placed_as in chosen
    }
    for name, bet in bets.items():
        needed = bet.base or bet.placed_as
        if needed not in bets:
            first_bet = game.bets[needed].placed_as
            raise BadValue(f"{name} needs a bet on {first_bet} first: add that to the bets")
    if not bets:
        raise BadValue("bets must name at least one bet")
    return tuple(bets.values())


def check_totals(game: Game, bets: tuple[Bet, ...], unit: int, at_once: int) -> None:
    """Refuse bets that could meet a minimum total between them, such as ``inside_total``.

    The search holds each bet to the whole of such a total, and so would miss those layouts.
    """
    for name, least_total, members in rulebook(game).totals:
        sharing = [bet for bet in bets if bet.name in members]
        can_be_up_together = at_once > 1 or any(bet.base for bet in sharing)
        if len(sharing) < 2 or not can_be_up_together:
            continue
        least_stake = min(game.bet_range(bet, game.first_state)[0] for bet in sharing)
        if max(least_stake, unit) < least_total:
            total = coin_of(game).show(least_total)
            raise BadValue(
                f"{name} must add up to {total}, and the best play cannot be found where several "
                f"share that: use at_once=1, or a unit of {total} or more"
            )


def _members(game: Game, name: object) -> list[str]:
    """The names of the bets that one name stands for. It may be both a family and a bet."""
    spelling = words(name) if isinstance(name, str) else None
    family = [member for member, bet in game.bets.items() if words(bet.family) == spelling]
    try:
        return [*family, *rulebook(game).members(name)]
    except BetRefused as refusal:
        if family:
            return family
        raise BadValue(f"bets: {refusal}") from None


def _default_names(game: Game) -> set[str]:
    """The opening bets that take odds, with their odds; failing those, every undivided bet."""
    state = game.first_state
    with_odds: set[str] = set()
    for name, bet in game.bets.items():
        if bet.base is None:
            continue
        base = game.bets[bet.base]
        if not base.refusal(state, 0) and not base.under_way(state):
            with_odds.update((base.name, name))
    if with_odds:
        return with_odds
    undivided = {name for name, bet in game.bets.items() if bet.parts == 1}
    return undivided or set(game.bets)
