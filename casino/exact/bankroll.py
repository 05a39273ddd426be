"""How much to bring."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from casino._engine.chain.arrays import DONE, Ints
from casino._engine.memory.freezer import StrategyFreezer
from casino._stats.aggregate import STOPS
from casino.core import Game, Session, Stop
from casino.core._notices import gathering
from casino.core.errors import BadValue
from casino.core.game import coin_of, require_game
from casino.core.money import Amount, exact, positive, ratio, whole
from casino.core.strategy import AnyStrategy
from casino.exact import limits
from casino.exact.advice import SIMPLER, shorter
from casino.exact.flow import Flow
from casino.exact.sessions import warn
from casino.exact.states import Floats, States, explored


def bankroll_needed(
    game: Game,
    strategy: AnyStrategy,
    events: int = 200,
    risk: Amount = 0.05,
    unit: Amount | None = None,
) -> Decimal:
    """The least bankroll with which the chance of running short is at most ``risk``.

    It warns if the strategy's own guard hides ruin, which makes the answer too low.

    >>> from casino import exact, roulette
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> print(exact.bankroll_needed(roulette.Game(), on_red, events=3, risk=0.01, unit=10))
    40

    :param game: The house's rules.
    :param strategy: What the player does before each event.
    :param events: How many events the money must last.
    :param risk: The chance of running short that is acceptable.
    :param unit: The answer is a multiple of this: by default 1, or the least whole amount that the
        chips make.
    :returns: The bankroll, in currency.
    :raises BadValue: If ``risk`` is not between 0 and 1, or ``events`` or ``unit`` is not above 0.
    :raises TooLarge: If there are too many situations or amounts to follow.
    """
    require_game(game)
    events = whole(events, "events", 1)
    if not 0 < (chance := float(ratio(risk, "risk"))) < 1:
        raise BadValue(f"risk must be above 0 and below 1, not {risk}")
    coin = coin_of(game)
    step = coin.chips(
        positive(exact(game.chip).numerator if unit is None else unit, "unit"), "unit"
    )

    work, most = limits.Work(), chance * (1 + 1e-12)
    situations: list[int] = []
    freezer = StrategyFreezer(strategy)

    def enough(bankrolls: Sequence[int]) -> Floats:
        session = Session(bankroll=coin.money(bankrolls[-1]), events=events)
        with limits.advising(lambda: SIMPLER), explored(game, freezer, session) as space:
            starts = space.first(bankrolls)
            flow = Flow(space, starts, np.ones(len(starts)), space.stopped, chance * 1e-16, work)
            # If more money has twice changed nothing, and she never leaves, then the bankroll
            # that is enough will be played for all the events.
            flow.lasts = len(situations) >= 3 and len(set(situations[-3:])) == 1
            with limits.advising(lambda: f"{shorter(flow, 'events', share=0.5)}, {SIMPLER}"):
                risks = _risks(flow, starts, events, most)
            if not (space.chain.seen.ranges or space.chain.seen.unpaid):
                # One who only watches loses nothing, whatever she brings.
                risks[:] = 0
            if flow.steps >= 50 and _never_leaves(flow):
                situations.append(len(space.chain.positions))
            else:
                situations.clear()
            return risks <= most

    plenty = step
    with gathering() as notices:
        while not enough([plenty])[0]:
            plenty *= 2
            with limits.advising(lambda: "a larger unit=, a larger risk=, or a table maximum"):
                limits.within(plenty // step, limits.MOST_STEPS // 2, "multiples of the unit")
        # More money can add to the risk, by paying for bigger bets, so every amount is tried.
        needed = coin.money(step * int(enough(range(0, plenty + 1, step)).argmax()))
    warn(game, freezer, Session(bankroll=needed, events=events), events, notices, has_guard=True)
    return needed


def _never_leaves(flow: Flow) -> bool:
    """Has she stopped only for want of money, and shown no sign of watching for a win?"""
    space, (ended, _) = flow.space, flow.at_rest()
    watches = space.chain.probe.counted or space.chain.arrays.has_highs
    return not watches and bool((space.tag(ended) == STOPS.index(Stop.SHORT)).all())


def _risks(flow: Flow, starts: Ints, events: int, most: float) -> Floats:
    """The chance of ruin from each start. A lone one is followed only until it passes ``most``."""
    space, short, steps = flow.space, STOPS.index(Stop.SHORT), 0
    for steps, _ in zip(range(1, events + 1), flow.drain(events, and_back=True), strict=False):
        if len(starts) == 1 and not steps % 16:
            ended, mass = flow.at_rest()
            if (so_far := mass[space.tag(ended) == short].sum(keepdims=True)) > most:
                return so_far  # type: ignore[no-any-return]
    ruined = 1.0 * (space.tag(flow.states) == short)
    # Only what is on the layout can still be lost.
    exposed = ~space.stopped(flow.states) & (space.cash(flow.states) < space.chain.stops.broke)
    if steps == events and exposed.any():
        ruined[exposed] = _broke_at_the_end(space, flow.states[exposed], flow.least)
    return flow.chance_of(ruined, min(steps, events - 1), starts)


def _broke_at_the_end(space: States, states: Ints, least: float) -> Floats:
    """From each state, the chance that the last event and the run-out leave too little to bet."""
    ways = space.ways(states, last=True)

    def done(each: Ints) -> Floats:
        return space.node(each) == DONE  # type: ignore[no-any-return]

    flow = Flow(space, ways.target, ways.chance, done, least)
    steps = sum(1 for _ in flow.drain())
    broke = done(flow.states) & (space.equity(flow.states) < space.chain.stops.broke)
    return np.bincount(ways.source, ways.chance * flow.chance_of(broke, steps, ways.target))
