"""The part of the scorecard that a chain keeps: only the counts that its strategy asks for.

A count joins the position when it is first asked for. Its value cannot be known for sessions that
are already in progress, so those are played again.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from casino.core import Game, RandomEvent, Result
from casino.core._dealer import scorecard
from casino.core._dealer.caches import event_cache
from casino.core._dealer.layout import Ruling
from casino.core._dealer.scorecard import Count, Member
from casino.core.game import rulebook

T = TypeVar("T")

#: The value of each count that a scorekeeper keeps, in its order.
Scores: TypeAlias = tuple[int, ...]


class NewCount(BaseException):
    """The strategy has asked for a count that was not kept. It is kept from now on.

    It is not an ``Exception``, so that a strategy's ``except Exception`` does not catch it.
    """


def restarting(work: Callable[[], T]) -> T:
    """Do some work along a chain, and start it again whenever a new count is asked for."""
    while True:
        with suppress(NewCount):
            return work()


class Scorekeeper:
    """Knows which counts are kept, and what each event does to them."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._book = rulebook(game)
        #: One for each member and name, with the largest ``up_to`` that has been asked for.
        self.counts: list[Count] = []
        self._indexes: dict[tuple[Member, str | None], int] = {}

    def index_of(self, count: Count) -> int | None:
        """Which of the scores gives this count; or ``None`` if none counts far enough."""
        index = self._indexes.get((count.member, count.name))
        if index is None:
            return None
        kept_up_to = self.counts[index].up_to
        if kept_up_to is None or (count.up_to is not None and count.up_to <= kept_up_to):
            return index
        return None

    def keep(self, count: Count) -> None:
        """Keep a count, in place of any that differs only in its ``up_to``."""
        index = self._indexes.setdefault((count.member, count.name), len(self.counts))
        self.counts[index : index + 1] = [count]

    def opening(self) -> Scores:
        """The scores before the first event."""
        return (0,) * len(self.counts)

    def after(
        self,
        scores: Scores,
        state: Any,
        event: RandomEvent,
        rulings: Sequence[Ruling],
        hand_ended: bool,
    ) -> Scores:
        """The scores after an event, which came in this ``state``."""
        net = sum(ruling.net for ruling in rulings)
        new_scores = []
        for (member, name, up_to), score in zip(self.counts, scores, strict=True):
            if member is Member.NET:
                score += net
            elif member is Member.BEHIND:
                score = scorecard.next_behind(score, net)
            elif member is Member.HAND_NET:
                score = scorecard.next_hand_net(score, net, hand_ended)
            elif member is Member.HITS:
                hit = scorecard.is_hit(rulings, self._book.spread(name))
                score = scorecard.next_hits(score, hit, hand_ended)
            else:
                score = scorecard.EVENT_RULES[member](score, self.verdict(name, state, event))
            new_scores.append(scorecard.capped(score, up_to))
        return tuple(new_scores)

    def verdict(self, name: str | None, state: Any, event: RandomEvent) -> Result | None:
        """What an event does to a new bet, or spread, of this name."""
        cache = event_cache(self._game, state, event)
        return scorecard.verdict(cache, state, self._book.spread(name))

    def watched(self) -> list[str | None]:
        """The names whose verdicts the scores depend on, whether or not those bets are up."""
        return [count.name for count in self.counts if count.member in scorecard.EVENT_RULES]
