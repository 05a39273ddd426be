"""The GAME argument, and the options that set the game's rules, such as ``--minimum``."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, cast

import attrs
import click

from casino.cli.games import GAMES, GameName, House, game_in, kind_of
from casino.cli.values import number, yes_or_no
from casino.core import Game
from casino.core._saving import rules_file
from casino.core.errors import BadValue, quote
from casino.core.frozen import FrozenDict
from casino.core.options import bet_limits, built_in, changed, pay_table, words

#: A function that click's decorators turn into a command.
Command = Callable[..., Any]


def _pairs(
    context: object, option: click.Parameter, typed: tuple[str, ...]
) -> dict[str, str] | None:
    """Read a repeated option of the form ``NAME=VALUE``. ``None`` means that it was not given."""
    pairs = {}
    for pair in typed:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {option.metavar}, not {quote(pair)}")
        pairs[name.strip()] = value.strip()
    return pairs or None


def _on_win(context: object, option: object, typed: str | None) -> object:
    """Read ``--commission-on-win``: yes, no, or a list of numbers."""
    if typed is None:
        return None
    answer = yes_or_no(typed)
    if answer is not None:
        return answer
    return [number(each) for each in typed.split(",")]


_AMOUNT = {"metavar": "AMOUNT"}
# For each option of a game: its flag, and the keyword arguments of ``click.option``.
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
#: The options that are lists. Each key is the name by which a sweep adds one item to that list.
LISTS = {"exclude": "excluded", "side_bet": "side_bets"}
#: The options that take one value.
PLAIN = [name for name, (_, settings) in _OPTIONS.items() if "multiple" not in settings]


def game_argument(command: Command) -> Command:
    """Add the GAME argument."""
    return click.argument("game", type=GameName())(command)


def rules_flags(command: Command) -> Command:
    """Add the options for the rules. The command gets them raw, to pass to :func:`game_of`."""
    for name, (flag, settings) in reversed(_OPTIONS.items()):
        click.option(flag, name, default=None, **settings)(command)
    help_text = "A preset's name, or a TOML file. The options below change it."
    return click.option("--rules", metavar="NAME|FILE", help=help_text)(command)


def rules_options(command: Command) -> Command:
    """Add the options for the rules. The command gets a finished ``game`` in place of them."""

    @wraps(command)
    def with_game(game: House, **others: Any) -> Any:
        flags = {name: others.pop(name) for name in ("rules", *_OPTIONS)}
        return command(game=game_of(game, flags), **others)

    return rules_flags(with_game)


def wheel_is_open() -> bool:
    """Whether the running command was asked for roulette without saying which wheel.

    A preset, a rules file and a user's game each settle the wheel, as ``--wheel`` does.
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
        if name == "rules":
            rules = None if value is None else str(value)
        elif name in LISTS:
            items = list(flags[LISTS[name]])
            if value is not None:
                items.append(str(value))
            changes[LISTS[name]] = items
        elif "." in name:
            # One line of a table, such as "payouts.field 12".
            table, _, line = name.partition(".")
            if table == "limits" and value is None:
                continue
            changes[table] = {**changes.get(table, {}), line: str(value)}
        else:
            changes[name] = value

    _check_rules_exist(kind_of(given), changes)
    return _with_changes(_base_game(given, rules), changes)


def _check_rules_exist(kind: type[Game], changes: Mapping[str, Any]) -> None:
    """Refuse a flag that belongs to another game."""
    for name in changes:
        if name not in attrs.fields_dict(kind):
            flags, _ = _OPTIONS[name]
            flag = flags.partition("/")[0]  # the first of a pair, as in --crapless/--no-crapless
            raise BadValue(f"{flag} is not a rule of {kind.name}")


def _base_game(given: House, rules: str | None) -> Game:
    """The game before any flag changes it. ``rules`` names a preset or a file."""
    if rules is None:
        return game_in(given)
    if not rules.strip():
        raise BadValue("--rules is empty: name a preset or a file, or leave it out")

    kind = kind_of(given)
    own_options = changed(given) if isinstance(given, Game) else {}
    path = Path(rules)
    is_preset = words(rules) in kind.presets
    if not is_preset and (path.suffix or path.exists()):
        return cast("Game", rules_file.read(kind, path, {}, own_options))
    if not kind.presets:
        raise BadValue(f"{kind.name} has no presets, and there is no file {rules}")
    return cast("Game", rules_file.build(kind, {"preset": rules}, {}, own_options))


def _with_changes(game: Game, changes: dict[str, Any]) -> Game:
    """Apply the flags. A flag for a list or a table adds to what the game has already."""
    if not changes:
        return game
    weights = {event: number(weight) for event, weight in changes.get("weights", {}).items()}
    merged: dict[str, Any] = {
        "excluded": game.excluded.union(changes.get("excluded", ())),
        "payouts": {**game.payouts, **pay_table(changes.get("payouts"))},
        "weights": {**game.weights, **weights},
    }
    if "limits" in changes:
        merged["limits"] = {**game.limits, **bet_limits(changes["limits"])}
    if "side_bets" in changes:
        merged["side_bets"] = [*built_in(game, "side_bets"), *changes["side_bets"]]
    return attrs.evolve(game, **(changes | merged))
