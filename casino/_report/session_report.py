"""What a report on a session says, whether the session was simulated, solved or replayed.

The report has two forms: rows of text for a reader, and dictionaries for JSON. The functions at
the end of the file write single figures, such as a chance or a range of stakes.
"""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from math import isfinite, nan
from typing import Any, NamedTuple, Protocol

from casino._report.render import NO_BREAK_SPACE, Rows
from casino.core._dealer.state import SOME_BET
from casino.core._saving.rules_file import rules_of
from casino.core._saving.values import jsonable
from casino.core.bet import Bet
from casino.core.errors import BadValue
from casino.core.game import Game
from casino.core.money import exact, positive
from casino.core.options import changed
from casino.core.session import RUIN, Session, Stop

#: The shares of the sessions at which a report gives the final equity.
QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
_MOST_UNPAID_SHOWN = 6
# A difference of two chances that is below this is only floating-point rounding.
_ROUNDING = 1e-12

_STOP_TEXTS = {
    Stop.LEFT: "the player left",
    Stop.SHORT: "could not pay for the next bet",
    Stop.TARGET: "reached the target",
    Stop.FLOOR: "fell to the floor",
    Stop.EVENTS: "played all the {noun}s",
    Stop.HANDS: "played all the hands",
    Stop.TRAILING: "fell too far from the peak",
}


class Question(Protocol):
    """What was played: a game, a session and a strategy, with the bets that it made."""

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
    """What the simulator or the solver found out about the session."""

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
    #: Writes a mean, given a format specification. A sample adds the standard error.
    show_mean: Callable[[Any, str], str]
    #: Writes a chance. A sample adds the interval.
    show_chance: Callable[[Any], str]
    #: Rows on how high and low the money went.
    swings: Sequence[tuple[str, str]] = ()


# The report as rows of text.


def session_rows(figures: Figures, particulars: Particulars, pace: float | None) -> Rows:
    """The whole report."""
    return [
        *question_rows(figures),
        particulars.method,
        *_final_equity_rows(figures, particulars),
        *_chance_rows(figures, particulars),
        *_stop_rows(figures),
        *_unpaid_rows(figures.unpaid),
        _length_row(figures.game, particulars.mean_events, pace),
        *particulars.swings,
        *_cost_rows(figures, particulars, pace),
    ]


def question_rows(asked: Question) -> Rows:
    """The rows that say what was played."""
    rows = [("Game", str(asked.game)), ("Strategy", asked.strategy)]
    if asked.starts_with:
        rows.append(("Starts with", asked.starts_with))
    rows.append(("Bets made", bets_made(asked)))
    rows.append(("Session", session_text(asked.session)))
    return rows


def _final_equity_rows(figures: Figures, particulars: Particulars) -> Rows:
    mean = particulars.show_mean(figures.mean, ",.2f")
    net = figures.mean - float(figures.session.bankroll)
    rows = [("Final, mean", f"{mean} (net {net:+,.2f})")]
    if isfinite(figures.stdev):
        rows.append(("Final, stdev", money_text(figures.stdev)))
    quantiles = [
        f"{share:.0%}:{NO_BREAK_SPACE}{amount_text(equity)}"
        for share, equity in figures.quantiles.items()
    ]
    rows.append(("Final, quantiles", "  ".join(quantiles)))
    return rows


def _chance_rows(figures: Figures, particulars: Particulars) -> Rows:
    show = particulars.show_chance
    ruin = ", ".join([show(figures.p_ruin), *ruin_notes(figures)])
    rows = [("Chance of profit", show(figures.p_profit)), ("Chance of ruin", ruin)]
    if figures.session.target:
        rows.append(("Chance of target", show(figures.p_target)))
    if kept_differs(figures):
        kept = show(figures.p_kept_target)
        rows.append(("Leaves with it", f"{kept}, once the bets that were up have run out"))
    return rows


def ruin_notes(figures: Figures) -> list[str]:
    """What is counted as ruin, other than running short."""
    notes = []
    if figures.p_stop[Stop.FLOOR]:
        notes.append("counting stops at the floor")
    p_stopped_by_ruin = sum(figures.p_stop[stop] for stop in RUIN)
    p_ended_broke = figures.p_ruin - p_stopped_by_ruin
    if p_ended_broke > _ROUNDING:
        notes.append(f"counting {percent(p_ended_broke)} that ended with too little for any bet")
    return notes


def kept_differs(figures: Figures) -> bool:
    """Whether the chances of reaching the target and of keeping it differ, as they are printed.

    If they print alike, a row for the second chance would tell the reader nothing.
    """
    return percent(figures.p_kept_target) != percent(figures.p_target)


def _stop_rows(figures: Figures) -> Rows:
    """A row for each reason that a session ended, the likeliest first."""
    stops = sorted(figures.held, key=lambda stop: -figures.p_stop[stop])
    lines = []
    for stop in stops:
        chance = percent(figures.p_stop[stop])
        held = figures.held[stop]
        lines.append(f"{chance} {stop_text(figures, stop)}, holding {held:,.2f} on average")
    return under_one_label("Why it ended", lines)


def _unpaid_rows(unpaid: Mapping[str, tuple[Decimal, Decimal]]) -> Rows:
    """A row on the bets that the player could not pay for, if there were any."""
    if not unpaid:
        return []
    costs = []
    for name, (least, most) in unpaid.items():
        stakes = stakes_text(least, most)
        if name == SOME_BET:
            costs.append(f"{stakes}, asked with can_afford (player.has never ends a session)")
        else:
            costs.append(f"{name}: {stakes}")
    shown = costs[:_MOST_UNPAID_SHOWN]
    if len(costs) > len(shown):
        shown.append(f"and {len(costs) - len(shown)} more")
    return [("Could not afford", "; ".join(shown))]


def _length_row(game: Game, mean_events: float, pace: float | None) -> tuple[str, str]:
    hours = hours_text(game, mean_events, pace)
    return "Length, mean", f"{mean_events:,.1f} {game.event_noun}s ({hours})"


def _cost_rows(figures: Figures, particulars: Particulars, pace: float | None) -> Rows:
    rows = [("Wagered, mean", f"{figures.wagered:,.2f}")]
    if not figures.wagered:
        return rows
    edge = particulars.show_mean(particulars.edge, ".3%")
    rows.append(("House edge", f"{edge} of the amount wagered"))
    hourly_loss = loss_per_hour(figures, particulars.mean_events, pace)
    if isfinite(hourly_loss):
        rows.append(("Loss per hour", money_text(hourly_loss)))
    return rows


def under_one_label(label: str, lines: Sequence[str]) -> Rows:
    """A row for each line. Only the first row shows the label."""
    rows = []
    for line in lines:
        rows.append((label, line))
        label = ""
    return rows


# The report as dictionaries, ready for ``json.dumps``.


def question_dict(asked: Question) -> dict[str, Any]:
    """What was played."""
    return {
        "game": asked.game.name,
        "rules": rules_of(asked.game),
        "strategy": asked.strategy,
        "starts_with": asked.starts_with,
        "bets": _ranges_dict(asked.bets),
        "session": jsonable(asked.session),
    }


def finals_dict(figures: Figures) -> dict[str, Any]:
    """The figures on how the sessions ended."""
    return {
        "stdev": finite_or_none(figures.stdev),
        "unpaid": _ranges_dict(figures.unpaid),
        "held": {stop.value: money for stop, money in figures.held.items()},
        "quantiles": {str(share): money for share, money in figures.quantiles.items()},
    }


def pace_dict(figures: Figures, events: float, pace: float | None) -> dict[str, Any]:
    """The figures that depend on the pace. ``events`` is the mean length of a session."""
    pace = pace_of(figures.game, pace)
    hourly_loss = finite_or_none(loss_per_hour(figures, events, pace))
    return {"pace": pace, "hours": events / pace, "loss_per_hour": hourly_loss}


def _ranges_dict(ranges: Mapping[str, tuple[Decimal, Decimal]]) -> dict[str, Any]:
    return {name: jsonable({"least": low, "most": high}) for name, (low, high) in ranges.items()}


def finite_or_none(number: float) -> float | None:
    """The number, or ``None`` if it is not finite, since JSON has no ``nan``."""
    return number if isfinite(number) else None


# Figures that a report works out, and the checks on their arguments.


def pace_of(game: Game | type[Game], pace: float | None) -> float:
    """Events an hour: ``pace``, which must be above 0, or else the game's usual pace."""
    if pace is None:
        return game.events_per_hour
    return float(exact(positive(pace, "pace")))


def loss_per_hour(figures: Figures, events: float, pace: float | None) -> float:
    """The mean loss of a session, divided by the hours that its mean number of ``events`` take."""
    if not events:
        return nan
    loss = float(figures.session.bankroll) - figures.mean
    return loss * pace_of(figures.game, pace) / events


def checked_share(share: float) -> float:
    """The share that a quantile is asked for, which must be from 0 to 1."""
    if not 0 <= exact(share, "a quantile") <= 1:
        raise BadValue(f"a quantile must be from 0 to 1, not {share}")
    return float(exact(share))


# Single things, as text.


def session_text(session: Session) -> str:
    """The settings that are not at their defaults: ``bankroll 500, events 200``."""
    return ", ".join(f"{name} {jsonable(value)}" for name, value in changed(session).items())


def stop_text(asked: Question, stop: Stop) -> str:
    """Why a session ended: ``reached the target``."""
    if stop is Stop.FLOOR and asked.session.hard_floor:
        return "had too little above the floor to go on"
    return _STOP_TEXTS[stop].format(noun=asked.game.event_noun)


def bets_made(asked: Question) -> str:
    """The bets with their stakes: ``place 6/8: 12; field: 10 to 40``.

    Neighbouring bets share an entry if they differ only in their number.
    """

    def entry_of(name: str) -> tuple[str, tuple[Decimal, Decimal]]:
        bet = asked.game.bets[name]
        stakes = asked.bets[name]
        if number_of(bet).isdigit():
            return bet.family, stakes
        return name, stakes

    entries = []
    for (_, stakes), names in groupby(asked.bets, entry_of):
        bets = [asked.game.bets[name] for name in names]
        entries.append(f"{family_text(bets)}: {stakes_text(*stakes)}")
    return "; ".join(entries) or "none"


def number_of(bet: Bet) -> str:
    """What tells a bet from the rest of its family: ``6``, or ``17-20``."""
    return bet.name.removeprefix(f"{bet.family} ")


def family_text(bets: Sequence[Bet]) -> str:
    """Bets of one family: ``place 6/8``."""
    first, *others = bets
    return "/".join([first.name, *map(number_of, others)])


def stakes_text(least: Decimal, most: Decimal) -> str:
    """``10``, or ``10 to 40``."""
    if least == most:
        return f"{least:f}"
    return f"{least:f} to {most:f}"


def hours_text(game: Game, events: float, pace: float | None) -> str:
    """How long the events take: ``2.0 hours at 100 an hour``."""
    pace = pace_of(game, pace)
    return f"{events / pace:,.1f} hours at {pace:g} an hour"


def money_text(money: float) -> str:
    """Money with two decimals, or empty text if the amount is undefined."""
    if not isfinite(money):
        return ""
    return f"{money:z,.2f}"


def amount_text(value: float) -> str:
    """Money with two decimals, or with none if the amount is whole."""
    return f"{value:,.2f}".removesuffix(".00")


def percent(chance: float) -> str:
    """A percentage with two decimals, or with two significant digits if it is tiny."""
    if 0 < abs(chance) < 0.0005:
        return f"{100 * chance:.2g}%"
    return f"{chance:.2%}"
