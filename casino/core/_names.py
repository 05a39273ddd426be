"""Players' names: which characters may be shown, which names are allowed, and which look alike."""

import re
import unicodedata

from casino.core.errors import BadValue, quote

LONGEST_NAME = 100

# These shape the letters or the emoji beside them, so some names cannot be spelt without them.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"
# A region's flag, such as Scotland's, is a black flag and then its code in invisible "tags".
_TAG = re.compile("[\U000e0020-\U000e007f]")
_REGIONAL_FLAG = re.compile("\N{WAVING BLACK FLAG}[\U000e0030-\U000e007a]{3,7}\N{CANCEL TAG}")
# Unicode keeps these blocks for emoji. Python calls one unprintable if it is newer than Python.
_EMOJI = re.compile("[\U0001f000-\U0001faff]")
# The joiners, with what Python calls printable although it draws nothing: variation selectors,
# the grapheme joiner, Hangul fillers and the blank Braille pattern.
_INVISIBLE = re.compile(
    f"[{_JOINERS}\ufe00-\ufe0f\U000e0100-\U000e01ef\u180b-\u180f"
    "\u034f\u115f\u1160\u3164\uffa0\u2800]"
)


def is_safe_to_show(character: str) -> bool:
    """Whether a character is only text: it moves no cursor, ends no line and turns no direction."""
    if character.isprintable() or character in _JOINERS:
        return True
    is_space = unicodedata.category(character) == "Zs"
    return is_space or bool(_EMOJI.match(character) or _TAG.match(character))


def check_name(name: object) -> None:
    """Refuse what cannot be a player's name."""
    if isinstance(name, str) and len(name) > LONGEST_NAME:
        raise BadValue(f"a player's name may have at most {LONGEST_NAME} characters")
    if not (isinstance(name, str) and name.strip()):
        raise BadValue(f"a player's name must be printable text, not {quote(name)}")
    if name.isprintable():
        return
    for character in _REGIONAL_FLAG.sub("", name):
        if _TAG.match(character) or not is_safe_to_show(character):
            raise BadValue(
                f"a player's name must be printable text, not {quote(name)}, "
                f"which has the character U+{ord(character):04X}"
            )
    if not appearance(name):
        raise BadValue(f"a player's name must have something visible, not {quote(name)}")


def appearance(name: str) -> str:
    """A name as a reader sees it. Names that differ only in spacing or encoding give the same."""
    visible = _INVISIBLE.sub("", name)
    words = unicodedata.normalize("NFKC", visible).split()
    return " ".join(words)
