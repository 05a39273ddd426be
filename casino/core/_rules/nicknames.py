"""A bet's name as people say it, and suggestions for a name that no bet has."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TypeAlias

from casino.core.errors import BadValue, no_such, quote, similar_names
from casino.core.options import words

#: Words that can be left out of a name or a phrase without changing its meaning.
FILLER = frozenset({"the", "my", "bet", "bets", "please"})

#: One canonical name, or a tuple of the names that might be meant.
Meaning: TypeAlias = str | tuple[str, ...]

_MOST_SUGGESTED = 4
_MOST_LISTED = 7
# Fuzzy matching is slow on long text, so only the start of a name is compared.
_LONGEST_COMPARED = 100

_BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def _figures_by_word() -> dict[str, str]:
    """The figures for each number from "zero" to "ninety nine", and for three ordinals."""
    below_twenty = _BELOW_TWENTY.split()
    figures = {word: str(number) for number, word in enumerate(below_twenty)}
    for tens, tens_word in enumerate(_TENS.split(), start=2):
        figures[tens_word] = f"{tens}0"
        for units in range(1, 10):
            figures[f"{tens_word} {below_twenty[units]}"] = f"{tens}{units}"
    figures.update(first="1st", second="2nd", third="3rd")
    return figures


_FIGURES = _figures_by_word()
# The longest come first, so that "twenty one" is not read as "twenty" and "one".
_LONGEST_FIRST = "|".join(sorted(_FIGURES, key=len, reverse=True))
_NUMBER_IN_WORDS = re.compile(rf"\b({_LONGEST_FIRST})\b")


def bare(name: str) -> str:
    """A name without capitals, punctuation or filler: ``The Split 17/20`` is ``split 17 20``."""
    spaced = name.replace("/", " ").replace("&", " and ")
    return " ".join(word for word in words(spaced).split() if word not in FILLER)


def in_figures(name: str) -> str:
    """Like :func:`bare`, with numbers as figures: ``the hard eight`` is ``hard 8``."""
    return _NUMBER_IN_WORDS.sub(lambda found: _FIGURES[found[0]], bare(name))


def one_of(choices: Sequence[str]) -> str:
    """The first few choices, for a message: ``'big 6' or 'big 8'``."""
    text = " or ".join(map(repr, choices[:_MOST_LISTED]))
    if len(choices) > _MOST_LISTED:
        text += " or the like"
    return text


class Nicknames:
    """Finds what a loosely spelt name or a nickname means. A real name overrides a nickname.

    :param names: Pairs of a real spelling and its canonical name.
    :param nicknames: The result of ``Game.make_nicknames``. It maps each nickname to one name,
        or to a tuple of the names that it might mean.
    :param spell: Reduces a name to the form in which it is looked up.
    """

    def __init__(
        self, names: Sequence[tuple[str, str]], nicknames: object, spell: Callable[[str], str]
    ) -> None:
        self._spell = spell
        canonical = {spell(spelling): name for spelling, name in names}
        pairs: list[tuple[str, Meaning]] = list(names)
        for nickname, meant in _checked(nicknames).items():
            spellings = [spell(choice) for choice in _as_list(meant)]
            known = [canonical[spelling] for spelling in spellings if spelling in canonical]
            if not known:
                continue
            if isinstance(meant, str):
                pairs.append((nickname, known[0]))
            else:
                pairs.append((nickname, tuple(known)))

        # The words are tried before the figures, since a house may have a "hard eight" of its own.
        self._meanings: dict[Callable[[str], str], dict[str, Meaning]] = {}
        for simplify in (bare, in_figures):
            # In reverse, so that an earlier pair overwrites a later one.
            self._meanings[simplify] = {
                spell(simplify(spelling)): meant for spelling, meant in reversed(pairs)
            }

    def meaning(self, name: str) -> Meaning:
        """The one name that this stands for, or else the choices, which may be none."""
        for simplify, meanings in self._meanings.items():
            simplified = simplify(name)
            if not simplified:
                continue
            meant = meanings.get(self._spell(simplified))
            if meant:
                return meant
        return ()

    def no_such(self, name: object, offered: Iterable[str]) -> str:
        """The message that no bet has this name. It suggests some of the names ``offered``."""
        offered = list(offered)
        suggestions = self._suggestions(name, offered)
        if suggestions:
            return f"no bet is called {quote(name)}; did you mean {one_of(suggestions)}?"
        return no_such("bet", name, offered)

    def has_suggestion(self, name: object, offered: Iterable[str]) -> bool:
        """Whether :meth:`no_such` would find a likely name to suggest."""
        offered = list(offered)
        return bool(self._suggestions(name, offered) or similar_names(name, offered))

    def _suggestions(self, name: object, offered: list[str]) -> list[str]:
        """The choices that an ambiguous nickname leaves, or else the nearest names."""
        if not isinstance(name, str):
            return []
        choices = [choice for choice in self.meaning(name) if choice in offered]
        return choices or self._nearest(in_figures(name[:_LONGEST_COMPARED]), set(offered))

    def _nearest(self, said: str, offered: set[str]) -> list[str]:
        """The offered names that have a spelling close to what was said."""
        names_by_spelling: dict[str, list[str]] = {}
        for spelling, meant in reversed(self._meanings[in_figures].items()):
            names = [name for name in _as_list(meant) if name in offered]
            if names:
                names_by_spelling[spelling] = names

        nearest = []
        for spelling in _close_spellings(said, list(names_by_spelling)):
            nearest += names_by_spelling[spelling]
        without_repeats = list(dict.fromkeys(nearest))
        return without_repeats[:_MOST_SUGGESTED]


def _close_spellings(said: str, spellings: list[str]) -> list[str]:
    """The spellings that are most like what was said, by the first test that finds any."""
    letters = _letters(said)
    numbers = _numbers(said)
    # People mistype a word far more often than a number.
    same_numbers = {_letters(each): each for each in spellings if _numbers(each) == numbers}

    if not letters:
        if not numbers:
            return []
        # For a number alone, suggest the one-word bets on that number.
        return [spelling for kind, spelling in same_numbers.items() if " " not in kind]

    close_letters = get_close_matches(letters, same_numbers, cutoff=0.7)
    if close_letters:
        return [same_numbers[each] for each in close_letters]
    same_kind = _of_same_kind(letters, numbers, spellings)
    if same_kind:
        return same_kind
    containing = [spelling for spelling in spellings if f" {said} " in f" {spelling} "]
    if containing:
        return containing
    return get_close_matches(said, spellings, cutoff=0.65)


def _of_same_kind(letters: str, numbers: list[str], spellings: list[str]) -> list[str]:
    """Of the spellings with the same words, those that share the most numbers."""
    shared = {
        spelling: len(set(numbers) & set(_numbers(spelling)))
        for spelling in spellings
        if _letters(spelling) == letters
    }
    most = max(shared.values(), default=0)
    return [spelling for spelling, count in shared.items() if count == most]


def _letters(name: str) -> str:
    """A name's words without its numbers, sorted so that their order does not matter."""
    return " ".join(sorted(re.findall(r"[^\d\s]+", name)))


def _numbers(name: str) -> list[str]:
    """A name's numbers, sorted so that their order does not matter."""
    return sorted(re.findall(r"\d+", name))


def _as_list(meant: str | Sequence[str]) -> list[str]:
    return [meant] if isinstance(meant, str) else list(meant)


def _checked(nicknames: object) -> Mapping[str, str | Sequence[str]]:
    """The result of ``make_nicknames``, if it has the right form."""

    def is_valid(nickname: object, meant: object) -> bool:
        # One name passes too, since a str is a sequence of str.
        is_names = isinstance(meant, Sequence) and all(isinstance(each, str) for each in meant)
        return isinstance(nickname, str) and is_names

    if isinstance(nicknames, Mapping) and all(is_valid(*entry) for entry in nicknames.items()):
        return nicknames
    raise BadValue(f"make_nicknames() must map names to names, not {quote(nicknames)}")
