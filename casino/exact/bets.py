"""The odds of one bet, found by following it through every possible run of events."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, lcm, sqrt
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import attrs

from casino._engine.probe import Position
from casino._stats import absorbing
from casino.core import Bet, CasinoError, Game, RandomEvent, Result
from casino.core._dealer import dealer
from casino.core._dealer.caches import event_cache
from casino.core._dealer.layout import DECIDED, Wager
from casino.core.frozen import read_only
from casino.core.game import coin_of, events_that_matter, require_game, rulebook
from casino.core.money import Amount, show_odds
from casino.exact import limits

Node = TypeVar("Node")
# The chance of each way for a bet to end: its result, and its net in chips.
_Ends: TypeAlias = dict[tuple[Result, int], Fraction]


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
        """The standard deviation of a decision, for each unit put at risk.

        That is the same base as the edge has. It is below :attr:`stdev` where a commission is paid
        in advance.
        """
        p_decided = _p_decided(self.chances)
        mean = sum(net * chance for net, chance in self.pmf.items()) / p_decided
        mean_square = sum(net**2 * chance for net, chance in self.pmf.items()) / p_decided
        variance = max(mean_square - mean**2, 0)
        # The edge is the mean loss divided by the amount at risk.
        if self.edge:
            at_risk = -mean / self.edge
        else:
            # For a fair bet, only the largest loss shows the amount at risk.
            largest_loss = -min(self.pmf)
            at_risk = max(largest_loss, Fraction(1))
        return sqrt(variance / at_risk**2)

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
        if amount is None:
            stake = _least_stake(game, rule, openings)
        else:
            stake = _checked_stake(game, rule, openings, amount)
        ends, mean_events, unit = _follow_bet(game, rule, openings, stake)
        if amount is None and stake % unit:
            # On its way, the bet becomes one that does not pay this stake in full.
            stake = lcm(stake, unit)
            ends, mean_events, _ = _follow_bet(game, rule, openings, stake)
    except absorbing.NeverEnds:
        raise CasinoError(
            f"with these weights, {rule.name} may never be made and decided"
        ) from None
    return _summarize(game, Wager(rule, stake), ends, mean_events)


def _summarize(game: Game, wager: Wager, ends: _Ends, mean_events: Fraction) -> BetOdds:
    """Work out a wager's figures from the chance of each way for it to end."""
    chances: dict[Result, Fraction] = defaultdict(Fraction)
    pmf: dict[Fraction, Fraction] = defaultdict(Fraction)
    for (result, chips), chance in ends.items():
        chances[result] += chance
        pmf[Fraction(chips, wager.stake)] += chance
    mean = sum(net * chance for net, chance in pmf.items())
    variance = sum((net - mean) ** 2 * chance for net, chance in pmf.items())
    return BetOdds(
        bet=wager.bet.name,
        stake=coin_of(game).money(wager.stake),
        edge=Fraction(-mean * wager.stake, wager.cost * _p_decided(chances)),
        chances={result: chances[result] for result in Result if result in chances},
        pmf=dict(sorted(pmf.items())),
        stdev=sqrt(variance),
        mean_events=mean_events,
    )


def _p_decided(chances: Mapping[Result, Fraction]) -> Fraction | int:
    """The chance of a win, a loss or a push. It is used as a divisor, so 1 stands in for 0."""
    return sum(chances.get(result, 0) for result in DECIDED) or 1


def _openings(game: Game, bet: Bet) -> dict[Any, Fraction]:
    """The states of the game in which the bet can first be made, with their chances."""
    at_the_start = {game.first_state: Fraction(1)}
    # A bet that only another bet can become, such as come 6, is priced as it stands.
    if bet.placed_as != bet.name or not bet.refusal(game.first_state, 0):
        return at_the_start

    def step(state: Any, event: RandomEvent) -> tuple[Any, bool]:
        next_state = game.next_state(state, event)
        can_be_made = not bet.refusal(next_state, 0)
        return next_state, can_be_made

    return _explore(game, list(at_the_start.items()), step, key=lambda state: state).ends


def _least_stake(game: Game, bet: Bet, states: Iterable[Any]) -> int:
    """The least stake, in chips, that is allowed and is paid in full in all of these states."""
    unit = lcm(*(bet.unit(game, state) for state in states))
    minimum = max(game.bet_range(bet, state)[0] for state in states)
    return ceil(Fraction(minimum, unit)) * unit


def _checked_stake(game: Game, bet: Bet, states: Iterable[Any], amount: Amount) -> int:
    """An amount in chips, checked against the limits in all of these states."""
    [(_, stake)] = rulebook(game).spread(bet.name).split(coin_of(game), amount)
    # The limits on odds depend on the bet in front of them, whose stake was not given.
    if bet.base is None:
        for state in states:
            dealer.check_limits(game, state, {}, bet, stake)
    return stake


def _follow_bet(
    game: Game, bet: Bet, openings: Mapping[Any, Fraction], stake: int
) -> tuple[_Ends, Fraction, int]:
    """Follow a bet from its openings until it ends.

    :returns: The chance of each end; the mean number of events; and the least stake that is paid
        in full by every bet that this one becomes.
    """
    first_layout: dict[str, Wager] = {}
    for name in (bet.base, bet.name):
        if name:
            rule = game.bet(name)
            called_on = True if rule.can_be_called else None
            first_layout[name] = Wager(rule, stake, called_on)

    # A node is a position, and the name that the bet has there.
    def step(node: tuple[Position, str], event: RandomEvent) -> tuple[Any, bool]:
        position, name = node
        state = position.state
        cache = event_cache(game, state, event)
        layout, rulings = cache.settle(state, position.layout)
        for ruling in rulings:
            if ruling.wager.bet.name == name:
                if ruling.result in DECIDED or ruling.becomes is None:
                    return (ruling.result, ruling.net), True
                name = ruling.becomes
                break
        next_state, _, _ = cache.turn(state)
        return (Position(next_state, layout, None), name), False

    def key(node: tuple[Position, str]) -> Hashable:
        position, name = node
        return position.key(), name

    starts = []
    for state, chance in openings.items():
        node = Position(state, first_layout, None), bet.name
        starts.append((node, chance))
    ends, mean_events, nodes = _explore(game, starts, step, key)
    units = [position.layout[name].bet.unit(game, position.state) for position, name in nodes]
    return ends, mean_events, lcm(*units)


class _Explored(NamedTuple, Generic[Node]):
    """What came of following some nodes through every run of events."""

    #: The chance of each end.
    ends: dict[Any, Fraction]
    mean_events: Fraction
    #: Every node on the way.
    nodes: list[Node]


def _explore(
    game: Game,
    starts: list[tuple[Node, Fraction]],
    step: Callable[[Node, RandomEvent], tuple[Any, bool]],
    key: Callable[[Node], Hashable],
) -> _Explored[Node]:
    """Build the Markov chain that ``step`` describes, and solve it in fractions.

    :param starts: The first nodes, with their chances.
    :param step: Gives either the next node and ``False``, or an end and ``True``.
    :param key: Gives equal values for nodes that are the same.
    """
    events = [(event, weight) for event, weight in events_that_matter(game) if weight]
    nodes = [node for node, _ in starts]
    numbers = {key(node): number for number, node in enumerate(nodes)}
    links: list[Counter[int]] = []
    exits: list[Counter[Any]] = []
    # A breadth-first search: the list grows while the loop runs.
    for node in nodes:
        limits.check(len(links) * len(events), limits.MOST_BET_STEPS, "steps")
        to_nodes: Counter[int] = Counter()
        to_ends: Counter[Any] = Counter()
        for event, weight in events:
            after, is_end = step(node, event)
            if is_end:
                to_ends[after] += weight
                continue
            number = numbers.setdefault(key(after), len(nodes))
            if number == len(nodes):
                nodes.append(after)
            to_nodes[number] += weight
        links.append(to_nodes)
        exits.append(to_ends)

    total = sum(weight for _, weight in events)
    start = {number: chance for number, (_, chance) in enumerate(starts)}
    visits = absorbing.visits_in_fractions(links, total, start, limits.check_arithmetic)
    ends: dict[Any, Fraction] = defaultdict(Fraction)
    for times, to_ends in zip(visits, exits, strict=True):
        for end, weight in to_ends.items():
            ends[end] += times * Fraction(weight, total)
    return _Explored(dict(ends), Fraction(sum(visits)), nodes)
