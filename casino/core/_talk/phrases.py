"""The grammar of table talk. What a phrase asks for depends on the game alone, not on the play."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple, TypeAlias

from casino.core._rules.nicknames import FILLER, bare, in_figures, one_of
from casino.core._rules.rulebook import Rulebook
from casino.core.errors import BetRefused, Reason, quote

LONGEST_PHRASE = 200
#: The most commas and such in a phrase: each multiplies the ways to read it.
MOST_JOINS = 20
_LONGEST_AMOUNT = 40
# In one name, such as "c and e".
_MOST_ANDS = 3

#: The patterns of each action: ``[this]`` may be left out, and ``this|that`` is either.
#: The first action that fits is taken. BETS is one name or several, and KIND is their first word.
GRAMMAR = {
    "same bet": ["same bet|bets [again]"],
    "take down": [
        "take me|everything down",
        "take [all] bets down",
        "take down everything",
        "take down [all] bets",
        "take down BETS",
        "take BETS down",
    ],
    "take off": ["take AMOUNT off BETS", "take BETS down by AMOUNT"],
    "call off": [
        "[turn] [everything] [is] off",
        "[turn] [all] bets [are] off",
        "[turn] BETS [is|are] off",
        "[turn] off BETS",
    ],
    "call on": [
        "[turn] [everything] [is] on|working",
        "[turn] [all] bets [are] on|working",
        "[turn] BETS [is|are] on|working",
        "[turn] on|working BETS",
    ],
    "full press": ["[full] press [it]", "[full] press BETS"],
    "half press": ["half press [it]", "half press BETS"],
    "power press": ["power press [it]", "power press BETS"],
    "unit press": ["press it|BETS [by] a|one unit"],
    "press by": ["press it|BETS by AMOUNT"],
    "press to": ["press it|BETS [up] to AMOUNT [each]"],
    "take to": ["take|bring BETS [up|down] to AMOUNT [each]"],
    "max": ["[take|lay] max|maximum|full [on] BETS", "BETS max"],
    "bet each": ["[put] AMOUNT each [on] BETS", "BETS [for] AMOUNT each"],
    "bet": [
        "[put] AMOUNT on BETS",
        "BETS for AMOUNT",
        "AMOUNT BETS",
        "BETS AMOUNT",
        "KIND AMOUNT on BETS",
    ],
}

_WORD = re.compile(r"\$?\d{1,3}(?:,\d{3})+(?:\.\d+)?\b|[,;]|[^\s,;]+")
_AMOUNT = re.compile(r"\$? ?(-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.\d+)?)(?: dollars?)?")
_AND, _THEN = {",", "and", "&"}, {";", "then"}
_EXAMPLES = "'AMOUNT on BET', 'press BET', 'take down BET' or 'same bet'"

Words: TypeAlias = tuple[str, ...]


class Mention(NamedTuple):
    """A name as it was ``said``, and the bets or spreads that it may mean."""

    said: str
    names: tuple[str, ...]
    #: Whether it means its one name, whatever is on the layout.
    sure: bool = False
    #: Whether it is a word for a kind of bet, such as ``odds``, and so can mean several at once.
    plural: bool = False


class Instruction(NamedTuple):
    """One of the actions of the grammar, or a name alone, which is "how much"."""

    action: str
    mentions: tuple[Mention, ...] = ()
    amount: str = ""


def read(book: Rulebook, phrase: object) -> tuple[Instruction, ...]:
    """What a phrase asks for, or the refusal if that is not clear."""
    if not isinstance(phrase, str) or len(phrase) > LONGEST_PHRASE:
        message = f"a phrase is text of at most {LONGEST_PHRASE} characters, not {quote(phrase)}"
        raise BetRefused(Reason.UNKNOWN_BET, message)
    if (orders := book.memo.phrases.get(phrase)) is None:
        words = tuple(_WORD.findall(phrase.casefold().strip().rstrip(".!")))
        if sum(word in _AND | _THEN for word in words) > MOST_JOINS:
            message = f"a phrase may have at most {MOST_JOINS} commas, ands and thens"
            raise BetRefused(Reason.UNKNOWN_BET, message)
        orders = book.memo.store(book.memo.phrases, phrase, _Reader(book).orders(words))
    return orders


class _Reader:
    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._mention, self._mentions = cache(self._look_up), cache(self._look_up_several)

    def orders(self, words: Words) -> tuple[Instruction, ...]:
        """Those of each clause. A clause runs as far as it makes sense."""
        orders: list[Instruction] = []
        while words := _trimmed(words):
            ends = _ends(words, _AND | _THEN)
            end = next((end for end in ends if self._readings(words[:end])), None)
            if end is None:
                raise self._puzzled(words[: _ends(words, _THEN)[-1]])
            first, *others = readings = self._readings(words[:end])
            if others:
                choices = one_of([*map(_in_full, readings)])
                message = f"{quote(' '.join(words[:end]))} is not clear; did you mean {choices}?"
                raise BetRefused(Reason.UNKNOWN_BET, message)
            orders.append(first)
            words = words[end:]
        if not orders:
            raise BetRefused(Reason.UNKNOWN_BET, f"nothing was asked for; say {_EXAMPLES}")
        return tuple(orders)

    def _readings(self, words: Words) -> list[Instruction]:
        whole = self._mention(words)
        # "hop 3 4" is a bet's name, but "come 10" is ten on the come: nobody can make a come 10.
        if whole.sure and self._can_be_made(whole.names[0]):
            return [Instruction("how much", (whole,))]
        for action in GRAMMAR:
            readings = [
                Instruction(action, self._mentions(bets) if bets else (), amount)
                for bets, amount in _fits(action, words)
                if not bets or self._mentions(bets)
            ]
            if readings:
                # Only in a bet can a number be either the name or the amount.
                return [*dict.fromkeys(readings)] if action == "bet" else readings[:1]
        return []

    def _can_be_made(self, name: str) -> bool:
        return name not in self._book.bets or self._book.bets[name].placed_as == name

    def _look_up(self, words: Words) -> Mention:
        book, said = self._book, " ".join(words)
        if isinstance(meant := book.meaning(said), str):
            return Mention(said, (meant,), sure=True)
        if choices := tuple(name for name in meant if name in book.bets or name in book.shares):
            behind = all(name in book.bets and book.bets[name].base for name in choices)
            return Mention(said, choices, plural=behind)
        family = book.families.get(bare(said)) or book.families.get(bare(said).removesuffix("s"))
        return Mention(said, family or (), plural=True)

    def _look_up_several(self, words: Words) -> tuple[Mention, ...]:
        """The names in a list, or none if one is unknown. A name may hold an "and" of its own."""
        mentions: list[Mention] = []
        kind: Words = ()
        while words:
            ends = _ends(words, _AND)[-_MOST_ANDS - 1 :]
            tries = ((end, start + words[:end]) for end in ends for start in (kind, ()))
            end, name = next((each for each in tries if self._mention(each[1]).names), (0, ()))
            if not end:
                return ()
            mentions.append(mention := self._mention(name))
            # In "hard 6 and 8", the 8 is hard too.
            bet = self._book.bets.get(mention.names[0]) if mention.sure else None
            kind = (bet.family,) if bet and bare(mention.said).startswith(f"{bet.family} ") else ()
            words = _trimmed(words[end:], _AND)
        return tuple(mentions)

    def _puzzled(self, words: Words) -> BetRefused:
        """Why these words fit no pattern: a slip in one of the grammar's, or an unknown name."""
        said = quote(" ".join(words))
        for place, word in enumerate(words):
            for near in get_close_matches(word, _keywords(), cutoff=0.7):
                if self._readings(mended := (*words[:place], near, *words[place + 1 :])):
                    message = f"{said} is not clear; did you mean {quote(' '.join(mended))}?"
                    return BetRefused(Reason.UNKNOWN_BET, message)
        for clause in words[: _ends(words, _AND)[-1]], words:
            for action in GRAMMAR:
                if names := [bets for bets, _ in _fits(action, clause) if bets]:
                    return self._unknown(min(names, key=len))
        if "did you mean" in str(refusal := self._unknown(words)):
            return refusal
        return BetRefused(Reason.UNKNOWN_BET, f"{said} is not clear; say {_EXAMPLES}")

    def _unknown(self, words: Words) -> BetRefused:
        """The refusal for the first name in this list that nothing answers to."""
        end = next((end for end in _ends(words, _AND) if self._mentions(words[:end])), 0)
        name = " ".join(_trimmed(words[end:], _AND | FILLER) or words)
        return self._book.unknown(name)


def _fits(action: str, words: Words) -> Iterator[tuple[Words, str]]:
    """Each way in which the words fit an action: those that stand for BETS, and the amount."""
    for pattern in GRAMMAR[action]:
        if all(not choices.isdisjoint(words) for choices in _needs(pattern)):
            for slots in _match(pattern.split(), words):
                bets = slots.get("KIND", ()) + slots.get("BETS", ())
                yield bets, _amount(slots.get("AMOUNT", ()))


@cache
def _needs(pattern: str) -> list[frozenset[str]]:
    """The words that a pattern cannot do without, which rule most patterns out at a glance."""
    needed = (part for part in pattern.split() if part.islower() and not part.startswith("["))
    return [frozenset(part.split("|")) for part in needed]


def _match(pattern: Sequence[str], words: Words) -> Iterator[dict[str, Words]]:
    if not pattern:
        if FILLER.issuperset(words):
            yield {}
        return
    part, *rest = pattern
    if part.startswith("["):
        yield from _match(rest, words)
    for choice in part.strip("[]").split("|"):
        for taken, left in _take(choice, words):
            yield from ({choice: taken, **slots} for slots in _match(rest, left))


def _take(part: str, words: Words) -> list[tuple[Words, Words]]:
    """Each way in which a part of a pattern can take the first words, and what that leaves."""
    if part == "BETS":
        ends = [end for end in range(len(words), 0, -1) if words[end - 1] not in _AND]
    elif part == "AMOUNT":
        # "The 6" is never six dollars.
        words = _trimmed(words, FILLER - {"the", "my"})
        ends = [end for end in (3, 2, 1) if end <= len(words) and _amount(words[:end])]
    elif part == "KIND":
        ends = [1] if words and not _amount(words[:1]) and words[0] not in FILLER else []
    else:
        words = _trimmed(words, FILLER - {part})
        ends = [1] if words[:1] == (part,) else []
    return [(words[:end], words[end:]) for end in ends]


def _amount(words: Words) -> str:
    """The money that these words spell, or nothing."""
    text = " ".join(words)
    if len(text) > _LONGEST_AMOUNT or not FILLER.isdisjoint(words):
        return ""
    found = _AMOUNT.fullmatch(in_figures(text) if text[:1].isalpha() else text)
    return found[1].replace(",", "") if found and found[1] != "-" else ""


def _ends(words: Words, joiners: set[str]) -> list[int]:
    """Where the first item of a list might end, from the latest to the earliest."""
    return [len(words), *(at for at in range(len(words) - 1, 0, -1) if words[at] in joiners)]


def _trimmed(words: Words, idle: set[str] | frozenset[str] = frozenset(_AND | _THEN)) -> Words:
    while words and words[0] in idle:
        words = words[1:]
    return words


def _keywords() -> list[str]:
    patterns = " ".join(pattern for each in GRAMMAR.values() for pattern in each)
    return sorted({*re.findall("[a-z]+", patterns), "the"})


def _in_full(order: Instruction) -> str:
    return f"{order.amount} on {' and '.join(mention.said for mention in order.mentions)}"
