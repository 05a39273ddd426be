"""The recipes for crapssim's strategies in the manual, each played beside the original."""

import doctest
import random
from copy import deepcopy
from pathlib import Path

import crapssim
from crapssim import strategy as theirs
from crapssim.strategy import examples, odds, single_bet

from casino import craps
from casino.core.progressions import Flat
from casino.craps import strategies as ours

PAGE = Path(__file__).parents[2] / "docs/reference/crapssim.rst"
BANKROLL = 10**6
SESSIONS = 100
ROLLS = 100

#: The name of each recipe on the page, and the strategy that it stands for.
ORIGINALS = {
    "pass_2_come": examples.Pass2Come(5),
    "pass_line_place_68": examples.PassLinePlace68(),
    "place_68_dont_come_2_odds": examples.Place68DontCome2Odds(),
    "iron_cross": examples.IronCross(5),
    "three_point_dolly": examples.ThreePointDolly(10),
    "knockout": examples.Knockout(5),
    "quick_props": examples.QuickProps(),
    "buy_sampler": examples.BuySampler(),
    "lay_sampler": examples.LaySampler(),
    "place_68_pr": examples.Place68PR(),
    "squeeze_play": examples.SqueezePlay(),
    "double_tap": examples.DoubleTap(),
    "put_with_odds": examples.PutWithOdds(),
    "pass_line_place_68_move_59": examples.PassLinePlace68Move59(),
    "place_68_2_come": examples.Place682Come(),
    "dice_doctor": examples.DiceDoctor(),
    "risk_12": examples.Risk12(),
}
#: The strategies in the page's table of names.
NAMESAKES = [
    (ours.PassLine(10, odds=2), theirs.BetPassLine(10) + odds.PassLineOddsMultiplier(2)),
    (ours.DontPass(10, odds=2), theirs.BetDontPass(10) + odds.DontPassWinMultiplier(2)),
    (ours.Place({6: 12}, skip_point=True), theirs.BetPlace({6: 12})),
    (ours.Place.inside(10), examples.PlaceInside(10)),
    (ours.Field(5), single_bet.BetField(5)),
    (Flat("hard 8", 5), single_bet.BetHardWay(8, 5)),
    (ours.ThreePointMolly(10, odds=1), examples.ThreePointMolly(10)),
    (ours.Hammerlock(5), examples.HammerLock(5)),
]


def names_on_the_page():
    """All that the page's examples define."""
    names = {}
    for example in doctest.DocTestParser().get_examples(PAGE.read_text(encoding="utf-8")):
        exec(example.source, names)
    return names


def first_difference(game, recipe, original, rolls):
    """The number of the first roll that pays the two differently, or ``None``."""
    table = craps.Table(game)
    ann = table.add_player("Ann", BANKROLL, deepcopy(recipe))
    their_table = crapssim.Table()
    their_player = their_table.add_player(BANKROLL, strategy=deepcopy(original))
    gap = 0
    for number, dice in enumerate(rolls, 1):
        table.roll(*dice)
        their_table.fixed_run([dice], verbose=False)
        gap_before = gap
        gap = their_player.total_player_cash - float(ann.equity)
        # crapssim pays fractions of a chip, and a real table does not.
        if not -0.001 < gap - gap_before < 0.999:
            return number
    return None


def sessions():
    rng = random.Random(1)
    for _ in range(SESSIONS):
        yield [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(ROLLS)]


def recipes():
    yield "Recipe", f"Sessions of {SESSIONS} in which every roll pays alike"
    page = names_on_the_page()
    cases = [(name, page[name], original) for name, original in ORIGINALS.items()]
    cases += [(repr(recipe), recipe, original) for recipe, original in NAMESAKES]
    for name, recipe, original in cases:
        found = [first_difference(page["house"], recipe, original, each) for each in sessions()]
        yield name, str(found.count(None))
