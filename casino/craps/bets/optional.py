"""The side bets that a house offers only if its ``side_bets`` option names them."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from casino.core import Bet, Decision, FrozenDict
from casino.core.money import show_odds
from casino.core.options import built_in
from casino.craps.bets.side import (
    ABOVE_SEVEN,
    BELOW_SEVEN,
    BeforeASeven,
    OnAHand,
    SideBet,
    award,
    tiers_in_words,
    unit_for,
)
from casino.craps.house_rules import HouseRules
from casino.craps.pay_table import POINTS, SIDE_BETS, mirror_number
from casino.craps.state import State
from casino.craps.throws import Throw


@attrs.frozen
class Repeater(BeforeASeven):
    """Wins if its ``number`` comes so many ``times`` before any 7. Its progress is the count."""

    number: int
    times: int
    odds: Fraction

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if throw.total == 7:
            return self.lose()
        if throw.total != self.number:
            return None
        seen = (self.progress or 0) + 1
        if seen == self.times:
            return self.win(self.odds)
        return self.advance(seen)

    def unit(self, game: Any, state: State) -> int:
        return self.odds.denominator

    def in_words(self, game: HouseRules) -> str:
        return (
            f"Made {self.when}. Wins if {self.number} comes {self.times} times before any 7, "
            f"at {show_odds(self.odds)}."
        )


@attrs.frozen
class DifferentDoubles(BeforeASeven):
    """Pays by how many different pairs come before any 7. Its progress is their faces."""

    #: The odds, by the number of different pairs.
    tiers: Mapping[int, Fraction]

    def settle(self, throw: Throw, state: State) -> Decision | None:
        shown = self.progress or frozenset()
        if throw.total == 7:
            return award(self, self.tiers, len(shown))
        if throw.d1 != throw.d2 or throw.d1 in shown:
            return None
        shown |= {throw.d1}
        if len(shown) == 6:
            return self.win(self.tiers[6])
        return self.advance(shown)

    def unit(self, game: Any, state: State) -> int:
        return unit_for(self.tiers.values())

    def in_words(self, game: HouseRules) -> str:
        return (
            f"Made {self.when}. Wins by how many different pairs come before any 7: "
            f"{tiers_in_words(self.tiers)}."
        )


@attrs.frozen
class LineWins(OnAHand):
    """Sharp shooter and ride the line, which pay by the shooter's wins on the pass line.

    Its progress is the count. It is paid at the seven-out, or on reaching its top tier.
    """

    #: The odds, by the number of wins.
    tiers: Mapping[int, Fraction]
    #: Whether a win on a come-out counts, as well as a point that is made.
    naturals: bool

    def settle(self, throw: Throw, state: State) -> Decision | None:
        wins = self.progress or 0
        coming_out = state.point is None
        passes = throw.passes(state.point)
        if passes is False and not coming_out:
            return award(self, self.tiers, wins)
        if not passes:
            return None
        if coming_out and not self.naturals:
            return None
        wins += 1
        if wins == max(self.tiers):
            return self.win(self.tiers[wins])
        return self.advance(wins)

    def unit(self, game: Any, state: State) -> int:
        return unit_for(self.tiers.values())

    def in_words(self, game: HouseRules) -> str:
        if self.naturals:
            counted = "times the shooter wins on the pass line, naturals too"
        else:
            counted = "points the shooter makes, repeats too"
        return f"Made {self.when}. Wins by how many {counted}: {tiers_in_words(self.tiers)}."


@attrs.frozen
class Replay(OnAHand):
    """Wins if the shooter makes one point three times, or four. Only the best award is paid.

    Its progress is the points made, in ascending order and with repeats: ``(4, 6, 6)``.
    """

    #: The odds, by a point and the number of times that it is made.
    awards: Mapping[tuple[int, int], Fraction]

    def settle(self, throw: Throw, state: State) -> Decision | None:
        if state.point is None:
            return None
        passes = throw.passes(state.point)
        if passes is None:
            return None

        made = list(self.progress or ())
        if not passes:
            best = max((self._earned(point, made) for point in set(made)), default=0)
            return self.win(best) if best else self.lose()

        # Making a point a fifth time earns no more.
        if made.count(state.point) < 4:
            made.append(state.point)
            made.sort()
        leader = max(made, key=lambda point: self._earned(point, made))
        best = self._earned(leader, made)
        if best == max(self.awards.values()):
            return self.win(best)

        # Forget the points that cannot beat the best award, so the solver has far fewer states.
        still_matter = [point for point in made if point == leader or self._top(point) > best]
        return self.advance(tuple(still_matter))

    def _earned(self, point: int, made: list[int]) -> Fraction | int:
        """The best award that a point has earned so far, or 0."""
        counts_reached = range(3, made.count(point) + 1)
        return max((self.awards[point, count] for count in counts_reached), default=0)

    def _top(self, point: int) -> Fraction:
        """The best award that a point could ever earn."""
        return max(self.awards[point, 3], self.awards[point, 4])

    def unit(self, game: Any, state: State) -> int:
        return unit_for(self.awards.values())

    def in_words(self, game: HouseRules) -> str:
        prices = []
        for point in game.points:
            three_times = show_odds(self.awards[point, 3])
            four_times = show_odds(self.awards[point, 4])
            prices.append(f"{three_times} or {four_times} on {point}")
        pays = ", ".join(prices)
        return (
            f"Made {self.when}. Wins if the shooter makes one point three times, or four: "
            f"{pays}. Only the best award is paid."
        )


@attrs.frozen
class OnTotals(SideBet):
    """Low dice, high dice, under 7 and over 7: one of several totals, on the next roll."""

    #: The odds on each total that wins.
    odds: Mapping[int, Fraction]

    def settle(self, throw: Throw, state: State) -> Decision:
        if throw.total in self.odds:
            return self.win(self.odds[throw.total])
        return self.lose()

    def in_words(self, game: HouseRules) -> str:
        pays = ", ".join(f"{show_odds(odds)} on {total}" for total, odds in self.odds.items())
        return f"Made at any time, for one roll. Wins {pays}."


def offered(game: HouseRules) -> list[str]:
    """The names of the optional bets that a house offers.

    Where one of the house's ``extra_bets`` has the same name, ours is left out.
    """
    taken = set()
    for bet in game.extra_bets:
        for name in (bet.name, *bet.aliases):
            taken.add(game.spell_bet(name))

    asked_for = built_in(game, "side_bets")
    names = []
    for name in SIDE_BETS:
        # The word "repeater" asks for all ten repeaters.
        first_word = name.split()[0]
        is_wanted = name in asked_for or first_word in asked_for
        if is_wanted and game.spell_bet(name) not in taken:
            names.append(name)
    return names


def optional_bets(game: HouseRules) -> Iterator[Bet]:
    """The optional bets that a house offers, at its own odds."""
    pays = game.pay_table
    for name in offered(game):
        match name.split():
            case ["repeater", digits]:
                number = int(digits)
                # The 2 and the 12 must come twice, the 3 and the 11 three times, and so on.
                times = mirror_number(number)
                yield Repeater(name, number, times, pays[name])
            case ["different", "doubles"]:
                yield DifferentDoubles(name, _numbered_lines(name, pays))
            case ["sharp", "shooter"]:
                yield LineWins(name, _numbered_lines(name, pays), naturals=False)
            case ["ride", "the", "line"]:
                yield LineWins(name, _numbered_lines(name, pays), naturals=True)
            case ["replay"]:
                yield Replay(name, _replay_awards(pays))
            case ["low", "dice"] | ["under", "7"]:
                yield OnTotals(name, _odds_by_total(name, BELOW_SEVEN, pays))
            case ["high", "dice"] | ["over", "7"]:
                yield OnTotals(name, _odds_by_total(name, ABOVE_SEVEN, pays))
            case _:
                raise NotImplementedError(f"{name} is in SIDE_BETS, but has no rule here")


def _numbered_lines(name: str, pays: Mapping[str, Fraction]) -> Mapping[int, Fraction]:
    """The odds on a bet's lines, by the number after its name: 3, for ``sharp shooter 3``."""
    odds = {}
    for line in SIDE_BETS[name]:
        ending = line.removeprefix(name).strip()
        if ending.isdigit():
            odds[int(ending)] = pays[line]
    return FrozenDict(odds)


def _replay_awards(pays: Mapping[str, Fraction]) -> Mapping[tuple[int, int], Fraction]:
    awards = {}
    for point in POINTS:
        for times in (3, 4):
            awards[point, times] = pays[f"replay {point} x{times}"]
    return FrozenDict(awards)


def _odds_by_total(
    name: str, totals: tuple[int, ...], pays: Mapping[str, Fraction]
) -> Mapping[int, Fraction]:
    """Each total pays the bet's usual odds, unless it has a line, such as ``low dice 2``."""
    special_odds = _numbered_lines(name, pays)
    return FrozenDict({total: special_odds.get(total, pays[name]) for total in totals})
