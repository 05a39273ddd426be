"""Freezing a strategy's attributes into a hashable value, and thawing copies of it from that value.

The fast engines use the frozen value as part of a key, to know a situation when it comes again.
Every engine thaws a new copy for each session, so the user's own object is never changed.
"""

from casino._engine.memory import problems
from casino._engine.memory.decoder import Decoder, Frozen
from casino._engine.memory.encoder import Encoder, EncoderContext
from casino._engine.memory.outside import OutsideWatcher
from casino._engine.memory.problems import NeedsTable, PlaysDiffer
from casino.core import Strategy
from casino.core.strategy import AnyStrategy, checked, describe, parts_of


class Memory:
    """All that a strategy remembers at one moment. Its hash is worked out only once."""

    __slots__ = ("_hash", "frozen")

    def __init__(self, frozen: Frozen) -> None:
        self.frozen = frozen
        self._hash = hash(frozen)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memory) and self.frozen == other.frozen


class StrategyFreezer:
    """Freezes and thaws the copies of one strategy. It never changes the strategy itself."""

    def __init__(self, strategy: AnyStrategy) -> None:
        #: What messages call the strategy.
        self.name = describe(checked(strategy))
        #: Watches whatever else the strategy's code can reach. That is shared, never copied.
        self.outside = OutsideWatcher(parts_of(strategy))
        self._context = EncoderContext(self.outside)
        self._shared = self._context.shared

        # A first pass finds the strategy's code, and so which objects are outside state.
        Encoder(self._context, add_watches=True).freeze(strategy)
        encoder = Encoder(self._context)
        #: The memory of the strategy as it was given.
        self.start = Memory(encoder.freeze(strategy))
        self._views_at_start = encoder.view_names()

    @property
    def has_sets(self) -> bool:
        """Whether the strategy has been seen to keep a set."""
        return self._context.has_sets

    def freeze(self, strategy: AnyStrategy, was: Memory | None = None) -> Memory:
        """The memory of a copy of the strategy, after a play.

        :param was: The memory before the play. If nothing has changed, this object is returned.
        :raises NeedsTable: If a thawed copy would not play on as the strategy itself does.
        """
        context = self._context
        encoder = Encoder(context)
        try:
            frozen = encoder.freeze(strategy)
        except RecursionError:
            raise NeedsTable.because(f"{self.name} nests its memory too deeply") from None
        if context.has_random_source:
            raise NeedsTable.because(f"{self.name} keeps a random source of its own")
        if encoder.uncopied or encoder.arrays:
            self._refuse_new_uncopyables(encoder)
        if was is not None and was.frozen == frozen:
            return was
        return Memory(frozen)

    def thaw(self, memory: Memory) -> AnyStrategy:
        """A new copy of the strategy, with this memory."""
        strategy: AnyStrategy = Decoder(self._shared).thaw(memory.frozen)
        return strategy

    def fresh(self) -> AnyStrategy:
        """A new copy of the strategy as it was given."""
        return self.thaw(self.start)

    def parts(self) -> list[Memory]:
        """The starting memory of each independent part, such as the two sides of ``a + b``.

        If two parts share a mutable object, the whole strategy counts as one part.
        """
        whole = self.fresh()
        parts = whole.independent_parts() if isinstance(whole, Strategy) else (whole,)
        memories = []
        # The encoders are kept, so that the ids of the objects that they hold stay unique.
        encoders = []
        for part in parts:
            encoder = Encoder(self._context)
            memories.append(Memory(encoder.freeze(part)))
            encoders.append(encoder)
        object_ids = [identity for encoder in encoders for identity in encoder.copied]
        share_an_object = len(set(object_ids)) < len(object_ids)
        if share_an_object or not parts:
            return [self.start]
        return memories

    def warnings(self) -> list[str]:
        """What is wrong with every copy of the strategy, whichever engine plays it."""
        found = [problems.not_copied_whole(self.name, view) for view in self._views_at_start]
        if self._context.has_random_source:
            found.append(problems.own_random_source(self.name))
        return found

    def warnings_after_trials(self) -> list[str]:
        """Like :meth:`warnings`, with any outside state that trial plays have changed."""
        found = self.warnings()
        changed = self.outside.changed()
        if changed:
            found.append(problems.changed_by_trials(self.name, changed))
        return found

    def plays_differ(self) -> PlaysDiffer:
        """The error to raise when the strategy has played one situation in two ways."""
        return PlaysDiffer(self.name, self.outside.changed(), self.has_sets)

    def _refuse_new_uncopyables(self, encoder: Encoder) -> None:
        """Raise ``NeedsTable`` if a play has stored a view, or an object that cannot be copied."""
        # Those that the strategy had at the start are being watched.
        new_objects = [each for each in encoder.uncopied if id(each) not in self.outside.reached]
        new_views = set(encoder.view_names()) - set(self._views_at_start)
        names = encoder.names_of(new_objects) + sorted(new_views)
        if names:
            raise NeedsTable.because(f"{self.name} keeps {names[0]}, which cannot be copied")
