"""Solving a session: the question that the simulator answers by sampling."""

from decimal import Decimal

import attrs
import numpy as np

from casino._chain import arrays, purity
from casino._chain.arrays import Ints, TooRich
from casino._chain.chain import Chain
from casino._chain.stream import sessions
from casino.core import Game, Session, Stop
from casino.core.errors import BadValue
from casino.core.money import Amount, exact, positive, ratio
from casino.core.session import Stops
from casino.core.strategy import AnyStrategy, describe
from casino.exact import limits
from casino.exact.answer import Answer, Survival
from casino.exact.flow import Flow
from casino.exact.states import PLAYING, Floats, States

#: A state is followed once its chance passes this.
_LEAST = 1e-21


def solve(game: Game, strategy: AnyStrategy, session: Session) -> Answer:
    """The whole distribution of how a session ends, to the precision of floats.

    Raises :class:`TooLarge` where the strategy has too many situations or amounts to follow.
    """
    return _solve(game, strategy, session, _LEAST, check=True)


def _solve(
    game: Game, strategy: AnyStrategy, session: Session, least: float, *, check: bool
) -> Answer:
    stops, played, renamed = Stops.of(game, session), session, {}
    if stops.hands and type(game).ends_hand is Game.ends_hand:
        # Every event is a hand, and time is far cheaper to count than a part of the state.
        played = attrs.evolve(
            session, events=min(stops.hands, stops.events or stops.hands), hands=None
        )
        renamed = {} if played.events == stops.events else {Stop.EVENTS: Stop.HANDS}
    chain = Chain(game, strategy, played)
    try:
        if check:
            purity.check(chain, sessions(game, 0, 0, 256))
        space = States(chain)
        play, survival, (states, mass) = _play(space, least)
        totals = play.events, play.wagered, play.dropped
        del play
        run_out = Flow(space, states, mass, lambda each: space.node(each) == arrays.DONE, least)
        for _ in run_out.drain():
            pass
    except TooRich:
        raise limits.TooLarge("its stakes do not fit 64-bit integers") from None

    states, mass = run_out.at_rest()
    ends = {}
    for code, stop in enumerate(arrays.STOPS):
        if stop and (these := (space.tag(states) == code) & (mass > 0)).any():
            ends[renamed.get(stop, stop)] = space.equity(states[these]), mass[these]
    return Answer._of(
        ends,
        game=game,
        session=session,
        strategy=describe(strategy),
        bets=chain.seen.in_money(game),
        mean_events=totals[0],
        wagered=(totals[1] + run_out.wagered) * float(game.chip),
        dropped=totals[2] + run_out.dropped,
        survival=survival,
    )


def _play(space: States, least: float) -> tuple[Flow, Survival, tuple[Ints, Floats]]:
    """Follow a session to its stop: the flow, how long it lasts, and where it stops."""
    stops, first = space.chain.stops, space.first()
    flow = Flow(space, first, np.ones(1), lambda states: space.tag(states) < PLAYING, least)
    parts, survival = [], Survival()
    if stops.events is None and stops.hands is None:
        flow.finish()
        survival = Survival(*flow.among_rows(first))
    else:
        for left in flow.drain():
            survival.chances.append(left)
            if len(survival.chances) == stops.events:
                parts = list(flow.close())
                break
    states, mass = map(np.concatenate, zip(flow.at_rest(), *parts, strict=True))
    return flow, survival, (states, mass)


def bankroll_needed(
    game: Game,
    strategy: AnyStrategy,
    events: int = 200,
    risk: Amount = 0.05,
    unit: Amount | None = None,
) -> Decimal:
    """The least bankroll with which the chance of running short is at most ``risk``.

    It is a multiple of ``unit``: by default 1, or the least whole amount that the chips make.
    It is found by bisection, which takes it that more money never adds to the risk.
    """
    Stops.of(game, Session(bankroll=0, events=events))
    if not 0 < (chance := float(ratio(risk, "risk"))) < 1:
        raise BadValue(f"risk must be above 0 and below 1, not {risk}")
    coin = game._coin
    step = coin.chips(
        positive(exact(game.chip).numerator if unit is None else unit, "unit"), "unit"
    )

    def enough(units: int) -> bool:
        session = Session(bankroll=coin.money(units * step), events=events, run_out=False)
        answer = _solve(game, strategy, session, chance * 1e-16, check=False)
        return answer.p_stop[Stop.SHORT] <= chance * (1 + 1e-12)

    low, high = -1, 0
    while not enough(high):
        low, high = high, 2 * high or 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    session = Session(bankroll=coin.money(high * step), events=events)
    purity.check(Chain(game, strategy, session), sessions(game, 0, 0, 256))
    return coin.money(high * step)
