"""The patterns of table talk, such as ``AMOUNT on BETS``, and matching words against them.

Nothing here knows a game. Any words can stand for BETS: the caller checks that they name bets.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

from casino.core._rules.nicknames import FILLER, in_figures

#: The patterns of each action. The first action that fits is taken.
#:
#: - ``[this]`` may be left out, and ``this|that`` is either word.
#: - AMOUNT is some money, and BETS is one name or several.
#: - KIND is the first word of a name, said apart from the rest: "place 12 on the 6".
#: - TIMES is a multiple, such as "double" or "3x". In the last five actions, BETS must be odds.
GRAMMAR = {
    "same bet": ["same bet|bets [again]", "same again", "repeat|rebet [last]", "again"],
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
    "take odds": ["take [AMOUNT] [on|in] BETS", "take BETS [for] AMOUNT"],
    "lay odds": ["lay [AMOUNT] [on|in] BETS", "lay BETS [for] AMOUNT"],
    "take times": ["take TIMES BETS"],
    "lay times": ["lay TIMES BETS"],
    "times": ["TIMES BETS"],
}
#: The actions that are about odds alone.
FOR_ODDS = frozenset({"take odds", "lay odds", "take times", "lay times", "times"})

#: The words that join names in a list. They can also join clauses.
AND = frozenset({",", "and", "&"})
#: The words that can only join clauses.
THEN = frozenset({";", "then"})

Words: TypeAlias = tuple[str, ...]

_LONGEST_AMOUNT = 40
_MULTIPLES = {"single": "1", "double": "2", "triple": "3"}
_TIMES = re.compile(r"(.+?) ?(?:x|\N{MULTIPLICATION SIGN}|times)")
_WORD = re.compile(
    r"""
    \$?\d{1,3}(?:,\d{3})+(?:\.\d+)?\b   # a number with commas in it: $1,000.50
    | [,;]                              # any other comma is a word of its own
    | [^\s,;]+
    """,
    re.VERBOSE,
)
_AMOUNT = re.compile(
    r"""
    \$?[ ]?
    (
        -?
        (?: 0 | [1-9]\d* | [1-9]\d{0,2}(?:,\d{3})+ )?   # no leading zero, so 00 is a pocket
        (?: \.\d+ )?
    )
    (?:[ ]dollars?)?
    """,
    re.VERBOSE,
)


def split_words(phrase: str) -> Words:
    """The words of a phrase, in lower case and without the closing punctuation."""
    return tuple(_WORD.findall(phrase.casefold().strip().rstrip(".!")))


def skip(words: Words, unwanted: frozenset[str]) -> Words:
    """The words from the first one that is not ``unwanted``."""
    while words and words[0] in unwanted:
        words = words[1:]
    return words


def keywords() -> list[str]:
    """Every fixed word of the grammar, for correcting a typing mistake."""
    found = {"the", "odds", *_MULTIPLES}
    for patterns in GRAMMAR.values():
        for pattern in patterns:
            found.update(re.findall("[a-z]+", pattern))
    return sorted(found)


def matches(action: str, words: Words) -> Iterator[tuple[Words, str]]:
    """Each way in which the words fit an action: the words that name bets, and the amount.

    Either may be empty. For a pattern with TIMES, the amount is the multiple.
    """
    for pattern in GRAMMAR[action]:
        # This quick test rules out most patterns.
        if any(choices.isdisjoint(words) for choices in _required_words(pattern)):
            continue
        for slots in _match(pattern.split(), words):
            bets = slots.get("KIND", ()) + slots.get("BETS", ())
            if "TIMES" in slots:
                yield bets, _multiple(slots["TIMES"])
            else:
                yield bets, _amount(slots.get("AMOUNT", ()))


@cache
def _required_words(pattern: str) -> list[frozenset[str]]:
    """For each fixed part of a pattern that cannot be left out, the words that will do."""
    required = []
    for part in pattern.split():
        if part.islower() and not part.startswith("["):
            required.append(frozenset(part.split("|")))
    return required


def _match(pattern: Sequence[str], words: Words) -> Iterator[dict[str, Words]]:
    """Each way in which a pattern matches all the words, as the words that each part took."""
    if not pattern:
        if FILLER.issuperset(words):
            yield {}
        return
    part, *later_parts = pattern
    is_optional = part.startswith("[")
    if is_optional:
        yield from _match(later_parts, words)
    for choice in part.strip("[]").split("|"):
        for taken, left in _take(choice, words):
            for slots in _match(later_parts, left):
                yield {choice: taken, **slots}


def _take(part: str, words: Words) -> list[tuple[Words, Words]]:
    """Each way in which one part of a pattern can take the first words, and what that leaves."""
    lengths = []
    if part == "BETS":
        for length in range(len(words), 0, -1):
            if words[length - 1] not in AND:
                lengths.append(length)
    elif part == "AMOUNT":
        # "The 6" is never six dollars.
        words = skip(words, FILLER - {"the", "my"})
        # An amount has up to three words, as in "twenty five dollars".
        for length in (3, 2, 1):
            if length <= len(words) and _amount(words[:length]):
                lengths.append(length)
    elif part == "TIMES":
        words = skip(words, FILLER)
        for length in (3, 2, 1):
            # "Double my odds" asks for twice what is up, which is not double odds.
            is_of_a_stake = words[length : length + 1] in (("my",), ("the",))
            if length <= len(words) and _multiple(words[:length]) and not is_of_a_stake:
                lengths.append(length)
    elif part == "KIND":
        if words and not _amount(words[:1]) and words[0] not in FILLER:
            lengths.append(1)
    else:
        words = skip(words, FILLER - {part})
        if words and words[0] == part:
            lengths.append(1)
    return [(words[:length], words[length:]) for length in lengths]


def _multiple(words: Words) -> str:
    """The multiple that these words spell, in figures. It is empty if they spell none."""
    text = " ".join(words)
    found = _TIMES.fullmatch(text)
    if found:
        return _amount(tuple(found[1].split()))
    return _MULTIPLES.get(text, "")


def is_amount(word: str) -> bool:
    """Whether a word could be some money."""
    return bool(_amount((word,)))


def _amount(words: Words) -> str:
    """The money that these words spell, in figures. It is empty if they spell none."""
    text = " ".join(words)
    if len(text) > _LONGEST_AMOUNT or not FILLER.isdisjoint(words):
        return ""
    if text[:1].isalpha():
        text = in_figures(text)
    found = _AMOUNT.fullmatch(text)
    if not found or found[1] == "-":
        return ""
    return found[1].replace(",", "")
