"""What players call the bets, and the words that could mean several."""

from casino.craps.pay_table import CRAPLESS_POINTS

# The families of bet that a bare number, such as "6", could mean.
_ON_A_NUMBER = ("place", "buy", "hard", "lay", "big", "put", "place to lose", "number")
# The families of flat bet that take odds on a number of their own.
_WITH_ODDS = ("come", "dont come", "put")
_HORN_CALLS = {"aces": 2, "ace deuce": 3, "yo": 11, "midnight": 12, "boxcars": 12}


def nicknames() -> dict[str, str | tuple[str, ...]]:
    """Each nickname, with the bet that it means, or a tuple of the bets that it could mean."""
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
    for call, number in _HORN_CALLS.items():
        found[f"horn high {call}"] = f"horn high {number}"

    all_odds = []
    for flat in ("pass", "dont pass"):
        odds = f"{flat} odds"
        found[f"{flat} line odds"] = odds
        found[f"odds on {flat}"] = odds
        found[f"odds on {flat} line"] = odds
        all_odds.append(odds)

    for number in CRAPLESS_POINTS:
        found[str(number)] = tuple(f"{family} {number}" for family in _ON_A_NUMBER)
        found[f"odds on {number}"] = tuple(f"{flat} odds {number}" for flat in _WITH_ODDS)
        for flat in _WITH_ODDS:
            odds = f"{flat} odds {number}"
            found[f"odds on {flat} {number}"] = odds
            all_odds.append(odds)

    for flat in _WITH_ODDS:
        found[f"odds on {flat}"] = tuple(f"{flat} odds {number}" for number in CRAPLESS_POINTS)

    found["odds"] = tuple(all_odds)
    return found
