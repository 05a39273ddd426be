import copy
import json
import pickle
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from casino import craps, roulette, svg
from casino.core import BadValue
from casino.core._saving.digests import digest

RELEASES = Path(__file__).parents[1] / "release"
SVG = "{http://www.w3.org/2000/svg}"
COPIES = {
    "itself": lambda table: table,
    "snapshot": lambda table: roulette.Table.loads(table.dumps()),
    "pickle": lambda table: pickle.loads(pickle.dumps(table)),
    "copy": lambda table: table.copy(),
    "deepcopy": copy.deepcopy,
}


def stakes(table):
    return ElementTree.fromstring(svg.felt(table)).findall(".//*[@data-chips]")


def colours(table):
    """The colour of each player's chips: the body of a chip is drawn just after its edge."""
    return {each.get("data-player"): each[1].get("fill") for each in stakes(table)}


def seat(table, *names):
    for name in names:
        table.add_player(name, 100).bet("red", 1)
    return table


def with_seats(table, **change):
    """The table from a snapshot whose seats are changed or left out, with a checksum to match."""
    body = json.loads(table.dumps())
    del body["checksum"], body["seats"]
    body |= change
    return roulette.Table.loads(json.dumps(body | {"checksum": digest(body)}))


@pytest.mark.parametrize("how", COPIES)
def test_a_player_keeps_her_colour_and_a_newcomer_takes_a_free_one(how):
    table = seat(roulette.Table(seed=1), "Ann", "Bob", "Cy")
    before = colours(table)
    assert len(set(before.values())) == 3
    table.players["Ann"].leave()

    table = COPIES[how](table)
    assert colours(table) == {"Bob": before["Bob"], "Cy": before["Cy"]}
    seat(table, "Di")
    assert colours(table) == {"Bob": before["Bob"], "Cy": before["Cy"], "Di": before["Ann"]}


def test_a_player_who_comes_back_does_not_share_a_colour():
    table = seat(roulette.Table(), "Ann", "Bob")
    ann = table.players["Ann"]
    ann.leave()
    seat(table, "Cy")
    ann.rejoin()
    ann.bet("red", 1)
    assert len(set(colours(table).values())) == 3


def test_a_player_who_sits_out_keeps_her_colour():
    table = seat(roulette.Table(), "Ann", "Bob")
    before = colours(table)
    ann = table.players["Ann"]
    ann.sit_out()
    seat(table, "Cy")
    ann.rejoin()
    ann.bet("red", 1)
    assert before.items() < colours(table).items()


def test_a_copys_seats_are_its_own():
    table = seat(roulette.Table(), "Ann", "Bob")
    before = colours(table)
    twin = table.copy()
    twin.players["Ann"].leave()
    assert list(colours(twin)) == ["Bob"]
    assert colours(table) == before


@pytest.mark.parametrize("how", COPIES)
def test_in_a_crowd_32_colours_differ_and_none_changes(how):
    table = seat(roulette.Table(seed=1), *(f"P{n}" for n in range(40)))
    before = colours(table)
    assert len({before[f"P{n}"] for n in range(32)}) == 32
    table.players["P0"].leave()
    del before["P0"]
    assert colours(COPIES[how](table)) == before


def test_a_snapshot_without_seats_colours_the_players_in_order():
    table = seat(roulette.Table(), "Ann", "Bob", "Cy")
    table.players["Ann"].leave()
    assert colours(with_seats(table)) == colours(seat(roulette.Table(), "Bob", "Cy"))


@pytest.mark.parametrize("release", ["c3333a7", "2bd47fc"])
def test_a_releases_pickle_numbers_the_seats_in_order(release):
    with ZipFile(RELEASES / release / "saved.zip") as archive:
        table = pickle.loads(archive.read("table/craps.pickle"))
    table.add_player("Newcomer", 100)
    seats = json.loads(table.dumps())["seats"]
    assert len(seats) > 1
    assert seats == {name: number for number, name in enumerate(table.players)}


@pytest.mark.parametrize(
    ("seats", "said"),
    [
        ({"Ann": 0, "Bob": 0}, "two players have one seat"),
        ({"Ann": 32}, "from 0 to 31"),
        ({"Ann": "first"}, "a seat number"),
        ({"Zoe": 0}, "not a player"),
        ([0, 1], "damaged"),
    ],
)
def test_a_snapshots_wrong_seats_are_refused(seats, said):
    table = seat(roulette.Table(), "Ann", "Bob")
    with pytest.raises(BadValue, match=said):
        with_seats(table, seats=seats)


@pytest.mark.parametrize(
    ("bet", "amount", "shown"),
    [
        ("red", 1000, "1000"),
        ("dozen 1", 1_234_567, "1,234,567"),
        ("17", 1_239_999, "1.23M"),
        ("17", 999_999_999, "999M"),
        ("17", 10**15, "1e15"),
    ],
)
def test_a_long_amount_is_rounded_down_only_where_it_would_be_too_small(bet, amount, shown):
    table = roulette.Table()
    table.add_player("Ann", amount).bet(bet, amount)
    (stake,) = stakes(table)
    figure = stake.find(f"{SVG}text")
    assert figure.text == shown
    assert float(figure.get("font-size")) >= 12
    assert f"Ann: {amount}" in svg.felt(table)


def test_a_long_name_is_cut_short_and_not_made_small():
    table = craps.Table()
    table.add_player("Ann", 1)
    table.add_player("W" * 100, 1)
    *_, short, long = ElementTree.fromstring(svg.felt(table)).iter(f"{SVG}text")
    assert short.text == "Ann"
    assert long.text.endswith("WWW…")
    assert long.get("font-size") == short.get("font-size")
