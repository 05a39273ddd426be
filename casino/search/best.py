"""``best_play``: the strategy that gives the best chance of a target, or the best mean goal."""

from collections.abc import Callable, Iterable
from math import isfinite
from typing import SupportsFloat

import attrs

from casino.core import Amount, BadValue, Game, Session, quote
from casino.core.game import coin_of
from casino.core.money import Coin, positive, whole
from casino.core.session import Stops
from casino.search._best import solving
from casino.search._best.allowed_bets import AllowedBets, bets_named, check_totals
from casino.search._best.fitting import fit
from casino.search._best.lookahead import Lookahead
from casino.search._best.positions import PositionGraph, TooManyPositions
from casino.search._best.size import MOST_CELLS, MOST_POSITIONS, TooManyChoices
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

    Before each event the player may make, raise, lower or take down bets as the dealer allows,
    sit out, or, with nothing up, go home. Every bet that is up is working.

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
    :param at_once: The most bets that the player may have up, odds aside.
    :param goal: What a final equity, given as a float, is worth to the player. Its mean is made
        largest, in place of the chance of the target.
    :returns: The plan, with its value and its strategy.
    :raises BadValue: If the session has ``hands``, ``trailing`` or ``finish_hand``, there is
        nothing to aim for, the player can make none of the bets, or several at once could share a
        minimum such as ``inside_total``.
    :raises TooLarge: At once, with the ``unit`` or ``at_once`` that would fit.
    """
    stops = Stops.of(game, session)
    _check_question(session, goal)
    coin = coin_of(game)
    unit_chips = None
    if unit is not None:
        unit_chips = coin.chips(positive(unit, "unit"), "unit")
    named = bets_named(game, bets)
    at_once = whole(at_once, "at_once", 1)
    check_totals(game, named, unit_chips or 1, at_once)

    allowed, ceiling = fit(game, named, unit_chips, at_once, stops)
    goal_of_chips = _Goal(coin, stops.target, goal)
    lookahead = _build_lookahead(allowed, stops, ceiling, goal_of_chips)
    if stops.events:
        solution = solving.by_backward_induction(lookahead, stops.events)
    else:
        solution = solving.by_policy_iteration(lookahead)
    return Plan(session, named, lookahead, solution, goal_of_chips, is_chance=goal is None)


def _build_lookahead(
    allowed: AllowedBets, stops: Stops, ceiling: int, goal: Callable[[int], float]
) -> Lookahead:
    """List the positions. Their number was only estimated, so up to twice the limit is accepted."""
    try:
        graph = PositionGraph(allowed, ceiling - stops.reserve, 2 * MOST_POSITIONS)
    except TooManyPositions:
        raise TooManyChoices("there are too many layouts. Try a larger unit") from None
    lookahead = Lookahead(graph, stops, ceiling, goal)
    if lookahead.width * len(graph.positions) > 2 * MOST_CELLS:
        raise TooManyChoices("there are too many amounts of money. Try a larger unit")
    return lookahead


def _check_question(session: Session, goal: object) -> None:
    """Refuse a session or a goal for which the best play cannot be found."""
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
class _Goal:
    """What a final equity, in chips, is worth: the user's goal, or else 1 at the target."""

    coin: Coin
    target: int | None
    goal: Callable[[float], SupportsFloat] | None

    def __call__(self, chips: int) -> float:
        if self.goal is None:
            is_reached = self.target is not None and chips >= self.target
            return 1.0 if is_reached else 0.0
        call = f"goal({self.coin.show(chips)})"
        try:
            worth = self.goal(float(self.coin.money(chips)))
        except Exception as error:
            error.add_note(f"This came from {call}")
            raise
        if not (isinstance(worth, SupportsFloat) and isfinite(worth)):
            raise BadValue(f"{call} must be a finite number, not {quote(worth)}")
        return float(worth)
