"""What a release saved opens whole, plays on as it did there, and can be saved again."""

import json
import pickle
from zipfile import ZipFile

from casino import craps, roulette

from .playing import again, play_on, reloaded
from .records import differences, each_pinned
from .samples import code_for, games, table_class


def stored(release, name, file="saved.zip"):
    with ZipFile(release / file) as archive:
        return archive.read(name)


def game_class(name):
    return craps.Game if "crap" in name else roulette.Game


@each_pinned("saved.json.gz")
def test_a_pickle_plays_on(release, name, pinned):
    thing = pickle.loads(stored(release, f"{name}.pickle"))
    copies = {"as loaded": thing, "pickled again": again(thing)}
    if name.startswith("table/"):
        copies["through a snapshot"] = reloaded(thing, name)
    for how, each in copies.items():
        assert not list(differences(pinned, play_on(name, each))), how


@each_pinned("saved.json.gz", lambda name: name.startswith("table/"))
def test_a_snapshot_plays_on(release, name, pinned):
    text = stored(release, f"{name}.json").decode()
    strategies = pickle.loads(stored(release, f"{name}.strategies.pickle"))
    kind = table_class(json.loads(text)["game"])
    table = kind.loads(text, strategies=strategies, **code_for(name))
    for how, each in {"as loaded": table, "saved again": reloaded(table, name)}.items():
        assert not list(differences(pinned, play_on(name, each))), how


@each_pinned("saved.json.gz", lambda name: name.startswith("game/"))
def test_a_pickled_game_is_the_game_made_today(release, name, pinned):
    assert pickle.loads(stored(release, f"{name}.pickle")) in {games()[name.removeprefix("game/")]}


@each_pinned("saved.json.gz", lambda name: name.startswith("game/") and not code_for(name))
def test_a_rules_file_gives_the_same_house(release, name, pinned):
    game = game_class(name).from_toml(stored(release, f"{name}.toml").decode())
    assert not list(differences(pinned, play_on(name, game)))
    assert game_class(name).from_toml(game.to_toml()) == game


@each_pinned("presets.json")
def test_a_preset_is_the_same_house(release, name, pinned):
    assert not list(differences(pinned, game_class(name).preset(name.partition("/")[2])))
