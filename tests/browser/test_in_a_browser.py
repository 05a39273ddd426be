"""Whole games at the web table, in headless Chromium: ``nox -s browser``.

Ann has a laptop and a mouse. Bob has a phone, and taps.
"""

import sqlite3
import time
from contextlib import closing
from hashlib import sha256
from itertools import count

import pytest
from selenium.webdriver import Keys

from casino import craps, roulette

THROWS = [f"{one}-{other}" for one in range(1, 7) for other in range(1, 7)]
EUROPEAN_WHEEL = """0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10
5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26"""
# For each bet on the felt: what a click at the middle of its area would find.
HITS = """return [...document.querySelectorAll("[data-bet]")].map(area => {
  const box = area.getBoundingClientRect();
  const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return [area.dataset.bet, hit.closest("[data-bet]")?.dataset.bet]; })"""
SMALL_CONTROLS = """return [...document.querySelectorAll("button, input")].filter(each => {
  const box = each.getBoundingClientRect();
  return box.height && Math.min(box.width, box.height) < 44; }).map(each => each.outerHTML)"""


def query(server, statement):
    with closing(sqlite3.connect(server.file)) as db, db:
        return db.execute(statement).fetchall()


def events(server):
    return [event for (event,) in query(server, "select event from proofs order by number")]


def arrange(guest, server, event):
    """Make her page's next word one that gives this event. A test can read the secret."""
    ways = THROWS if "-" in event else EUROPEAN_WHEEL.split()
    [(secret,)] = query(server, "select secret from house")
    for number in count():
        word = number.to_bytes(16)
        draw = int(sha256(f"{secret} {word.hex()}".encode()).hexdigest(), 16)
        if ways[draw % len(ways)] == event:
            break
    script = "const word = arguments[0]; crypto.getRandomValues = () => word"
    guest.browser.execute_script(script, list(word))


def play(guest, server, event, clicks=1):
    arrange(guest, server, event)
    guest.wait(guest.may_play)
    guest.press("#play", clicks)
    guest.sees("#event", event)


def test_two_play_a_hand_of_craps_through_a_power_cut(ann, bob, serve):
    server = serve("craps")
    ann.sit(server, "Ann")
    bob.sit(server, "<b>Bob</b>")
    bob.sees("#turn", "Ann has the dice. You may take them in")
    ann.sees("#players", "<b>Bob</b>")
    assert not ann.browser.find_elements("css selector", "b")

    ann.press('[data-chip="25"]')
    ann.bet("pass")
    bob.press('[data-common="dont pass"]')
    ann.has(975)
    bob.has(990)
    promise = bob.text("#promise")
    play(ann, server, "2-2", clicks=2)
    bob.sees("#proof", "Roll 1 is verified")
    assert query(server, "select promise from proofs") == [(promise,)]

    ann.say("44 insde")
    ann.sees("#error", "did you mean")
    assert ann.value("#phrase") == "44 insde"
    for part in "#bankroll", "#call", "#error", "#play", "#felt svg", "#recent":
        assert ann.in_view(part), part
    ann.say("44 inside")
    ann.has(931)
    ann.wait(lambda: ann.value("#phrase") == "")
    assert (ann.text("#error"), ann.value("#chip")) == ("", "25")

    server.kill()
    for guest in ann, bob:
        guest.wait(guest.find("#offline").is_displayed)
    ann.bet("field")
    ann.sees("#error", "Not sent")
    server.start()
    for guest in ann, bob:
        guest.wait(lambda guest=guest: not guest.find("#offline").is_displayed())
    ann.wait(lambda: not ann.text("#error"))

    play(ann, server, "3-3")
    ann.sees("#outcome", "You win 14.")
    ann.press("#down")
    ann.bet("place 5")
    ann.has(955)
    ann.press("#pass")
    play(bob, server, "3-4")
    bob.has(1010)
    ann.sees("#outcome", "You lose 59.")
    assert events(server) == ["2-2", "3-3", "3-4"]
    assert ann.text("#recent") == "3-43-32-2"

    bob.press("#repeat")
    bob.has(1000)
    bob.press("#leave")
    bob.has(1010)
    bob.press("#cash")
    bob.sees("#cash-question", "Cash out 1,010?")
    bob.press("#cash-yes")
    bob.sees("#ledger", "cash-out1,010")
    bob.press("#sit")
    bob.has(1000)


def test_two_play_european_roulette_with_notice_of_each_spin(ann, bob, serve):
    server = serve("roulette", "--rules", "european", "--wait", "4")
    ann.sit(server, "Ann")
    bob.sit(server, "Bob")
    assert not ann.browser.find_elements("css selector", '[data-bet="straight 00"]')
    ann.find("#chip").send_keys(Keys.HOME, "$")
    ann.bet("split 17-20")
    ann.has(990)

    # Bob's bet redraws the felt while Ann's button is down.
    red = ann.middle('[data-bet="red"]')
    ann.mouse("mousePressed", red)
    bob.press('[data-chip="5"]')
    # On the whole felt, a tap or a double tap only zooms in.
    bob.press("#zoom")
    bob.wait(lambda: bob.in_view("#felt svg"))
    bob.press('[data-bet="straight 17"]', 2)
    bob.sees("#zoom", "Whole felt")
    time.sleep(0.5)
    assert bob.text("#bets") == ""
    assert bob.in_view('[data-bet="straight 17"]')
    bob.bet("straight 17")
    ann.sees("#players", "995")
    ann.mouse("mouseReleased", red)
    ann.has(980)

    assert bob.browser.execute_script(SMALL_CONTROLS) == []
    assert bob.browser.execute_script("return document.documentElement.scrollWidth") == 390
    assert bob.find('[data-chips="straight 17"] text').rect["height"] >= 11
    for part in "#bankroll", "#call", "#chips", "#play":
        assert bob.in_view(part), part

    arrange(ann, server, "17")
    assert ann.text("#play") == "Spin"
    ann.press("#play")
    bob.sees("#turn", "Ann has called the spin")
    bob.press('[data-common="black"]')
    bob.sees("#outcome", "You win 180.")
    ann.has(1160)

    # Once both are ready, there is no more to wait for.
    ann.wait(ann.may_play)
    ann.press("#play")
    bob.sees("#play", "Spin now")
    play(bob, server, "0")
    assert bob.text("#outcome") == "Spin 1: You win 180."
    assert events(server) == ["17", "0"]


def test_clicks_at_a_hung_server_make_one_roll_and_an_absent_shooter_is_passed_over(
    ann, bob, serve
):
    server = serve("craps", "--wait", "2")
    ann.sit(server, "Ann")
    bob.sit(server, "Bob")
    arrange(ann, server, "3-3")
    server.hang()
    for _ in range(3):
        ann.press("#play")
        ann.bet("field")
        time.sleep(0.2)
    ann.wait(ann.find("#offline").is_displayed)
    server.wake()
    ann.sees("#proof", "Roll 1 is verified")
    ann.wait(ann.may_play)
    assert events(server) == ["3-3"]
    assert ann.text("#bankroll") == "1,000"
    assert not ann.find("#offline").is_displayed()

    ann.browser.get("about:blank")
    bob.sees("#turn", "Ann has the dice, but is idle")
    play(bob, server, "2-2")
    bob.sees("#turn", "You have the dice")


def test_a_broken_promise_stays_shown_but_not_at_a_new_table(ann, serve):
    server = serve("craps")
    ann.sit(server, "Ann")
    query(server, "update house set secret = 'another'")
    play(ann, server, "1-1")
    ann.sees("#broken", "Roll 1 was NOT AS PROMISED")
    play(ann, server, "1-2")
    ann.browser.refresh()
    ann.sees("#broken", "Roll 1 was NOT AS PROMISED")
    assert ann.in_view("#broken")

    server.kill()
    server.file.unlink()
    server.start()
    ann.wait(lambda: ann.find("#name").is_displayed())
    ann.sit(server, "Ann")
    play(ann, server, "6-6")
    ann.sees("#proof", "Roll 1 is verified")
    assert not ann.find("#broken").is_displayed()


def test_a_game_by_keyboard_is_announced_and_a_second_table_keeps_her_seat(ann, serve):
    server = serve("craps")
    ann.sit(server, "Ann")
    ann.sit(serve("craps"), "Annie")
    ann.browser.get(server.address)
    ann.sees("#players", "Annyou")

    def focused():
        return ann.browser.switch_to.active_element

    for control in ann.browser.find_elements("css selector", "input"):
        assert control.accessible_name or not control.is_displayed()
    ann.keys(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT)
    assert focused().aria_role == "button"
    assert focused().get_attribute("data-bet")

    ann.browser.execute_script("arguments[0].focus()", ann.find('[data-bet="field"]'))
    ann.keys(Keys.ENTER)
    ann.sees("#spoken", "10 on field. 990 in hand.")
    ann.keys(Keys.DELETE)
    ann.sees("#spoken", "Nothing on field. 1,000 in hand.")
    ann.keys(Keys.SPACE)
    ann.has(990)
    arrange(ann, server, "1-1")
    ann.keys(Keys.ESCAPE, Keys.ENTER)
    ann.sees("#spoken", "You win 20. 1,020 in hand.")
    assert focused() == ann.find("#play")


@pytest.mark.parametrize("game", [craps.Game(), roulette.Game()], ids=lambda game: game.name)
def test_a_click_at_the_middle_of_an_area_finds_its_bet(ann, serve, game):
    ann.sit(serve(game.name), "Ann")
    hits = ann.browser.execute_script(HITS)
    assert {bet for bet, _ in hits} >= {n for n, bet in game.bets.items() if bet.placed_as == n}
    assert [pair for pair in hits if pair[0] != pair[1]] == []
