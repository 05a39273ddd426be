import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino import core, craps, roulette
from casino.core import BetRefused
from casino.core._talk.grammar import GRAMMAR


def seated(game, script):
    """A player who has said these things. ``@3-4`` is an event."""
    table = (craps if game.name == "craps" else roulette).Table(game)
    ann = table.add_player("Ann", 1000)
    for line in filter(None, script.split("|")):
        table.play(game.event(line[1:])) if line[0] == "@" else ann.say(line)
    return ann


CRAPS, ROULETTE = craps.Game(), roulette.Game()
POINT = "10 on pass|@2-2|"
DONT = "10 on dont pass|@2-2|"
BOTH_WAYS = POINT + "10 on dont come|@3-3|"
SIX_AND_EIGHT = POINT + "12 each on place 6 and 8|"


@pytest.mark.parametrize(
    ("game", "script", "bets"),
    [
        (CRAPS, "44 inside", "place 5 10, place 6 12, place 8 12, place 9 10"),
        (CRAPS, "$10 on the Pass Line!", "pass 10"),
        (CRAPS, "5 each on the hardways", "hard 4 5, hard 6 5, hard 8 5, hard 10 5"),
        (CRAPS, "2 each on the horn", "horn 8"),
        (CRAPS, "5 on c and e, horn high yo for five", "horn high 11 5, c and e 5"),
        (CRAPS, "lay 40 on the four", "lay 4 40"),
        (
            CRAPS,
            POINT + "come 10|@3-3|max odds",
            "pass 10, pass odds 30, come 6 10, come odds 6 50",
        ),
        (CRAPS, POINT + "20 odds|take down my odds", "pass 10"),
        (CRAPS, SIX_AND_EIGHT + "press the six", "pass 10, place 6 24, place 8 12"),
        (CRAPS, SIX_AND_EIGHT + "half press the 8", "pass 10, place 6 12, place 8 18"),
        (CRAPS, SIX_AND_EIGHT + "take my 6 and 8 to 30", "pass 10, place 6 30, place 8 30"),
        (CRAPS, SIX_AND_EIGHT + "@4-4|press it", "pass 10, place 6 12, place 8 24"),
        (CRAPS, SIX_AND_EIGHT + "@4-4|same bet", "pass 10, place 6 12, place 8 12"),
        (CRAPS, SIX_AND_EIGHT + "take 6 off the 8", "pass 10, place 6 12, place 8 6"),
        (CRAPS, SIX_AND_EIGHT + "take me down", "pass 10"),
        (CRAPS, POINT + "max odds|@2-2|same bet", "pass 10"),
        (CRAPS, "5 on all and 5 on field|take down all", "field 5"),
        (CRAPS, "5 on all and 5 on field|take down all my bets", ""),
        (ROULETTE, "17 and the neighbours for 25", "neighbours 17 25"),
        (ROULETTE, "twenty five on 19 to 36; 1st 12 5", "dozen 1 5, high 25"),
        (CRAPS, POINT + "take odds", "pass 10, pass odds 30"),
        (CRAPS, POINT + "take 20 odds|take $5 in odds", "pass 10, pass odds 25"),
        (CRAPS, POINT + "take odds for 20", "pass 10, pass odds 20"),
        (CRAPS, POINT + "double odds", "pass 10, pass odds 20"),
        (CRAPS, POINT + "single odds|3x odds", "pass 10, pass odds 30"),
        (CRAPS, POINT + "take two times odds on the pass line", "pass 10, pass odds 20"),
        (CRAPS, DONT + "lay odds", "dont pass 10, dont pass odds 60"),
        (CRAPS, DONT + "lay 40 odds", "dont pass 10, dont pass odds 40"),
        # At 1:2 against the 4, it takes 40 to win twice the 10.
        (CRAPS, DONT + "lay double odds", "dont pass 10, dont pass odds 40"),
        (CRAPS, BOTH_WAYS + "take 20 odds", "pass 10, pass odds 20, dont come 6 10"),
        (CRAPS, BOTH_WAYS + "lay 2x odds", "pass 10, dont come 6 10, dont come odds 6 24"),
        (CRAPS, POINT + "come 5|@3-3|take come odds", "pass 10, come 6 5, come odds 6 25"),
        (CRAPS, POINT + "come 5|@3-3|3x odds on the come", "pass 10, come 6 5, come odds 6 15"),
        (ROULETTE, "5 on red|@2|repeat", "red 5"),
        (ROULETTE, "5 on red|@2|rebet", "red 5"),
        (ROULETTE, "5 on red|@2|again", "red 5"),
        (ROULETTE, "5 on red|@2|@4|@6|same bet", "red 5"),
        (CRAPS, POINT + "field 5|@3-3|@4-4|same bet", "pass 10, field 5"),
        (ROULETTE, "5 on six line 1-6", "line 1-2-3-4-5-6 5"),
        (ROULETTE, "six line 1-6 for 5", "line 1-2-3-4-5-6 5"),
        (ROULETTE, "six line 1-6", "line 1-2-3-4-5-6 6"),
        (ROULETTE, "6 line 1-6", "line 1-2-3-4-5-6 6"),
        (ROULETTE, "twenty six line 1-6", "line 1-2-3-4-5-6 26"),
        (ROULETTE, "$10 6", "straight 6 10"),
        (ROULETTE, "00 5", "straight 00 5"),
        (ROULETTE, "1 each on 1, 18|@5|same bet", "straight 1 1, straight 18 1"),
    ],
)
def test_a_phrase_leaves_these_bets(game, script, bets):
    ann = seated(game, script)
    assert ", ".join(f"{name} {stake}" for name, stake in ann.bets.items()) == bets


def test_all_that_can_be_called_is_called():
    ann = seated(CRAPS, SIX_AND_EIGHT + "my bets are off")
    assert [*map(ann.is_working, ann.bets)] == [True, False, False]
    ann.say("working")
    assert all(map(ann.is_working, ann.bets))


@pytest.mark.parametrize(
    ("game", "script", "phrase", "said"),
    [
        (CRAPS, "", "12 on 6", "'place 6' or 'buy 6'"),
        (CRAPS, "place 6 12, buy 6 20", "press the six", "'place 6' or 'buy 6'?"),
        (CRAPS, "", "place six", "how much?"),
        (CRAPS, "", "10 on field and pass", "'10 each on field and pass'"),
        (CRAPS, "", "10 on pass and 5 on feild", "did you mean 'field'"),
        (CRAPS, "", "10 on pass and 10 on come", "only with a point on"),
        (CRAPS, "", "300 each on the hardways", "would cost 300"),
        (CRAPS, "10 on pass", "max odds", "only with a point on"),
        (CRAPS, "place 6 12", "pres the six", "did you mean 'press the six'"),
        (CRAPS, "place 6 12", "press the six by 1", "would not raise"),
        (CRAPS, POINT, "take me down", "no bet that can come down"),
        (CRAPS, "", "5 on field" + " " * 200, "at most 200 characters"),
        (CRAPS, "", "1 yo," * 30, "at most 20 commas"),
        (CRAPS, "", None, "is text"),
        (CRAPS, "", "take odds", "needs a bet to stand behind"),
        (CRAPS, "10 on pass", "double odds", "only with a point on"),
        (CRAPS, POINT, "10x odds", "limited to 30"),
        (CRAPS, POINT, "0x odds", "more than 0"),
        (CRAPS, POINT, "lay odds", "say 'take odds' for pass odds"),
        (CRAPS, POINT, "take 20 ods", "did you mean 'take 20 odds'"),
        (CRAPS, POINT + "5 odds", "double my odds", "not clear"),
        (CRAPS, POINT + "come 5|@3-3", "take 20 odds", "'pass odds' or 'come odds 6'"),
        (ROULETTE, "@5", "again", "has no bet that"),
        (ROULETTE, "", "10 6", "'10 on 6' or '6 on 10'"),
        (ROULETTE, "", "17, 20", "how much?"),
        (ROULETTE, "", "5 on the basket", "'top line'"),
        (ROULETTE, "", "5 on 17-20", "did you mean 'split 17-20'?"),
        (ROULETTE, "", "5 on frist dozen", "did you mean 'dozen 1'"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(game, script, phrase, said):
    ann = seated(game, script)
    before = ann.to_dict()
    with pytest.raises(BetRefused) as refusal:
        ann.say(phrase)
    assert said in str(refusal.value)
    assert ann.to_dict() == before


@pytest.mark.parametrize(
    ("game", "said", "name"),
    [
        (ROULETTE, "1st 12", "dozen 1"),
        (ROULETTE, "third dozen", "dozen 3"),
        (ROULETTE, "1-18", "low"),
        (ROULETTE, "19 to 36", "high"),
        (ROULETTE, "split 20/17", "split 17-20"),
        (ROULETTE, "double zero", "straight 00"),
        (ROULETTE, "1st half", "low"),
        (ROULETTE, "second half", "high"),
        (ROULETTE, "double street 4-9", "line 4-5-6-7-8-9"),
        (ROULETTE, "sixline 31 to 36", "line 31-32-33-34-35-36"),
        (ROULETTE, "green", "split 0-00"),
        (CRAPS, "hard eight", "hard 8"),
        (CRAPS, "place six", "place 6"),
        (CRAPS, "horn high yo", "horn high 11"),
    ],
)
def test_a_nickname_works_wherever_a_name_does(game, said, name):
    ann = seated(game, "")
    ann.bet(said, 5)
    assert ann.bets[said] == ann.bets[name] == 5
    assert name not in type(game)(excluded=[said]).bets


@attrs.frozen
class Own(core.Bet):
    def settle(self, event, state):
        return self.lose()


@pytest.mark.parametrize("name", ["hard eight", "basket", "1st 12", "odds", "ride the line"])
@pytest.mark.parametrize("kind", [craps.Game, roulette.Game])
def test_a_bet_of_her_own_keeps_its_name(kind, name):
    assert seated(kind(extra_bets=[Own(name)]), f"5 on the {name}").bets == {name: 5}


def test_spreads_may_be_made_by_asking_for_a_bet_that_is_not_there():
    class Short(roulette.Game):
        def make_bets(self):
            return [bet for bet in super().make_bets() if bet.family != "corner"]

    assert sum(Short().spread("complete 17", 24).values()) == 24


def test_bad_nicknames_are_explained():
    class Muddled(craps.Game):
        def make_nicknames(self):
            return {"garden": 5}

    with pytest.raises(core.BadValue, match="make_nicknames"):
        Muddled().bet("garden")


NAMES = [
    "6",
    "the eight",
    "odds",
    "pass",
    "inside",
    "hardways",
    "place 6 and 8",
    "red",
    "1-18",
    "17",
]
AMOUNTS = ["5", "$12", "44", "0", "-1", "0.001", "ten", "1,000", "9" * 30, "\N{SUPERSCRIPT TWO}"]
PATTERNS = [pattern for patterns in GRAMMAR.values() for pattern in patterns]


@st.composite
def phrases(draw):
    words = []
    for part in " and ".join(draw(st.lists(st.sampled_from(PATTERNS), max_size=2))).split():
        word = draw(st.sampled_from(part.strip("[]").split("|")))
        choices = {"BETS": NAMES, "AMOUNT": AMOUNTS, "KIND": ["lay"]}.get(word, [word])
        words.append(draw(st.sampled_from(choices)))
    words.insert(draw(st.integers(0, len(words))), draw(st.just("") | st.text(max_size=4)))
    return " ".join(words)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.booleans(), phrases() | st.text())
def test_any_phrase_is_refused_whole_or_undone_as_one(dice, phrase):
    scene = (CRAPS, SIX_AND_EIGHT + "field 5|@3-3") if dice else (ROULETTE, "red 5|@1|17 for 50")
    ann = seated(*scene)
    before = ann.to_dict()
    try:
        ann.say(phrase)
    except BetRefused:
        pass
    else:
        assert ann.bankroll >= 0
        assert str(ann.equity) == before["equity"]
        ann.undo()
    assert ann.to_dict() == before


def test_a_phrase_that_quotes_the_dealer_is_not_taken_for_a_misspelt_name():
    ann = craps.Table().add_player("Ann", 100)
    with pytest.raises(core.BetRefused, match="is not clear; say"):
        ann.say("what did you mean")
