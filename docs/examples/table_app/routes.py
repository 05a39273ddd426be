"""The requests, their replies, and the cookie that tells whose they are."""

import secrets
import sqlite3
import time
from pathlib import Path
from threading import Lock
from typing import Any

from flask import Flask, Response, abort, jsonify, make_response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from casino import craps, roulette
from casino.core import BadValue, CasinoError, Game, Table

from . import view
from .actions import ACTIONS, Visit, check_number
from .proofs import digest
from .store import Store, open_table, transaction
from .turns import Turns

TABLES: dict[str, type[Table]] = {"craps": craps.Table, "roulette": roulette.Table}
GAMES: dict[str, type[Game]] = {"craps": craps.Game, "roulette": roulette.Game}


def create_app(
    name: str, path: str | Path, *, rules: str | None = None, wait: float | None = None
) -> Flask:
    """The app for one table.

    :param name: ``craps`` or ``roulette``.
    :param path: The table's file, which is made if there is none.
    :param rules: A preset or a rules file. By default, a saved table keeps its rules.
    :param wait: The seconds that an idle shooter keeps the dice, or the notice of a spin.
    :raises CasinoError: If the rules are bad, or the file holds another game or other rules.
    """
    game = None
    if rules is not None:
        game = _read_rules(GAMES[name], rules)
    file = Path(path).resolve()
    server = Server(file, open_table(file, TABLES[name], game), wait)

    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=2000)
    app.add_url_rule("/", view_func=server.page)
    app.add_url_rule("/<what>", view_func=server.look)
    app.add_url_rule("/<action>", view_func=server.act, methods=["POST"])
    app.register_error_handler(CasinoError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(sqlite3.OperationalError, _file_error)
    return app


def _read_rules(kind: type[Game], rules: str) -> Game:
    path = Path(rules)
    if rules not in kind.presets and (path.suffix or path.is_file()):
        game = kind.from_toml(path)
    else:
        game = kind.preset(rules)
    # A proof picks evenly among the ways, so it would ignore any weights.
    for option in game.weight_options:
        if getattr(game, option) != getattr(kind(), option):
            raise BadValue(f"this table deals only fair odds; take {option} out of {rules}")
    return game


def _http_error(error: HTTPException) -> ResponseReturnValue:
    return {"error": error.description}, error.code or 500


def _file_error(error: sqlite3.OperationalError) -> ResponseReturnValue:
    return {"error": f"the table's file cannot be used: {error}"}, 503


class Server:
    """Each request loads the table, acts and saves, in one transaction."""

    def __init__(self, path: Path, table: Table, wait: float | None) -> None:
        self.path = path
        self.game = table.game
        self.page_values = view.page(table)
        self.turns = Turns(table, wait)
        # A transaction guards the file. This also guards the turns, which are not in it.
        self.lock = Lock()

    def page(self) -> Response:
        with self.lock, transaction(self.path) as store:
            file_id = store.house()["id"]
            html = render_template(
                "page.html", id=file_id, wait=self.turns.wait, **self.page_values
            )
            # The cookie is set before joining, so a lost reply to /join cannot cost the seat.
            return self._with_cookie(make_response(html), store, self._ticket(store))

    def look(self, what: str) -> Response:
        with self.lock, transaction(self.path) as store:
            if what == "table":
                return jsonify(self._table(store))
            if what == "proofs":
                after = request.args.get("after", 0.0, type=float)
                return jsonify(store.proofs(after))
            if what == "ledger":
                return jsonify(store.ledger())
        abort(404, "no such page")

    def act(self, action: str) -> Response:
        if not request.is_json:
            abort(415, "send JSON")
        body = request.json if isinstance(request.json, dict) else {}
        if action not in ACTIONS:
            abort(404, "no such action")
        reply = self._carry_out(action, body)
        # A client that names no event expects its spin in this reply, so the waiting is done here.
        while reply.status_code == 202 and "number" not in body:
            time.sleep(0.25)
            reply = self._carry_out(action, body | {"number": reply.get_json()["number"]})
        return reply

    def _carry_out(self, action: str, body: dict[str, Any]) -> Response:
        with self.lock:
            with transaction(self.path) as store:
                ticket = self._ticket(store)
                visit = self._visit(store, ticket, body)
                check_number(visit)
                answer = ACTIONS[action](visit) or {}
                name = visit.name
                if name:
                    self.turns.hear_from(name, from_page=False)
                if "wait" in answer:
                    return make_response(answer | {"number": self.turns.played + 1}, 202)
                store.save(visit.table)
                reply = self._with_cookie(jsonify(answer), store, ticket)
            self.turns.follow(visit.table, name)
        return reply

    def _table(self, store: Store) -> dict[str, Any]:
        """All of the table; or only whose turn it is, if the page has this version already."""
        ticket = self._ticket(store)
        if name := store.name_of(digest(ticket)):
            self.turns.hear_from(name, from_page="version" in request.args)
        if request.args.get("version") == store.house()["version"]:
            return {"turn": self.turns.to_dict()}
        return view.table(self._visit(store, ticket, {}))

    def _visit(self, store: Store, ticket: str, body: dict[str, Any]) -> Visit:
        table = TABLES[self.game.name].loads(store.snapshot(), game=self.game)
        return Visit(store, table, self.turns, digest(ticket), body)

    def _cookie_name(self, store: Store) -> str:
        # A browser shares its cookies among ports, so each table's file has its own name.
        return f"{self.game.name}-seat-{store.house()['id']}"

    def _ticket(self, store: Store) -> str:
        """The secret in this browser's cookie, or a new one."""
        ticket = request.cookies.get(self._cookie_name(store), "")
        # Earlier releases gave every table of a game the same cookie.
        earlier_ticket = request.cookies.get(f"{self.game.name}-seat", "")
        if not store.name_of(digest(ticket)) and store.name_of(digest(earlier_ticket)):
            return earlier_ticket
        return ticket or secrets.token_hex()

    def _with_cookie(self, reply: Response, store: Store, ticket: str) -> Response:
        name = self._cookie_name(store)
        reply.set_cookie(name, ticket, max_age=10**7, httponly=True, samesite="Lax")
        return reply
