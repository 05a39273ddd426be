"""The odds of one bet: follow it through every way that the events can fall."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, lcm, sqrt
from typing import Any, TypeVar

import attrs

from casino._engine.probe import Position
from casino.core import Bet, CasinoError, Game, RandomEvent, Result
from casino.core._dealer import dealer
from casino.core._dealer.layout import DECIDED, Layout, Wager
from casino.core._dealer.phase import occasion_of
from casino.core.frozen import read_only
from casino.core.game import coin_of, events_that_matter, require_game, rulebook
from casino.core.money import Amount, show_odds
from casino.exact import limits, visits

Node = TypeVar("Node")


@attrs.frozen(kw_only=True, repr=False)
class BetOdds:
    """One bet, from when it is made to its decision, working all the while."""

    #: The bet's name, as the house spells it.
    bet: str
    #: The stake that these figures are for.
    stake: Decimal
    #: Expected loss for each unit put at risk, commission paid in advance included.
    edge: Fraction
    #: The chance of each :class:`~casino.core.Result` that ends it.
    chances: Mapping[Result, Fraction] = attrs.field(converter=read_only)
    #: The chance of each net result, for a stake of 1.
    pmf: Mapping[Fraction, Fraction] = attrs.field(converter=read_only)
    #: The standard deviation of that net result.
    stdev: float
    #: The mean number of events to a decision.
    mean_events: Fraction

    @property
    def edge_per_event(self) -> Fraction:
        """The edge, spread over the events that a decision takes."""
        return self.edge / self.mean_events

    @property
    def stdev_at_risk(self) -> float:
        """The standard deviation on the same base as the edge: of a decision, for each unit put at
        risk. It is below :attr:`stdev` where a commission is paid in advance."""
        decided = sum(self.chances.get(result, 0) for result in DECIDED) or 1
        mean, square = (
            sum(net**power * chance for net, chance in self.pmf.items()) / decided
            for power in (1, 2)
        )
        # The edge is the mean loss over what is at risk. Of a fair bet, only a loss shows that.
        at_risk = -mean / self.edge if self.edge else max(-min(self.pmf), Fraction(1))
        return sqrt(max(square - mean**2, 0) / at_risk**2)

    @property
    def pays(self) -> str:
        """The odds at which it can win, after any commission."""
        return ", ".join(show_odds(net) for net in self.pmf if net > 0) or "nothing"

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for ``json.dumps``.

        :returns: Plain values by name, with the edge both as a float and as a fraction in text.
        """
        return {
            "bet": self.bet,
            "stake": f"{self.stake:f}",
            "pays": self.pays,
            "edge": float(self.edge),
            "exact_edge": str(self.edge),
            "edge_per_event": float(self.edge_per_event),
            "chances": {result.value: float(chance) for result, chance in self.chances.items()},
            "stdev": self.stdev,
            "stdev_at_risk": self.stdev_at_risk,
            "mean_events": float(self.mean_events),
        }

    def __str__(self) -> str:
        chances = ", ".join(f"{result} {float(p):.3%}" for result, p in self.chances.items())
        return (
            f"{self.bet} pays {self.pays}; edge {float(self.edge):.3%}; {chances}; "
            f"{float(self.mean_events):.2f} events to a decision"
        )

    def __repr__(self) -> str:
        return f"<{self}>"


def house_edge(game: Game, bet: str, amount: Amount | None = None) -> Fraction:
    """The expected loss for each unit put at risk, a push counting as a decision.

    >>> from casino import craps, exact
    >>> exact.house_edge(craps.Game(), "pass")
    Fraction(7, 495)

    :param game: The house's rules.
    :param bet: The bet's name.
    :param amount: A stake, whose payouts are rounded as at the table. By default, the least that is
        paid in full.
    :returns: The edge, as an exact fraction.
    :raises BetRefused: If the house has no such bet, or would not take that amount.
    :raises CasinoError: If the game's weights may leave a bet undecided for ever.
    """
    return bet_odds(game, bet, amount).edge


def bet_odds(game: Game, bet: str, amount: Amount | None = None) -> BetOdds:
    """All the odds of a bet, made at the first moment that it can be.

    Odds behind the pass line, for instance, are averaged over the points as they come.

    >>> from casino import craps, exact
    >>> exact.bet_odds(craps.Game(), "place 6").mean_events
    Fraction(36, 11)

    :param game: The house's rules.
    :param bet: The bet's name.
    :param amount: A stake, whose payouts are rounded as at the table. By default, the least that is
        paid in full.
    :returns: Its edge, its chances and its length.
    :raises BetRefused: If the house has no such bet, or would not take that amount.
    :raises CasinoError: If the game's weights may leave a bet undecided for ever.
    """
    require_game(game)
    rule = game.bet(bet)
    try:
        openings = _openings(game, rule)
        stake = (
            _least_stake(game, rule, openings)
            if amount is None
            else _stake(game, rule, openings, amount)
        )
        ends, mean_events, unit = _decide(game, rule, openings, stake)
        if amount is None and stake % unit:
            stake = lcm(stake, unit)
            ends, mean_events, _ = _decide(game, rule, openings, stake)
    except visits.Endless:
        raise CasinoError(
            f"with these weights, {rule.name} may never be made and decided"
        ) from None

    chances: dict[Result, Fraction] = defaultdict(Fraction)
    pmf: dict[Fraction, Fraction] = defaultdict(Fraction)
    for (result, net), chance in sorted(ends.items(), key=lambda end: end[0][1]):
        chances[result] += chance
        pmf[Fraction(net, stake)] += chance
    mean = sum(net * chance for net, chance in pmf.items())
    decided = sum(chances[result] for result in DECIDED & chances.keys())
    return BetOdds(
        bet=rule.name,
        stake=coin_of(game).money(stake),
        edge=Fraction(-mean * stake, Wager(rule, stake).cost * (decided or 1)),
        chances={result: chances[result] for result in Result if result in chances},
        pmf=dict(pmf),
        stdev=sqrt(sum((net - mean) ** 2 * chance for net, chance in pmf.items())),
        mean_events=mean_events,
    )


def _openings(game: Game, bet: Bet) -> dict[Any, Fraction]:
    """The states in which the bet can first be made, with their chances."""
    # A bet that only another bet can become, such as come 6, is priced as it stands.
    if bet.placed_as != bet.name or not bet.refusal(game.first_state, 0):
        return {game.first_state: Fraction(1)}

    def step(state: Any, event: RandomEvent) -> tuple[Any, bool]:
        after = game.next_state(state, event)
        return after, not bet.refusal(after, 0)

    return _absorb(game, [(game.first_state, Fraction(1))], step, lambda state: state)[0]


def _least_stake(game: Game, bet: Bet, states: Iterable[Any]) -> int:
    unit = lcm(*(bet.unit(game, state) for state in states))
    least = max(game.bet_range(bet, state)[0] for state in states)
    return ceil(Fraction(least, unit)) * unit


def _stake(game: Game, bet: Bet, states: Iterable[Any], amount: Amount) -> int:
    ((_, stake),) = rulebook(game).spread(bet.name).split(coin_of(game), amount)
    if bet.base is None:
        for state in states:
            dealer.check_limits(game, state, {}, bet, stake)
    return stake


def _decide(
    game: Game, bet: Bet, openings: Mapping[Any, Fraction], stake: int
) -> tuple[dict[tuple[Result, int], Fraction], Fraction, int]:
    """The chance of each (result, net); the mean length; and the unit of all that it became."""
    layout: Layout = {
        name: Wager(game.bet(name), stake, game.bet(name).can_be_called or None)
        for name in (bet.base, bet.name)
        if name
    }

    def step(node: tuple[Position, str], event: RandomEvent) -> tuple[Any, bool]:
        (state, layout, _), name = node
        occasion = occasion_of(game, state, event)
        layout, rulings = occasion.settle(state, layout)
        for ruling in rulings:
            if ruling.wager.bet.name == name:
                if ruling.result in DECIDED or ruling.becomes is None:
                    return (ruling.result, ruling.net), True
                name = ruling.becomes
                break
        after, _, _ = occasion.turn(state)
        return (Position(after, layout, None), name), False

    starts = [((Position(state, layout, None), bet.name), p) for state, p in openings.items()]
    ends, length, nodes = _absorb(game, starts, step, lambda node: (node[0].key(), node[1]))
    return ends, length, lcm(*(at.layout[name].bet.unit(game, at.state) for at, name in nodes))


def _absorb(
    game: Game,
    starts: list[tuple[Node, Fraction]],
    step: Callable[[Node, RandomEvent], tuple[Any, bool]],
    key: Callable[[Node], Hashable],
) -> tuple[dict[Any, Fraction], Fraction, list[Node]]:
    """Walk until ``step`` says that it is over: the chance of each end, the mean number of
    events, and the nodes on the way."""
    events = [(event, weight) for event, weight in events_that_matter(game) if weight]
    nodes = [node for node, _ in starts]
    numbers = {key(node): number for number, node in enumerate(nodes)}
    links: list[Counter[int]] = []
    exits: list[Counter[Any]] = []
    for node in nodes:
        limits.within(len(links) * len(events), limits.MOST_BET_STEPS, "steps")
        links.append(Counter())
        exits.append(Counter())
        for event, weight in events:
            after, over = step(node, event)
            if over:
                exits[-1][after] += weight
                continue
            if (number := numbers.setdefault(key(after), len(nodes))) == len(nodes):
                nodes.append(after)
            links[-1][number] += weight

    total = sum(weight for _, weight in events)
    counts = visits.exactly(links, total, dict(enumerate(chance for _, chance in starts)))
    ends: dict[Any, Fraction] = defaultdict(Fraction)
    for count, ways in zip(counts, exits, strict=True):
        for end, weight in ways.items():
            ends[end] += count * Fraction(weight, total)
    return dict(ends), Fraction(sum(counts)), nodes
