"""``casino sweep``: reading ``--vary``, and finding whose option each name is."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import attrs
import click

from casino.cli import catalogue, house, output, questions
from casino.cli.games import GAMES, House, family_of, kind_of
from casino.cli.house import game_argument
from casino.cli.output import Delivery
from casino.cli.own_code import game_files, in_file, number, sharing
from casino.core import Game, Session
from casino.core.errors import BadValue, no_such, quote
from casino.core.options import words
from casino.core.strategy import AnyStrategy

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?|\.\d{1,30}"
_RANGE = re.compile(rf"({_NUMBER}):({_NUMBER})(?::({_NUMBER}))?")
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
# The game's options that hold a line for each bet or event; the rest of the name says which.
_BY_LINE = {"payout": "payouts", "weight": "weights", "limit": "limits"}


class Option(NamedTuple):
    """``owner`` is ``game``, ``session``, or the number of one of the strategy's parts."""

    owner: str | int
    name: str


def _values(text: str, *, odds: bool) -> list[Any]:
    """``10,25,50`` or ``400:800:50``, or a mixture. As ``odds``, ``7:6`` is no range."""
    values: list[Any] = []
    for item in map(str.strip, text.split(",")):
        found = _RANGE.fullmatch(item)
        if found and (found[3] or not odds):
            values += _range(item, *map(Decimal, found.groups("1")))
        elif not item:
            raise BadValue(f"--vary has an empty value in {quote(text)}")
        elif re.fullmatch(_NUMBER, item) and "." in item:
            values.append(Decimal(item))
        else:
            values.append(_WORDS.get(item.lower(), item if item == "00" else number(item)))
    return values


def _range(text: str, first: Decimal, last: Decimal, step: Decimal) -> list[int | Decimal]:
    from casino.search.points import MOST_POINTS

    if not step or last < first:
        raise BadValue(f"a range is FIRST:LAST:STEP, upwards, as in 400:800:50, not {quote(text)}")
    if (count := int((last - first) / step) + 1) > MOST_POINTS:
        raise BadValue(f"{text} has {count:,} values, and a sweep takes at most {MOST_POINTS:,}")
    values = [first + k * step for k in range(count)]
    return [*values] if "." in text else [*map(int, values)]


def _known(kind: type[Game], parts: list[str]) -> dict[str, Option]:
    """Every option by its full name, such as ``session.target`` or ``pass-line.stake``."""
    names = [*house.LISTS, *house.PLAIN]
    rules = ["rules", *(x for x in names if house.LISTS.get(x, x) in attrs.fields_dict(kind))]
    # The options that a user's game adds have no flags, but can be varied.
    ours = attrs.fields_dict(GAMES.get(family_of(kind), Game)).keys() | {*kind.code_options}
    rules += [each.name for each in attrs.fields(kind) if each.init and each.name not in ours]
    known = {f"game.{name}": Option("game", name) for name in rules}
    known |= {f"session.{name}": Option("session", name) for name in questions.SETTINGS}
    for place, (part, owner) in enumerate(zip(parts, _owners(parts), strict=True)):
        for name in catalogue.option_names(part):
            known[f"{owner}.{name}"] = Option(place, name)
    return known


def _owners(parts: list[str]) -> list[str]:
    """What each part is called: by its name, or where two have the same one, by its number."""
    names = [catalogue.name_of(part) for part in parts]
    if len(parts) == 1:
        return ["strategy"]
    return [name if names.count(name) == 1 else str(k) for k, name in enumerate(names, 1)]


def _option(typed: str, known: Mapping[str, Option]) -> Option:
    kind, dot, line = typed.removeprefix("game.").partition(".")
    if dot and kind in _BY_LINE:
        return Option("game", f"{_BY_LINE[kind]}.{line}")
    matches = [full for full in known if f" .{words(full)}".endswith(f".{words(typed)}")]
    if len(matches) > 1:
        raise BadValue(f"{quote(typed)} is ambiguous: write {' or '.join(matches)}")
    if not matches:
        names: Iterable[str] = known if "." in typed else {each.name: 0 for each in known.values()}
        message = no_such("option of this game, strategy or session", typed, names)
        raise BadValue(message if ";" in message else f"{message}; choose from {', '.join(names)}")
    return known[matches[0]]


def _read(
    typed: tuple[str, ...], known: Mapping[str, Option]
) -> dict[str, tuple[Option, list[Any]]]:
    varied: dict[str, tuple[Option, list[Any]]] = {}
    for each in typed:
        name, equals, text = map(str.strip, each.partition("="))
        if not equals:
            raise BadValue(f"write --vary stake=10,25 or target=400:800:50, not {quote(each)}")
        option = _option(name, known)
        if option in (other for other, _ in varied.values()):
            raise BadValue(f"{name} is varied twice: give all of its values at once")
        varied[name] = option, _values(text, odds=option.name.startswith("payouts."))
    return varied


def _question(
    given: House, flags: Mapping[str, Any], parts: list[str], options: Mapping[str, Option]
) -> Any:
    """What ``search.sweep`` asks. ``flags`` are the command's, and a point overrides them."""
    game = house.game_of(given, flags)
    files = game_files() if any(map(in_file, parts)) else {}

    # A user's file is run once for each set of its options, so that points can share an engine.
    @lru_cache(256)
    def player(game: Game, *changes: tuple[Option, Any]) -> AnyStrategy:
        own = [{o.name: x for o, x in changes if o.owner == k} for k in range(len(parts))]
        with sharing(files):
            return catalogue.joined(parts, game, own)

    def question(**point: Any) -> tuple[Game, AnyStrategy, Session]:
        chosen = [(options[name], value) for name, value in point.items()]
        rules, settings = (
            {option.name: value for option, value in chosen if option.owner == owner}
            for owner in ("game", "session")
        )
        here = house.game_of(given, flags, rules) if rules else game
        strategy = player(here, *(pair for pair in chosen if isinstance(pair[0].owner, int)))
        return here, strategy, questions.session_of(given, flags, settings)

    return question


@click.command(
    help="Try a strategy at many settings, and rank them.\n\n--vary names an option of the game, "
    "the strategy or the session. Where two have the same name, say whose it is: game.odds, "
    "strategy.odds, or in a + b, pass-line.stake. It also takes rules, for presets and files, "
    "side-bet, 'payout.field 12', weight.17 and limit.straight=1-30,1-50." + questions.STRATEGY
)
@game_argument
@click.argument("strategy")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="NAME=VALUES",
    help="Such as stake=10,25,50; or target=400:800:50, which includes 800.",
)
@questions.rank_options
@click.option("--exact", is_flag=True, help="Solve each point, in place of simulating it.")
@click.option("--top", type=click.IntRange(min=1), default=10, help="How many rows to print.")
@questions.session_flags
@output.json_option
@output.out_option
@output.plot_option
@output.pace_option
@house.rules_flags
def sweep(
    game: House, strategy: str, vary: tuple[str, ...], exact: bool, top: int, **flags: Any
) -> None:
    from casino import search

    kind, parts = kind_of(game), catalogue.parts_of(strategy)
    varied = _read(vary, _known(kind, parts))
    options = {name: option for name, (option, _) in varied.items()}
    values = {name: each for name, (_, each) in varied.items()}
    question = _question(game, flags, parts, options)
    delivery = Delivery(flags["as_json"], flags["out"], flags["plot"], None)
    delivery.check()
    sample = {name: flags[name] for name in ("by", "lowest", "n", "seed", "workers", "engine")}
    method = "exact" if exact else "simulate"
    with output.progress_bar(prod(map(len, values.values())), "Points") as progress:
        found = search.sweep(question, values, method=method, progress=progress, **sample)
    delivery.write(found, "sweep")
    if delivery.as_json:
        output.print_json(found.to_dict())
    else:
        click.echo(found.to_text(top))
