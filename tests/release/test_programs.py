"""The files that a release's programs wrote open in today's, and play on as they did there."""

import runpy
from pathlib import Path

import pytest
import web_table
from flask import Flask

from . import saved_games, web
from .records import differences, each_pinned
from .test_saved import stored


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def web_file(release, game):
    return stored(release, f"web/{game}.sqlite", "programs.zip")


@each_pinned("saved-games.json")
def test_casino_play_resumes_a_saved_game(release, name, pinned):
    data = stored(release, f"play/{name}.json", "programs.zip")
    assert not list(differences(pinned, saved_games.resume(name, data)))


@each_pinned("web-table.json")
def test_the_web_table_plays_on(release, name, pinned):
    seen = web.resume(name, web_file(release, name), pinned["cookies"])
    assert not list(differences(pinned["seen"], seen))


@each_pinned("web-table.json")
def test_the_web_table_keeps_its_promise_for_a_later_event(release, name, pinned):
    ann, bob, cy = web.reopen(name, web_file(release, name), pinned["cookies"]).values()
    # With the others gone, she keeps the dice whatever she rolls.
    bob.post("/leave", json={})
    cy.post("/leave", json={})
    for word in ("one", "two"):
        before = ann.get("/table").json
        assert ann.post("/play", json={"word": word}).status_code == 200
        proof = ann.get("/table").json["proof"]
        draw = int(web.digest(f"{proof['secret']} {word}"), 16) % len(before["ways"])
        assert web.digest(proof["secret"]) == before["promise"]
        assert proof["event"] == before["ways"][draw]


@each_pinned("web-table.json")
def test_the_web_table_gives_no_seat_for_another_cookie(release, name, pinned):
    cookies = {"Ann": {key: value[::-1] for key, value in pinned["cookies"]["Ann"].items()}}
    stranger = web.reopen(name, web_file(release, name), cookies)["Ann"]
    assert not stranger.get("/table").json["me"]
    assert stranger.post("/undo", json={}).status_code == 403


@each_pinned("web-table.json")
@pytest.mark.parametrize("options", [[], ["--save", "kept.sqlite", "--port", "8123"]])
def test_the_web_table_is_launched_on_its_file(release, name, pinned, options, monkeypatch):
    Path("kept.sqlite" if options else f"{name}.sqlite").write_bytes(web_file(release, name))
    launched = []
    # The app is caught as it starts, so that no port is opened.
    monkeypatch.setattr(Flask, "run", lambda app, *_, **__: launched.append(app))
    monkeypatch.setattr("sys.argv", ["web_table.py", name, *options])
    runpy.run_path(web_table.__file__, run_name="__main__")
    (app,) = launched
    assert web.clients_of(app, pinned["cookies"])["Bob"].get("/table").json["me"] == "Bob"
