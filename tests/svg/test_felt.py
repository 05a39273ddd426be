import doctest
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import attrs
import pytest
from chuck_a_luck import ChuckALuck

from casino import core, craps, roulette, svg
from casino.core import Area, BadValue, Felt
from casino.core.felt import felt_of

DOCS = Path(__file__).parents[2] / "docs"
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "<script>\"a\" & 'b'</script>"


def extra(name):
    return core.OutcomeBet(name, craps.Game().bet("any 7").outcome)


class Pair(core.RandomEvent):
    """Two balls, and no colour."""


@attrs.frozen(kw_only=True)
class DoubleBall(roulette.Game):
    def make_events(self):
        bins = list(roulette.Game.make_events(self))
        pairs = pairwise(bins)
        return [Pair(one | other, name=f"{one}+{other}") for one, other in pairs]

    def event(self, which):
        return core.Game.event(self, which)


GAMES = [
    craps.Game(),
    craps.Game(crapless=True),
    craps.Game(bar=2, excluded=["field", "come", "place 6", "hop 1-2"]),
    craps.Game(extra_bets=[extra(f"mine {n}") for n in range(20)]),
    *(roulette.Game(wheel=wheel) for wheel in ("american", "european", "triple zero")),
    roulette.Game(wheel="european", zero_rule="en prison", excluded=["17", "red", "tiers"]),
    DoubleBall(),
    ChuckALuck(),
]


def having(picture, attribute):
    return ElementTree.fromstring(picture).findall(f".//*[@{attribute}]")


def values(picture, attribute):
    return [each.get(attribute) for each in having(picture, attribute)]


def words(picture):
    return [each.text for each in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def areas(game):
    return [area for area in felt_of(game, game.first_state, None).areas if area.bet]


def covers(area, x, y):
    return area.x <= x <= area.x + area.width and area.y <= y <= area.y + area.height


def chips(picture):
    """Each stake's lettering, and where it lies."""
    return {
        (each.get("data-player"), each.get("data-chips")): (
            [text.text for text in each.iter(f"{SVG}text")],
            [float(each.find(f"{SVG}text").get(axis)) for axis in "xy"],
        )
        for each in having(picture, "data-chips")
    }


@pytest.mark.parametrize("game", GAMES)
def test_the_bets_on_offer_and_no_others_have_areas_with_titles(game):
    table = core.Table(game, seed=1)
    table.play()
    picture = svg.felt(table)
    assert set(values(picture, "data-bet")) == set(game.bets)
    assert all(each.find(f"{SVG}title").text for each in having(picture, "data-bet"))
    assert ElementTree.fromstring(picture).get("pointer-events") == "none"
    assert all(each.get("data-bet") for each in having(picture, "pointer-events"))


@pytest.mark.parametrize("game", GAMES)
def test_no_area_covers_the_middle_of_another(game):
    # A split's middle is on the very edge of its numbers, so it must lie over them.
    for under, over in combinations(areas(game), 2):
        assert not covers(over, *under.middle), (over.bet, under.bet)
        x, y = over.middle
        inside = 0 < x - under.x < under.width and 0 < y - under.y < under.height
        assert not inside, (under.bet, over.bet)


@pytest.mark.parametrize("wheel", ["american", "european", "triple zero"])
def test_a_chip_on_a_line_touches_just_the_numbers_of_its_bet(wheel):
    game = roulette.Game(wheel=wheel)
    straights = [area for area in areas(game) if area.bet.startswith("straight")]
    for area in areas(game):
        touched = {each.label for each in straights if covers(each, *area.middle)}
        bet = game.bet(area.bet)
        if bet.family in ("split", "corner", "trio"):
            assert touched == set(bet.numbers), bet.name
        elif bet.family in ("street", "line"):
            assert touched == set(bet.numbers[::3]), bet.name


def test_the_cloth_says_what_the_house_pays():
    usual = words(svg.felt(craps.Table()))
    house = craps.Game(bar=2, payouts={"field 12": 3, "any craps": "15:2"})
    changed = words(svg.felt(craps.Table(house)))
    assert {"PAYS TRIPLE", "15 to 2", "DON'T PASS BAR 2"} <= set(changed) - set(usual)
    mean = roulette.Game(payouts={"straight": 34})
    assert "STRAIGHT 34 TO 1" in svg.felt(roulette.Table(mean))


def test_chips_the_puck_and_the_dice_follow_the_play():
    table = craps.Table()
    ann = table.add_player("Ann", 100)
    assert values(svg.felt(table), "data-shows") == ["OFF"]
    table.roll(2, 2)
    ann.bet("come", 10)
    table.roll(5, 4)
    assert values(svg.felt(table), "data-shows") == ["ON", "5-4"]
    ann.bet("come odds 9", 20)
    table.roll(1, 3)
    drawn = chips(svg.felt(table))
    assert {bet: lettering for (_, bet), (lettering, _) in drawn.items()} == {
        "come 9": ["10"],
        "come odds 9": ["20", "OFF"],
    }
    homes = {area.bet: area for area in areas(table.game)}
    assert all(covers(homes[bet], *point) for (_, bet), (_, point) in drawn.items())


@pytest.mark.parametrize("crapless", [False, True])
def test_the_puck_lies_on_the_point(crapless):
    game = craps.Game(crapless=crapless)
    for point in game.points:
        drawn = game.make_felt(craps.State(point), None).areas
        (puck,) = (area for area in drawn if area.shape == "puck")
        assert covers(next(area for area in drawn if area.bet == f"place {point}"), *puck.middle)


def test_players_are_told_apart_and_the_viewer_is_on_top():
    table = roulette.Table()
    for seat in range(12):
        table.add_player(f"P{seat}", 10).bet("17", 1)
    picture = svg.felt(table, "P3")
    assert values(picture, "data-player")[-1] == "P3"
    assert picture == svg.felt(table, table.players["P3"]) != svg.felt(table)
    assert len({tuple(point) for _, point in chips(picture).values()}) == 12
    assert len({each[1].get("fill") for each in having(svg.felt(table), "data-chips")}) == 12


def test_names_stay_text():
    table = craps.Table(craps.Game(extra_bets=[extra(HOSTILE), extra("bell\a")]))
    table.add_player(HOSTILE, 10).bet(HOSTILE, 1)
    picture = svg.felt(table)
    assert "<script" not in picture.lower()
    assert list(chips(picture)) == [(HOSTILE, HOSTILE)]


def test_pictures_can_share_a_page_and_show_in_a_notebook():
    for picture in svg.felt(craps.Table()), svg.wheel(roulette.Game(), 0):
        root = ElementTree.fromstring(picture._repr_svg_())
        assert root.get("viewBox")
        assert not [each for each in root.iter() if {"id", "class", "style"} & set(each.attrib)]
        assert root.find(f".//{SVG}style") is None


def test_the_wheel_has_its_pockets_in_order_and_the_ball_in_one():
    picture = svg.wheel(roulette.Game(), "00")
    pockets = values(picture, "data-pocket")
    assert (pockets[:4], pockets[19], len(pockets)) == (["0", "28", "9", "26"], "00", 38)
    assert values(picture, "data-ball") == ["00"]
    assert values(svg.wheel(roulette.Game()), "data-ball") == []


def test_two_balls_get_two_markers():
    table = core.Table(DoubleBall())
    event = table.play("28+9").event
    assert values(svg.felt(table), "data-shows") == ["28", "9"]
    assert values(svg.wheel(table.game, event), "data-ball") == ["28", "9"]


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: svg.felt(craps.Game()), "draws a table"),
        (lambda: svg.felt(craps.Table(), "Zoe"), "'Zoe' is not a player"),
        (lambda: svg.felt(craps.Table(), craps.Table().add_player("Zoe", 1)), "not a player"),
        (lambda: svg.wheel(craps.Game()), "craps has no wheel"),
        (lambda: svg.wheel(roulette.Table()), "must be a Game"),
        (lambda: svg.wheel(roulette.Game(wheel="european"), "00"), "no pocket '00'"),
        (lambda: Area("big", 0, 0, 0, 10), "above 0"),
        (lambda: Area("big", 0, 0, 10, 10, shape="star"), "shape"),
        (lambda: Area("big", 0, 0, 10, 10, dice=[7]), "from 1 to 6"),
        (lambda: Felt([Area("big", 0, 0, 10, 10)]), "each row"),
    ],
)
def test_a_mistake_is_named(mistake, said):
    with pytest.raises(BadValue, match=said):
        mistake()


def test_the_readmes_picture_is_what_the_how_to_draws(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    doctest.testfile(str(DOCS / "howto/draw.rst"), False, optionflags=doctest.ELLIPSIS)
    drawn, kept = (
        path.read_text(encoding="utf-8") for path in (Path("felt.svg"), DOCS / "felt.svg")
    )
    assert drawn.splitlines() == kept.splitlines(), f"copy {tmp_path / 'felt.svg'} to docs/"


@pytest.mark.parametrize("game", GAMES)
def test_a_players_areas_are_named_buttons_and_a_spectators_are_not(game):
    table = core.Table(game)
    picture = svg.felt(table, table.add_player("Ann", 100))
    assert ElementTree.fromstring(picture).get("role") == "group"
    for area in having(picture, "data-bet"):
        assert (area.get("tabindex"), area.get("role")) == ("0", "button")
        assert area.get("aria-label")
    assert not having(svg.felt(table), "tabindex")


def test_a_button_tells_her_own_stake_and_whether_she_can_use_it():
    table = craps.Table()
    ann = table.add_player("Ann", 100)
    ann.bet({"dont pass": 10, "place 6": 12})
    table.add_player("Bob", 100).bet("field", 5)

    def button(bet):
        area = ElementTree.fromstring(svg.felt(table, ann)).find(f".//*[@data-bet='{bet}']")
        return area.get("aria-label").lower(), area.get("aria-disabled")

    assert button("place 6") == ("place 6, your stake 12 (off)", None)
    assert button("field") == ("field", None)
    assert button("come") == ("come", "true")
    table.roll(2, 2)
    assert button("come") == ("come", None)
    assert button("pass")[1] == "true"
    # She cannot add to it, but she can take it down.
    assert button("dont pass")[1] is None
