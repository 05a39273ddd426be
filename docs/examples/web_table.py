"""A table for several players, in the browser: ``python web_table.py craps``, or ``roulette``."""

import argparse
import secrets
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from flask import Flask, abort, request

from casino import craps, roulette, svg
from casino.core import CasinoError

TABLES = {"craps": craps.Table, "roulette": roulette.Table}
BUY_IN = 1000
SCHEMA = """
create table if not exists house (snapshot text, secret text);
create table if not exists seats (name text primary key, ticket text);
create table if not exists proofs (number integer, secret text, word text, event text);
"""
ACTIONS = {
    "bet": lambda me, given: me.bet(given("bet"), given("amount")),
    "say": lambda me, given: me.say(given("phrase")),
    "undo": lambda me, given: me.undo(),
    "leave": lambda me, given: me.leave(),
    "rejoin": lambda me, given: me.rejoin(),
    "cash": lambda me, given: me.cash_out(),
}
PAGE = """<!doctype html><meta charset="utf-8"><title>Casino</title>
<body style="font: 16px sans-serif; max-width: 70em; margin: auto">
<form id="join"><input name="name" placeholder="Your name"> <button>Sit down</button></form>
<h2 id="call"></h2><div id="felt"></div><p id="error" role="alert" style="color: #b00"></p>
<form id="say">Click to bet <input id="chip" value="10" size="4"> or say
<input name="phrase" size="30"> <button>Say it</button></form>
<p><button id="play">Play</button> <button id="undo">Undo</button>
<button id="leave">Leave</button> <button id="rejoin">Rejoin</button>
<button id="cash">Cash out</button></p>
<pre id="news"></pre><p><a href="/proofs">Proofs</a>: <span id="proof"></span></p>
<script>
const $ = id => document.getElementById(id), promised = {};
const hash = async text => [...new Uint8Array(await crypto.subtle.digest(
  "SHA-256", new TextEncoder().encode(text)))].map(b => b.toString(16).padStart(2, "0")).join("");
let drawn;
async function look() {
  const now = await (await fetch("/table")).json(), last = now.proof;
  if (drawn != now.felt) $("felt").innerHTML = drawn = now.felt;
  $("call").textContent = now.call; $("news").textContent = now.news; $("join").hidden = now.me;
  promised[(last?.number ?? 0) + 1] ??= now.promise;
  if (!promised[last?.number]) return;
  const draw = BigInt("0x" + await hash(`${last.secret} ${last.word}`)) % BigInt(now.ways.length);
  const kept = await hash(last.secret) == promised[last.number] && now.ways[draw] == last.event;
  $("proof").textContent = `number ${last.number} ${kept ? "is verified" : "IS NOT AS PROMISED"}`;
}
async function act(action, given = {}) {
  const headers = {"Content-Type": "application/json"};
  const reply = await fetch("/" + action, {method: "POST", headers, body: JSON.stringify(given)});
  $("error").textContent = (await reply.json()).error ?? ""; await look();
}
for (const id of ["join", "say"]) $(id).onsubmit = event => {
  event.preventDefault(); act(id, Object.fromEntries(new FormData($(id)))); $(id).reset(); };
for (const id of ["undo", "leave", "rejoin", "cash"]) $(id).onclick = () => act(id);
$("play").onclick = () => act("play", {word: crypto.randomUUID()});
$("felt").onclick = event => { const bet = event.target.closest("[data-bet]")?.dataset.bet;
  if (bet) act("bet", {bet, amount: $("chip").value}); };
look(); setInterval(look, 1000);
</script>"""


def digest(text):
    return sha256(text.encode(errors="replace")).hexdigest()


def given(key):
    value = request.json.get(key) if isinstance(request.json, dict) else None
    return value if isinstance(value, str) and value.isprintable() else abort(400, f"give {key}")


def create_app(name, path):
    app, first, cookie = Flask(__name__), TABLES[name](rng=secrets.SystemRandom()), f"{name}-seat"
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=2000)
    # The file holds the secret of the next event, so it is for the house's eyes only.
    Path(path).touch(0o600)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(SCHEMA)
        if not db.execute("select * from house").fetchone():
            db.execute("insert into house values (?, ?)", (first.dumps(), secrets.token_hex()))
        type(first).loads(db.execute("select snapshot from house").fetchone()[0])

    @app.route("/<action>", methods=["GET", "POST"])
    def serve(action):
        # A transaction is the table's lock, and saves all of a request or none of it.
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("begin immediate")
            snapshot, secret = db.execute("select * from house").fetchone()
            table = type(first).loads(snapshot, game=first.game)
            ticket = request.cookies.get(cookie, "")
            seat = db.execute(
                "select name from seats where ticket = ?", [digest(ticket)]
            ).fetchone()
            me = seat and table.players.get(seat["name"])
            if request.method != "POST":
                return look(action, db, table, me, secret)
            reply = app.make_response({})
            if not request.is_json:
                abort(415, "send JSON")
            if action == "join" and not me:
                me, ticket = table.add_player(given("name"), BUY_IN), secrets.token_hex()
                db.execute("replace into seats values (?, ?)", (me.name, digest(ticket)))
                reply.set_cookie(cookie, ticket, max_age=10**7, httponly=True, samesite="Strict")
            elif not me:
                abort(403, "sit down first")
            elif action == "play":
                secret = play(db, table, me, secret)
            else:
                (ACTIONS.get(action) or abort(404, "no such action"))(me, given)
            db.execute("update house set snapshot = ?, secret = ?", (table.dumps(), secret))
        return reply

    app.add_url_rule("/", "page", lambda: PAGE)
    app.register_error_handler(CasinoError, lambda error: ({"error": str(error)}, 400))
    for code in 400, 403, 404, 413, 415:
        app.register_error_handler(code, lambda error: ({"error": error.description}, error.code))
    return app


def play(db, table, me, secret):
    """The house chose its secret before the bets, and the player her word without seeing it."""
    if table.shooter not in (None, me):
        abort(403, f"{table.shooter.name} has the dice")
    word, ways = given("word"), table.randomizer.ways
    report = table.play(ways[int(digest(f"{secret} {word}"), 16) % len(ways)])
    proof = report.number, secret, word, report.event.name
    db.execute("insert into proofs values (?, ?, ?, ?)", proof)
    return secrets.token_hex()


def look(what, db, table, me, secret):
    proofs = map(dict, db.execute("select * from proofs order by rowid desc"))
    if what != "table":
        return list(proofs) if what == "proofs" else abort(404, "no such page")
    return {
        "me": me and me.name,
        "felt": svg.felt(table, player=me),
        "call": table.report.call if table.report else "Place your bets",
        "news": f"{table}\n{table.report or ''}",
        "promise": digest(secret),
        "proof": next(proofs, None),
        "ways": [way.name for way in table.randomizer.ways],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=TABLES)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--save", help="the table's file; by default, GAME.sqlite")
    asked = parser.parse_args()
    create_app(asked.game, asked.save or f"{asked.game}.sqlite").run("127.0.0.1", asked.port)
