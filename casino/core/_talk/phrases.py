"""Parsing a phrase of table talk, such as "10 on the field, then press the 6", into instructions.

The result depends on the game alone, never on the state of play, so it is cached.
"""

from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from casino.core._rules.nicknames import FILLER, bare, one_of
from casino.core._rules.rulebook import Rulebook
from casino.core._talk import grammar
from casino.core._talk.grammar import AND, FOR_ODDS, GRAMMAR, THEN, Words, skip
from casino.core.errors import BetRefused, Reason, quote

LONGEST_PHRASE = 200
#: The most commas, ands and thens in a phrase. Each one multiplies the ways to parse it.
MOST_JOINS = 20
# The most ands inside one name, such as "c and e".
_MOST_ANDS = 3
_JOINS = AND | THEN
_EXAMPLES = "'AMOUNT on BET', 'press BET', 'take down BET' or 'same bet'"


class Mention(NamedTuple):
    """A name as it was ``said``, and the ``names`` of the bets or spreads that it may mean."""

    said: str
    names: tuple[str, ...]
    #: Whether it means its one name, whatever is on the layout.
    sure: bool = False
    #: Whether it is a word for a kind of bet, such as ``odds``, and so can mean several at once.
    plural: bool = False


class Instruction(NamedTuple):
    """One clause of a phrase: what to do, to which bets, and with what amount."""

    #: A key of the grammar; or "how much", for a bet's name with nothing else.
    action: str
    mentions: tuple[Mention, ...] = ()
    amount: str = ""


def read(book: Rulebook, phrase: object) -> tuple[Instruction, ...]:
    """The instructions in a phrase.

    :raises BetRefused: If the phrase is too long, or is not clear.
    """
    if not isinstance(phrase, str) or len(phrase) > LONGEST_PHRASE:
        raise _refusal(
            f"a phrase is text of at most {LONGEST_PHRASE} characters, not {quote(phrase)}"
        )
    cached: tuple[Instruction, ...] | None = book.memo.phrases.get(phrase)
    if cached is not None:
        return cached

    words = grammar.split_words(phrase)
    joins = [word for word in words if word in _JOINS]
    if len(joins) > MOST_JOINS:
        raise _refusal(f"a phrase may have at most {MOST_JOINS} commas, ands and thens")
    instructions = _Parser(book).instructions(words)
    return book.memo.store(book.memo.phrases, phrase, instructions)


class _Parser:
    """Parses one phrase, with the names of one game."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        # Trying each pattern looks up the same words many times.
        self._mention = cache(self._look_up_name)
        self._mentions = cache(self._look_up_list)

    # Clauses.

    def instructions(self, words: Words) -> tuple[Instruction, ...]:
        """One instruction for each clause."""
        instructions = []
        words = skip(words, _JOINS)
        while words:
            instruction, length = self._first_clause(words)
            instructions.append(instruction)
            words = skip(words[length:], _JOINS)
        if not instructions:
            raise _refusal(f"nothing was asked for; say {_EXAMPLES}")
        return tuple(instructions)

    def _first_clause(self, words: Words) -> tuple[Instruction, int]:
        """The longest clause that the words start with, and how many words it has."""
        for end in _possible_ends(words, _JOINS):
            clause = words[:end]
            readings = self._readings(clause)
            if len(readings) == 1:
                self._check_is_offered(clause, readings[0])
                return readings[0], end
            if readings:
                choices = one_of([_spelt_out(reading) for reading in readings])
                raise _refusal(f"{_quoted(clause)} is not clear; did you mean {choices}?")
        raise self._why_unclear(_first_item(words, THEN))

    def _readings(self, words: Words) -> list[Instruction]:
        """Each instruction that one clause could be."""
        as_one_name = self._mention(words)
        # "hop 3 4" is a bet's name, but "come 10" is ten on the come: nobody can make a come 10.
        is_a_name = as_one_name.sure and self._can_be_made(as_one_name.names[0])
        if is_a_name and not self._starts_with_amount(as_one_name):
            return [Instruction("how much", (as_one_name,))]

        for action in GRAMMAR:
            readings = self._readings_as(action, words)
            if readings:
                # Only in a bet can a number be either the name or the amount.
                return readings if action == "bet" else readings[:1]
        return []

    def _readings_as(self, action: str, words: Words) -> list[Instruction]:
        """The different ways to read a clause as this action, with names that the game knows."""
        readings = []
        for bets, amount in grammar.matches(action, words):
            mentions = self._mentions(bets)
            if bets and not mentions:
                continue
            if action in FOR_ODDS and not all(map(self._is_odds, mentions)):
                continue
            reading = Instruction(action, mentions, amount)
            if reading not in readings:
                readings.append(reading)
        # "twenty six line 1-6" is 26 on the line, and not 20 on the six line.
        plain = [each for each in readings if not any(map(self._starts_with_amount, each.mentions))]
        return plain or readings

    def _starts_with_amount(self, mention: Mention) -> bool:
        """Whether a name is also an amount on the same bet, as "six line 1-6" is."""
        first, *rest = mention.said.split()
        return grammar.is_amount(first) and self._mention(tuple(rest)).names == mention.names

    def _is_odds(self, mention: Mention) -> bool:
        bets = self._book.bets
        return all(name in bets and bets[name].base for name in mention.names)

    def _check_is_offered(self, words: Words, reading: Instruction) -> None:
        """Refuse "place 2" as a bet that the house lacks, rather than as 2 on some place bet."""
        if reading.action != "bet":
            return
        mention = reading.mentions[0]
        if mention.sure or self._is_odds(mention):
            return
        refusal = self._book.not_offered(" ".join(words))
        if refusal:
            raise refusal

    def _can_be_made(self, name: str) -> bool:
        """Whether a player can ask for this name. Some bets are reached only by travelling."""
        return name not in self._book.bets or self._book.bets[name].placed_as == name

    # Names.

    def _look_up_name(self, words: Words) -> Mention:
        """What these words mean as one name. If they mean nothing, the mention has no names."""
        book = self._book
        said = " ".join(words)
        meant = book.meaning(said)
        if isinstance(meant, str):
            return Mention(said, (meant,), sure=True)

        choices = tuple(name for name in meant if name in book.bets or name in book.shares)
        if choices:
            all_odds = all(name in book.bets and book.bets[name].base for name in choices)
            return Mention(said, choices, plural=all_odds)

        family = bare(said)
        singular = family.removesuffix("s")
        members = book.families.get(family) or book.families.get(singular, ())
        return Mention(said, members, plural=True)

    def _look_up_list(self, words: Words) -> tuple[Mention, ...]:
        """The names in a list such as "hard 6 and 8", or none at all if one is unknown."""
        mentions = []
        family: Words = ()
        while words:
            found = self._first_name(words, family)
            if found is None:
                return ()
            mention, length = found
            mentions.append(mention)
            family = self._family_said(mention)
            words = skip(words[length:], AND)
        return tuple(mentions)

    def _first_name(self, words: Words, family: Words) -> tuple[Mention, int] | None:
        """The longest name that a list starts with, and how many words it has.

        :param family: The family of the name before. In "hard 6 and 8", the 8 is hard too.
        """
        # A name may hold an "and" of its own, so the first "and" need not end it.
        nearest_ends = _possible_ends(words, AND)[-(_MOST_ANDS + 1) :]
        for end in nearest_ends:
            for prefix in (family, ()):
                mention = self._mention(prefix + words[:end])
                if mention.names:
                    return mention, end
        return None

    def _family_said(self, mention: Mention) -> Words:
        """The family that a bet's name began with, such as "hard" in "hard 6", if it did."""
        if not mention.sure:
            return ()
        bet = self._book.bets.get(mention.names[0])
        if bet and bare(mention.said).startswith(f"{bet.family} "):
            return (bet.family,)
        return ()

    # Explaining a clause that cannot be parsed.

    def _why_unclear(self, words: Words) -> BetRefused:
        """The refusal for words that have no reading, with the most helpful advice."""
        not_offered = self._not_offered(words)
        if not_offered:
            return not_offered

        corrected = self._with_keyword_corrected(words)
        if corrected:
            return _refusal(f"{_quoted(words)} is not clear; did you mean {_quoted(corrected)}?")

        # If the words fit a pattern, then the fault is in a name.
        for clause in (_first_item(words, AND), words):
            for action in GRAMMAR:
                lists = [bets for bets, _ in grammar.matches(action, clause) if bets]
                if lists and action not in FOR_ODDS:
                    shortest = min(lists, key=len)
                    return self._book.unknown(self._unknown_name(shortest))

        # The words may be a misspelt name with nothing else.
        name = self._unknown_name(words)
        if self._book.has_suggestion(name):
            return self._book.unknown(name)
        return _refusal(f"{_quoted(words)} is not clear; say {_EXAMPLES}")

    def _not_offered(self, words: Words) -> BetRefused | None:
        """The refusal for a clause that names a bet which this house does not offer, if it does."""
        for end in _possible_ends(words, AND):
            lists = [words[:end]]
            for action in GRAMMAR:
                lists += [bets for bets, _ in grammar.matches(action, words[:end]) if bets]
            for bets in lists:
                unknown = tuple(self._unknown_name(bets).split())
                for name in (unknown, _first_item(unknown, AND)):
                    refusal = self._book.not_offered(" ".join(name))
                    if refusal:
                        return refusal
        return None

    def _with_keyword_corrected(self, words: Words) -> Words | None:
        """The words with one changed to a similar keyword, if that gives them a reading."""
        keywords = grammar.keywords()
        for place, word in enumerate(words):
            for keyword in get_close_matches(word, keywords, cutoff=0.7):
                corrected = (*words[:place], keyword, *words[place + 1 :])
                if self._readings(corrected):
                    return corrected
        return None

    def _unknown_name(self, words: Words) -> str:
        """The part of a list that follows the names that are known."""
        known_up_to = 0
        for end in _possible_ends(words, AND):
            if self._mentions(words[:end]):
                known_up_to = end
                break
        unknown = skip(words[known_up_to:], AND | FILLER)
        return " ".join(unknown or words)


def _possible_ends(words: Words, joins: frozenset[str]) -> list[int]:
    """Where the first item of a list might end, from the latest place to the earliest."""
    ends = [len(words)]
    for place in range(len(words) - 1, 0, -1):
        if words[place] in joins:
            ends.append(place)
    return ends


def _first_item(words: Words, joins: frozenset[str]) -> Words:
    """The words before the first of these joins."""
    earliest_end = _possible_ends(words, joins)[-1]
    return words[:earliest_end]


def _spelt_out(bet: Instruction) -> str:
    """An instruction to bet, in words that can be read only one way."""
    names = " and ".join(mention.said for mention in bet.mentions)
    return f"{bet.amount} on {names}"


def _quoted(words: Words) -> str:
    return quote(" ".join(words))


def _refusal(message: str) -> BetRefused:
    return BetRefused(Reason.UNKNOWN_BET, message)
