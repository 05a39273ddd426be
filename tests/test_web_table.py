"""The web table's server, without a browser."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
from web_table import create_app

from casino.core import CasinoError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.sqlite"


def seated(app, name):
    client = app.test_client()
    assert client.post("/join", json={"name": name}).status_code == 200
    return client


def news(client):
    return client.get("/table").json["news"]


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
    first.post("/leave", json={})
    seated(app, "Ann")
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
        assert sha256(proof["secret"].encode()).hexdigest() == promise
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
