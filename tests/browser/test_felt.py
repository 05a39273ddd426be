"""Crowded felts, measured in headless Chromium with real fonts: ``nox -s browser``."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from selenium import webdriver

from casino import craps, roulette, svg

HOW_TO = Path(__file__).parents[2] / "docs/howto/draw.rst"
NAMES = ["Ann", "W" * 100, "山田太郎" * 10, "Ж" * 60]
# What is drawn, as [kind, name, left, top, right, bottom], at one pixel to a unit.
MEASURE = """
const picture = document.querySelector("svg");
picture.style.width = picture.viewBox.baseVal.width + "px";
const measure = (kind, selector, name) => [...picture.querySelectorAll(selector)].map(each => {
  const box = each.getBoundingClientRect();
  return [kind, name(each), box.left, box.top, box.right, box.bottom];
});
return [
  ...measure("cloth", ":scope > rect:nth-of-type(5)", each => ""),
  ...measure("area", "[data-bet]", each => each.dataset.bet),
  ...measure("words", "text:not([data-chips] *, [data-marker] *)", each => each.textContent),
  ...measure("piece", "[data-chips]", each => each.dataset.chips),
  ...measure("piece", "[data-marker]:not([data-marker=dolly])", each => each.dataset.marker),
];"""
# Text is measured to whole pixels.
SLACK = 1.5


@pytest.fixture
def browser(ann):
    return ann.browser


def bet_everywhere(table):
    """The first player makes every bet that she can, the second makes every second, and so on."""
    for step, player in enumerate(table.players.values(), start=1):
        for bet in list(player.legal_bets())[::step]:
            for limits in player.legal_bets(bet).values():
                player.bet(bet, player.fit(bet, 1_234_560 if step == 3 else 30) or limits[0])


def crowded(table, *events):
    for name in NAMES:
        table.add_player(name, 10**10)
    for event in events:
        bet_everywhere(table)
        table.play(event)
    bet_everywhere(table)
    return svg.felt(table, "Ann")


def show(browser, picture, font=None):
    browser.get("about:blank")
    style = f"<style>text {{ font-family: '{font}' }}</style>" if font else ""
    browser.execute_script("document.body.innerHTML = arguments[0]", style + picture)


def overlap(one, other):
    across = min(one[2], other[2]) - max(one[0], other[0])
    down = min(one[3], other[3]) - max(one[1], other[1])
    return min(across, down) > SLACK


def holds(outer, inner):
    margins = [inner[0] - outer[0], inner[1] - outer[1], outer[2] - inner[2], outer[3] - inner[3]]
    return min(margins) > -SLACK


@pytest.mark.parametrize(
    "draw",
    [
        lambda: svg.felt(craps.Table()),
        lambda: crowded(craps.Table(), "2-2", "4-5", "3-3", "1-3"),
        lambda: crowded(craps.Table(), "3-3", "4-5"),
        lambda: crowded(craps.Table(craps.Game(crapless=True)), "5-6", "4-5"),
        lambda: crowded(roulette.Table(), "17"),
        lambda: crowded(roulette.Table(roulette.Game(wheel="european", zero_rule="en prison")), 0),
    ],
)
def test_lettering_fits_its_box_and_nothing_hides_it(browser, draw):
    picture = draw()
    for font in (None, "DejaVu Sans", "DejaVu Serif"):
        show(browser, picture, font)
        found = {"cloth": [], "area": [], "words": [], "piece": []}
        for kind, name, *box in browser.execute_script(MEASURE):
            found[kind].append((name, box))
        ((_, cloth),) = found["cloth"]
        assert len(found["words"]) > 50

        for words, box in found["words"]:
            assert holds(cloth, box), (font, words)
            x = (box[0] + box[2]) / 2
            y = (box[1] + box[3]) / 2
            under = [area for _, area in found["area"] if holds(area, [x, y, x, y])]
            assert not under or any(holds(area, box) for area in under), (font, words)
        for (one, box), (other, other_box) in combinations(found["words"] + found["piece"], 2):
            assert not overlap(box, other_box), (font, one, other)


def test_the_tab_key_reaches_a_named_button_and_rings_it(browser):
    table = craps.Table()
    show(browser, svg.felt(table, table.add_player("Ann", 100)))
    before = browser.get_screenshot_as_png()
    webdriver.ActionChains(browser).send_keys(webdriver.Keys.TAB).perform()
    focused = browser.switch_to.active_element
    assert (focused.aria_role, focused.accessible_name) == ("button", "Place 4")
    assert browser.get_screenshot_as_png() != before


def test_the_how_tos_scripts_take_a_key_and_a_click_through_a_chip(browser):
    table = craps.Table()
    table.add_player("Ann", 100).bet("field", 5)
    show(browser, svg.felt(table, "Ann"))
    browser.execute_script("window.heard = []; console.log = bet => heard.push(bet)")
    how_to = HOW_TO.read_text(encoding="utf-8")
    for script in re.findall(r"javascript\n\n((?:   .*\n)+)", how_to):
        browser.execute_script(script)
    chip = browser.find_element("css selector", "[data-chips]")
    keys = webdriver.Keys.TAB, webdriver.Keys.ENTER
    webdriver.ActionChains(browser).send_keys(*keys).click(chip).perform()
    assert browser.execute_script("return heard") == ["place 4", "field"]
