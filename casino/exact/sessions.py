"""Solving a session: the chance of each way for it to end, without sampling.

There are two stages. First the session is played until it stops. Then comes the **run-out**, in
which the bets that are still up are played to their decisions.
"""

from collections.abc import Iterable
from math import inf

import attrs
import numpy as np

from casino._engine.chain.arrays import Ints
from casino._engine.guards import MOST_SESSIONS, hidden_ruin
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.memory.starting import starting_attributes
from casino._engine.scorekeeper import restarting
from casino._stats.absorbing import Floats
from casino._stats.aggregate import STOPS
from casino.core import Game, Session, Stop
from casino.core._notices import gathering, notify_all
from casino.core.game import has_hands
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, describe
from casino.exact import limits
from casino.exact.advice import CLOSER, NARROWER, SIMPLER, nearer_trailing, shorter
from casino.exact.answer import Answer, Survival, Visits, answer_from
from casino.exact.propagation import Propagator
from casino.exact.states import StateSpace, checked_space

# A state is followed once its chance passes this.
_CUTOFF = 1e-21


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
    to_play = session
    hands_are_events = False
    if stops.hands and not has_hands(game):
        # Every event is a hand. So count events, which unlike hands are no part of the state.
        events = min(stops.hands, stops.events or stops.hands)
        to_play = attrs.evolve(session, events=events, hands=None, finish_hand=False)
        hands_are_events = events != stops.events

    freezer = StrategyFreezer(strategy)
    with (
        gathering() as notices,
        limits.advising(lambda: SIMPLER),
        checked_space(game, freezer, to_play) as space,
    ):
        units = "hands" if hands_are_events else "events"
        play, survival, (states, mass) = restarting(lambda: _play(space, units))
        mean_events = play.events
        wagered = play.wagered
        dropped = play.dropped
        bets = space.chain.seen.in_money(game)
        visits = play.visits()
        # Free its matrix before the run-out makes another.
        del play
        run_out = Propagator(space, states, mass, space.is_done, _CUTOFF)
        run_out.step_to_the_end()

    ends = _ends_by_stop(run_out, hands_are_events)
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


def _ends_by_stop(run_out: Propagator, hands_are_events: bool) -> dict[Stop, tuple[Ints, Floats]]:
    """For each reason to stop that can occur, the final equities and their chances."""
    space = run_out.space
    states, mass = run_out.ended()
    ends = {}
    for stop in STOPS:
        if stop is None:
            continue
        chosen = space.stopped_by(stop, states) & (mass > 0)
        if not chosen.any():
            continue
        if hands_are_events and stop is Stop.EVENTS:
            stop = Stop.HANDS
        ends[stop] = space.equity(states[chosen]), mass[chosen]
    return ends


def warn(
    game: Game,
    freezer: StrategyFreezer,
    session: Session,
    mean_events: float,
    notices: Iterable[str],
    *,
    has_guard: bool,
) -> tuple[str, ...]:
    """Give the warnings about a strategy that has been solved, and return them.

    :param notices: The warnings that were gathered while solving.
    :param has_guard: Whether the strategy may stop betting for want of money. That can hide ruin.
    """
    warnings = [*notices, *freezer.warnings_after_trials()]
    if has_guard:
        with gathering():
            hidden = hidden_ruin(game, freezer, session, 0, MOST_SESSIONS, mean_events)
            if hidden:
                warnings.append(hidden)
    warnings.sort()
    notify_all(warnings)
    return tuple(warnings)


def _play(space: StateSpace, units: str) -> tuple[Propagator, Survival, tuple[Ints, Floats]]:
    """Follow a session until it stops.

    :param units: What the user counted, for the advice: ``"events"`` or ``"hands"``.
    :returns: The propagator; how long the session lasts; and the states in which it stops, with
        their chances.
    """
    stops = space.chain.stops
    first = space.first_states([stops.bankroll])
    play = Propagator(space, first, np.ones(1), space.stopped, _CUTOFF)
    if stops.events is None and stops.hands is None:
        with limits.advising(lambda: nearer_trailing(stops) + NARROWER):
            play.solve_to_the_end()
        return play, Survival(*play.transient_part(first)), play.ended()

    survival = Survival()
    last_ends = []
    other_advice = f"{nearer_trailing(stops)}{CLOSER}, {SIMPLER}"
    with limits.advising(lambda: f"{shorter(play, units)}, {other_advice}"):
        for still_playing in play.each_event(stops.events or inf):
            survival.chances.append(still_playing)
            if len(survival.chances) == stops.events:
                last_ends = _play_last_event(play, survival)
                break
    ends = [play.ended(), *last_ends]
    all_states = np.concatenate([states for states, _ in ends])
    all_mass = np.concatenate([mass for _, mass in ends])
    return play, survival, (all_states, all_mass)


def _play_last_event(play: Propagator, survival: Survival) -> list[tuple[Ints, Floats]]:
    """Where the session stops, if it is still going at the last event of the count."""
    if not play.space.chain.stops.finish_hand:
        return list(play.last_event())
    with limits.advising(lambda: f"finish_hand=False, {CLOSER}, {SIMPLER}"):
        overtime_chances, ends = play.finish_hand()
    survival.chances += overtime_chances
    return [ends]
