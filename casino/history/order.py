"""Testing the order of a log: whether what came before says anything about what comes next.

Each test compares the log with shuffles of its own events, and not with a fair game. So a bias in
the counts is not taken for a pattern in the order.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import pairwise
from math import comb
from operator import eq
from typing import Any

from casino.history import significance, standouts
from casino.history.report import Order, OrderTest
from casino.history.significance import at_least, bonferroni

#: Repeats are looked for in this many events, from the start of the log.
MOST_KEPT = 50_000
# The longest log whose pairs are tested by shuffling it.
_LONGEST_SHUFFLED_LOG = 10_000
# How far back an event is compared with an earlier one.
_WIDEST_GAP = 30
# A repeated run this long is no accident, so the search for a longer one stops.
_LONG_ENOUGH = 60
# How many neighbouring distances a dealer's signature may be spread over.
_SIGNATURE_WIDTHS = (1, 3, 5, 9, 18)

#: Gives the class that an event belongs to, such as its total or its colour.
Classify = Callable[[Any], Hashable]


class OrderRecord:
    """All that the tests need of a log's order. Its size does not grow with a long log."""

    def __init__(self) -> None:
        #: The first events.
        self.start: list[Any] = []
        #: How often each event was followed by each other, in the whole log.
        self.pairs: Counter[tuple[Any, Any]] = Counter()
        self._last: list[Any] = []

    def add(self, events: list[Any]) -> None:
        """Record the next events of the log."""
        self.start += events[: MOST_KEPT - len(self.start)]
        with_last = self._last + events
        self.pairs.update(pairwise(with_last))
        self._last = with_last[-1:]

    def counts(self) -> Counter[Any]:
        """How often each event came."""
        counts = Counter(self.start[:1])
        for (_, after), times in self.pairs.items():
            counts[after] += times
        return counts


def examine(
    record: OrderRecord,
    classes: Mapping[str, Classify],
    repeated_as: Classify,
    wheel: Sequence[str],
    seed: int,
) -> Order:
    """Run every test of order.

    :param classes: Each way in which an event may depend on the last, such as by ``"colour"``.
    :param repeated_as: Two events are the same, for a repeat, if this gives them one class.
    :param wheel: The pockets, clockwise. Empty if the game has no wheel.
    """
    tests = [_dependence(record, by, classify, seed) for by, classify in classes.items()]
    if wheel and record.pairs:
        tests.append(_signature(record, wheel))
    # With a character for each event, a run of events is a string that can be looked up.
    numbers = _numbered(record, repeated_as)
    text = "".join(chr(numbers[event]) for event in record.start)
    tests += [_echo(text), _repeated_run(text)]
    return Order(tuple(tests), searched=len(text))


def _numbered(record: OrderRecord, classify: Classify) -> dict[Any, int]:
    """For each event in the log, the number of its class, from 0."""
    numbers: dict[Hashable, int] = {}
    return {event: numbers.setdefault(classify(event), len(numbers)) for event in record.counts()}


def _dependence(record: OrderRecord, by: str, classify: Classify, seed: int) -> OrderTest:
    """Whether some classes follow others too often."""
    numbers = _numbered(record, classify)
    if len(record.start) <= _LONGEST_SHUFFLED_LOG:
        method = "Monte Carlo"
        sequence = [numbers[event] for event in record.start]
        statistic, p_value = significance.dependence_by_shuffling(sequence, seed)
    else:
        method = "chi-square"
        pairs: Counter[tuple[int, int]] = Counter()
        for (before, after), times in record.pairs.items():
            pairs[numbers[before], numbers[after]] += times
        statistic, p_value = significance.dependence_by_chi_square(pairs)
    finding = f"Each {by} against the last: statistic {statistic:,.1f} ({method})"
    return OrderTest(f"dependence by {by}", finding, p_value)


def _signature(record: OrderRecord, wheel: Sequence[str]) -> OrderTest:
    """Whether the ball favours some distance from the last pocket."""
    places = {name: place for place, name in enumerate(wheel)}
    counts = record.counts()
    seen: Counter[str] = Counter()
    # In a shuffled log, any two different spins are as likely to be neighbours.
    ways = Counter({"0": -counts.total()})
    for before in counts:
        for after in counts:
            distance = str((places[after] - places[before]) % len(wheel))
            seen[distance] += record.pairs[before, after]
            ways[distance] += counts[before] * counts[after]

    distances = [str(distance) for distance in range(len(wheel))]
    arc = standouts.sectors(distances, seen, ways, _SIGNATURE_WIDTHS)[0]
    span = arc.pockets[0]
    if len(arc.pockets) > 1:
        span += f" to {arc.pockets[-1]}"
    finding = (
        f"{arc.observed:,} of {seen.total():,} spins landed {span} pockets clockwise of the last, "
        f"against {arc.expected:,.1f} expected"
    )
    return OrderTest("signature", finding, arc.p_value)


def _echo(text: str) -> OrderTest:
    """Whether events too often equal the one a fixed gap before, as in a sliding window."""
    chance = _chance_of_a_match(text)
    gaps = range(1, min(_WIDEST_GAP, len(text)) + 1)
    matches = {gap: sum(map(eq, text, text[gap:])) for gap in gaps}
    p_alone, gap = min((at_least(matches[gap], len(text) - gap, chance), gap) for gap in gaps)
    compared = len(text) - gap
    finding = (
        f"{matches[gap]:,} of {compared:,} equal the one {gap} before, "
        f"against {compared * chance:,.1f} expected"
    )
    return OrderTest("echo", finding, bonferroni(p_alone, len(gaps)))


def _repeated_run(text: str) -> OrderTest:
    """Whether the longest run that is there twice is too long, as after a paste."""
    length = 0
    finding = "Nothing is there twice"
    while length < _LONG_ENOUGH and (found := _run_there_twice(text, length + 1)):
        first, second, length = found
        finding = f"A run of {length:,} is there twice, from {first + 1:,} and from {second + 1:,}"
    p_alone = _chance_of_a_match(text) ** length
    # The number of ways to place two runs of this length that do not overlap.
    placings = comb(len(text) - 2 * length + 2, 2)
    return OrderTest("repeated run", finding, bonferroni(p_alone, placings))


def _run_there_twice(text: str, least: int) -> tuple[int, int, int] | None:
    """The two starts and the length of some run, ``least`` or longer, that is there twice."""
    first_starts: dict[str, int] = {}
    for second in range(len(text) - least + 1):
        first = first_starts.setdefault(text[second : second + least], second)
        # The two must not overlap, or a streak would be a repeat of itself.
        longest = min(second - first, len(text) - second)
        if longest >= least:
            length = least
            while length < longest and text[first + length] == text[second + length]:
                length += 1
            return first, second, length
    return None


def _chance_of_a_match(text: str) -> float:
    """The chance that two events, picked from the log at random, are the same."""
    matching_pairs = sum(comb(times, 2) for times in Counter(text).values())
    return matching_pairs / max(1, comb(len(text), 2))
