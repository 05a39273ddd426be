"""A table as JSON, and back. The format is described in the manual; it holds no code."""

import json
from collections.abc import Mapping
from enum import Enum
from hashlib import sha256
from numbers import Number
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from casino.core import files, options, rules_file
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, CasinoError, no_such, quote
from casino.core.game import Game, require_game
from casino.core.layout import Layout, Wager, in_order, worth
from casino.core.money import whole
from casino.core.player import Player
from casino.core.report import Report, Settlement
from casino.core.strategy import AnyStrategy, describe
from casino.core.values import decode, encode

if TYPE_CHECKING:
    from casino.core.table import Table

T = TypeVar("T", bound="Table")

FORMAT = "casino table"
VERSION = 1
MOST_CHARACTERS = 20_000_000


def dumps(table: "Table") -> str:
    game, report = table.game, table.report
    body = {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "rules": rules_of(game),
        "code": _code_of(game),
        "house": game._coin.show(table._house),
        "report": None if report is None else _save_report(game, report),
        "players": [_save_player(player) for player in table.players.values()],
        "random": _save_stream(table._rng),
    }
    return json.dumps({**body, "checksum": _digest(body)})


def loads(
    kind: type[T],
    text: str | bytes,
    game: Game | None,
    strategies: Mapping[str, AnyStrategy | None],
    rng: Random | None,
) -> T:
    if game is not None:
        require_game(game)
    if not isinstance(strategies, Mapping):
        raise BadValue(f"strategies must map players' names to them, not {quote(strategies)}")
    body = _open(text)
    try:
        table = kind(_load_game(kind._kind, body, game), rng=rng or _load_stream(body["random"]))
        table._house = table.game._coin.chips(body["house"])
        if body["report"] is not None:
            table._report = _load_report(table.game, body["report"])
            table._state = table._report.after
        for saved in body["players"]:
            _load_player(table, saved, strategies)
    except CasinoError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise BadValue(f"the snapshot is damaged: {error!r}") from error
    for name in strategies.keys() - table.players.keys():
        raise BadValue(no_such("player in the snapshot", name, table.players))
    return table


def _open(text: str | bytes) -> dict[str, Any]:
    """The body of a snapshot that is whole, and of a version that can be read."""
    if isinstance(text, bytes):
        text = text.decode(files.encoding_of(text), errors="replace")
    if not isinstance(text, str):
        raise BadValue(f"a snapshot is text, not {quote(text)}")
    if len(text) > MOST_CHARACTERS:
        raise BadValue(f"a snapshot is limited to {MOST_CHARACTERS:,} characters")
    try:
        body = json.loads(text.removeprefix("\ufeff"))
        checksum = body.pop("checksum", None) if isinstance(body, dict) else None
        whole_body = checksum == _digest(body)
    except (ValueError, RecursionError) as error:
        raise BadValue(f"this is not a snapshot, or it is damaged: {error}") from None
    if not isinstance(body, dict) or body.get("format") != FORMAT:
        raise BadValue("this is not a snapshot of a casino table")
    version = body.get("version")
    if isinstance(version, int) and version > VERSION:
        raise BadValue(
            f"the snapshot is of version {quote(version)}, newer than the version {VERSION} "
            "that this release reads: upgrade casino-games"
        )
    if version != VERSION or not whole_body:
        raise BadValue("the snapshot is damaged: it is not as it was saved")
    return body


def _digest(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def rules_of(game: Game) -> dict[str, Any]:
    """The options that JSON can hold."""
    rules = game._options().items()
    return {name: options.plain(value) for name, value in rules if name not in game._code_options}


def _code_of(game: Game) -> dict[str, str]:
    """What of a game is code, each with a mark by which to know it again."""
    events = [
        [event.name, sorted([each.name, str(each.win_amount(event))] for each in event)]
        for event in game._ways
    ]
    code = {name: _digest(events) for name in game._options().keys() & game._code_options}
    if game.extra_bets:
        code["extra_bets"] = _digest(_mark(game.extra_bets))
    if not type(game).__module__.startswith("casino."):
        code["class"] = _digest([type(game).__name__, events, list(game.bets)])
    return code


def _mark(value: Any) -> Any:
    """A user's bet as plain data. The games' own bets go by name, since their fields may change."""
    kind = type(value)
    if isinstance(value, Bet) and kind.__module__.startswith(("casino.craps", "casino.roulette")):
        return value.name
    if attrs.has(kind):
        fields = attrs.asdict(value, recurse=False).items()
        return [kind.__name__, {name: _mark(each) for name, each in fields if each is not None}]
    if isinstance(value, Mapping):
        return sorted(map(_mark, value.items()), key=repr)
    if isinstance(value, tuple | list | frozenset):
        marks = [_mark(each) for each in value]
        return sorted(marks, key=repr) if isinstance(value, frozenset) else marks
    return str(value) if isinstance(value, str | Number | Enum | None) else kind.__name__


def _load_game(kind: type[Game] | None, body: dict[str, Any], game: Game | None) -> Game:
    dealt = game or kind
    if dealt is not None and body["game"] != dealt.name:
        raise BadValue(f"this is a snapshot of {quote(body['game'])}, not of {dealt.name}")
    if game is None:
        if kind is None or body["code"]:
            missing = " and ".join(body["code"]) or "class"
            raise BadValue(f"a snapshot cannot hold the game's {missing}: pass game= to loads")
        return rules_file.build(kind, body["rules"], {})
    saved, given = body["rules"] | body["code"], rules_of(game) | _code_of(game)
    if differences := sorted(key for key in saved | given if saved.get(key) != given.get(key)):
        raise BadValue(f"game= differs from the snapshot's game in its {', '.join(differences)}")
    return game


def _save_stream(rng: Random) -> Any:
    return {Random: Random.getstate(rng), SystemRandom: "system"}.get(type(rng), "custom")


def _load_stream(saved: Any) -> Random:
    if saved == "custom":
        raise BadValue("a snapshot cannot hold a random source of your own: pass rng= to loads")
    if saved == "system":
        return SystemRandom()
    version, words, spare = saved
    rng = Random()
    rng.setstate((version, tuple(words), spare))
    return rng


def _save_report(game: Game, report: Report) -> dict[str, Any]:
    return {
        "number": report.number,
        "event": [report.event.name, game._named[report.event.name].index(report.event)],
        "before": encode(report.before, game.first_state),
        "settlements": [each.to_dict() for each in report.settlements],
    }


def _load_report(game: Game, saved: dict[str, Any]) -> Report:
    name, which = saved["event"]
    event = game._named[name][which]
    before = decode(saved["before"], game.first_state)
    after, hand_ended = game.next_state(before, event), game.ends_hand(before, event)
    settlements = tuple(_load_settlement(game, each) for each in saved["settlements"])
    number = whole(saved["number"], "a report's number", 1)
    return Report(number, event, before, after, hand_ended, settlements, game)


def _load_settlement(game: Game, saved: dict[str, Any]) -> Settlement:
    money: dict[str, Any] = {
        key: game._coin.money(game._coin.chips(saved[key])) for key in ("stake", "net")
    }
    return attrs.evolve(Settlement(**saved | money), result=Result(saved["result"]))


def _save_player(player: Player) -> dict[str, Any]:
    show = player.game._coin.show

    def save(layout: Layout) -> dict[str, Any]:
        return {
            name: {"stake": show(stake), "call": call, "progress": encode(bet.progress)}
            for name, (bet, stake, call) in layout.items()
        }

    return {
        "name": player.name,
        "bankroll": show(player._cash),
        "left": player.left,
        "strategy": None if player.strategy is None else describe(player.strategy),
        "bets": save(player._layout),
        "settled": bool(player.settlements),
        "last_bets": {name: show(stake) for name, stake in player._last_bets.items()},
        "undo": [{"bets": save(layout), "cost": show(cost)} for layout, cost in player._slips],
    }


def _load_player(
    table: "Table", saved: dict[str, Any], strategies: Mapping[str, AnyStrategy | None]
) -> None:
    game, name = table.game, saved["name"]
    chips = game._coin.chips

    def load(bets: dict[str, Any]) -> Layout:
        wagers = {
            name: Wager(
                attrs.evolve(game.bets[name], progress=decode(each["progress"])),
                whole(chips(each["stake"]), "a stake", 1),
                None if each["call"] is None else options.flag(each["call"], "a call"),
            )
            for name, each in bets.items()
        }
        return in_order(game, wagers)

    if saved["strategy"] is not None and name not in strategies:
        raise BadValue(
            f"a snapshot cannot hold the strategy of {quote(name)} ({quote(saved['strategy'])}): "
            f"pass strategies={{{quote(name)}: ...}} to loads"
        )
    player = table.add_player(name, saved["bankroll"], strategies.get(name))
    player._left = options.flag(saved["left"], "left")
    player._layout = load(saved["bets"])
    player._held = worth(player._layout)
    player._last_bets = {
        game.bet(bet).name: chips(each) for bet, each in saved["last_bets"].items()
    }
    player._slips = [(load(slip["bets"]), chips(slip["cost"])) for slip in saved["undo"]]
    if saved["settled"] and table.report is not None:
        player._settlements = tuple(s for s in table.report.settlements if s.player == name)
