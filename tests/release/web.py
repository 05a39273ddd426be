"""The web table, used only through ``create_app``, its routes, its cookies and its file."""

import re
from hashlib import sha256
from http.cookies import SimpleCookie
from pathlib import Path
from tempfile import mkdtemp

from web_table import create_app

from .records import Keys

NAMES = "Ann", "Bob", "Cy"
# Who posts what before the file is kept. Each ends with a bet that can still be undone.
MOVES = {
    "craps": [
        ("Ann", "bet", {"bet": "pass odds", "amount": "20"}),
        ("Bob", "say", {"phrase": "place the 8 for 12"}),
        ("Cy", "cash", {}),
        ("Bob", "bet", {"bet": "field", "amount": "5"}),
        ("Ann", "bet", {"bet": "come", "amount": "7"}),
    ],
    "roulette": [
        ("Ann", "bet", {"bet": "red", "amount": "20"}),
        ("Bob", "say", {"phrase": "12 on odd"}),
        ("Cy", "cash", {}),
        ("Bob", "bet", {"bet": "dozen 2", "amount": "5"}),
        ("Ann", "bet", {"bet": "straight 17", "amount": "7"}),
    ],
}
# The file fixes only the next event, so each word is played on a new copy of it.
WORDS = "one", "two", "three"


def digest(text):
    return sha256(text.encode()).hexdigest()


def _post(client, action, given):
    reply = client.post(f"/{action}", json=given)
    assert reply.status_code == 200, reply.text
    return reply


def _new_path():
    return Path(mkdtemp(dir="."), "table.sqlite").resolve()


def begin(game):
    """A table's file, in mid-game, and each player's cookies. It works in the current folder."""
    path = _new_path()
    app = create_app(game, path)
    clients, cookies = {}, {}
    for name in NAMES:
        clients[name] = app.test_client()
        reply = _post(clients[name], "join", {"name": name})
        given = SimpleCookie(reply.headers["Set-Cookie"])
        cookies[name] = {key: each.value for key, each in given.items()}
    _first_events(game, clients["Ann"])
    for name, action, given in MOVES[game]:
        _post(clients[name], action, given)
    return path.read_bytes(), cookies


def _first_events(game, ann):
    """Play a spin, or roll until there is a point."""
    while True:
        _post(ann, "bet", {"bet": "pass" if game == "craps" else "low", "amount": "10"})
        _post(ann, "play", {"word": "first"})
        event = ann.get("/table").json["proof"]["event"]
        if game == "roulette" or sum(map(int, event.split("-"))) in (4, 5, 6, 8, 9, 10):
            return


def clients_of(app, cookies):
    """A browser for each player, holding the cookies that she was given."""
    clients = {name: app.test_client() for name in cookies}
    for name, jar in cookies.items():
        for key, value in jar.items():
            clients[name].set_cookie(key, value)
    return clients


def reopen(game, data, cookies):
    """Serve a new copy of a file, in the current folder."""
    path = _new_path()
    path.write_bytes(data)
    return clients_of(create_app(game, path), cookies)


def _in_hand(client):
    """Her chips, if she has a seat: the first number after her name, whatever the words are."""
    table = client.get("/table").json
    if not table["me"]:
        return None
    found = re.search(rf"^\W*{table['me']}\b\D*(\d[\d,]*)", table["news"], re.MULTILINE)
    return int(found[1].replace(",", ""))


def _money(clients):
    return Keys({name: _in_hand(client) for name, client in clients.items()})


def _played(game, data, cookies, word):
    clients = reopen(game, data, cookies)
    ann = clients["Ann"]
    _post(ann, "play", {"word": word})
    return Keys(proof=Keys(ann.get("/table").json["proof"]), money=_money(clients))


def resume(game, data, cookies):
    """What the players see of a kept file, and what comes of their next moves."""
    clients = reopen(game, data, cookies)
    ann, bob, cy = (clients[name] for name in NAMES)
    table = ann.get("/table").json
    seen = Keys(promise=table["promise"], ways=" ".join(table["ways"]), money=_money(clients))
    seen["me"] = [client.get("/table").json["me"] for client in clients.values()]
    seen["proofs"] = [Keys(proof) for proof in ann.get("/proofs").json]
    seen["moves"] = []
    for client, action, given in [
        (ann, "undo", {}),
        (cy, "bet", {"bet": "field" if game == "craps" else "red", "amount": "5"}),
        (cy, "leave", {}),
        # In craps it is Ann who has the dice.
        (bob, "play", {"word": "mine"}),
        (bob, "cash", {}),
    ]:
        status = client.post(f"/{action}", json=given).status_code
        seen["moves"].append([action, status, _money(clients)])
    seen["played"] = [_played(game, data, cookies, word) for word in WORDS]
    return seen
