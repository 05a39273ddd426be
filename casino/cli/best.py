"""The best play: a card to carry, and advice at the table."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from casino._report.render import printable
from casino.cli import output, questions
from casino.cli.house import Command, game_argument, rules_options
from casino.core import Amount, CasinoError, Game, Player, Session, money

if TYPE_CHECKING:
    from casino.search import Plan

_CHOICES = (
    click.option(
        "--bet",
        "bets",
        multiple=True,
        metavar="NAME",
        help="A bet, family or spread that may be used; repeat it, or list them with commas.  "
        "[default: both line bets and their odds; every layout bet]",
    ),
    click.option(
        "--unit",
        metavar="AMOUNT",
        help="Stakes are multiples of this.  [default: the least that takes a few seconds]",
    ),
    click.option(
        "--at-once", type=click.IntRange(min=1), default=1, help="The most bets up, odds aside."
    ),
)


def choice_options(command: Command) -> Command:
    """Add what she may choose from: ``bets``, ``unit`` and ``at_once``."""
    for option in reversed(_CHOICES):
        option(command)
    return command


def _plan(
    game: Game, session: Session, bets: tuple[str, ...], unit: str | None, at_once: int
) -> "Plan":
    from casino import exact, search

    names = [name.strip() for listed in bets for name in listed.split(",")]
    try:
        return search.best_play(game, session, names or None, unit, at_once)
    except exact.TooLarge as refusal:
        flagged = re.sub(r"\b(unit|at_once)=", r"--\1 ", str(refusal))
        raise CasinoError(flagged.replace("at_once", "at-once")) from None


def adviser(player: Player, target: str | None, **choices: Any) -> Callable[[Player], str]:
    """Find the plan from what she has now, and say what it is worth."""
    session = Session(bankroll=player.equity, target=target or _twice(player.equity))
    plan = _plan(player.game, session, **choices)
    click.echo(
        f"The best chance of reaching {session.target:f} is {plan.value:.2%}, in units of "
        f"{plan.unit:f}. The best play loses least; it does not win."
    )
    return partial(_advice, plan)


def _twice(bankroll: Amount) -> Amount:
    return 2 * money.exact(money.positive(bankroll, "the bankroll"))


def _advice(plan: "Plan", player: Player) -> str:
    """The best move, in the words that the table takes."""
    wanted, has = plan.advice(player), player.bets
    moves = []
    for name, stake in reversed([*has.items()]):
        if name not in wanted:
            moves.append(f"down {name}")
        elif wanted[name] < stake:
            moves.append(f"down {name} {stake - wanted[name]:f}")
    for name, stake in wanted.items():
        bet, more = player.game.bets[name], stake - has.get(name, 0)
        if more > 0:
            moves.append(f"{name} {more:f}")
        working = player.is_working(name) if name in has else bet.works(player.state)
        if bet.can_be_called and not working:
            moves.append(f"on {name}")
    moves.append(player.game.event_noun if wanted else _with_nothing_up(plan, player))
    return printable(f"Best for {plan.session.target:f}: {', then '.join(moves)}")


def _with_nothing_up(plan: "Plan", player: Player) -> str:
    if player.equity >= (plan.session.target or 0):
        return "quit, since you have it"
    columns = plan.columns()
    hope = columns["value"][columns["bankroll"] <= float(player.equity)].any()
    return f"{player.game.event_noun} with no bet" if hope else "quit, since it is out of reach"


@click.command()
@game_argument
@questions.bankroll_option
@click.option("--target", metavar="AMOUNT", help="What to end with.  [default: twice the bankroll]")
@questions.floor_option
@questions.hard_floor_option
@click.option("--events", type=click.IntRange(min=1), help="The rolls or spins there is time for.")
@choice_options
@click.option("--full", is_flag=True, help="Put every amount on the card.")
@output.json_option
@output.out_option
@output.plot_option
@rules_options
def best(
    game: Game,
    bets: tuple[str, ...],
    unit: str | None,
    at_once: int,
    full: bool,
    as_json: bool,
    out: Path | None,
    plot: Path | None,
    **stops: Any,
) -> None:
    """The play with the best chance of reaching a target. It loses least; it does not win."""
    delivery = output.Delivery(as_json, out, plot, pace=None)
    if stops["target"] is None:
        stops["target"] = _twice(stops["bankroll"])
    plan = _plan(game, Session(**stops), bets, unit, at_once)
    delivery.write(plan, "plan")
    if as_json:
        output.print_json(plan.to_dict())
    else:
        click.echo(plan.card(full=full))
