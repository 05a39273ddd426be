"""A whole table as JSON, and back. The manual describes the format.

A snapshot holds no code. A user's game, strategies and random source must be given again when it
is loaded. Most of the private functions come in pairs: one saves a part, and the other loads it.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from random import Random, SystemRandom
from typing import Any, NamedTuple, TypeAlias

import attrs

from casino.core import options
from casino.core._compat import old_horn
from casino.core._dealer.account import Account, undo_stack
from casino.core._dealer.event_log import Entry, EventLog
from casino.core._dealer.layout import Layout, Wager, in_order, worth
from casino.core._dealer.seats import NUMBERED_SEATS
from casino.core._dealer.state import PlayerState, TableState
from casino.core._saving import files, rules_file
from casino.core._saving.digests import code_digests, digest
from casino.core._saving.own_state import load_event, save_event
from casino.core._saving.rules_file import rules_of
from casino.core._saving.values import decode, encode
from casino.core.bet import Result
from casino.core.errors import BadValue, CasinoError, no_such, quote
from casino.core.game import Game, coin_of, require_game, rulebook
from casino.core.money import whole
from casino.core.report import Report, Settlement
from casino.core.strategy import AnyStrategy, checked, describe

FORMAT = "casino table"
VERSION = 2
MOST_CHARACTERS = 20_000_000
# Room for the checksum, and for the line end that an editor adds.
_SPARE_CHARACTERS = 100

_JsonObject: TypeAlias = dict[str, Any]
_Strategies: TypeAlias = Mapping[str, AnyStrategy | None]


class Saved(NamedTuple):
    """All the parts of a table that a snapshot holds."""

    table_state: TableState
    report: Report | None
    player_states: list[PlayerState]
    rng: Random
    #: The state that the randomizer keeps for itself, if any, as ``own_state`` saves it.
    own_state: _JsonObject | None = None
    #: The seat numbers by name. If ``None``, the players take numbers as they are seated.
    seat_numbers: dict[str, int] | None = None


def dumps(saved: Saved) -> str:
    """The snapshot of a table.

    :raises CasinoError: If the table is too large, or holds something that could not be loaded.
    """
    game = saved.table_state.game
    players = [_save_player(player_state) for player_state in saved.player_states]
    body = {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "rules": rules_of(game),
        "code": code_digests(game),
        "house": coin_of(game).show(saved.table_state.house),
        "report": _save_report(game, saved.report),
        "players": players,
        **_save_version_2_keys(saved),
        "seats": saved.seat_numbers,
        "log": _save_log(saved),
        "random": _save_rng(saved.rng),
    }
    if saved.own_state is not None:
        body["randomizer"] = saved.own_state

    # The actions that can be undone get whatever room is left.
    room = MOST_CHARACTERS - _SPARE_CHARACTERS - len(json.dumps(body))
    if room < 0:
        raise BadValue(
            f"a snapshot is limited to {MOST_CHARACTERS:,} characters, and these "
            f"{len(saved.player_states):,} players with their bets need more: pickle the table"
        )
    for player, actions in zip(players, _latest_actions(saved.player_states, room), strict=True):
        player["undo"] = actions

    # Try loading it now, while the user still has the table and can save it another way.
    no_strategies = {player_state.name: None for player_state in saved.player_states}
    try:
        _load_table(game, body, no_strategies)
    except BadValue as error:
        raise BadValue(f"a snapshot cannot hold this table ({error}): pickle it") from error
    return json.dumps({**body, "checksum": digest(body)})


def loads(
    kind: type[Game] | None,
    text: str | bytes,
    game: Game | None,
    strategies: _Strategies,
    rng: Random | None,
) -> Saved:
    """The parts of the table that a snapshot holds.

    :param kind: The class of game to build from the saved rules, if no ``game`` is given.
    :param game: The game itself. It must match the snapshot's.
    :param strategies: The strategy of each player who had one, by the player's name.
    :param rng: A random source to use in place of the saved one.
    :raises BadValue: If the snapshot is damaged, or needs something that was not given.
    """
    if game is not None:
        require_game(game)
    if not isinstance(strategies, Mapping):
        raise BadValue(f"strategies must map players' names to them, not {quote(strategies)}")
    body = _parse(text)
    with reporting_damage():
        game = _load_game(kind, body, game)
        rng = rng or _load_rng(body["random"])
        table_state, report, player_states = _load_table(game, body, strategies)
        seat_numbers = _load_seat_numbers(player_states, body.get("seats"))

    by_name = {player_state.name: player_state for player_state in player_states}
    for name in strategies:
        if name not in by_name:
            raise BadValue(no_such("player in the snapshot", name, by_name))
    return Saved(table_state, report, player_states, rng, body.get("randomizer"), seat_numbers)


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn the errors that come of reading a malformed snapshot into a ``BadValue``."""
    try:
        yield
    except CasinoError:
        # A BadValue is a ValueError too, but it already has a better message than the one below.
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise BadValue(f"the snapshot is damaged: {error!r}") from error


def under_saved_rules(game: Game, text: str) -> Game:
    """A game with the class and the code of this one, and the other options of a snapshot."""
    body = _parse(text)
    if body["game"] != game.name or body["rules"] == rules_of(game):
        return game
    changed = options.changed(game)
    code = {name: value for name, value in changed.items() if name in game.code_options}
    built: Game = rules_file.build(type(game), body["rules"], code)
    return built


def _parse(text: str | bytes) -> _JsonObject:
    """The body of a snapshot, once its format, version and checksum have been checked."""
    if isinstance(text, bytes):
        text = text.decode(files.encoding_of(text), errors="replace")
    if not isinstance(text, str):
        raise BadValue(f"a snapshot is text, not {quote(text)}")
    if len(text) > MOST_CHARACTERS:
        raise BadValue(f"a snapshot is limited to {MOST_CHARACTERS:,} characters")
    try:
        body = json.loads(text.removeprefix("\N{BYTE ORDER MARK}"))
        checksum = body.pop("checksum", None) if isinstance(body, dict) else None
        is_intact = checksum == digest(body)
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
    if version not in range(1, VERSION + 1) or not is_intact:
        raise BadValue("the snapshot is damaged: it is not as it was saved")
    return body


# The game and the table.


def _load_game(kind: type[Game] | None, body: _JsonObject, game: Game | None) -> Game:
    """The given game, checked against the snapshot; or else one built from the saved rules."""
    expected = game or kind
    if expected is not None and body["game"] != expected.name:
        raise BadValue(f"this is a snapshot of {quote(body['game'])}, not of {expected.name}")
    if game is not None:
        _check_same_game(game, body)
        return game
    if kind is None or body["code"]:
        missing = " and ".join(body["code"]) or "class"
        raise BadValue(f"a snapshot cannot hold the game's {missing}: pass game= to loads")
    built: Game = rules_file.build(kind, body["rules"], {})
    return built


def _check_same_game(game: Game, body: _JsonObject) -> None:
    saved = body["rules"] | body["code"]
    given = rules_of(game) | code_digests(game)
    differences = sorted(key for key in saved | given if saved.get(key) != given.get(key))
    if differences and saved != rules_of(game) | code_digests(game, old_horn.payout):
        raise BadValue(f"game= differs from the snapshot's game in its {', '.join(differences)}")


def _load_table(
    game: Game, body: _JsonObject, strategies: _Strategies
) -> tuple[TableState, Report | None, list[PlayerState]]:
    report = _load_report(game, body["report"])
    house = coin_of(game).chips(body["house"])
    table_state = TableState.after(game, report, house)
    settled: dict[str, list[Settlement]] = {}
    if report is not None:
        for settlement in report.settlements:
            settled.setdefault(settlement.player, []).append(settlement)
    player_states = [
        _load_player(table_state, settled, player, strategies) for player in body["players"]
    ]
    if body["version"] > 1:
        _load_version_2_keys(table_state, player_states, body)
    # Earlier releases wrote version 2 without scorecards.
    if "log" in body:
        table_state.log = _load_log(game, body["log"])
        for player_state, player in zip(player_states, body["players"], strict=True):
            _load_scorecard(player_state, player["scorecard"])
    return table_state, report, player_states


def _save_version_2_keys(saved: Saved) -> _JsonObject:
    """The keys that version 1 of the format lacks."""
    table_state = saved.table_state
    game = table_state.game
    shooter = table_state.seats.shooter if game.has_shooter else None
    cashed_out = [player.name for player in saved.player_states if player.cashed_out]
    # A user's own table may have drawn an event that its game cannot name.
    recent = [save_event(game, event) for event in table_state.recent if event in game.events]
    return {"shooter": shooter, "cashed_out": cashed_out, "recent": recent}


def _load_version_2_keys(
    table_state: TableState, player_states: list[PlayerState], body: _JsonObject
) -> None:
    by_name = {player_state.name: player_state for player_state in player_states}
    if body["shooter"] is not None:
        # The look-up fails if the shooter is not one of the players.
        table_state.seats.shooter = by_name[body["shooter"]].name
    for name in body["cashed_out"]:
        by_name[name].cashed_out = True
    table_state.recent.clear()
    for event in body["recent"]:
        table_state.recent.append(load_event(table_state.game, event))


def _load_seat_numbers(
    player_states: list[PlayerState], saved: _JsonObject | None
) -> dict[str, int] | None:
    # Earlier releases saved none.
    if saved is None:
        return None
    numbers = {name: whole(number, "a seat number") for name, number in saved.items()}
    if not set(numbers) <= {player_state.name for player_state in player_states}:
        raise ValueError("a seat is given to someone who is not a player")
    if not set(numbers.values()) <= set(range(NUMBERED_SEATS)):
        raise ValueError(f"seats are numbered from 0 to {NUMBERED_SEATS - 1}")
    if len(set(numbers.values())) < len(numbers):
        raise ValueError("two players have one seat")
    return numbers


def _save_rng(rng: Random) -> Any:
    # Test the exact type: a subclass may have more state than getstate gives.
    if type(rng) is Random:
        return rng.getstate()
    if type(rng) is SystemRandom:
        return "system"
    return "custom"


def _load_rng(saved: Any) -> Random:
    if saved == "custom":
        raise BadValue("a snapshot cannot hold a random source of your own: pass rng= to loads")
    if saved == "system":
        return SystemRandom()
    version, internal_state, next_gauss = saved
    rng = Random()
    rng.setstate((version, tuple(internal_state), next_gauss))
    return rng


# The last event.


def _save_report(game: Game, report: Report | None) -> _JsonObject | None:
    if report is None:
        return None
    return {
        "number": report.number,
        "event": save_event(game, report.event),
        "before": encode(report.before, game.first_state),
        "settlements": [settlement.to_dict() for settlement in report.settlements],
    }


def _load_report(game: Game, saved: _JsonObject | None) -> Report | None:
    if saved is None:
        return None
    event = load_event(game, saved["event"])
    before = decode(saved["before"], game.first_state)
    after = game.next_state(before, event)
    hand_ended = game.ends_hand(before, event)
    settlements = tuple(_load_settlement(game, each) for each in saved["settlements"])
    number = whole(saved["number"], "a report's number", 1)
    return Report(number, event, before, after, hand_ended, settlements, game)


def _load_settlement(game: Game, saved: _JsonObject) -> Settlement:
    coin = coin_of(game)
    # Going by way of chips checks that each amount is a whole number of them.
    amounts: _JsonObject = {key: coin.money(coin.chips(saved[key])) for key in ("stake", "net")}
    settlement = Settlement(**(saved | amounts))
    return attrs.evolve(settlement, result=Result(saved["result"]))


# The scorecards.


def _save_log(saved: Saved) -> _JsonObject:
    """The table's log: each kind of event once, and then the runs, which give a kind by index."""
    table_state = saved.table_state
    table_state.compact_log(saved.player_states)
    indexes: dict[Entry, int] = {}
    runs = table_state.log.runs
    order = [indexes.setdefault(entry, len(indexes)) for entry, _ in runs]
    return {
        "kinds": [_save_entry(table_state.game, entry) for entry in indexes],
        "runs": order,
        "times": [times for _, times in runs],
    }


def _load_log(game: Game, saved: _JsonObject) -> EventLog:
    entries = {index: _load_entry(game, kind) for index, kind in enumerate(saved["kinds"])}
    order = [entries[index] for index in saved["runs"]]
    times = [whole(each, "a run of events", 1) for each in saved["times"]]
    return EventLog(tuple(zip(order, times, strict=True)), compacted_at=sum(times))


def _save_entry(game: Game, entry: Entry) -> list[Any] | None:
    """A state and an event; or ``None`` if a user's table or game has one that cannot be saved."""
    if entry.event is not None:
        with suppress(CasinoError, KeyError, ValueError):
            return [encode(entry.state, game.first_state), save_event(game, entry.event)]
    return None


def _load_entry(game: Game, saved: list[Any] | None) -> Entry:
    if saved is None:
        return Entry(None, None)
    state, event = saved
    return Entry(decode(state, game.first_state), load_event(game, event))


def _save_scorecard(player_state: PlayerState) -> _JsonObject:
    show = coin_of(player_state.table_state.game).show
    return {
        "net": show(player_state.net),
        "behind": show(player_state.highest_net - player_state.net),
        "hand_net": show(player_state.hand_net),
        "hand_wins": [[list(names), times] for names, times in player_state.hand_wins.items()],
        "events": player_state.table_state.log.mark() - player_state.sat_down,
    }


def _load_scorecard(player_state: PlayerState, saved: _JsonObject) -> None:
    table_state = player_state.table_state
    game = table_state.game
    chips = coin_of(game).chips
    player_state.net = chips(saved["net"], "a net")
    player_state.highest_net = player_state.net + chips(saved["behind"], "behind")
    if player_state.highest_net < max(player_state.net, 0):
        raise ValueError("behind is too small for the net")
    player_state.hand_net = chips(saved["hand_net"], "a hand's net")
    for names, times in saved["hand_wins"]:
        # The look-up fails for a name that is not one of the game's bets.
        winners = tuple(rulebook(game).bets[name].name for name in names)
        player_state.hand_wins[winners] = whole(times, "a count of wins", 1)
    player_state.sat_down = table_state.log.mark() - whole(saved["events"], "a count of events")


# The players.


def _save_player(player_state: PlayerState) -> _JsonObject:
    game = player_state.table_state.game
    show = coin_of(game).show
    account = player_state.account
    strategy = player_state.strategy
    return {
        "name": player_state.name,
        "bankroll": show(account.cash),
        "left": player_state.left,
        "strategy": None if strategy is None else describe(strategy),
        "bets": _save_layout(game, account.layout),
        "settled": bool(player_state.settlements()),
        "last_bets": {name: show(stake) for name, stake in player_state.last_bets.items()},
        "scorecard": _save_scorecard(player_state),
        # dumps fills this in, once it knows how much room is left.
        "undo": [],
    }


def _load_player(
    table_state: TableState,
    settled: Mapping[str, list[Settlement]],
    saved: _JsonObject,
    strategies: _Strategies,
) -> PlayerState:
    """A player. ``settled`` has the last report's settlements, by the player's name."""
    game = table_state.game
    chips = coin_of(game).chips
    name = saved["name"]
    if saved["strategy"] is not None and name not in strategies:
        raise BadValue(
            f"a snapshot cannot hold the strategy of {quote(name)} ({quote(saved['strategy'])}): "
            f"pass strategies={{{quote(name)}: ...}} to loads"
        )

    layout = _load_layout(game, saved["bets"])
    account = Account(chips(saved["bankroll"], "a bankroll"), layout, worth(layout))
    actions = [
        (_load_layout(game, action["bets"]), chips(action["cost"])) for action in saved["undo"]
    ]
    settlements: tuple[Settlement, ...] = ()
    if saved["settled"]:
        settlements = tuple(settled.get(name, ()))
    strategy = strategies.get(name)
    return PlayerState(
        table_state,
        name,
        cash=account.cash,
        wagers=account.layout,
        held=account.held,
        strategy=None if strategy is None else checked(strategy),
        undo_stack=undo_stack(account, actions),
        last_bets={game.bet(bet).name: chips(stake) for bet, stake in saved["last_bets"].items()},
        written_up=settlements,
        left=options.flag(saved["left"], "left"),
    )


def _save_layout(game: Game, layout: Layout) -> _JsonObject:
    show = coin_of(game).show
    saved = {}
    for name, wager in layout.items():
        saved[name] = {
            "stake": show(wager.stake),
            "call": wager.call,
            "progress": encode(wager.bet.progress),
        }
    return saved


def _load_layout(game: Game, saved: _JsonObject) -> Layout:
    wagers = {}
    for name, wager in saved.items():
        bet = attrs.evolve(game.bets[name], progress=decode(wager["progress"]))
        stake = whole(coin_of(game).chips(wager["stake"]), "a stake", 1)
        call = wager["call"]
        if call is not None:
            call = options.flag(call, "a call")
        wagers[name] = Wager(bet, stake, call)
    return in_order(game, wagers)


def _latest_actions(player_states: list[PlayerState], room: int) -> list[list[_JsonObject]]:
    """The actions that each player can undo, the earliest first, in ``room`` characters.

    If not all of them fit, each player keeps the same number of the latest ones.
    """
    kept: list[list[_JsonObject]] = [[] for _ in player_states]
    remaining = {seat: _actions_backwards(each) for seat, each in enumerate(player_states)}
    while remaining:
        # Take one more action from every player who has one.
        next_actions = {}
        for seat, actions in remaining.items():
            action = next(actions, None)
            if action is not None:
                next_actions[seat] = action
                room -= len(json.dumps(action)) + len(", ")
        if room < 0:
            break
        for seat, action in next_actions.items():
            kept[seat].append(action)
        remaining = {seat: remaining[seat] for seat in next_actions}
    return [list(reversed(latest_first)) for latest_first in kept]


def _actions_backwards(player_state: PlayerState) -> Iterator[_JsonObject]:
    """The layout before each action that can be undone, and what it cost; the latest first."""
    game = player_state.table_state.game
    accounts = chain([player_state.account], player_state.earlier_accounts())
    for after, before in pairwise(accounts):
        cost = coin_of(game).show(before.cash - after.cash)
        yield {"bets": _save_layout(game, before.layout), "cost": cost}
