"""The best strategy there is, for a goal."""

from collections.abc import Callable, Iterable
from math import isfinite
from typing import SupportsFloat

import attrs

from casino.core import Amount, BadValue, Game, Session, quote
from casino.core.game import coin_of
from casino.core.money import Coin, positive, whole
from casino.core.session import Stops
from casino.search._best import menu, size, solving
from casino.search._best.lookahead import Lookahead
from casino.search._best.positions import Crowded, Positions
from casino.search.plan import Plan


def best_play(
    game: Game,
    session: Session,
    bets: str | Iterable[str] | None = None,
    unit: Amount | None = None,
    at_once: int = 1,
    *,
    goal: Callable[[float], SupportsFloat] | None = None,
) -> Plan:
    """The play with the best chance of ending with the target. It loses least; it does not win.

    Before each event she may make, raise, lower or take down bets as the dealer allows, sit out,
    or, with nothing up, go home. Every bet that she has up is working.

    >>> from casino import roulette, search
    >>> from casino.core import Session
    >>> plan = search.best_play(roulette.Game(), Session(bankroll=90, target=100), "red")
    >>> round(plan.value, 6)
    0.879425

    :param game: The house's rules.
    :param session: The bankroll, and a ``target``, ``events`` or both. It may have a ``floor``,
        hard or not, and ``run_out=False``.
    :param bets: Names of bets, families or spreads. By default, the opening bets that take odds,
        with their odds; in a game that has none, every bet that is not split into parts.
    :param unit: Every stake is a multiple of this. By default, the smallest round amount that
        is solved in a few seconds.
    :param at_once: The most bets that she may have up, odds aside.
    :param goal: What a final equity, given as a float, is worth to her. Its mean is made
        largest, in place of the chance of the target.
    :returns: The plan, with its value and its strategy.
    :raises BadValue: If the session has ``hands``, ``trailing`` or ``finish_hand``, there is
        nothing to aim for, she can make none of the bets, or several at once could share a
        minimum such as ``inside_total``.
    :raises TooLarge: At once, with the ``unit`` or ``at_once`` that would fit.
    """
    stops = Stops.of(game, session)
    _check(session, goal)
    coin = coin_of(game)
    chips = None if unit is None else coin.chips(positive(unit, "unit"), "unit")
    named = menu.named(game, bets)
    menu.check_totals(game, named, chips or 1, whole(at_once, "at_once", 1))
    choices, ceiling = size.fitted(game, named, chips, int(at_once), stops)
    try:
        positions = Positions(choices, ceiling - stops.reserve, 2 * size.MOST_POSITIONS)
    except Crowded:
        raise size.TooManyChoices("there are too many layouts. Try a larger unit") from None
    worth = _Worth(coin, stops.target, goal)
    look = Lookahead(positions, stops, ceiling, worth)
    if look.width * len(positions.all) > 2 * size.MOST_CELLS:
        raise size.TooManyChoices("there are too many amounts of money. Try a larger unit")
    solution = solving.backwards(look, stops.events) if stops.events else solving.by_improving(look)
    return Plan(session, named, look, solution, worth, is_chance=goal is None)


def _check(session: Session, goal: object) -> None:
    for name in ("hands", "trailing", "finish_hand"):
        if getattr(session, name):
            raise BadValue(
                f"the best play cannot be found for a session with {name}: "
                "its stops may be a target, a floor and a count of events"
            )
    if goal is not None and not callable(goal):
        raise BadValue(f"goal must be a function of the final equity, not {quote(goal)}")
    if session.target is None and goal is None:
        raise BadValue("there is nothing to aim for: give the session a target, or give a goal")
    if session.target is None and session.events is None:
        raise BadValue("her money could grow without end: give the session a target, or events")


@attrs.frozen
class _Worth:
    """What a final equity, in chips, is worth to her."""

    coin: Coin
    target: int | None
    goal: Callable[[float], SupportsFloat] | None

    def __call__(self, chips: int) -> float:
        if self.goal is None:
            return float(self.target is not None and chips >= self.target)
        asked = f"goal({self.coin.show(chips)})"
        try:
            worth = self.goal(float(self.coin.money(chips)))
        except Exception as error:
            error.add_note(f"This came from {asked}")
            raise
        if not (isinstance(worth, SupportsFloat) and isfinite(worth)):
            raise BadValue(f"{asked} must be a finite number, not {quote(worth)}")
        return float(worth)
