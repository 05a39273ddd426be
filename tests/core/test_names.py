import pickle
from xml.etree import ElementTree

import pytest

from casino import craps, svg
from casino._report.render import escape_controls
from casino.core import BadValue

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
REAL = [
    "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
    "山田\u3000太郎",
    "Ann\u00a0Lee",
    "\U0001f469\u200d\u2764\ufe0f\u200d\U0001f468",
    f"Ann {SCOTLAND}",
    "\U0001fa77",
]


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_a_real_name_is_seated_saved_and_shown_as_it_is(name):
    table = craps.Table()
    table.add_player(name, 100).bet("field", 5)
    assert f">{name}<" in svg.felt(table)
    assert name in escape_controls(str(table.roll(1, 2)))
    assert list(craps.Table.loads(table.dumps()).players) == [name]


@pytest.mark.parametrize(
    "character", "\x00\t\x1b\x7f\x85\u2028\u2029\u202a\u202e\u2066\u2069\ud800\U000e0041", ids=ascii
)
def test_controls_and_changes_of_direction_are_refused(character):
    with pytest.raises(BadValue, match=f"U\\+{ord(character):04X}"):
        craps.Table().add_player(f"Ann{character}Lee", 100)


@pytest.mark.parametrize("name", ["\u3000", "\u200c", "\u00a0\u200d\ufe0f"], ids=ascii)
def test_a_name_must_show_something(name):
    with pytest.raises(BadValue, match="name"):
        craps.Table().add_player(name, 100)


@pytest.mark.parametrize(
    "name", ["Zoé Li ", "Zoé  Li", "Zoé\u00a0Li", "Zoe\u0301 Li", "Z\u200doé Li"], ids=ascii
)
def test_a_lookalike_is_seated_with_one_warning(name):
    table = craps.Table()
    table.add_player("Zoé Li", 100)
    table = pickle.loads(pickle.dumps(table))
    with pytest.warns(RuntimeWarning, match="looks like"):
        table.add_player(name, 100)
    assert list(craps.Table.loads(table.dumps()).players) == ["Zoé Li", name]


def test_a_player_who_has_gone_has_no_lookalike():
    table = craps.Table()
    table.add_player("Bob", 100)
    table.add_player("Ann", 100).leave()
    table.add_player("Ann ", 100)
    assert list(table.players) == ["Bob", "Ann "]


def test_a_notebook_shows_the_felt():
    table = craps.Table()
    table.add_player("Ann", 100).bet("field", 5)
    picture = ElementTree.fromstring(table._repr_svg_())
    assert picture.find(".//*[@data-chips='field']").get("data-player") == "Ann"
