"""The best play for reaching a target: ``casino best``, and the advice of ``play --advise``."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from casino._report.render import escape_controls
from casino.cli import output, run_options
from casino.cli.house import game_argument, rules_options
from casino.core import Amount, Bet, CasinoError, Game, Player, Session, money

if TYPE_CHECKING:
    from casino.search import Plan

#: Adds the options that limit what the player may stake: ``bets``, ``unit`` and ``at_once``.
choice_options = run_options.all_of(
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


def _plan(
    game: Game, session: Session, bets: tuple[str, ...], unit: str | None, at_once: int
) -> "Plan":
    """Search for the best play."""
    from casino import exact, search

    names = [name.strip() for listed in bets for name in listed.split(",")]
    try:
        return search.best_play(game, session, names or None, unit, at_once)
    except exact.TooLarge as refusal:
        # The refusal suggests Python arguments, and the user needs the flags.
        flagged = re.sub(r"\b(unit|at_once)=", r"--\1 ", str(refusal))
        raise CasinoError(flagged.replace("at_once", "at-once")) from None


def adviser(player: Player, target: str | None, **choices: Any) -> Callable[[Player], str]:
    """Find the best plan from the player's equity, print its chance, and return its advice."""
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
    wanted = plan.advice(player)
    moves = [*_moves_down(player, wanted), *_moves_up(player, wanted)]
    if wanted:
        moves.append(player.game.event_noun)
    else:
        moves.append(_with_nothing_up(plan, player))
    return escape_controls(f"Best for {plan.session.target:f}: {', then '.join(moves)}")


def _moves_down(player: Player, wanted: Mapping[str, Decimal]) -> Iterator[str]:
    """The moves that take down what is not ``wanted``."""
    # In reverse, so that odds come down before the bet that carries them.
    for name, stake in reversed(list(player.bets.items())):
        if name not in wanted:
            yield f"down {name}"
        elif wanted[name] < stake:
            yield f"down {name} {stake - wanted[name]:f}"


def _moves_up(player: Player, wanted: Mapping[str, Decimal]) -> Iterator[str]:
    """The moves that bring each ``wanted`` bet up to its stake, and have it working."""
    for name, stake in wanted.items():
        to_add = stake - player.bets.get(name, 0)
        if to_add > 0:
            yield f"{name} {to_add:f}"
        if player.game.bets[name].can_be_called and not _would_work(player, name):
            yield f"on {name}"


def _would_work(player: Player, name: str) -> bool:
    """Whether the bet is working, or for a new bet, whether it would be."""
    if name in player.bets:
        return player.is_working(name)
    bet: Bet = player.game.bets[name]
    return bet.works(player.state)


def _with_nothing_up(plan: "Plan", player: Player) -> str:
    """The advice when the plan wants no bet: to quit, or to wait."""
    if player.equity >= (plan.session.target or 0):
        return "quit, since you have it"
    columns = plan.columns()
    affordable = columns["bankroll"] <= float(player.equity)
    has_a_chance = columns["value"][affordable].any()
    if has_a_chance:
        return f"{player.game.event_noun} with no bet"
    return "quit, since it is out of reach"


@click.command()
@game_argument
@run_options.bankroll_option
@click.option("--target", metavar="AMOUNT", help="What to end with.  [default: twice the bankroll]")
@run_options.floor_option
@run_options.hard_floor_option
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
    delivery.check()
    if stops["target"] is None:
        stops["target"] = _twice(stops["bankroll"])
    plan = _plan(game, Session(**stops), bets, unit, at_once)
    delivery.write(plan, "plan")
    if as_json:
        output.print_json(plan.to_dict())
    else:
        click.echo(plan.card(full=full))
