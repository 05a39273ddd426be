"""A report on a session, as rows and as a dictionary, for whatever has played or solved one."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from math import isfinite, nan
from typing import Any, NamedTuple, Protocol

from casino._report.render import Rows
from casino.core._dealer.state import SOME_BET
from casino.core._saving.rules_file import rules_of
from casino.core._saving.values import jsonable
from casino.core.bet import Bet
from casino.core.errors import BadValue
from casino.core.game import Game
from casino.core.money import exact, positive
from casino.core.options import changed
from casino.core.session import RUIN, Session, Stop

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
_MOST_UNPAID = 6

_WHY = {
    Stop.LEFT: "the player left",
    Stop.SHORT: "could not pay for the next bet",
    Stop.TARGET: "reached the target",
    Stop.FLOOR: "fell to the floor",
    Stop.EVENTS: "played all the {noun}s",
    Stop.HANDS: "played all the hands",
    Stop.TRAILING: "fell too far from the peak",
}


class Question(Protocol):
    """What was asked."""

    @property
    def game(self) -> Game: ...
    @property
    def session(self) -> Session: ...
    @property
    def strategy(self) -> str: ...
    @property
    def starts_with(self) -> str: ...
    @property
    def bets(self) -> Mapping[str, tuple[Decimal, Decimal]]: ...


class Figures(Question, Protocol):
    """What was found, by the simulator or by the solver."""

    @property
    def mean(self) -> float: ...
    @property
    def stdev(self) -> float: ...
    @property
    def quantiles(self) -> Mapping[float, float]: ...
    @property
    def p_profit(self) -> float: ...
    @property
    def p_ruin(self) -> float: ...
    @property
    def p_target(self) -> float: ...
    @property
    def p_kept_target(self) -> float: ...
    @property
    def unpaid(self) -> Mapping[str, tuple[Decimal, Decimal]]: ...
    @property
    def p_stop(self) -> Mapping[Stop, float]: ...
    @property
    def held(self) -> Mapping[Stop, float]: ...
    @property
    def wagered(self) -> float: ...


class Particulars(NamedTuple):
    """Where a report on a sample and a report on a solution differ."""

    #: The row that says how the figures were found.
    method: tuple[str, str]
    mean_events: float
    edge: float
    #: How to write a mean, given its format, and a chance: a sample adds their errors.
    show_mean: Callable[[Any, str], str]
    show_chance: Callable[[Any], str]
    #: Rows on how high and low the money went.
    swings: Sequence[tuple[str, str]] = ()


def session_rows(figures: Figures, own: Particulars, pace: float | None) -> Rows:
    """The whole report."""
    game, session = figures.game, figures.session
    net = figures.mean - float(session.bankroll)
    hours = hours_text(game, own.mean_events, pace)
    rows = [
        *question_rows(figures),
        own.method,
        ("Final, mean", f"{own.show_mean(figures.mean, ',.2f')} (net {net:+,.2f})"),
        *_row_if_defined("Final, stdev", figures.stdev),
        _quantile_row(figures.quantiles),
        ("Chance of profit", own.show_chance(figures.p_profit)),
        ("Chance of ruin", ", ".join([own.show_chance(figures.p_ruin), *ruin_notes(figures)])),
    ]
    if session.target:
        rows.append(("Chance of target", own.show_chance(figures.p_target)))
    if kept_differs(figures):
        kept = own.show_chance(figures.p_kept_target)
        rows.append(("Leaves with it", f"{kept}, once the bets that were up have run out"))
    rows += [
        *_stop_rows(figures),
        *_unpaid_rows(figures.unpaid),
        ("Length, mean", f"{own.mean_events:,.1f} {game.event_noun}s ({hours})"),
        *own.swings,
        ("Wagered, mean", f"{figures.wagered:,.2f}"),
    ]
    if figures.wagered:
        rows.append(("House edge", f"{own.show_mean(own.edge, '.3%')} of the amount wagered"))
        rows += _row_if_defined("Loss per hour", loss_per_hour(figures, own.mean_events, pace))
    return rows


def _row_if_defined(label: str, money: float) -> Rows:
    return [(label, figure(money))] if isfinite(money) else []


def figure(money: float) -> str:
    """With two decimals, or nothing if it is undefined."""
    return f"{money:z,.2f}" if isfinite(money) else ""


def defined(number: float) -> float | None:
    """JSON has no ``nan``."""
    return number if isfinite(number) else None


def loss_per_hour(figures: Figures, events: float, pace: float | None) -> float:
    """The mean loss of a session, over the hours that its mean number of ``events`` take."""
    loss = float(figures.session.bankroll) - figures.mean
    return loss * pace_of(figures.game, pace) / events if events else nan


def ruin_notes(figures: Figures) -> list[str]:
    """What is counted as ruin, other than running short."""
    notes = []
    if figures.p_stop[Stop.FLOOR]:
        notes.append("counting stops at the floor")
    if (broke := figures.p_ruin - sum(figures.p_stop[stop] for stop in RUIN)) > 1e-12:
        notes.append(f"counting {percent(broke)} that ended with too little for any bet")
    return notes


def kept_differs(figures: Figures) -> bool:
    return percent(figures.p_kept_target) != percent(figures.p_target)


def _unpaid_rows(unpaid: Mapping[str, tuple[Decimal, Decimal]]) -> Rows:
    costs = [
        f"{stakes_text(*cost)}, asked with can_afford (player.has never ends a session)"
        if name == SOME_BET
        else f"{name}: {stakes_text(*cost)}"
        for name, cost in unpaid.items()
    ]
    more = [f"and {len(costs) - _MOST_UNPAID} more"] if len(costs) > _MOST_UNPAID else []
    return [("Could not afford", "; ".join(costs[:_MOST_UNPAID] + more))] if costs else []


def stakes_text(least: Decimal, most: Decimal) -> str:
    return f"{least:f}" + (f" to {most:f}" if most != least else "")


def _ranges_dict(ranges: Mapping[str, tuple[Decimal, Decimal]]) -> dict[str, Any]:
    return {name: jsonable({"least": low, "most": high}) for name, (low, high) in ranges.items()}


def finals_dict(figures: Figures) -> dict[str, Any]:
    return {
        "stdev": defined(figures.stdev),
        "unpaid": _ranges_dict(figures.unpaid),
        "held": {stop.value: money for stop, money in figures.held.items()},
        "quantiles": {str(share): money for share, money in figures.quantiles.items()},
    }


def pace_dict(figures: Figures, events: float, pace: float | None) -> dict[str, Any]:
    pace = pace_of(figures.game, pace)
    hourly = defined(loss_per_hour(figures, events, pace))
    return {"pace": pace, "hours": events / pace, "loss_per_hour": hourly}


def question_rows(asked: Question) -> Rows:
    return [
        ("Game", str(asked.game)),
        ("Strategy", asked.strategy),
        *([("Starts with", asked.starts_with)] if asked.starts_with else []),
        ("Bets made", bets_made(asked)),
        ("Session", session_text(asked.session)),
    ]


def session_text(session: Session) -> str:
    return ", ".join(f"{name} {jsonable(value)}" for name, value in changed(session).items())


def question_dict(asked: Question) -> dict[str, Any]:
    return {
        "game": asked.game.name,
        "rules": rules_of(asked.game),
        "strategy": asked.strategy,
        "starts_with": asked.starts_with,
        "bets": _ranges_dict(asked.bets),
        "session": jsonable(asked.session),
    }


def bets_made(asked: Question) -> str:
    """``place 6/8: 12; field: 10 to 40``."""

    def family_and_stakes(name: str) -> tuple[str, tuple[Decimal, Decimal]]:
        bet = asked.game.bets[name]
        return (bet.family if number_of(bet).isdigit() else name), asked.bets[name]

    groups = []
    for (_, (least, most)), names in groupby(asked.bets, family_and_stakes):
        stakes = stakes_text(least, most)
        groups.append(f"{joined([asked.game.bets[name] for name in names])}: {stakes}")
    return "; ".join(groups) or "none"


def number_of(bet: Bet) -> str:
    """What tells a bet from the rest of its family: ``6``, or ``17-20``."""
    return bet.name.removeprefix(f"{bet.family} ")


def joined(bets: Sequence[Bet]) -> str:
    """Bets of one family: ``place 6/8``."""
    return "/".join([bets[0].name, *map(number_of, bets[1:])])


def checked_share(share: float) -> float:
    if not 0 <= exact(share, "a quantile") <= 1:
        raise BadValue(f"a quantile must be from 0 to 1, not {share}")
    return float(exact(share))


def _quantile_row(quantiles: Mapping[float, float]) -> tuple[str, str]:
    shown = (f"{share:.0%}:\N{NO-BREAK SPACE}{amount_text(at)}" for share, at in quantiles.items())
    return "Final, quantiles", "  ".join(shown)


def stop_text(asked: Question, stop: Stop) -> str:
    if stop is Stop.FLOOR and asked.session.hard_floor:
        return "had too little above the floor to go on"
    return _WHY[stop].format(noun=asked.game.event_noun)


def _stop_rows(figures: Figures) -> Rows:
    chances, held = figures.p_stop, figures.held
    lines = [
        f"{percent(chances[stop])} {stop_text(figures, stop)}, holding {money:,.2f} on average"
        for stop, money in sorted(held.items(), key=lambda pair: -chances[pair[0]])
    ]
    return [("" if index else "Why it ended", line) for index, line in enumerate(lines)]


def pace_of(game: Game | type[Game], pace: float | None) -> float:
    return game.events_per_hour if pace is None else float(exact(positive(pace, "pace")))


def hours_text(game: Game, events: float, pace: float | None) -> str:
    pace = pace_of(game, pace)
    return f"{events / pace:,.1f} hours at {pace:g} an hour"


def amount_text(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def percent(chance: float) -> str:
    """With two decimals, or two figures where that would read as nothing."""
    return f"{100 * chance:.2g}%" if 0 < abs(chance) < 0.0005 else f"{chance:.2%}"
