"""How much money any strategy needs: solved where that fits, and else simulated."""

from bisect import bisect_right
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from math import ceil, floor, inf
from typing import NamedTuple

from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.ranges import Progress
from casino._stats.estimate import chance_of
from casino.core import CasinoError, Game, Stop
from casino.core._notices import gathering, notify, notify_all
from casino.core.errors import BadValue
from casino.core.game import coin_of, rulebook
from casino.core.money import Amount
from casino.core.strategy import AnyStrategy, checked, describe
from casino.exact.bankroll import checked_question, least_bankroll
from casino.search.need import Need
from casino.search.pockets import DEEP, Played, Sample
from casino.sim.run import checked_sample

# A sample can measure a risk if this many of its sessions are expected on each side of it.
_LEAST_EXPECTED = 10
# The default sample has the usual size. For a small risk it is larger, up to the most.
_USUAL_SESSIONS = 2000
_MOST_SESSIONS = 20_000
# Each bankroll that is tried is this many times the last, until one is enough.
_GROWTH = 1.25
# The ends of an interval are found to within this share, and rounded outwards.
_TOLERANCE = 0.01
# The solver is given this much work, which is some seconds, before a simulation takes over.
_MOST_EXACT_WORK = 1_500_000_000

_HIDES_RUIN = (
    "{} hides ruin: she stops betting or leaves when she cannot pay her next stake. Those sessions "
    "are counted as ruined here, by simulation, but a run of the strategy may not count them. "
    "Guard the bet with player.can_afford(stake) in place of has, bankroll or leave."
)


def bankroll_needed(
    game: Game,
    strategy: AnyStrategy,
    events: int = 200,
    risk: Amount = 0.05,
    unit: Amount | None = None,
    *,
    n: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Need:
    """How much to bring, for any strategy: exact where that fits, and else with an interval.

    If the strategy's own guard hides ruin, this warns, and counts those sessions as ruined.

    >>> from casino import roulette, search
    >>> def on_red(player):
    ...     player.keep("red", 10)
    >>> need = search.bankroll_needed(roulette.Game(), on_red, events=3, risk=0.01, unit=10)
    >>> print(need.amount, need.is_exact, need.in_full)
    40 True 30

    :param game: The house's rules.
    :param strategy: What the player does before each event.
    :param events: How many events the money must last.
    :param risk: The chance of ruin that is acceptable.
    :param unit: The amounts are multiples of this: by default 1, or the least whole amount that
        the chips make.
    :param n: How many sessions to simulate. By default 2,000, or up to 20,000 for a small risk.
    :param seed: With none, one is drawn, and reported in the result.
    :param workers: How many processes, as for :func:`~casino.sim.simulate`.
    :param progress: Called with the number of sessions just finished, now and then. Some are
        played from several bankrolls, so the total is ``n`` or more.
    :returns: The bankroll not to be ruined, and the bankroll to be able to pay for every bet.
    :raises BadValue: If an argument is out of range, or the amount must be simulated and ``n`` is
        too small to measure ``risk``.
    :raises CasinoError: If no bankroll is enough. A strategy's own error is passed on.
    """
    events, chance, step = checked_question(game, events, risk, unit)
    checked(strategy)
    if n is None:
        n = _default_sessions(chance)
    n, seed, _ = checked_sample(n, seed, "table")
    coin = coin_of(game)

    with gathering() as notices:
        sample = Sample(game, strategy, events, n, seed, workers, progress)
        search = _Search(game, sample, chance, step)
        solved = None
        if not sample.has_outside_state:
            solved = _solved(game, strategy, events, chance, step)
        if solved is not None and search.confirms(solved):
            amount = solved
            interval = None
        else:
            amount, interval = search.least_enough()
            # With enough money a guard may never act, so look at the bankroll below too.
            if search.hides_ruin(amount) or search.hides_ruin(max(amount - step, 0)):
                notify(_HIDES_RUIN.format(describe(strategy)))
        search.warn_of_surprises(amount)
        in_full = search.in_full()
        p_left = search.p_left(amount)
    notify_all(notices)

    return Need(
        strategy=describe(strategy),
        events=events,
        risk=chance,
        amount=coin.money(amount),
        interval=interval,
        in_full=in_full.amount,
        in_full_interval=in_full.interval,
        why_no_in_full=in_full.why_not,
        p_left=p_left,
        n=n,
        seed=seed,
        warnings=tuple(notices),
    )


def _solved(game: Game, strategy: AnyStrategy, events: int, risk: float, step: int) -> int | None:
    """The exact answer in chips, or ``None`` if the solver cannot give one soon."""
    freezer = StrategyFreezer(strategy)
    try:
        amount = least_bankroll(game, freezer, events, risk, step, _MOST_EXACT_WORK)
    except Exception:
        # If the fault is the strategy's own, the simulation will meet it too.
        return None
    notify_all(freezer.warnings_after_trials())
    if freezer.outside.changed():
        return None
    return amount


def _least_sessions(risk: float) -> int:
    """The size of the smallest sample that can measure a risk."""
    return ceil(round(_LEAST_EXPECTED / min(risk, 1 - risk), 6))


def _default_sessions(risk: float) -> int:
    least = _least_sessions(risk)
    if least > _MOST_SESSIONS:
        # No default sample can measure this risk, so it serves only to look for a guard.
        return _USUAL_SESSIONS
    return min(max(_USUAL_SESSIONS, 2 * least), _MOST_SESSIONS)


def _refusals(played: list[Played]) -> str | None:
    """A sentence about the sessions that ended at one of the table's limits, if any did."""
    errors = [session.error for session in played if session.error]
    if not errors:
        return None
    return (
        f"The table refused her stake in {len(errors):,} of {len(played):,} sessions, which counts "
        f"as ruin ({errors[0]}). Keep the stake within player.limits."
    )


class _InFull(NamedTuple):
    """The bankroll that pays for every bet, or the reason that there is no such figure."""

    amount: Decimal | None = None
    interval: tuple[Decimal, Decimal] | None = None
    why_not: str | None = None


class _Search:
    """Reads the answers from a sample. Bankrolls are in chips, and are multiples of ``step``."""

    def __init__(self, game: Game, sample: Sample, risk: float, step: int) -> None:
        self._coin = coin_of(game)
        self._cheapest = rulebook(game).cheapest
        self._sample = sample
        self._step = step
        # A strategy may sit out with little money. That is safe, but is not what was asked.
        _, self._least_to_bet = self._climb(0, sample.bets_from, tolerance=0)

        n = sample.n
        counts = range(n + 1)
        # The most sessions that may fail, if the risk is to be possibly, probably or surely met.
        self._possibly = bisect_right(counts, risk, key=lambda count: chance_of(count, n).low) - 1
        self._probably = floor(round(risk * n, 6))
        self._surely = bisect_right(counts, risk, key=lambda count: chance_of(count, n).high) - 1

        self._too_few = None
        if n < _least_sessions(risk):
            self._too_few = (
                f"{n:,} sessions are too few to measure a risk of {risk:g}: "
                f"give n={_least_sessions(risk)} or more"
            )

    def confirms(self, solved: int) -> bool:
        """Whether the solver's answer stands. It is too low if the player idles to avoid ruin."""
        if self._least_to_bet is None:
            return True
        return solved >= self._least_to_bet and not self.hides_ruin(solved)

    def least_enough(self) -> tuple[int, tuple[Decimal, Decimal]]:
        """The least bankroll that is enough, with its 95% interval."""
        if self._too_few:
            raise BadValue(f"this bankroll must be simulated, and {self._too_few}")
        if self._least_to_bet is None:
            # A player who only watches needs nothing.
            return 0, (self._money(0), self._money(0))

        too_little, _ = self._bracket(self._least_to_bet - self._step, self._possibly, _TOLERANCE)
        low = too_little + self._step
        too_little, amount = self._bracket(too_little, self._probably, tolerance=0)
        if amount is None:
            raise CasinoError(self._why_none_is_enough(too_little))
        _, high = self._bracket(too_little, self._surely, _TOLERANCE)
        return amount, (self._money(low), self._money(high or inf))

    def _bracket(
        self, too_little: int, most_ruined: int, tolerance: float
    ) -> tuple[int, int | None]:
        """A bankroll that is too little, and one just above it that is enough, if any is.

        :param too_little: Where to start.
        :param tolerance: How far apart the two may be, as a share.
        """
        may_be_enough = partial(self._sample.may_be_enough, most_ruined=most_ruined)
        is_enough = partial(self._sample.is_enough, most_ruined=most_ruined)
        too_little, enough = self._climb(too_little, may_be_enough, tolerance)
        if enough is None or is_enough(enough):
            return too_little, enough
        return self._climb(enough, is_enough, tolerance)

    def _climb(
        self, too_little: int, is_enough: Callable[[int], bool], tolerance: float
    ) -> tuple[int, int | None]:
        """Like :meth:`_bracket`, by one test of a bankroll.

        More money can add to the risk, by paying for bigger bets, so the search goes up from below.
        """
        step = self._step
        enough = too_little + step
        while not is_enough(enough):
            too_little = enough
            enough = self._round_up(enough * _GROWTH)
            if enough >= DEEP:
                return too_little, None
        while enough - too_little > max(step, tolerance * enough):
            middle = (too_little + enough) // (2 * step) * step
            if is_enough(middle):
                enough = middle
            else:
                too_little = middle
        return too_little, enough

    def _why_none_is_enough(self, largest: int) -> str:
        played = [session for session, _ in self._sample.against_deep(largest)]
        ruined = sum(session.is_ruined for session in played)
        advice = _refusals(played) or "Try fewer events, a larger risk, or a cap on the stake."
        return (
            f"no bankroll is enough: with as much as {self._money(largest):,f}, she is ruined in "
            f"{ruined:,} of {len(played):,} sessions. {advice}"
        )

    def in_full(self) -> _InFull:
        """The quantile of the outlay with deep pockets, if that says anything of real pockets."""
        if self._too_few:
            return _InFull(why_not=self._too_few)
        deep = self._sample.deep
        outlays = sorted((session.outlay for session in deep), reverse=True)
        outlay = outlays[self._probably]
        if outlay == inf:
            errors = [session.error for session in deep if session.error]
            if errors:
                return _InFull(why_not=f"with deep pockets, the strategy fails: {errors[0]}")
            return _InFull(why_not="her stakes outgrow any bankroll")
        if self._play_depends_on_money(int(outlay)):
            return _InFull(why_not="her play depends on her bankroll, so deep pockets show nothing")
        interval = self._money(outlays[self._possibly]), self._money(outlays[self._surely])
        return _InFull(self._money(outlay), interval)

    def _play_depends_on_money(self, outlay: int) -> bool:
        """Whether a session that needs at most ``outlay`` plays otherwise when it has only that."""
        # A little is added, for a player who will not stake the very last chip.
        bankroll = self._round_up(outlay + self._cheapest)
        try:
            pairs = self._sample.against_deep(bankroll)
        except Exception:
            # The answer did not need this bankroll, so an error here must not lose it.
            return True
        for real, deep in pairs:
            is_same = (real.outlay, real.wagered, real.stop) == (
                deep.outlay,
                deep.wagered,
                deep.stop,
            )
            if deep.outlay <= outlay and not is_same:
                return True
        return False

    def hides_ruin(self, bankroll: int) -> bool:
        """Whether the strategy's guard hides the ruin of any session from this bankroll."""
        return any(real.is_hidden for real, _ in self._sample.against_deep(bankroll))

    def p_left(self, bankroll: int) -> float:
        """The share of the sessions in which the player leaves by choice."""
        played = [real for real, _ in self._sample.against_deep(bankroll)]
        left = sum(session.stop is Stop.LEFT and not session.is_ruined for session in played)
        return left / len(played)

    def warn_of_surprises(self, amount: int) -> None:
        """Warn if ``amount`` is enough for a reason that the user may not expect."""
        played = [real for real, _ in self._sample.against_deep(amount)]
        shown = f"{self._money(amount):,f}"
        refusals = _refusals(played)
        if refusals:
            notify(refusals)
        if not any(session.outlay for session in played):
            notify(f"{shown} is enough only because she makes no bet with it.")
            return
        if amount == self._least_to_bet and self.p_left(amount):
            notify(
                f"{shown} is only the least with which she bets. She leaves before she is ruined."
            )
        if self._too_few:
            return
        try:
            is_safe_with_more = self._sample.is_enough(2 * amount, self._possibly)
        except Exception as error:
            notify(f"With twice {shown}, the strategy fails: {error}")
            return
        if not is_safe_with_more:
            notify(f"More money is not always safer: {shown} is enough, but twice that is not.")

    def _round_up(self, chips: float) -> int:
        return ceil(chips / self._step) * self._step

    def _money(self, chips: float) -> Decimal:
        if chips == inf:
            return Decimal("Infinity")
        return self._coin.money(self._round_up(chips))
