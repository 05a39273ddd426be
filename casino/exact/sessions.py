"""Solving a session: the question that the simulator answers by sampling."""

from collections import deque
from collections.abc import Iterable
from math import inf

import attrs
import numpy as np

from casino._engine.chain import arrays
from casino._engine.chain.arrays import Ints
from casino._engine.guards import MOST_SESSIONS, hidden_ruin
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.memory.starting import starting_attributes
from casino._stats.aggregate import STOPS
from casino.core import Game, Session, Stop
from casino.core._notices import gathering, notify_all
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, describe
from casino.exact import limits
from casino.exact.advice import CLOSER, NARROWER, SIMPLER, nearer_trailing, shorter
from casino.exact.answer import Answer, Survival, Visits, answer_from
from casino.exact.flow import Flow
from casino.exact.states import Floats, States, explored

#: A state is followed once its chance passes this.
_LEAST = 1e-21


def solve(game: Game, strategy: AnyStrategy, session: Session) -> Answer:
    """The whole distribution of how a session ends, to the precision of floats.

    >>> from casino import exact, roulette
    >>> from casino.core import Session
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> answer = exact.solve(roulette.Game(), on_red, Session(bankroll=10, target=20))
    >>> round(answer.p_target * 38)
    18

    :param game: The house's rules.
    :param strategy: What the player does before each event.
    :param session: The bankroll, and when to stop.
    :returns: The chance of each final equity, and of each reason to stop.
    :raises TooLarge: If there are too many situations or amounts to follow.
    :raises CasinoError: If the strategy is found not to be pure, or the session may never end.
    """
    stops = Stops.of(game, session)
    played, renamed = session, {}
    if stops.hands and type(game).ends_hand is Game.ends_hand:
        # Every event is a hand, and time is far cheaper to count than a part of the state.
        events = min(stops.hands, stops.events or stops.hands)
        played = attrs.evolve(session, events=events, hands=None, finish_hand=False)
        renamed = {} if events == stops.events else {Stop.EVENTS: Stop.HANDS}

    freezer = StrategyFreezer(strategy)
    with (
        gathering() as notices,
        limits.advising(lambda: SIMPLER),
        explored(game, freezer, played) as space,
    ):
        play, survival, (states, mass) = _play(space, "hands" if renamed else "events")
        mean_events, wagered, dropped = play.events, play.wagered, play.dropped
        bets = space.chain.seen.in_money(game)
        visits = play.visits()
        del play
        run_out = Flow(space, states, mass, lambda each: space.node(each) == arrays.DONE, _LEAST)
        deque(run_out.drain(), maxlen=0)

    states, mass = run_out.at_rest()
    ends = {}
    for code, stop in enumerate(STOPS):
        if stop and (these := (space.tag(states) == code) & (mass > 0)).any():
            ends[renamed.get(stop, stop)] = space.equity(states[these]), mass[these]
    has_guard = space.chain.probe.looked_at_money or Stop.LEFT in ends
    warnings = warn(game, freezer, session, mean_events, notices, has_guard=has_guard)
    return answer_from(
        ends,
        game=game,
        session=session,
        strategy=describe(strategy),
        starts_with=starting_attributes(strategy),
        warnings=warnings,
        bets=bets,
        unpaid=space.chain.seen.unpaid_in_money(game),
        mean_events=mean_events,
        wagered=(wagered + run_out.wagered) * float(game.chip),
        dropped=dropped + run_out.dropped,
        survival=survival,
        visits=Visits(space.chain, visits + run_out.visits()),
    )


def warn(
    game: Game,
    freezer: StrategyFreezer,
    session: Session,
    mean_events: float,
    notices: Iterable[str],
    *,
    has_guard: bool,
) -> tuple[str, ...]:
    """Give the warnings about a strategy that has been solved, and return them."""
    warnings = [*notices, *freezer.warnings_after_trials()]
    if has_guard:
        with gathering():
            if hidden := hidden_ruin(game, freezer, session, 0, MOST_SESSIONS, mean_events):
                warnings.append(hidden)
    warnings.sort()
    notify_all(warnings)
    return tuple(warnings)


def _play(space: States, counted: str) -> tuple[Flow, Survival, tuple[Ints, Floats]]:
    """Follow a session to its stop: the flow, how long it lasts, and where it stops."""
    stops = space.chain.stops
    first = space.first([stops.bankroll])
    flow = Flow(space, first, np.ones(1), space.stopped, _LEAST)
    parts, survival = [], Survival()
    if stops.events is None and stops.hands is None:
        with limits.advising(lambda: nearer_trailing(stops) + NARROWER):
            flow.finish()
        survival = Survival(*flow.among_rows(first))
    else:
        others = f"{nearer_trailing(stops)}{CLOSER}, {SIMPLER}"
        with limits.advising(lambda: f"{shorter(flow, counted)}, {others}"):
            for left in flow.drain(stops.events or inf):
                survival.chances.append(left)
                if len(survival.chances) == stops.events:
                    parts = _last_events(flow, survival)
                    break
    states, mass = map(np.concatenate, zip(flow.at_rest(), *parts, strict=True))
    return flow, survival, (states, mass)


def _last_events(flow: Flow, survival: Survival) -> list[tuple[Ints, Floats]]:
    """Where she stops, if she is still playing when the last event of the count comes."""
    if not flow.space.chain.stops.finish_hand:
        return list(flow.close())
    with limits.advising(lambda: f"finish_hand=False, {CLOSER}, {SIMPLER}"):
        overtime, ends = flow.finish_hand()
    survival.chances += overtime
    return [ends]
