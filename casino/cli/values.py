"""Reading values from command-line text: numbers, yes and no, and lists of ``name=value``."""

from typing import Any

from casino.core.errors import BadValue, quote

#: The options whose value is a bet's name. They stay text, since in roulette 00 is not 0.
BET_OPTIONS = "bet", "watch"

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
# Python refuses to convert very long runs of digits.
_TOO_MANY_DIGITS = 100


def yes_or_no(text: str) -> bool | None:
    """``True`` or ``False`` for a word that means so, in any case. Otherwise ``None``."""
    return _YES_OR_NO.get(text.lower())


def number(text: str) -> int | str:
    """A whole number as an ``int``. Other text is left for the library to read, or to refuse."""
    if text.isascii() and text.isdigit() and len(text) < _TOO_MANY_DIGITS:
        return int(text)
    return text


def value_of(text: str) -> bool | int | str:
    """Yes or no as a ``bool``, a whole number as an ``int``, and other text as it is."""
    answer = yes_or_no(text)
    if answer is not None:
        return answer
    return number(text)


def options_in(text: str) -> dict[str, Any]:
    """The keyword arguments that text such as ``stake=10,skip-point=yes`` stands for."""
    options: dict[str, Any] = {}
    for pair in text.split(","):
        if not pair:
            continue
        name, equals, value = map(str.strip, pair.partition("="))
        name = name.replace("-", "_")
        if not equals or name in options:
            raise BadValue(f"write each option once, as in stake=10, not {quote(pair)}")
        if name in BET_OPTIONS:
            options[name] = value
        else:
            options[name] = value_of(value)
    return options
