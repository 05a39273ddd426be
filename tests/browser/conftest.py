"""Two people with a browser each, and the web table served for real."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

EXAMPLE = Path(__file__).parents[2] / "docs/examples/web_table.py"
FLAGS = [
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# The middle of an element, if that is on the screen and a click there would find the element.
MIDDLE = """const element = arguments[0], box = element.getBoundingClientRect();
const x = box.x + box.width / 2, y = box.y + box.height / 2;
return element.contains(document.elementFromPoint(x, y)) ? {x, y} : null;"""
IN_VIEW = """const box = arguments[0].getBoundingClientRect();
return box.height > 0 && box.top >= 0 && box.left >= 0
  && box.bottom <= innerHeight && box.right <= innerWidth;"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.fail(f"{names[0]} is not on the PATH: see the README")


class Guest:
    """One person, with a browser of her own."""

    def __init__(self, browser):
        self.browser = browser
        self.on_phone = False

    def use(self, *, phone):
        """Take up a phone, or a 1366x768 laptop less the browser's own bars."""
        self.on_phone = phone
        width, height = (390, 664) if phone else (1366, 650)
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def value(self, selector):
        return self.find(selector).get_property("value")

    def in_view(self, selector):
        return self.browser.execute_script(IN_VIEW, self.find(selector))

    def wait(self, condition, failure=""):
        passing = [NoSuchElementException, StaleElementReferenceException]
        return WebDriverWait(self.browser, 20, 0.05, passing).until(lambda _: condition(), failure)

    def sees(self, selector, text):
        self.wait(lambda: text in self.text(selector), f"{selector} never said {text!r}")

    def has(self, chips):
        self.wait(lambda: self.text("#bankroll") == f"{chips:,}", f"she never had {chips}")

    def sit(self, server, name):
        self.browser.get(server.address)
        self.wait(self.find("#name").is_displayed)
        self.find("#name").send_keys(name, Keys.ENTER)
        self.has(1000)

    def middle(self, selector):
        """Where an element is, after scrolling to it if need be."""
        self.wait(lambda: self.find(selector).is_displayed(), f"{selector} never appeared")
        element = self.find(selector)
        if point := self.browser.execute_script(MIDDLE, element):
            return point
        scroll = "arguments[0].scrollIntoView({block: 'center', inline: 'center'})"
        self.browser.execute_script(scroll, element)
        return self.browser.execute_script(MIDDLE, element) or pytest.fail(f"{selector} is covered")

    def mouse(self, kind, point, count=1):
        event = {"type": kind, "button": "left", "clickCount": count}
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event | point)

    def press(self, selector, times=1):
        """Tap or click. Several clicks are a double click, or a triple."""
        point = self.middle(selector)
        for count in range(1, times + 1):
            if self.on_phone:
                for kind, points in ("touchStart", [point]), ("touchEnd", []):
                    touch = {"type": kind, "touchPoints": points}
                    self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
            else:
                self.mouse("mousePressed", point, count)
                self.mouse("mouseReleased", point, count)

    def bet(self, name):
        self.press(f'[data-bet="{name}"]')

    def say(self, phrase):
        self.find("#phrase").clear()
        self.find("#phrase").send_keys(phrase, Keys.ENTER)

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def may_play(self):
        return self.find("#play").get_attribute("aria-disabled") == "false"


class Server:
    """The example's own command, on a spare port."""

    def __init__(self, folder, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        self.file = folder / f"{self.port}.sqlite"
        options = ["--port", str(self.port), "--save", self.file]
        self.command = [sys.executable, EXAMPLE, *arguments, *options]

    def start(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.DEVNULL)
        for _ in range(600):
            assert self.process.poll() is None, "the server did not start"
            with socket.socket() as caller:
                if not caller.connect_ex(("127.0.0.1", self.port)):
                    return
            time.sleep(0.05)
        pytest.fail("the server never listened")

    def kill(self):
        """End it with no chance to tidy up, as in a power cut."""
        self.process.kill()
        self.process.wait()

    def hang(self):
        self.process.send_signal(signal.SIGSTOP)

    def wake(self):
        self.process.send_signal(signal.SIGCONT)


@pytest.fixture(scope="session")
def browsers():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    for flag in FLAGS:
        options.add_argument(flag)
    # Chromium will not start as root with its sandbox.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with ExitStack() as stack:
        services = [webdriver.ChromeService(program("chromedriver")) for _ in range(2)]
        yield [stack.enter_context(webdriver.Chrome(options, each)) for each in services]


def guest(browser, *, phone):
    person = Guest(browser)
    person.use(phone=phone)
    yield person
    # An open page would go on polling.
    browser.get("about:blank")


@pytest.fixture
def ann(browsers):
    """She has a laptop."""
    yield from guest(browsers[0], phone=False)


@pytest.fixture
def bob(browsers):
    """He has a phone."""
    yield from guest(browsers[1], phone=True)


@pytest.fixture
def serve(tmp_path):
    """A function that starts a server, given the command's arguments."""
    with ExitStack() as stack:

        def start(*arguments):
            server = Server(tmp_path, *arguments)
            stack.callback(server.kill)
            server.start()
            return server

        yield start
