"""The classic exercise: play rounds of the pass line, and count the wins."""

import sys

from casino.craps.dice import Dice
from casino.craps.state import State

__all__ = ["craps", "main", "roll_dice"]

# The exercise's functions take no arguments, so this is the package's one piece of global state.
_dice = Dice()


def roll_dice() -> int:
    """The sum of two dice."""
    return _dice.roll().total


def craps() -> bool:
    """Play one round, print its sums on one line, and return whether it was won."""
    state, gap = State(), ""
    while True:
        total = roll_dice()
        print(gap, total, sep="", end="")
        # Any pair of faces with this total does the same to the line.
        throw = _dice.get_throw(total // 2, total - total // 2)
        if (won := throw.passes(state.point)) is not None:
            return won
        state, gap = throw.next_state(state), " "


def main(seed: int | None = None) -> None:
    """Ask how many rounds, play them, and print the score. A ``seed`` repeats a run."""
    global _dice
    if seed is not None:
        _dice = Dice(seed)
    rounds, wins = _ask(), 0
    for number in range(1, rounds + 1):
        print(f"Round #{number}: ", end="")
        won = craps()
        print(" (win)" if won else " (lose)")
        wins += won
    # In whole numbers, since a float would round 6.25 down.
    tenths = (2000 * wins + rounds) // (2 * rounds)
    print("-" * 30)
    print(f"Wins: {wins} out of {rounds} ({tenths // 10}.{tenths % 10}%)")


def _ask() -> int:
    prompt = "How many rounds of craps do you want to play? "
    while True:
        try:
            if (rounds := int(input(prompt))) > 0:
                return rounds
        except ValueError:
            pass
        except EOFError:
            print()
            sys.exit("The input ended before a number of rounds was given.")
        prompt = "Enter a positive number please: "


if __name__ == "__main__":
    main()
