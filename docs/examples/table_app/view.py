"""What a player is shown: the parts of the page that never change, and the table as it stands."""

from decimal import Decimal
from typing import Any

from casino import svg
from casino.core import Table

from .actions import Visit, cash_value, usual_buy_in
from .turns import events_played

EVENTS_SHOWN = 12
RESULTS_SHOWN = 5
CHIPS = 1, 5, 10, 25, 100, 500, 1000, 5000
# The bets that get a button of their own on a phone, where the felt is wider than the screen.
COMMON_BETS = {
    "craps": ["pass", "pass odds", "dont pass", "come", "field", "place 6", "place 8", "dont come"],
    "roulette": ["red", "black", "odd", "even", "low", "high"],
}


def page(table: Table) -> dict[str, Any]:
    """The values for ``page.html``."""
    game = table.game
    chips = [chip for chip in CHIPS if chip % game.chip == 0]
    first_chip = max(game.minimum or 0, game.chip)
    if first_chip <= 10 and 10 in chips:
        first_chip = Decimal(10)
    return {
        "game": game,
        "rules": table.to_dict()["rules"],
        "verb": game.event_noun.capitalize(),
        "chips": chips[:5],
        "first_chip": f"{first_chip:f}",
        "buy_in": f"{usual_buy_in(game):,f}",
        "common_bets": [name for name in COMMON_BETS[game.name] if name in game.bets],
    }


def table(visit: Visit) -> dict[str, Any]:
    """The reply to ``/table``."""
    table = visit.table
    me = visit.player
    house = visit.store.house()
    played = events_played(table)
    return {
        "id": house["id"],
        "version": house["version"],
        "number": played + 1,
        "turn": visit.turns.to_dict(),
        "me": me and me.name,
        "name": visit.name,
        "cash_value": me and f"{cash_value(table, me.name):f}",
        "ledger": visit.store.ledger(visit.ticket),
        "players": [player.to_dict() for player in table.players.values()],
        "felt": svg.felt(table, player=me),
        "call": table.report.call if table.report else "Place your bets",
        "news": f"{table}\n{table.report or ''}",
        "recent": [event.to_dict() for event in reversed(table.recent[-EVENTS_SHOWN:])],
        "results": _results(visit),
        "promise": house["promise"],
        "proof": next(iter(visit.store.proofs(played - 1)), None),
        "ways": [way.name for way in table.randomizer.ways],
    }


def _results(visit: Visit) -> list[dict[str, Any]]:
    """The last events that settled this player's bets, each with its ``net``."""
    results = visit.store.results(visit.ticket, RESULTS_SHOWN)
    for result in results:
        net = sum(Decimal(each["net"]) for each in result["settlements"])
        result["net"] = f"{net:f}"
    return results
