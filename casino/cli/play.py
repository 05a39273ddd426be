"""A table in the terminal."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from random import SystemRandom
from typing import Any

import click
from click.core import ParameterSource

from casino import craps, roulette
from casino._report.render import printable
from casino.cli import best, felt, house, output, questions
from casino.cli.games import family_of
from casino.cli.save_file import SaveFile, claim
from casino.core import BetRefused, CasinoError, Game, Player, Reason, Table
from casino.core._saving.rules_file import rules_of
from casino.core._saving.snapshot import under_saved_rules
from casino.core.errors import BadValue
from casino.core.game import rulebook
from casino.core.money import exact
from casino.core.options import words

TABLES: dict[str, type[Table]] = {"craps": craps.Table, "roulette": roulette.Table}
NAME = "Player"
_LAST_SHOWN = 16
HELP = """\
BET AMOUNT          make a bet, or add to it: {example}
{noun:<6}(or Enter)    {noun}; or give the result: {noun} {result}
down BET [AMOUNT]   take a bet down, or part of it
TABLE TALK          10 on BET, press BET, same bet, take me down
on BET, off BET     call a bet on or off
undo, repeat        take back the last action; make the last bets again
chips AMOUNT        buy more chips
bets [WORD]         what can be bet now
help, quit"""
_NOT_RULES = {"game", "save", "bankroll", "seed", "advise", "target", "bets", "unit", "at_once"}
_EXAMPLES = {
    "craps": ("pass 10, place 6 12", "3-4"),
    "roulette": ("red 10, 17 5, split 17-20 5", "17"),
}


def _examples(game: Game) -> tuple[str, str]:
    """A bet and a result, as they are typed."""
    own = f"{next(iter(game.bets), 'BET')} 10", next(iter(game.events)).name
    bets, result = _EXAMPLES.get(family_of(game), own)
    return bets, result if result in rulebook(game).events_called else own[1]


class Croupier:
    """Turns what is typed into calls on a player. Each action returns what to say."""

    def __init__(self, table: Table, player: Player) -> None:
        self.table, self.player = table, player
        #: Says what the best move is, if she has asked for advice.
        self.adviser: Callable[[Player], str] | None = None
        self.actions: dict[str, Callable[[str], object]] = {
            "": self.deal,
            table.game.event_noun: self.deal,
            "bet": self.bet,
            "down": self.down,
            "undo": lambda _: player.undo(),
            "repeat": lambda _: "\n".join(map(str, player.repeat_bets().values())),
            "chips": player.buy_chips,
        }
        self.questions = {"bets": self.bets, "help": self.help, "?": self.help}

    def deal(self, result: str) -> object:
        game = self.table.game
        typed = "-".join(result.replace(",", " ").split())
        # What is typed has lost its capitals and spaces, which a user's events may have.
        called = rulebook(game).events_called
        spelt = (name for name in called if typed not in called and words(name) == words(typed))
        try:
            event = game.event(next(spelt, typed)) if result else None
        except BadValue as error:
            example = f"{game.event_noun} {_examples(game)[1]}"
            raise BadValue(f"{error}; write it as in '{example}'") from None
        report = self.table.play(event)
        return f'{report}\n"{report.call.capitalize()}!"'

    def bet(self, text: str) -> None:
        name, _, amount = text.rpartition(" ")
        amount = amount.removeprefix("$")
        # At this table the amount comes last, so "17 5" is not in doubt.
        if (
            self._is_bet(name)
            and _is_amount(amount)
            and (amount.isdigit() or not self._is_bet(text))
        ):
            self.player.bet(name, amount)
        else:
            self.player.say(text)

    def down(self, text: str) -> None:
        name, _, amount = text.rpartition(" ")
        # "come 10" is that bet if she has it; "1 18" is always 18 off the 1.
        book = rulebook(self.table.game)
        whole = book.canonical(text) in self.player.bets and not name.isdigit()
        known = isinstance(book.meaning(name), str)
        if known and not whole and _is_amount(amount):
            self.player.take_down(name, amount)
        else:
            self.player.say(f"take down {text}")

    def bets(self, word: str) -> str:
        families: dict[tuple[str, str], list[str]] = {}
        for name, limits in self.player.legal_bets().items():
            if word in name:
                family = self.table.game.bets[name].family
                families.setdefault((family, str(limits)), []).append(name)
        most = None if word else 3
        rows = [
            f"{', '.join(names[:most])}{', ...' * (names[:most] != names)}: {limits}"
            for (_, limits), names in families.items()
        ]
        return "\n".join(rows) or "Nothing can be bet now."

    def help(self, _: str = "") -> str:
        example, result = _examples(self.table.game)
        text = HELP.format(example=example, result=result, noun=self.table.game.event_noun)
        if any(bet.can_be_called for bet in self.table.game.bets.values()):
            return text
        return "\n".join(line for line in text.splitlines() if not line.startswith("on BET"))

    def picture(self) -> str:
        return "\n".join([*felt.layout(self.player), *_board(self.table), str(self.player)])

    def _is_bet(self, name: str) -> bool:
        return name in self.table.game.bets


def _is_amount(text: str) -> bool:
    try:
        exact(text)
    except BadValue:
        return False
    return True


@click.command()
@house.game_argument
@questions.bankroll_option
@click.option("--seed", type=click.IntRange(min=0), help="Makes the table predictable.")
@output.file_option("--save", "Save here after every move, and resume from here if it exists.")
@click.option("--advise", is_flag=True, help="Show the best move for reaching --target.")
@click.option("--target", metavar="AMOUNT", help="With --advise.  [default: twice what you have]")
@best.choice_options
@house.rules_options
def play(
    game: Game, bankroll: str, seed: int | None, save: Path | None, advise: bool, **question: Any
) -> None:
    """Play at a table in the terminal."""
    if not advise and _typed() & {*question}:
        raise click.UsageError("--target, --bet, --unit and --at-once are for --advise: add that")
    with nullcontext() if save is None else claim(save) as save_file:
        _play(game, bankroll, seed, save_file, question if advise else None)


def _play(
    game: Game, bankroll: str, seed: int | None, save: SaveFile | None, question: Any
) -> None:
    if save is not None and save.text is not None:
        table, player = _resume(game, save.path, save.text)
    else:
        kind = TABLES.get(family_of(game), Table)
        table = kind(game, seed, rng=SystemRandom() if seed is None else None)
        player = table.add_player(NAME, bankroll)
    if sys.stdin.isatty():
        with suppress(ImportError):
            # Importing it gives input() line editing and a history.
            import_module("readline")
    croupier = Croupier(table, player)
    if question is not None:
        croupier.adviser = best.adviser(player, **question)
    click.echo(f"{table.game}\n\n{croupier.help()}\n")
    _show(croupier, None, save)
    while (line := _ask()) not in ("quit", "exit", "q"):
        verb, _, rest = line.partition(" ")
        is_call = verb == "bets" and (rest.startswith("are ") or rest in ("off", "working"))
        if verb in croupier.questions and not is_call:
            click.echo(croupier.questions[verb](rest))
            continue
        try:
            known = verb in croupier.actions
            said = croupier.actions[verb if known else "bet"](rest if known else line)
        except CasinoError as refusal:
            lost = isinstance(refusal, BetRefused) and refusal.reason is Reason.UNKNOWN_BET
            click.echo(f"No: {printable(str(refusal))}" + " (try 'bets', or 'help')" * lost)
        else:
            _show(croupier, said, save)
    if save is not None:
        # The file may have been changed or removed since the last move.
        save.write(table.dumps())
    click.echo(f"{player}" + (f"\nSaved in {printable(str(save.path))}" if save else ""))


def _board(table: Table) -> list[str]:
    """Who has the dice, and the last results, with the latest on the right."""
    lines = [f"Shooter: {table.shooter.name}"] if table.shooter else []
    if last := table.recent[-_LAST_SHOWN:]:
        lines.append(f"Last {table.game.event_noun}s: {printable(' '.join(map(str, last)))}")
    return lines


def _show(croupier: Croupier, said: object, save: SaveFile | None) -> None:
    if save is not None:
        save.write(croupier.table.dumps())
    click.echo(croupier.picture())
    if said:
        click.echo("\n".join(map(printable, str(said).splitlines())))
    if croupier.adviser:
        click.echo(croupier.adviser(croupier.player))


def _ask() -> str:
    try:
        return " ".join(input("> ").lower().split())
    except (EOFError, KeyboardInterrupt):
        click.echo()
        return "quit"


def _typed() -> set[str]:
    """The options that were given."""
    context = click.get_current_context()
    return {
        name
        for name in context.params
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }


def _resume(game: Game, save: Path, text: str) -> tuple[Table, Player]:
    try:
        # The code comes from the command line, and the save is only checked against it.
        own = under_saved_rules(game, text) if rulebook(game).has_own_code else None
        table = TABLES.get(family_of(game), Table).loads(text, game=own)
    except BadValue as error:
        raise BadValue(f"{save}: {error}") from None
    typed = _typed()
    if typed - _NOT_RULES and game != table.game:
        raise BadValue(f"{save} was played under other rules, {table.game}: leave the rules out")
    if game != table.game and rules_of(game):
        click.echo("The rules are those of the save, which differ from the file's.")
    if len(table.players) != 1:
        raise BadValue(f"{save} has {len(table.players)} players, and this table seats one")
    unused = " and ".join(f"--{name}" for name in sorted(typed & {"bankroll", "seed"}))
    click.echo(f"Resumed from {printable(str(save))}" + (f", not from {unused}" if unused else ""))
    return table, next(iter(table.players.values()))
