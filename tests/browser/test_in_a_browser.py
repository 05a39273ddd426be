"""The web table, served for real and played in headless Chromium: ``nox -s browser``."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from casino import craps, roulette

EXAMPLE = Path(__file__).parents[2] / "docs/examples/web_table.py"
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --window-size=1400,1200"
)
QUIET = "--disable-background-networking --disable-component-update --disable-dev-shm-usage"
# For each bet on the felt: what a click at the middle of its area would find.
HITS = """return [...document.querySelectorAll("[data-bet]")].map(area => {
  area.scrollIntoView({block: "center"});
  const box = area.getBoundingClientRect();
  const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return [area.dataset.bet, hit.closest("[data-bet]")?.dataset.bet]; })"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.fail(f"{names[0]} is not on the PATH: see the README")


class Guest:
    """One person, with a browser of her own."""

    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def wait(self, condition):
        stale = [StaleElementReferenceException]
        return WebDriverWait(self.browser, 30, 0.1, stale).until(lambda _: condition())

    def sees(self, selector, text):
        self.wait(lambda: text in self.find(selector).text)

    def sit(self, port, name):
        self.browser.get(f"http://127.0.0.1:{port}")
        self.find("#join input").send_keys(name, Keys.ENTER)
        self.sees("#news", name)
        self.wait(lambda: not self.find("#join").is_displayed())

    def click_on(self, bet):
        area = f'[data-bet="{bet}"]'
        self.wait(lambda: ActionChains(self.browser).click(self.find(area)).perform() or True)


@pytest.fixture(scope="module")
def guests():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    # Chromium will not start as root with its sandbox.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in [*FLAGS.split(), *QUIET.split(), *as_root]:
        options.add_argument(flag)
    with ExitStack() as stack:
        services = [webdriver.ChromeService(program("chromedriver")) for _ in range(2)]
        yield [Guest(stack.enter_context(webdriver.Chrome(options, each))) for each in services]


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


@contextmanager
def serving(game, port, folder):
    command = [sys.executable, EXAMPLE, game, "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with socket.socket() as caller:
                    if server.poll() is not None or not caller.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield
        finally:
            # No chance to tidy up, as in a power cut.
            server.kill()


def test_two_play_craps_and_every_chip_survives_a_restart(guests, port, tmp_path):
    ann, bob = guests
    with serving("craps", port, tmp_path):
        ann.sit(port, "Ann")
        bob.sit(port, "<b>Bob</b>")
        ann.click_on("pass")
        bob.sees("#news", "Ann: 990 in hand; pass 10")
        bob.find("#say [name=phrase]").send_keys("44 inside", Keys.ENTER)
        ann.sees("#news", "<b>Bob</b>: 956 in hand; place 5 10")
        assert not ann.browser.find_elements("css selector", "b")

        bob.find("#play").click()
        bob.sees("#error", "Ann has the dice")
        ann.find("#play").click()
        for guest in guests:
            guest.sees("#proof", "number 1 is verified")
        before = ann.find("#news").text

    with serving("craps", port, tmp_path):
        ann.browser.refresh()
        ann.sees("#news", before)
        ann.click_on("field")
        ann.sees("#news", "field 10")


def test_a_split_is_bet_by_a_click_and_a_spin_is_verified(guests, port, tmp_path):
    ann = guests[0]
    with serving("roulette", port, tmp_path):
        ann.sit(port, "Ann")
        ann.click_on("split 17-20")
        ann.sees("#news", "split 17-20 10")
        ann.find("#play").click()
        ann.sees("#proof", "number 1 is verified")
        won = ann.find("#news").text.partition("Spin 1: ")[2].split()[0] in ("17", "20")
        ann.sees("#news", f"Ann: {1170 if won else 990} in hand")


def test_the_page_notices_a_house_that_breaks_its_promise(guests, port, tmp_path):
    ann = guests[0]
    with serving("roulette", port, tmp_path):
        ann.sit(port, "Ann")
        ann.browser.execute_script("promised[1] = 'another'")
        ann.find("#play").click()
        ann.sees("#proof", "NOT AS PROMISED")


@pytest.mark.parametrize("game", [craps.Game(), roulette.Game()], ids=lambda game: game.name)
def test_a_click_at_the_middle_of_an_area_finds_its_bet(guests, port, tmp_path, game):
    ann = guests[0]
    with serving(game.name, port, tmp_path):
        ann.sit(port, "Ann")
        hits = ann.browser.execute_script(HITS)
    assert {bet for bet, _ in hits} >= {n for n, bet in game.bets.items() if bet.placed_as == n}
    assert [pair for pair in hits if pair[0] != pair[1]] == []
