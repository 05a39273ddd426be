"""Carrying out what is typed at the table of ``casino play``."""

from collections.abc import Callable

from casino._report.render import escape_controls
from casino.cli import felt
from casino.cli.games import family_of
from casino.core import Game, Player, RandomEvent, Table
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.core.money import exact
from casino.core.options import words

# How many of the latest results the board shows.
_RESULTS_SHOWN = 16
# How many bets of one family a plain "bets" lists.
_NAMES_SHOWN = 3
# For each built-in game: some bets and a result, as they are typed.
_EXAMPLES = {
    "craps": ("pass 10, place 6 12", "3-4"),
    "roulette": ("red 10, 17 5, split 17-20 5", "17"),
}


class Croupier:
    """Turns each line that is typed into calls on a table and its one player.

    A line is either a question, which changes nothing, or an action. Its first word says which.
    """

    def __init__(self, table: Table, player: Player) -> None:
        self.table = table
        self.player = player
        #: Says what the best move is, if the player has asked for advice.
        self.adviser: Callable[[Player], str] | None = None
        # Each action takes the rest of the line, and returns what to say, if anything.
        self._actions: dict[str, Callable[[str], object]] = {
            "": self._deal,
            table.game.event_noun: self._deal,
            "bet": self._bet,
            "down": self._down,
            "undo": lambda _: player.undo(),
            "repeat": lambda _: self._repeat(),
            "chips": player.buy_chips,
        }

    def answer(self, line: str) -> str | None:
        """The answer to a question, or ``None`` if the line is not a question."""
        verb, _, rest = line.partition(" ")
        if verb in ("help", "?"):
            return self.help()
        # "bets off" and "bets are working" are table talk, which calls the bets on or off.
        is_table_talk = rest in ("off", "working") or rest.startswith("are ")
        if verb == "bets" and not is_table_talk:
            return self._legal_bets(rest)
        return None

    def act(self, line: str) -> object:
        """Carry out an action, and return what to say, if anything. A refusal is raised."""
        verb, _, rest = line.partition(" ")
        if verb in self._actions:
            return self._actions[verb](rest)
        self._bet(line)
        return None

    def help(self) -> str:
        """What can be typed at this table."""
        game = self.table.game
        noun = game.event_noun
        lines = [
            f"BET AMOUNT          make a bet, or add to it: {_example_bets(game)}",
            f"{noun:<6}(or Enter)    {noun}; or give the result: {noun} {_example_result(game)}",
            "down BET [AMOUNT]   take a bet down, or part of it",
            "TABLE TALK          10 on BET, press BET, same bet, take me down",
        ]
        if any(bet.can_be_called for bet in game.bets.values()):
            lines.append("on BET, off BET     call a bet on or off")
        lines += [
            "undo, repeat        take back the last action; make the last bets again",
            "chips AMOUNT        buy more chips",
            "bets [WORD]         what can be bet now",
            "help, quit",
        ]
        return "\n".join(lines)

    def picture(self) -> str:
        """The felt, the shooter, the last results (latest on the right), and the player's money."""
        table = self.table
        lines = felt.layout(self.player)
        if table.shooter:
            lines.append(f"Shooter: {table.shooter.name}")
        results = table.recent[-_RESULTS_SHOWN:]
        if results:
            listed = " ".join(map(str, results))
            lines.append(f"Last {table.game.event_noun}s: {escape_controls(listed)}")
        lines.append(str(self.player))
        return "\n".join(lines)

    def _deal(self, result: str) -> str:
        """Play the event that was typed, or a random one if none was."""
        event = self._event_named(result) if result else None
        report = self.table.play(event)
        return f'{report}\n"{report.call.capitalize()}!"'

    def _event_named(self, result: str) -> RandomEvent:
        game = self.table.game
        # "3 4" and "3, 4" both mean 3-4.
        typed = "-".join(result.replace(",", " ").split())
        try:
            event: RandomEvent = game.event(_as_the_game_spells_it(typed, game))
        except BadValue as error:
            example = f"{game.event_noun} {_example_result(game)}"
            raise BadValue(f"{error}; write it as in '{example}'") from None
        return event

    def _bet(self, text: str) -> None:
        """Make a bet that is typed as ``BET AMOUNT``. Anything else is taken as table talk."""
        name, _, amount = text.rpartition(" ")
        amount = amount.removeprefix("$")
        bets = self.table.game.bets
        is_bet_and_amount = name in bets and _is_amount(amount)
        # At this table the amount comes last, so "17 5" is 5 on the 17. But if the last word is
        # not plain digits and the whole text names a bet, that word is part of the name.
        if is_bet_and_amount and (amount.isdigit() or text not in bets):
            self.player.bet(name, amount)
        else:
            self.player.say(text)

    def _down(self, text: str) -> None:
        """Take down part of a bet, typed as ``BET AMOUNT``. Anything else is table talk."""
        name, _, amount = text.rpartition(" ")
        book = rulebook(self.table.game)
        # "come 10" means that whole bet if the player has it. "1 18" is always 18 off the 1.
        names_a_whole_bet = book.canonical(text) in self.player.bets and not name.isdigit()
        name_is_one_bet = isinstance(book.meaning(name), str)
        if name_is_one_bet and not names_a_whole_bet and _is_amount(amount):
            self.player.take_down(name, amount)
        else:
            self.player.say(f"take down {text}")

    def _repeat(self) -> str:
        """Make the last bets again, and say why any of them was refused."""
        refusals = self.player.repeat_bets()
        return "\n".join(map(str, refusals.values()))

    def _legal_bets(self, word: str) -> str:
        """The bets that can be made now and have ``word`` in their names, with their limits."""
        # Bets share a line if they are of one family and have the same limits.
        groups: dict[tuple[str, str], list[str]] = {}
        for name, limits in self.player.legal_bets().items():
            if word in name:
                family = self.table.game.bets[name].family
                groups.setdefault((family, str(limits)), []).append(name)

        lines = []
        for (_, limits_text), names in groups.items():
            if not word and len(names) > _NAMES_SHOWN:
                names = [*names[:_NAMES_SHOWN], "..."]
            lines.append(f"{', '.join(names)}: {limits_text}")
        return "\n".join(lines) or "Nothing can be bet now."


def _as_the_game_spells_it(typed: str, game: Game) -> str:
    """Restore the capitals and spaces of an event's name, which typed text has lost."""
    names = rulebook(game).events_named
    if typed in names:
        return typed
    for name in names:
        if words(name) == words(typed):
            return name
    return typed


def _example_bets(game: Game) -> str:
    """Some bets of this game, as they are typed."""
    family = family_of(game)
    if family in _EXAMPLES:
        bets, _ = _EXAMPLES[family]
        return bets
    first_bet = next(iter(game.bets), "BET")
    return f"{first_bet} 10"


def _example_result(game: Game) -> str:
    """An event of this game, as it is typed."""
    family = family_of(game)
    if family in _EXAMPLES:
        _, result = _EXAMPLES[family]
        # A user's subclass may have other events.
        if result in rulebook(game).events_named:
            return result
    first_event: RandomEvent = next(iter(game.events))
    return first_event.name


def _is_amount(text: str) -> bool:
    try:
        exact(text)
    except BadValue:
        return False
    return True
