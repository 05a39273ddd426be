"""The built-in strategies, by the names that the command line gives them.

A strategy's options are the parameters of its class. Where those cannot be typed as plain words,
a function here takes simpler ones. The docstrings of those functions are printed by
``casino strategies``.
"""

import re
from collections.abc import Callable, Mapping
from inspect import Parameter, getdoc, signature
from typing import Any, NamedTuple

from casino.cli.values import number
from casino.core import Strategy, progressions
from casino.core.errors import BadValue, no_such
from casino.core.options import choice
from casino.craps import strategies as craps
from casino.roulette import strategies as roulette

#: By default, a built-in strategy stakes this, or the table minimum if that is more.
STAKE = 10
# Fields that hold what a strategy remembers, rather than how it plays.
_MEMORY = {"step", "rung", "misses", "hits", "streak", "went_all_in"}


def _place(skip_point: bool = False, **numbers: Any) -> Strategy:
    """Place these numbers, as in place:6=12,8=12. With none, the 6 and the 8."""
    return craps.Place(numbers or {"6": 12, "8": 12}, skip_point)


def _ladder(numbers: str = "6-8", stakes: str = "12-24-6", repeat: bool = False) -> Strategy:
    """Place bets whose stake takes the next step with each hit."""
    rungs: list[dict[str, str]] = []
    for stake in str(stakes).split("-"):
        if stake == "0":
            rungs.append({})
        else:
            rungs.append(dict.fromkeys(str(numbers).split("-"), stake))
    return craps.PlaceLadder(rungs, repeat)


def _press(
    schedule: str = "collect-unit",
    together: bool = False,
    repeat: bool = False,
    up_to: Any = "none",
    **numbers: Any,
) -> Strategy:
    """Place bets that take the next step at each hit, as in press:across=96,schedule=collect-full
    or press:6=18,8=18. With no numbers, the 6 and the 8."""
    amounts = numbers or {"6": 12, "8": 12}
    steps = str(schedule).split("-")
    most = None if up_to == "none" else up_to
    return craps.Press(amounts, steps, together, repeat, up_to=most)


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
    # The progressions are the strategies that have this option.
    systems = [name for name, each in BUILT_IN.items() if "when_short" in each.options()]
    name = choice(system, "system", systems)
    check_options(name, options, BUILT_IN[name].options())
    progression = BUILT_IN[name].make(bet, stake, **options)
    return progressions.Triggered(progression, watch, length)


def check_options(name: str, given: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    """Raise ``BadValue`` if the strategy called ``name`` was given an option that it lacks."""
    unknown = sorted(given.keys() - known.keys())
    if unknown:
        raise BadValue(no_such(f"option of {name}", unknown[0], known))


class BuiltIn(NamedTuple):
    """A strategy that the command line knows by name."""

    #: The name of its game, or ``None`` for a strategy that suits any game.
    game: str | None
    #: Makes the strategy from its options.
    make: Callable[..., Strategy]
    #: Whether ``make`` takes options that it does not list, such as bets, and checks them itself.
    takes_any_option: bool = False

    @property
    def about(self) -> str:
        """The first paragraph of the docstring as one line, with code names in capitals."""
        docstring = getdoc(self.make) or ""
        first_paragraph = docstring.partition("\n\n")[0]
        line = " ".join(first_paragraph.split())
        return re.sub("``(.+?)``", lambda match: match[1].upper(), line)

    def options(self, bet: str = "pass", stake: object = STAKE) -> dict[str, Any]:
        """Its options, with their defaults. ``bet`` and ``stake`` fill in where it has none."""
        fallbacks = {"stake": stake, "bet": bet, "watch": bet}
        defaults = {}
        for name, parameter in signature(self.make).parameters.items():
            if name in _MEMORY or parameter.kind is Parameter.VAR_KEYWORD:
                continue
            if parameter.default in (Parameter.empty, None):
                defaults[name] = fallbacks[name]
            else:
                defaults[name] = parameter.default
        return defaults


BUILT_IN = {
    "pass-line": BuiltIn("craps", craps.PassLine),
    "dont-pass": BuiltIn("craps", craps.DontPass),
    "come": BuiltIn("craps", craps.Come),
    "dont-come": BuiltIn("craps", craps.DontCome),
    "place": BuiltIn("craps", _place, takes_any_option=True),
    "place-inside": BuiltIn("craps", craps.Place.inside),
    "place-outside": BuiltIn("craps", craps.Place.outside),
    "place-across": BuiltIn("craps", craps.Place.across),
    "place-ladder": BuiltIn("craps", _ladder),
    "press": BuiltIn("craps", _press, takes_any_option=True),
    "field": BuiltIn("craps", craps.Field),
    "iron-cross": BuiltIn("craps", craps.IronCross),
    "three-point-molly": BuiltIn("craps", craps.ThreePointMolly),
    "three-point-dolly": BuiltIn("craps", craps.ThreePointDolly),
    "hammerlock": BuiltIn("craps", craps.Hammerlock),
    "seven-counter": BuiltIn("craps", craps.SevenCounter),
    "wait-for-streak": BuiltIn("roulette", roulette.WaitForStreak),
    "james-bond": BuiltIn("roulette", roulette.JamesBond),
    "fixed-bets": BuiltIn("roulette", _fixed, takes_any_option=True),
    "flat": BuiltIn(None, progressions.Flat),
    "martingale": BuiltIn(None, progressions.Martingale),
    "paroli": BuiltIn(None, progressions.Paroli),
    "dalembert": BuiltIn(None, progressions.DAlembert),
    "fibonacci": BuiltIn(None, progressions.Fibonacci),
    "1-3-2-6": BuiltIn(None, progressions.OneThreeTwoSix),
    "labouchere": BuiltIn(None, _labouchere),
    "oscars-grind": BuiltIn(None, progressions.OscarsGrind),
    "share-of-bankroll": BuiltIn(None, progressions.ShareOfBankroll),
    "triggered": BuiltIn(None, _triggered, takes_any_option=True),
}
