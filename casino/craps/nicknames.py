"""What players call the bets, and the words that could mean several."""

from casino.craps.pay_table import CRAPLESS_POINTS

_ON_A_NUMBER = "place", "buy", "hard", "lay", "big", "put", "place to lose", "number"
_WITH_ODDS = "come", "dont come", "put"
_HORN_CALLS = {"aces": 2, "ace deuce": 3, "yo": 11, "midnight": 12, "boxcars": 12}


def nicknames() -> dict[str, str | tuple[str, ...]]:
    found: dict[str, str | tuple[str, ...]] = {
        "line": "pass",
        "dont": ("dont pass", "dont come"),
        "7": ("any 7", "hop 7"),
        "craps": "any craps",
        "yo 11": "number 11",
        "high low": "hi lo",
        "hard ways": "hardways",
        "all hardways": "hardways",
    }
    found |= {f"horn high {call}": f"horn high {number}" for call, number in _HORN_CALLS.items()}
    odds = ["pass odds", "dont pass odds"]
    for flat in "pass", "dont pass":
        for said in f"{flat} line odds", f"odds on {flat}", f"odds on {flat} line":
            found[said] = f"{flat} odds"
    for number in CRAPLESS_POINTS:
        found[str(number)] = tuple(f"{kind} {number}" for kind in _ON_A_NUMBER)
        found[f"odds on {number}"] = behind = tuple(f"{flat} odds {number}" for flat in _WITH_ODDS)
        found |= {f"odds on {flat} {number}": f"{flat} odds {number}" for flat in _WITH_ODDS}
        odds += behind
    return found | {"odds": tuple(odds)}
