"""The least bankroll that gives a strategy an acceptable risk of ruin."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from math import inf

import numpy as np
from numpy.typing import NDArray

from casino._engine.chain.arrays import Ints
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.scorekeeper import restarting
from casino._stats.absorbing import Floats
from casino.core import Game, Session, Stop
from casino.core._notices import gathering
from casino.core.errors import BadValue
from casino.core.game import coin_of, require_game
from casino.core.money import Amount, exact, positive, ratio, whole
from casino.core.strategy import AnyStrategy
from casino.exact import limits
from casino.exact.advice import SIMPLER, shorter
from casino.exact.propagation import Propagator
from casino.exact.sessions import warn
from casino.exact.states import StateSpace, checked_space

# A single bankroll is tested for having already failed once in this many events.
_CHECK_EVERY = 16
# A trial of fewer events than this says nothing about how a larger bankroll would be played.
_TELLING_EVENTS = 50
# A settlement or a play by the table's own code takes about as long as following this many links.
_LINKS_IN_A_STEP = 5000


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
        :func:`casino.search.bankroll_needed` then gives an estimate.
    """
    events, chance, step = checked_question(game, events, risk, unit)
    freezer = StrategyFreezer(strategy)
    with gathering() as notices, limits.estimated_by("search.bankroll_needed"):
        needed = coin_of(game).money(least_bankroll(game, freezer, events, chance, step))
    warn(game, freezer, Session(bankroll=needed, events=events), events, notices, has_guard=True)
    return needed


def least_bankroll(
    game: Game,
    freezer: StrategyFreezer,
    events: int,
    risk: float,
    step: int,
    most_work: float = inf,
) -> int:
    """The least multiple of ``step`` chips that is enough.

    :param most_work: A limit on the work of all the trials together, as a number of links.
    :raises TooLarge: If that limit is passed, or one of the solver's own.
    """
    trials = _Trials(game, freezer, events, risk, most_work)
    plenty = step
    while not trials.are_enough([plenty])[0]:
        plenty *= 2
        with limits.advising(lambda: "a larger unit=, a larger risk=, or a table maximum"):
            limits.check(plenty // step, limits.MOST_STEPS // 2, "multiples of the unit")
    # More money can add to the risk, by paying for bigger bets, so every amount is tried.
    is_enough = trials.are_enough(range(0, plenty + 1, step))
    return step * int(is_enough.argmax())


def checked_question(
    game: Game, events: int, risk: Amount, unit: Amount | None
) -> tuple[int, float, int]:
    """Check the arguments, and return the events, the risk as a float, and the unit in chips."""
    require_game(game)
    events = whole(events, "events", 1)
    chance = float(ratio(risk, "risk"))
    if not 0 < chance < 1:
        raise BadValue(f"risk must be above 0 and below 1, not {risk}")
    if unit is None:
        unit = exact(game.chip).numerator
    return events, chance, coin_of(game).chips(positive(unit, "unit"), "unit")


class _Trials:
    """Tries bankrolls against one strategy, one number of events and one acceptable risk."""

    def __init__(
        self, game: Game, freezer: StrategyFreezer, events: int, risk: float, most_work: float
    ) -> None:
        self._game = game
        self._freezer = freezer
        self._events = events
        # The margin allows for rounding.
        self._most_risk = risk * (1 + 1e-12)
        self._cutoff = risk * 1e-16
        self._budget = limits.WorkBudget()
        self._work_left = most_work
        # The number of positions in each of the latest trials in which the player never left.
        self._position_counts: list[int] = []

    def are_enough(self, bankrolls: Sequence[int]) -> NDArray[np.bool_]:
        """For each of these bankrolls, in chips and in rising order, whether it is enough."""
        largest = coin_of(self._game).money(bankrolls[-1])
        session = Session(bankroll=largest, events=self._events)
        with (
            limits.advising(lambda: SIMPLER),
            checked_space(self._game, self._freezer, session) as space,
        ):
            play, risks = restarting(lambda: self._play(space, bankrolls))
            self._work_left -= self._work_of(play)

            seen = space.chain.seen
            if not seen.ranges and not seen.unpaid:
                # A player who only watches loses nothing, whatever the bankroll.
                risks[:] = 0
            if play.steps >= _TELLING_EVENTS and _never_leaves(play):
                self._position_counts.append(len(space.chain.positions))
            else:
                self._position_counts.clear()
            return risks <= self._most_risk

    def _play(self, space: StateSpace, bankrolls: Sequence[int]) -> tuple[Propagator, Floats]:
        """Follow the sessions from these bankrolls, and find the chance of ruin from each."""
        starts = space.first_states(bankrolls)
        mass = np.ones(len(starts))
        play = Propagator(space, starts, mass, space.stopped, self._cutoff, self._budget)
        play.lasts_all_events = self._money_changes_nothing()
        with limits.advising(lambda: f"{shorter(play, 'events', share=0.5)}, {SIMPLER}"):
            return play, _risks(play, starts, self._events, self._most_risk, self._check_work)

    def _work_of(self, play: Propagator) -> int:
        """The work of the present trial so far, as a number of links."""
        chain = play.space.chain
        return self._budget.spent + _LINKS_IN_A_STEP * (chain.misses + chain.plays)

    def _check_work(self, play: Propagator) -> None:
        if self._work_of(play) > self._work_left:
            raise limits.TooLarge("it needs more work than was allowed")

    def _money_changes_nothing(self) -> bool:
        """Whether more money has twice in a row led to no new position, and to no leaving.

        If so, a bankroll that is enough will be played for all the events.
        """
        latest = self._position_counts[-3:]
        return len(latest) == 3 and len(set(latest)) == 1


def _never_leaves(play: Propagator) -> bool:
    """Whether the player has stopped only for want of money, and does not watch for a win."""
    space = play.space
    if space.chain.probe.read_exact_cash or space.chain.arrays.has_highs:
        return False
    ended, _ = play.ended()
    return bool(space.stopped_by(Stop.SHORT, ended).all())


def _risks(
    play: Propagator,
    starts: Ints,
    events: int,
    most_risk: float,
    check: Callable[[Propagator], None],
) -> Floats:
    """The chance of ruin from each start.

    A single start is followed only until its chance of ruin passes ``most_risk``.

    :param check: Called before each event. It may refuse the problem.
    """
    space = play.space
    # Go forwards to find the states, up to just before the last event.
    event_number = 0
    for _ in play.each_event(events, and_back=True):
        check(play)
        event_number += 1
        if len(starts) == 1 and event_number % _CHECK_EVERY == 0:
            ended, mass = play.ended()
            risk_so_far = mass[space.stopped_by(Stop.SHORT, ended)].sum()
            if risk_so_far > most_risk:
                return np.array([risk_so_far])
        if event_number == events:
            break

    # The chance of ruin from each state at that moment. Only what is on the layout can be lost.
    states = play.states
    p_ruin = space.stopped_by(Stop.SHORT, states).astype(float)
    is_low = space.cash(states) < space.chain.stops.broke
    left_low = space.stopped_by(Stop.LEFT, states) & is_low
    if left_low.any():
        p_ruin[left_low] = _p_broke_after_run_out(space, states[left_low], play.cutoff)
    at_risk = ~space.stopped(states) & is_low
    if event_number == events and at_risk.any():
        p_ruin[at_risk] = _p_broke_at_the_end(space, states[at_risk], play.cutoff)

    # Go backwards to carry those chances to every start at once.
    return play.mean_after(p_ruin, min(event_number, events - 1), starts)


def _p_broke_at_the_end(space: StateSpace, states: Ints, cutoff: float) -> Floats:
    """From each state, the chance that the last event and the run-out leave too little to bet."""
    last = space.transitions(states, last=True)
    p_broke = _p_broke_after_run_out(space, last.target, cutoff)
    return np.bincount(last.source, last.chance * p_broke)


def _p_broke_after_run_out(space: StateSpace, states: Ints, cutoff: float) -> Floats:
    """From each state that has stopped, the chance that the run-out leaves too little to bet."""
    run_out = Propagator(space, states, np.ones(len(states)), space.is_done, cutoff)
    run_out.step_to_the_end()
    too_little = space.equity(run_out.states) < space.chain.stops.broke
    is_broke = space.is_done(run_out.states) & too_little
    return run_out.mean_after(is_broke, run_out.steps, states)
