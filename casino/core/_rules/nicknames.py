"""A bet's name as people say it, and what to offer when nothing answers to one."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches

from casino.core.errors import BadValue, no_such, quote
from casino.core.options import words

#: Words that a name or a phrase means the same without.
FILLER = frozenset({"the", "my", "bet", "bets", "please"})

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIGURES = {word: str(number) for number, word in enumerate(_SMALL.split())}
for _tens, _word in enumerate(_TENS.split(), 2):
    _FIGURES[_word] = f"{_tens}0"
    _FIGURES |= {f"{_word} {unit}": f"{_tens}{_FIGURES[unit]}" for unit in _SMALL.split()[1:10]}
_FIGURES |= {"first": "1st", "second": "2nd", "third": "3rd"}
_IN_WORDS = re.compile(rf"\b({'|'.join(sorted(_FIGURES, key=len, reverse=True))})\b")


def bare(name: str) -> str:
    """``The Split 17/20`` is ``split 17 20``."""
    parts = words(name.replace("/", " ").replace("&", " and ")).split()
    return " ".join(word for word in parts if word not in FILLER)


def in_figures(name: str) -> str:
    """``the hard eight`` is ``hard 8``."""
    return _IN_WORDS.sub(lambda found: _FIGURES[found[0]], bare(name))


class Nicknames:
    """The loose spellings of some ``names`` and of a game's ``nicknames``, which give way to them.

    ``names`` pairs each spelling with the canonical name. A nickname stands for one name, or for
    a tuple of those that it might mean.
    """

    def __init__(
        self, names: Sequence[tuple[str, str]], nicknames: object, spell: Callable[[str], str]
    ) -> None:
        self._spell = spell
        canonical = {spell(spelling): name for spelling, name in names}
        pairs: list[tuple[str, str | tuple[str, ...]]] = [*names]
        for nickname, meant in _checked(nicknames).items():
            choices = [meant] if isinstance(meant, str) else meant
            if known := [canonical[spell(each)] for each in choices if spell(each) in canonical]:
                pairs.append((nickname, known[0] if isinstance(meant, str) else tuple(known)))
        # The words are tried before the figures, since a house may have a hard eight of its own.
        self._meanings = {
            form: {spell(form(spelling)): meant for spelling, meant in reversed(pairs)}
            for form in (bare, in_figures)
        }

    def meaning(self, name: str) -> str | tuple[str, ...]:
        """The one name that this stands for, or else the choices, which may be none."""
        for form, meanings in self._meanings.items():
            if (said := form(name)) and (meant := meanings.get(self._spell(said))):
                return meant
        return ()

    def no_such(self, name: object, offered: Iterable[str]) -> str:
        """Say that no bet has this name, and suggest some of those ``offered``."""
        offered = list(offered)
        if isinstance(name, str):
            choices = [each for each in self.meaning(name) if each in offered]
            if near := choices or self._nearest(in_figures(name[:100]), set(offered)):
                return f"no bet is called {quote(name)}; did you mean {one_of(near)}?"
        return no_such("bet", name, offered)

    def _nearest(self, said: str, offered: set[str]) -> list[str]:
        meanings: dict[str, list[str]] = {}
        for spelling, meant in reversed(self._meanings[in_figures].items()):
            if names := [n for n in ([meant] if isinstance(meant, str) else meant) if n in offered]:
                meanings[spelling] = names
        letters, numbers = _parts(said)
        # People mistype a word far more often than a number.
        alike = {_parts(each)[0]: each for each in meanings if _parts(each)[1] == numbers}
        if not letters:
            near = [each for kind, each in alike.items() if numbers and " " not in kind]
        else:
            near = [alike[each] for each in get_close_matches(letters, alike, cutoff=0.7)]
            near = near or _of_its_kind(letters, numbers, meanings)
            near = near or [each for each in meanings if f" {said} " in f" {each} "]
            near = near or get_close_matches(said, meanings, cutoff=0.65)
        return [*dict.fromkeys(name for each in near for name in meanings[each])][:4]


def one_of(choices: Sequence[str]) -> str:
    """The first few, for a message."""
    return " or ".join(map(repr, choices[:7])) + " or the like" * (len(choices) > 7)


def _parts(name: str) -> tuple[str, list[str]]:
    """A name's words, and its numbers, in no special order."""
    return " ".join(sorted(re.findall(r"[^\d\s]+", name))), sorted(re.findall(r"\d+", name))


def _of_its_kind(letters: str, numbers: list[str], spellings: Iterable[str]) -> list[str]:
    """Those with the same words, and as many of the numbers as any has."""
    kind = [each for each in spellings if _parts(each)[0] == letters]
    shared = {each: len({*numbers} & {*_parts(each)[1]}) for each in kind}
    return [each for each in kind if shared[each] == max(shared.values())]


def _checked(nicknames: object) -> Mapping[str, str | Sequence[str]]:
    def is_names(meant: object) -> bool:
        return isinstance(meant, Sequence) and all(isinstance(each, str) for each in meant)

    if isinstance(nicknames, Mapping) and all(
        isinstance(nickname, str) and is_names(meant) for nickname, meant in nicknames.items()
    ):
        return nicknames
    raise BadValue(f"make_nicknames() must map names to names, not {quote(nicknames)}")
