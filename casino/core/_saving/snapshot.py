"""A table as JSON, and back. The format is described in the manual; it holds no code."""

import json
from collections.abc import Iterator, Mapping
from enum import Enum
from hashlib import sha256
from itertools import chain, pairwise
from numbers import Number
from random import Random, SystemRandom
from typing import Any, NamedTuple

import attrs

from casino.core import options
from casino.core._dealer.account import Account, undo_stack
from casino.core._dealer.layout import Layout, Wager, in_order, worth
from casino.core._dealer.state import PlayerState, TableState
from casino.core._saving import files, rules_file
from casino.core._saving.rules_file import rules_of
from casino.core._saving.values import decode, encode
from casino.core.bet import Bet, Result
from casino.core.errors import BadValue, CasinoError, no_such, quote
from casino.core.event import RandomEvent
from casino.core.game import Game, coin_of, require_game, rulebook
from casino.core.money import whole
from casino.core.report import Report, Settlement
from casino.core.strategy import AnyStrategy, checked, describe

FORMAT = "casino table"
VERSION = 2
MOST_CHARACTERS = 20_000_000
# Room for the checksum, and for the line end that an editor adds.
_SPARE = 100


class Saved(NamedTuple):
    """All that there is to a table."""

    table_state: TableState
    report: Report | None
    player_states: list[PlayerState]
    rng: Random


def dumps(saved: Saved) -> str:
    game, report = saved.table_state.game, saved.report
    players = [_save_player(player_state) for player_state in saved.player_states]
    body = {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "rules": rules_of(game),
        "code": _code_of(game),
        "house": coin_of(game).show(saved.table_state.house),
        "report": None if report is None else _save_report(game, report),
        "players": players,
        **_save_table_notes(saved),
        "random": _save_stream(saved.rng),
    }
    room = MOST_CHARACTERS - _SPARE - len(json.dumps(body))
    if room < 0:
        raise BadValue(
            f"a snapshot is limited to {MOST_CHARACTERS:,} characters, and these "
            f"{len(saved.player_states):,} players with their bets need more: pickle the table"
        )
    for player, actions in zip(players, _latest_actions(saved.player_states, room), strict=True):
        player["undo"] = actions
    try:
        # Find out now, while there is still a table, rather than on the day it is loaded.
        _load_table(
            game, body, dict.fromkeys(player_state.name for player_state in saved.player_states)
        )
    except BadValue as error:
        raise BadValue(f"a snapshot cannot hold this table ({error}): pickle it") from error
    return json.dumps({**body, "checksum": _digest(body)})


def loads(
    kind: type[Game] | None,
    text: str | bytes,
    game: Game | None,
    strategies: Mapping[str, AnyStrategy | None],
    rng: Random | None,
) -> Saved:
    if game is not None:
        require_game(game)
    if not isinstance(strategies, Mapping):
        raise BadValue(f"strategies must map players' names to them, not {quote(strategies)}")
    body = _open(text)
    try:
        game = _load_game(kind, body, game)
        rng = rng or _load_stream(body["random"])
        table_state, report, player_states = _load_table(game, body, strategies)
    except CasinoError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise BadValue(f"the snapshot is damaged: {error!r}") from error
    names = [player_state.name for player_state in player_states]
    if unknown := [name for name in strategies if name not in names]:
        raise BadValue(no_such("player in the snapshot", unknown[0], names))
    return Saved(table_state, report, player_states, rng)


def under_saved_rules(game: Game, text: str) -> Game:
    """This game's class and code, with the other options as a snapshot has them."""
    body = _open(text)
    if body["game"] != game.name or body["rules"] == rules_of(game):
        return game
    code = {name: each for name, each in options.changed(game).items() if name in game.code_options}
    built: Game = rules_file.build(type(game), body["rules"], code)
    return built


def _load_table(
    game: Game, body: dict[str, Any], strategies: Mapping[str, AnyStrategy | None]
) -> tuple[TableState, Report | None, list[PlayerState]]:
    report = None if body["report"] is None else _load_report(game, body["report"])
    table_state = TableState.after(game, report, coin_of(game).chips(body["house"]))
    player_states = [
        _load_player(table_state, report, each, strategies) for each in body["players"]
    ]
    if body["version"] > 1:
        _load_table_notes(table_state, player_states, body)
    return table_state, report, player_states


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
    if version not in range(1, VERSION + 1) or not whole_body:
        raise BadValue("the snapshot is damaged: it is not as it was saved")
    return body


def _digest(data: object) -> str:
    return _digest_of_json(json.dumps(data, sort_keys=True))


def _digest_of_json(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _code_of(game: Game) -> dict[str, str]:
    """What of a game is code, each with a digest by which to know it again."""
    events = f"[{', '.join(_ways_as_json(game))}]" if rulebook(game).has_own_code else ""
    held = options.changed(game).keys() & game.code_options
    code = {name: _digest_of_json(events) for name in held}
    if game.extra_bets:
        code["extra_bets"] = _digest(_fingerprint(game.extra_bets))
    if not type(game).__module__.startswith("casino."):
        name, bets = json.dumps(type(game).__name__), json.dumps(list(game.bets))
        code["class"] = _digest_of_json(f"[{name}, {events}, {bets}]")
    return code


def _ways_as_json(game: Game) -> Iterator[str]:
    """Each way's name, payouts and any weight. A way that is repeated is priced only once."""
    ways = rulebook(game).ways
    known: dict[tuple[str, RandomEvent], tuple[RandomEvent, str]] = {}
    for event in ways.events:
        twin, text = known.get((event.name, event), (None, ""))
        if twin is None or vars(twin) != vars(event):
            pays = sorted([each.name, str(each.win_amount(event))] for each in event)
            weight = [ways.weight(event, {})] if ways.weights else []
            text = json.dumps([event.name, pays, *weight])
            known[event.name, event] = event, text
        yield text


def _fingerprint(value: Any) -> Any:
    """A user's bet as plain data. The games' own bets go by name, since their fields may change."""
    kind = type(value)
    ours = kind.__module__.startswith(("casino.craps", "casino.roulette"))
    # Version 1 knows roulette's outside bets by their fields, as plain outcome bets.
    outside = ours and kind.__name__ == "LayoutBet"
    if isinstance(value, Bet) and ours and not outside:
        return value.name
    if attrs.has(kind):
        fields = attrs.asdict(value, recurse=False).items()
        known = {name: _fingerprint(each) for name, each in fields if each is not None}
        return ["OutcomeBet" if outside else kind.__name__, known]
    if isinstance(value, Mapping):
        return sorted(map(_fingerprint, value.items()), key=repr)
    if isinstance(value, tuple | list | frozenset):
        prints = [_fingerprint(each) for each in value]
        return sorted(prints, key=repr) if isinstance(value, frozenset) else prints
    return str(value) if isinstance(value, str | Number | Enum | None) else kind.__name__


def _load_game(kind: type[Game] | None, body: dict[str, Any], game: Game | None) -> Game:
    dealt = game or kind
    if dealt is not None and body["game"] != dealt.name:
        raise BadValue(f"this is a snapshot of {quote(body['game'])}, not of {dealt.name}")
    if game is None:
        if kind is None or body["code"]:
            missing = " and ".join(body["code"]) or "class"
            raise BadValue(f"a snapshot cannot hold the game's {missing}: pass game= to loads")
        built: Game = rules_file.build(kind, body["rules"], {})
        return built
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


def _save_table_notes(saved: Saved) -> dict[str, Any]:
    """The keys that version 1 lacks."""
    game, table_state = saved.table_state.game, saved.table_state
    return {
        "shooter": table_state.seats.shooter if game.has_shooter else None,
        "cashed_out": [
            player_state.name for player_state in saved.player_states if player_state.cashed_out
        ],
        # A table of the user's own may have drawn an event that its game cannot name.
        "recent": [
            _save_event(game, event) for event in table_state.recent if event in game.events
        ],
    }


def _load_table_notes(
    table_state: TableState, player_states: list[PlayerState], body: dict[str, Any]
) -> None:
    called = {player_state.name: player_state for player_state in player_states}
    table_state.seats.shooter = None if body["shooter"] is None else called[body["shooter"]].name
    for name in body["cashed_out"]:
        called[name].cashed_out = True
    table_state.recent.clear()
    table_state.recent.extend(_load_event(table_state.game, each) for each in body["recent"])


def _save_event(game: Game, event: RandomEvent) -> list[str | int]:
    return [event.name, rulebook(game).events_called[event.name].index(event)]


def _load_event(game: Game, saved: list[Any]) -> RandomEvent:
    name, which = saved
    event: RandomEvent = rulebook(game).events_called[name][which]
    return event


def _save_report(game: Game, report: Report) -> dict[str, Any]:
    return {
        "number": report.number,
        "event": _save_event(game, report.event),
        "before": encode(report.before, game.first_state),
        "settlements": [each.to_dict() for each in report.settlements],
    }


def _load_report(game: Game, saved: dict[str, Any]) -> Report:
    event = _load_event(game, saved["event"])
    before = decode(saved["before"], game.first_state)
    after, hand_ended = game.next_state(before, event), game.ends_hand(before, event)
    settlements = tuple(_load_settlement(game, each) for each in saved["settlements"])
    number = whole(saved["number"], "a report's number", 1)
    return Report(number, event, before, after, hand_ended, settlements, game)


def _load_settlement(game: Game, saved: dict[str, Any]) -> Settlement:
    money: dict[str, Any] = {
        key: coin_of(game).money(coin_of(game).chips(saved[key])) for key in ("stake", "net")
    }
    return attrs.evolve(Settlement(**saved | money), result=Result(saved["result"]))


def _save_player(player_state: PlayerState) -> dict[str, Any]:
    show = coin_of(player_state.table_state.game).show
    return {
        "name": player_state.name,
        "bankroll": show(player_state.account.cash),
        "left": player_state.left,
        "strategy": None if player_state.strategy is None else describe(player_state.strategy),
        "bets": _save_layout(player_state.table_state.game, player_state.account.layout),
        "settled": bool(player_state.settlements()),
        "last_bets": {name: show(stake) for name, stake in player_state.last_bets.items()},
        "undo": [],
    }


def _save_layout(game: Game, layout: Layout) -> dict[str, Any]:
    show = coin_of(game).show
    return {
        name: {"stake": show(each.stake), "call": each.call, "progress": encode(each.bet.progress)}
        for name, each in layout.items()
    }


def _latest_actions(player_states: list[PlayerState], room: int) -> list[list[dict[str, Any]]]:
    """What each player can undo: as many of her latest actions as fit, the same number for all."""
    kept: list[list[dict[str, Any]]] = [[] for _ in player_states]
    waiting = [
        (actions, _actions_back(player_state))
        for actions, player_state in zip(kept, player_states, strict=True)
    ]
    while waiting:
        step = [(actions, rest, each) for actions, rest in waiting if (each := next(rest, None))]
        room -= sum(len(json.dumps(each)) + len(", ") for _, _, each in step)
        if room < 0:
            break
        for actions, _, each in step:
            actions.append(each)
        waiting = [(actions, rest) for actions, rest, _ in step]
    return [actions[::-1] for actions in kept]


def _actions_back(player_state: PlayerState) -> Iterator[dict[str, Any]]:
    game = player_state.table_state.game
    for after, before in pairwise(chain([player_state.account], player_state.earlier_accounts())):
        cost = coin_of(game).show(before.cash - after.cash)
        yield {"bets": _save_layout(game, before.layout), "cost": cost}


def _load_player(
    table_state: TableState,
    report: Report | None,
    saved: dict[str, Any],
    strategies: Mapping[str, AnyStrategy | None],
) -> PlayerState:
    game, name = table_state.game, saved["name"]
    chips = coin_of(game).chips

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
    layout, strategy = load(saved["bets"]), strategies.get(name)
    account = Account(chips(saved["bankroll"], "a bankroll"), layout, worth(layout))
    actions = [(load(each["bets"]), chips(each["cost"])) for each in saved["undo"]]
    settlements = report.settlements if saved["settled"] and report is not None else ()
    return PlayerState(
        table_state,
        name,
        *account,
        strategy=None if strategy is None else checked(strategy),
        undo_stack=undo_stack(account, actions),
        last_bets={game.bet(bet).name: chips(each) for bet, each in saved["last_bets"].items()},
        written_up=tuple(each for each in settlements if each.player == name),
        left=options.flag(saved["left"], "left"),
    )
