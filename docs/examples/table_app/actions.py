"""What a player may ask for. The library decides each bet; this adds the ledger and the turns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from typing import Any

from flask import abort

from casino.core import Game, Player, Table, money

from . import proofs
from .store import Store
from .turns import Turns, events_played

BUY_IN = 1000
LARGEST_BUY_IN = 1_000_000
WITH_COMMAS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

Reply = dict[str, Any] | None


@dataclass
class Visit:
    """One request: the table as it stands, the player who is asking, and what she sent."""

    store: Store
    table: Table
    turns: Turns
    ticket: str
    body: dict[str, Any]

    @property
    def name(self) -> str | None:
        return self.store.name_of(self.ticket)

    @property
    def player(self) -> Player | None:
        return self.table.players.get(self.name or "")

    @property
    def me(self) -> Player:
        """The player, for an action that needs a seat."""
        return self.player or abort(403, "sit down first")

    def text(self, key: str) -> str:
        value = self.body.get(key)
        if not isinstance(value, str):
            abort(400, f"give {key}")
        return value

    def amount(self) -> str:
        """The amount, without the dollar sign and the commas that a person may write."""
        amount = self.text("amount").strip().removeprefix("$").strip()
        if not amount:
            abort(400, "give an amount, such as 10")
        if WITH_COMMAS.fullmatch(amount):
            return amount.replace(",", "")
        return amount


def usual_buy_in(game: Game) -> Decimal:
    """BUY_IN, or the next amount that the house's chips can make."""
    chips = ceil(BUY_IN / game.chip)
    return (chips * game.chip).normalize()


def cash_value(table: Table, name: str) -> Decimal:
    """What a player would have in hand, if she took down every bet that may come down."""
    stand_in = table.copy().players[name]
    stand_in.sit_out()
    return stand_in.bankroll


def check_number(visit: Visit) -> None:
    """Refuse a request that was meant for an event other than the next."""
    number = visit.body.get("number")
    if number is None:
        return
    if type(number) is not int:
        abort(400, "give number as a whole number")
    noun = visit.table.game.event_noun
    coming = events_played(visit.table) + 1
    if number != coming:
        abort(409, f"that was meant for {noun} {number}, and {noun} {coming} is next")


def join(visit: Visit) -> None:
    name = " ".join(visit.text("name").split())
    if not name:
        abort(400, "give your name")
    if me := visit.player:
        if me.left and me.name == name:
            me.rejoin()
            return
        if not me.left or me.bets:
            abort(409, f"you are already at the table, as {me.name}")
        # The player has left, and is starting again under another name.
        _pay_out(visit)

    amount = usual_buy_in(visit.table.game)
    visit.table.add_player(name, amount)
    visit.store.give_seat(name, visit.ticket)
    visit.store.record(name, "buy-in", amount)


def buy(visit: Visit) -> None:
    """Buy more chips. A player who has cashed out takes her seat again."""
    if visit.name and not visit.player:
        visit.table.add_player(visit.name, 0)
    me = visit.me
    amount = usual_buy_in(me.game)
    if "amount" in visit.body:
        if money.exact(visit.amount(), "a buy-in") > LARGEST_BUY_IN:
            abort(400, f"a buy-in is at most {LARGEST_BUY_IN:,}")
        amount = Decimal(visit.amount())
    me.rejoin()
    me.buy_chips(amount, final=True)
    visit.store.record(me.name, "buy-in", amount)


def cash(visit: Visit) -> Reply:
    """Pay out the chips in hand. With ``leave``, first take down what can come down."""
    me = visit.me
    if visit.body.get("leave"):
        me.sit_out()
    if "amount" in visit.body and money.exact(visit.amount()) != money.exact(me.bankroll):
        abort(409, f"your chips now come to {me.bankroll:,f}, so nothing was cashed out")
    return {"note": f"You cashed out {_pay_out(visit):,f}."}


def _pay_out(visit: Visit) -> Decimal:
    """The only way that chips leave the table, so the ledger has them all."""
    me = visit.me
    amount = me.cash_out()
    if amount:
        visit.store.record(me.name, "cash-out", amount)
    return amount


def leave(visit: Visit) -> None:
    """Sit out. A player keeps her seat for as long as she has a chip."""
    me = visit.me
    me.sit_out()
    if not me.equity:
        _pay_out(visit)


def repeat(visit: Visit) -> Reply:
    refusals = visit.me.repeat_bets()
    if refusals:
        return {"note": f"Not repeated: {'; '.join(map(str, refusals.values()))}."}
    return None


def pass_dice(visit: Visit) -> None:
    me = visit.me
    if visit.table.shooter not in (None, me):
        abort(403, "only the shooter can pass the dice")
    visit.table.pass_dice()


def play(visit: Visit) -> Reply:
    """Roll or spin. If the others are owed notice first, reply with the seconds to ``wait``."""
    me = visit.me
    table = visit.table
    word = visit.text("word")
    if not word.isprintable():
        abort(400, "give word as printable text")
    if me.left and visit.turns.playing:
        abort(403, "you are sitting out; rejoin first")

    if table.game.has_shooter:
        _take_dice(visit)
    elif wait := visit.turns.ask_to_spin(me.name):
        return {"wait": wait}

    event = proofs.draw(table, visit.store.house()["secret"], word)
    report = table.play(event)
    visit.store.reveal(report, word)
    visit.store.keep_results(report)
    return None


def _take_dice(visit: Visit) -> None:
    shooter = visit.table.shooter
    if shooter is None or shooter is visit.me:
        return
    wait = ceil(visit.turns.dice_wait())
    if wait:
        abort(403, f"{shooter.name} has the dice; you may take them in {wait} s")
    while visit.table.shooter is not visit.me:
        visit.table.pass_dice()


ACTIONS: dict[str, Callable[[Visit], Reply]] = {
    "join": join,
    "buy": buy,
    "cash": cash,
    "leave": leave,
    "rejoin": lambda visit: visit.me.rejoin(),
    "bet": lambda visit: visit.me.bet(visit.text("bet"), visit.amount()),
    "down": lambda visit: visit.me.take_down(visit.text("bet")),
    "say": lambda visit: visit.me.say(visit.text("phrase")),
    "undo": lambda visit: visit.me.undo(),
    "repeat": repeat,
    "pass": pass_dice,
    "play": play,
}
