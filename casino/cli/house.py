"""The GAME argument, and the options that choose its rules."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import attrs
import click

from casino.cli.games import GAMES, GameName, House, game_in, kind_of
from casino.cli.own_code import number
from casino.core import Game
from casino.core._saving import rules_file
from casino.core.errors import BadValue, quote
from casino.core.frozen import FrozenDict
from casino.core.options import bet_limits, built_in, changed, pay_table, words

Command = Callable[..., Any]


def _pairs(
    context: object, option: click.Parameter, typed: tuple[str, ...]
) -> dict[str, str] | None:
    for pair in typed:
        if "=" not in pair:
            raise click.BadParameter(f"write {option.metavar}, not {quote(pair)}")
    return {
        name.strip(): value.strip() for name, value in (each.split("=", 1) for each in typed)
    } or None


def _on_win(context: object, option: object, typed: str | None) -> object:
    answers = {None: None, "yes": True, "true": True, "no": False, "false": False}
    if typed is None or typed in answers:
        return answers[typed]
    return [number(each) for each in typed.split(",")]


_AMOUNT = {"metavar": "AMOUNT"}
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "minimum": ("--minimum", {**_AMOUNT, "help": "The table minimum."}),
    "maximum": ("--maximum", {**_AMOUNT, "help": "The table maximum."}),
    "chip": ("--chip", {**_AMOUNT, "help": "The smallest coin."}),
    "excluded": (
        "--exclude",
        {"multiple": True, "metavar": "BET", "help": "A bet that is not offered."},
    ),
    "payouts": (
        "--payout",
        {
            "multiple": True,
            "callback": _pairs,
            "metavar": "LINE=ODDS",
            "help": "Such as 'field 12=3'.",
        },
    ),
    "weights": (
        "--weight",
        {
            "multiple": True,
            "callback": _pairs,
            "metavar": "EVENT=N",
            "help": "Such as 3-4=2, or 17=2.",
        },
    ),
    "limits": (
        "--limit",
        {
            "multiple": True,
            "callback": _pairs,
            "metavar": "BET=LEAST-MOST",
            "help": "For a bet or a family, such as hard=5-500, or 'pass odds=10-'.",
        },
    ),
    "win_rounding": ("--win-rounding", {"help": "To a chip: down or up."}),
    "odds": ("--odds", {"metavar": "N", "help": "Craps: the house's limit, such as 2 or 3-4-5."}),
    "bar": ("--bar", {"type": int, "help": "Craps: 12 or 2."}),
    "commission": ("--commission", {"metavar": "RATE", "help": "Craps: such as 5%."}),
    "commission_rounding": ("--commission-rounding", {"help": "Craps: down, nearest or up."}),
    "commission_on_win": (
        "--commission-on-win",
        {"callback": _on_win, "help": "Craps: yes, no, or 4,10."},
    ),
    "hardways_working": ("--hardways-working/--hardways-off", {"help": "Craps: on a come-out."}),
    "place_working": ("--place-working/--place-off", {"help": "Craps: on a come-out."}),
    "side_bets": (
        "--side-bet",
        {"multiple": True, "metavar": "BET", "help": "Craps: one more to offer, such as repeater."},
    ),
    "crapless": ("--crapless/--no-crapless", {"help": "Craps: 2, 3, 11 and 12 are points."}),
    "prop_minimum": ("--prop-minimum", {**_AMOUNT, "help": "Craps: for propositions."}),
    "prop_maximum": ("--prop-maximum", {**_AMOUNT, "help": "Craps: for propositions."}),
    "rolls_per_seven": (
        "--rolls-per-seven",
        {"metavar": "N", "help": "Craps: a 7 once in so many rolls, such as 6.3; 6 is fair."},
    ),
    "wheel": ("--wheel", {"help": "Roulette: american, european or triple-zero."}),
    "zero_rule": ("--zero-rule", {"help": "Roulette: la-partage, surrender or en-prison."}),
    "second_zero": ("--second-zero", {"help": "Roulette, en prison: lose, hold or win."}),
    "inside_total": ("--inside-total", {**_AMOUNT, "help": "Roulette: for inside bets in all."}),
    "inside_minimum": ("--inside-minimum", {**_AMOUNT, "help": "Roulette: for each bet."}),
    "inside_maximum": ("--inside-maximum", {**_AMOUNT, "help": "Roulette: for each number."}),
}
#: The options that are lists, by the name under which a sweep adds one more to each.
LISTS = {"exclude": "excluded", "side_bet": "side_bets"}
#: The options that take one value.
PLAIN = [name for name, (_, settings) in _OPTIONS.items() if "multiple" not in settings]


def game_argument(command: Command) -> Command:
    return click.argument("game", type=GameName())(command)


def rules_flags(command: Command) -> Command:
    """Add the options that :func:`game_of` reads."""
    for name, (flag, settings) in reversed(_OPTIONS.items()):
        click.option(flag, name, default=None, **settings)(command)
    help_text = "A preset's name, or a TOML file. The options below change it."
    return click.option("--rules", metavar="NAME|FILE", help=help_text)(command)


def rules_options(command: Command) -> Command:
    """Add the options, and hand the command a ``game`` in place of them and its name."""

    @wraps(command)
    def with_game(game: House, **others: Any) -> Any:
        flags = {name: others.pop(name) for name in ("rules", *_OPTIONS)}
        return command(game=game_of(game, flags), **others)

    return rules_flags(with_game)


def wheel_is_open() -> bool:
    """Whether the running command was asked for roulette, with nothing to say on which wheel.

    A preset, a rules file and a user's game are each a whole house, with its wheel.
    """
    typed = click.get_current_context().params
    return typed["game"] is GAMES["roulette"] and typed["wheel"] is None and typed["rules"] is None


def game_of(
    given: House, flags: Mapping[str, Any], varied: Mapping[str, Any] = FrozenDict()
) -> Game:
    """The game that these flags ask for. A sweep's ``varied`` options override them."""
    changes = {name: flags[name] for name in _OPTIONS if flags[name] not in (None, ())}
    rules = flags["rules"]
    for name, value in varied.items():
        table, dot, line = name.partition(".")
        if name == "rules":
            rules = None if value is None else str(value)
        elif name in LISTS:
            changes[LISTS[name]] = [*flags[LISTS[name]], *([] if value is None else [str(value)])]
        elif dot and value is None and table == "limits":
            continue
        elif dot:
            changes[table] = {**changes.get(table, {}), line: str(value)}
        else:
            changes[name] = value
    return _game(given, rules, changes)


def _game(given: House, rules: str | None, changes: dict[str, Any]) -> Game:
    kind, own = kind_of(given), changed(given) if isinstance(given, Game) else {}
    if foreign := [name for name in changes if name not in attrs.fields_dict(kind)]:
        flag, _ = _OPTIONS[foreign[0]]
        raise BadValue(f"{flag.partition('/')[0]} is not a rule of {kind.name}")
    if rules is None:
        house = game_in(given)
    elif not rules.strip():
        raise BadValue("--rules is empty: name a preset or a file, or leave it out")
    elif words(rules) not in kind.presets and (Path(rules).suffix or Path(rules).exists()):
        house = rules_file.read(kind, Path(rules), {}, own)
    elif not kind.presets:
        raise BadValue(f"{kind.name} has no presets, and there is no file {rules}")
    else:
        house = rules_file.build(kind, {"preset": rules}, {}, own)
    weights = {name: number(each) for name, each in changes.get("weights", {}).items()}
    added: dict[str, Any] = {
        "excluded": house.excluded.union(changes.get("excluded", ())),
        "payouts": {**house.payouts, **pay_table(changes.get("payouts"))},
        "weights": {**house.weights, **weights},
    }
    if "limits" in changes:
        added["limits"] = {**house.limits, **bet_limits(changes["limits"])}
    if "side_bets" in changes:
        added["side_bets"] = [*built_in(house, "side_bets"), *changes["side_bets"]]
    return attrs.evolve(house, **changes | added) if changes else house
