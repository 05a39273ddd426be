"""Strategies by name: ``pass-line:odds=max``, ``my_file.py:name``, or several joined by ``+``."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from inspect import Parameter, getdoc, signature
from pathlib import Path
from typing import Any, NamedTuple

from casino.cli.games import House, family_of, game_in
from casino.cli.own_code import BET_NAMES, from_file, in_file, number, options_in
from casino.core import Game, Strategy, progressions
from casino.core.errors import BadValue, no_such
from casino.core.options import choice
from casino.core.strategy import AnyStrategy, Together, checked
from casino.craps import strategies as craps
from casino.roulette import strategies as roulette

#: Unless it is told, a built-in strategy stakes this, or the table minimum if that is more.
STAKE = 10
USUAL_BET = {"craps": "pass", "roulette": "red"}
# Fields that hold what a strategy remembers, rather than how it plays.
_MEMORY = {"step", "rung", "misses", "hits", "streak", "went_all_in"}


def _place(skip_point: bool = False, **numbers: Any) -> Strategy:
    """Place these numbers, as in place:6=12,8=12. With none, the 6 and the 8."""
    return craps.Place(numbers or {"6": 12, "8": 12}, skip_point)


def _ladder(numbers: str = "6-8", stakes: str = "12-24-6", repeat: bool = False) -> Strategy:
    """Place bets whose stake takes the next step with each hit."""
    rungs = [dict.fromkeys(str(numbers).split("-"), each) for each in str(stakes).split("-")]
    return craps.PlaceLadder([{} if "0" in rung.values() else rung for rung in rungs], repeat)


def _press(
    schedule: str = "collect-unit",
    together: bool = False,
    repeat: bool = False,
    up_to: Any = "none",
    **numbers: Any,
) -> Strategy:
    """Place bets that take the next step at each hit, as in press:across=96,schedule=collect-full
    or press:6=18,8=18. With no numbers, the 6 and the 8."""
    amounts, most = numbers or {"6": 12, "8": 12}, None if up_to == "none" else up_to
    return craps.Press(amounts, str(schedule).split("-"), together, repeat, up_to=most)


def _fixed(**bets: Any) -> Strategy:
    """The same bets on every spin, as in fixed-bets:red=10,dozen-1=5."""
    return roulette.FixedBets(bets or {"red": STAKE})


def _labouchere(
    bet: str, stake: Any, line: str = "1-2-3-4", at_maximum: str = "hold", when_short: str = "stop"
) -> Strategy:
    """Cancellation: bet the two ends of a line, and cross them off after a win."""
    numbers = [number(each) for each in str(line).split("-")]
    return progressions.Labouchere(
        bet, stake, numbers, at_maximum=at_maximum, when_short=when_short
    )


def _triggered(
    bet: str, stake: Any, watch: str, length: int = 7, system: str = "martingale", **options: Any
) -> Strategy:
    """A series of a system, with its options, each time that WATCH has won LENGTH times running."""
    systems = [name for name, each in BUILT_IN.items() if "when_short" in each.options()]
    name = choice(system, "system", systems)
    _check_options(name, options, BUILT_IN[name].options())
    return progressions.Triggered(BUILT_IN[name].make(bet, stake, **options), watch, length)


def _check_options(name: str, given: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    if unknown := sorted(given.keys() - known.keys()):
        raise BadValue(no_such(f"option of {name}", unknown[0], known))


class BuiltIn(NamedTuple):
    #: ``None`` for a strategy that suits any game.
    game: str | None
    make: Callable[..., Strategy]

    @property
    def about(self) -> str:
        text = " ".join((getdoc(self.make) or "").partition("\n\n")[0].split())
        return re.sub("``(.+?)``", lambda name: name[1].upper(), text)

    def options(self, bet: str = "pass", stake: object = STAKE) -> dict[str, Any]:
        """Its options, with their defaults."""
        usual = {"stake": stake, "bet": bet, "watch": bet}
        return {
            name: usual[name] if each.default in (each.empty, None) else each.default
            for name, each in signature(self.make).parameters.items()
            if name not in _MEMORY and each.kind is not Parameter.VAR_KEYWORD
        }


BUILT_IN = {
    "pass-line": BuiltIn("craps", craps.PassLine),
    "dont-pass": BuiltIn("craps", craps.DontPass),
    "come": BuiltIn("craps", craps.Come),
    "dont-come": BuiltIn("craps", craps.DontCome),
    "place": BuiltIn("craps", _place),
    "place-inside": BuiltIn("craps", craps.Place.inside),
    "place-outside": BuiltIn("craps", craps.Place.outside),
    "place-across": BuiltIn("craps", craps.Place.across),
    "place-ladder": BuiltIn("craps", _ladder),
    "press": BuiltIn("craps", _press),
    "field": BuiltIn("craps", craps.Field),
    "iron-cross": BuiltIn("craps", craps.IronCross),
    "three-point-molly": BuiltIn("craps", craps.ThreePointMolly),
    "three-point-dolly": BuiltIn("craps", craps.ThreePointDolly),
    "hammerlock": BuiltIn("craps", craps.Hammerlock),
    "seven-counter": BuiltIn("craps", craps.SevenCounter),
    "wait-for-streak": BuiltIn("roulette", roulette.WaitForStreak),
    "james-bond": BuiltIn("roulette", roulette.JamesBond),
    "fixed-bets": BuiltIn("roulette", _fixed),
    "flat": BuiltIn(None, progressions.Flat),
    "martingale": BuiltIn(None, progressions.Martingale),
    "paroli": BuiltIn(None, progressions.Paroli),
    "dalembert": BuiltIn(None, progressions.DAlembert),
    "fibonacci": BuiltIn(None, progressions.Fibonacci),
    "1-3-2-6": BuiltIn(None, progressions.OneThreeTwoSix),
    "labouchere": BuiltIn(None, _labouchere),
    "oscars-grind": BuiltIn(None, progressions.OscarsGrind),
    "share-of-bankroll": BuiltIn(None, progressions.ShareOfBankroll),
    "triggered": BuiltIn(None, _triggered),
}


def usual_bet(house: House) -> str:
    """What a progression bets unless it is told: in a game of the user's, its first bet."""
    return USUAL_BET.get(family_of(house)) or next(iter(game_in(house).bets), "")


def strategy(spec: str, game: Game) -> AnyStrategy:
    """The strategy that a command's argument names."""
    parts = parts_of(spec)
    return joined(parts, game, [{}] * len(parts))


def parts_of(spec: str) -> list[str]:
    path, dot_py, _ = spec.partition(".py:")
    # A folder's name may have a plus in it.
    if dot_py and "+" in path and Path(f"{path}.py").is_file():
        return [spec]
    return [part.strip() for part in spec.split("+")]


def joined(parts: list[str], game: Game, varied: list[dict[str, Any]]) -> AnyStrategy:
    """These parts together, each with the options that a sweep has ``varied``."""
    made = [_one(part, game, own) for part, own in zip(parts, varied, strict=True)]
    return made[0] if len(made) == 1 else Together(tuple(made))


def name_of(part: str) -> str:
    return _read(part)[1]


def option_names(part: str) -> list[str]:
    """The options that one part of a strategy takes. Any bets among them are those it is given."""
    path, name, given = _read(part)
    if path is None:
        return [*BUILT_IN[name].options() | given]
    found = from_file(path, name, Strategy)
    takes = list(signature(found).parameters.values()) if callable(found) else []
    named = [each.name for each in takes if each.kind is not Parameter.VAR_KEYWORD]
    return [*dict.fromkeys(each for each in [*named, *given] if each != "player")]


def _read(part: str) -> tuple[Path | None, str, dict[str, Any]]:
    """Its file, if it has one; its name; and its options."""
    if found := in_file(part):
        return found
    name, _, options = part.partition(":")
    return None, choice(name, "strategy", BUILT_IN), options_in(options)


def _one(part: str, game: Game, varied: Mapping[str, Any]) -> AnyStrategy:
    path, name, given = _read(part)
    given |= {key: str(each) if key in BET_NAMES else each for key, each in varied.items()}
    if path is not None:
        return checked(_with_options(from_file(path, name, Strategy), name, given))
    built_in = BUILT_IN[name]
    if built_in.game not in (None, family_of(game)):
        raise BadValue(f"{name} is a strategy for {built_in.game}, not for {game.name}")
    defaults = built_in.options(usual_bet(game), max(STAKE, game.minimum or 0))
    if built_in.make not in (_place, _press, _fixed, _triggered):
        _check_options(name, given, defaults)
    return built_in.make(**defaults | given)


def _with_options(found: Any, name: str, options: Mapping[str, Any]) -> Any:
    """Call a class or a factory. A function that still wants an argument wants the player."""
    if not callable(found):
        if options:
            raise BadValue(f"{name} is already made, so it takes no options")
        return found
    takes = signature(found).parameters
    unknown = sorted(options.keys() - takes.keys())
    if unknown and not any(each.kind is Parameter.VAR_KEYWORD for each in takes.values()):
        raise BadValue(no_such(f"option of {name}", unknown[0], takes))
    try:
        signature(found).bind(**options)
    except TypeError as error:
        if isinstance(found, type):
            raise BadValue(f"{name}: {error}; give options as in {name}:stake=10") from None
        return partial(found, **options) if options else found
    return found(**options)
