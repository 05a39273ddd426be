"""The web table's server, without a browser."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal
from hashlib import sha256
from itertools import count
from random import Random

import pytest
from table_app import store, turns
from web_table import TABLES, create_app, main

from casino.core import CasinoError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.sqlite"


@pytest.fixture
def clock(monkeypatch):
    """The server's clock, which moves only when a test sets ``now`` or the server sleeps."""

    class Clock:
        now = 0

        def sleep(self, seconds):
            self.now += seconds

    clock = Clock()
    monkeypatch.setattr(turns, "monotonic", lambda: clock.now)
    monkeypatch.setattr("table_app.routes.time", clock)
    return clock


def seated(app, name):
    client = app.test_client()
    assert client.post("/join", json={"name": name}).status_code == 200
    return client


def news(client):
    return client.get("/table").json["news"]


def look(client):
    """The table, asked for as the page asks."""
    return client.get("/table?version=").json


def do(client, action, **body):
    reply = client.post(f"/{action}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json


def refused(client, action, **body):
    reply = client.post(f"/{action}", json=body)
    assert 400 <= reply.status_code < 500
    return reply.json["error"]


def ledger(client):
    entries = client.get("/ledger").json[::-1]
    return [(entry["name"], entry["kind"], Decimal(entry["amount"])) for entry in entries]


def query(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def throw(client, path, event):
    """Play, with a word that gives this event. A test, unlike a player, can read the secret."""
    [(secret,)] = query(path, "select secret from house")
    ways = client.get("/table").json["ways"]
    for word in map(str, count()):
        draw = int(sha256(f"{secret} {word}".encode()).hexdigest(), 16)
        if ways[draw % len(ways)] == event:
            return do(client, "play", word=word)


def test_a_player_acts_only_for_herself(path):
    app = create_app("craps", path)
    ann, bob, stranger = seated(app, "Ann"), seated(app, "Bob"), app.test_client()
    bob.post("/say", json={"phrase": "5 on the field", "name": "Ann"})
    assert "Ann: 1000 in hand" in news(ann)
    assert "Bob: 995 in hand" in news(ann)
    assert stranger.post("/undo", json={}).status_code == 403
    assert "already" in stranger.post("/join", json={"name": "Ann"}).json["error"]
    assert bob.post("/play", json={"word": "x"}).status_code == 403


def test_a_ticket_is_no_good_once_another_has_taken_the_name(path):
    app = create_app("roulette", path)
    first = seated(app, "Ann")
    do(first, "cash", leave=True)
    second = seated(app, "Ann")
    assert look(second)["ledger"] == [{"name": "Ann", "kind": "buy-in", "amount": "1000"}]
    assert refused(first, "buy") == "sit down first"
    assert first.post("/bet", json={"bet": "red", "amount": "5"}).status_code == 403


@pytest.mark.parametrize(
    "sent",
    [{"json": []}, {"json": {"bet": "red", "amount": 5}}, {"data": "bet=red&amount=5"}]
    + [{"json": {"bet": "red", "amount": amount}} for amount in ("-5", "1e9", "nan", "9" * 5000)],
)
def test_a_bad_request_is_refused_and_changes_nothing(path, sent):
    ann = seated(create_app("roulette", path), "Ann")
    reply = ann.post("/bet", **sent)
    assert 400 <= reply.status_code < 500
    assert reply.json["error"]
    assert "Ann: 1000 in hand" in news(ann)


def test_each_roll_can_be_verified_with_nothing_but_sha256(path):
    ann, promises = seated(create_app("craps", path), "Ann"), []
    for word in "abcde":
        promises.append(ann.get("/table").json["promise"])
        ann.post("/play", json={"word": word})
    for promise, word, proof in zip(promises, "abcde", ann.get("/proofs").json[::-1], strict=True):
        assert sha256(proof["secret"].encode()).hexdigest() == promise == proof["promise"]
        draw = int(sha256(f"{proof['secret']} {word}".encode()).hexdigest(), 16) % 36
        assert proof["event"] == f"{draw // 6 + 1}-{draw % 6 + 1}"


def test_no_bet_is_lost_when_many_come_at_once_or_the_server_starts_again(path):
    app = create_app("roulette", path)
    players = [seated(app, name) for name in "ABCD"]

    def bet(client):
        for _ in range(5):
            client.post("/bet", json={"bet": "red", "amount": "1"})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(bet, players))
    assert news(create_app("roulette", path).test_client()).count("995 in hand; red 5") == 4


def test_another_games_file_is_refused_at_the_start(path):
    create_app("craps", path)
    with pytest.raises(CasinoError, match="craps"):
        create_app("roulette", path)


# Money.


def test_a_player_who_leaves_keeps_her_chips_and_her_name(path):
    app = create_app("craps", path)
    ann = seated(app, "Ann")
    do(ann, "say", phrase="44 inside")
    do(ann, "leave")
    assert "already" in refused(app.test_client(), "join", name="Ann")
    do(ann, "rejoin")
    assert "Ann: 1000 in hand; no bets" in news(ann)


def test_a_player_who_leaves_may_join_again_under_either_name(path):
    ann = seated(create_app("roulette", path), "Ann")
    for name in "Ann", "Bea":
        do(ann, "leave")
        do(ann, "join", name=name)
        assert f"{name}: 1000 in hand" in news(ann)
    assert ledger(ann) == [
        ("Ann", "buy-in", 1000),
        ("Ann", "cash-out", 1000),
        ("Bea", "buy-in", 1000),
    ]


def test_a_cash_out_is_only_for_the_sum_that_was_shown(path):
    ann = seated(create_app("craps", path), "Ann")
    do(ann, "bet", bet="field", amount="10")
    assert "1,000" in refused(ann, "cash", leave=True, amount="990")
    assert "Ann: 990 in hand; field 10" in news(ann)


def test_a_contract_bet_is_still_paid_after_a_cash_out(path):
    ann = seated(create_app("craps", path), "Ann")
    do(ann, "bet", bet="pass", amount="10")
    throw(ann, path, "2-2")
    assert look(ann)["cash_value"] == "990"
    do(ann, "cash", leave=True)
    throw(ann, path, "1-3")
    do(ann, "cash")
    do(ann, "buy", amount="$2,500")
    assert [amount for _, _, amount in ledger(ann)] == [1000, 990, 20, 2500]
    assert "undone" in refused(ann, "undo")
    assert "Ann: 2500 in hand" in news(ann)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("game", "bets"),
    [("craps", ["pass", "come", "field", "buy 4", "dont pass"]), ("roulette", ["red", "17"])],
)
def test_no_order_of_actions_loses_a_chip(path, monkeypatch, game, bets, seed):
    random = Random(seed)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: random.randbytes(size).hex())
    app = create_app(game, path, wait=0)
    clients = [seated(app, "Ann"), seated(app, "Bob")]
    actions = ["join", "bet", "bet", "bet", "play", "play", "buy", "cash"]
    actions += ["leave", "rejoin", "undo", "down", "repeat", "pass", "say"]
    carried_out = set()
    house = 0
    for _ in range(100):
        action = random.choice(actions)
        body = {
            "name": random.choice(["Ann", "Bob", "Cy"]),
            "bet": random.choice(bets),
            "phrase": f"20 on {random.choice(bets)}",
            "word": "word",
            "leave": random.random() < 0.5,
        }
        if action != "cash":
            body["amount"] = random.choice(["20", "7.50", "1,000"])
        status = random.choice(clients).post(f"/{action}", json=body).status_code
        assert status < 500
        if status == 200:
            carried_out.add(action)

        [(snapshot,)] = query(path, "select snapshot from house")
        table = TABLES[game].loads(snapshot)
        totals = {"buy-in": 0, "cash-out": 0}
        for _, kind, amount in ledger(clients[0]):
            totals[kind] += amount
        on_the_table = sum(player.equity for player in table.players.values())
        assert totals["buy-in"] == totals["cash-out"] + on_the_table + table.house
        assert action == "play" or table.house == house
        house = table.house
        # Chips that no browser could reach would be as good as lost.
        assert set(table.players) <= {name for (name,) in query(path, "select name from seats")}
    assert carried_out >= {"join", "bet", "play", "cash", "leave"}


@pytest.mark.parametrize(("typed", "left"), [("$10", 990), ("1,000", 0), (" $ 1,000.00 ", 0)])
def test_an_amount_may_be_written_as_money(path, typed, left):
    ann = seated(create_app("roulette", path), "Ann")
    do(ann, "bet", bet="red", amount=typed)
    assert f"Ann: {left} in hand" in news(ann)


@pytest.mark.parametrize("typed", ["1,5", "10,00", "0,500"])
def test_a_comma_that_may_be_a_decimal_point_is_refused(path, typed):
    ann = seated(create_app("roulette", path), "Ann")
    assert typed in refused(ann, "bet", bet="red", amount=typed)


@pytest.mark.parametrize("game", TABLES)
def test_no_refusal_gives_advice_in_python(path, game):
    ann = seated(create_app(game, path), "Ann")
    messages = [refused(ann, action) for action in ("undo", "repeat", "bet", "say", "join")]
    for bet in "", "high dice", "place 2", "come 6", "pass odds", "voisins", "straight 000":
        messages.append(refused(ann, "bet", bet=bet, amount="5"))
        messages.append(refused(ann, "say", phrase=f"5 on {bet}"))
        messages.append(refused(ann, "down", bet=bet))
    for amount in "", "ten", "0.001", "-1", "2,000,000":
        messages.append(refused(ann, "buy", amount=amount))
    assert [each for each in messages if re.search(r"\w\(|\w=|\w_\w|None|Decimal", each)] == []


# Turns.


def test_requests_that_queue_for_one_roll_make_one_roll(path):
    app = create_app("craps", path)
    ann = seated(app, "Ann")

    def play(word):
        return ann.post("/play", json={"word": word, "number": 1}).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(play, "abcd")) == [200, 409, 409, 409]
    assert len(ann.get("/proofs").json) == 1
    assert "meant for roll 1" in refused(ann, "bet", bet="field", amount="5", number=1)


def test_only_the_shooter_passes_the_dice(path):
    app = create_app("craps", path)
    ann, bob = seated(app, "Ann"), seated(app, "Bob")
    assert "only the shooter" in refused(bob, "pass")
    do(ann, "pass")
    assert look(ann)["turn"]["shooter"] == "Bob"


@pytest.mark.parametrize(("wait", "seconds"), [(None, 30), (5, 5)])
def test_an_idle_shooter_loses_the_dice_after_the_wait(path, clock, wait, seconds):
    app = create_app("craps", path, wait=wait)
    ann, bob = seated(app, "Ann"), seated(app, "Bob")
    clock.now += 3
    do(ann, "bet", bet="pass", amount="10")
    clock.now += seconds - 1
    assert refused(bob, "play", word="w") == "Ann has the dice; you may take them in 1 s"
    clock.now += 1
    throw(bob, path, "2-2")
    assert look(ann)["turn"]["shooter"] == "Bob"


def test_a_spin_waits_for_its_notice_or_for_everyone(path, clock):
    app = create_app("roulette", path)
    ann, bob = seated(app, "Ann"), seated(app, "Bob")
    look(ann)
    look(bob)
    assert ann.post("/play", json={"word": "w", "number": 1}).json["wait"] == 10
    clock.now = 9
    assert look(bob)["turn"] == {"shooter": None, "seconds": 1, "ready": ["Ann"]}
    do(bob, "bet", bet="red", amount="5", number=1)
    clock.now = 10
    do(ann, "play", word="w", number=1)

    assert ann.post("/play", json={"word": "w", "number": 2}).status_code == 202
    do(bob, "play", word="w", number=2)
    assert len(ann.get("/proofs").json) == 2


def test_a_client_that_names_no_spin_gets_it_in_one_reply_after_the_notice(path, clock):
    app = create_app("roulette", path, wait=4)
    ann, bob = seated(app, "Ann"), seated(app, "Bob")
    look(bob)
    assert do(ann, "play", word="w") == {}
    assert clock.now == 4
    assert len(ann.get("/proofs").json) == 1


def test_a_result_is_kept_however_often_the_others_spin(path):
    app = create_app("roulette", path, wait=0)
    ann, bob = seated(app, "Ann"), seated(app, "Bob")
    do(bob, "bet", bet="17", amount="10")
    throw(ann, path, "17")
    for _ in range(25):
        do(ann, "play", word="w")
    [result] = look(bob)["results"]
    assert (result["number"], result["event"], result["net"]) == (1, "17", "350")
    assert look(ann)["results"] == []


# Files, rules and flags.


def test_two_tables_give_cookies_of_different_names(tmp_path):
    names = set()
    for file in "one", "two":
        reply = create_app("craps", tmp_path / file).test_client().get("/")
        names.add(reply.headers["Set-Cookie"].partition("=")[0])
    assert len(names) == 2


def test_an_upgrade_that_fails_leaves_the_file_as_it_was(path, monkeypatch):
    table = TABLES["craps"]()
    table.add_player("Ann", 1014)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("create table house (snapshot text, secret text)")
        db.execute("create table seats (name text primary key, ticket text)")
        db.execute("insert into house values (?, 'secret')", [table.dumps()])
        db.execute("insert into seats values ('Ann', 'ticket')")
    before = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(store, "UPGRADE", [*store.UPGRADE, "not a statement"])
        with pytest.raises(sqlite3.OperationalError):
            create_app("craps", path)
    assert path.read_bytes() == before
    assert ledger(create_app("craps", path).test_client()) == [("Ann", "brought forward", 1014)]


def test_a_table_keeps_the_rules_that_it_opened_with(path):
    create_app("roulette", path, rules="european")
    assert len(look(create_app("roulette", path).test_client())["ways"]) == 37
    with pytest.raises(CasinoError, match="other rules"):
        create_app("roulette", path, rules="american")


def test_rules_may_come_from_a_file(path, tmp_path):
    rules = tmp_path / "house.toml"
    rules.write_text('game = "craps"\nminimum = 25\n')
    ann = seated(create_app("craps", path, rules=str(rules)), "Ann")
    assert "at least 25" in refused(ann, "bet", bet="pass", amount="10")
    assert 'id="chip" value="25"' in ann.get("/").text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rules", "european"], "european"),
        (["--rules", "missing.toml"], "missing.toml"),
        (["--rules", "loaded.toml"], "take rolls_per_seven out"),
        (["--wait", "-1"], "from 0 to 3600"),
        (["--port", "70000"], "70000"),
        (["--save", "no/such/folder"], "cannot keep a table"),
        (["--save", "loaded.toml"], "not a database"),
    ],
)
def test_a_bad_flag_is_refused_and_leaves_no_file(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loaded.toml").write_text('game = "craps"\nrolls_per_seven = 7\n')
    monkeypatch.setattr("flask.Flask.run", lambda *_: pytest.fail("the server started"))
    monkeypatch.setattr("sys.argv", ["web_table.py", "craps", *options])
    with pytest.raises(SystemExit):
        main()
    assert cause in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["loaded.toml"]
