"""The classic exercise: play rounds of the pass line, and count the wins."""

import sys
from fractions import Fraction
from math import floor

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
    state = State()
    separator = ""
    while True:
        total = roll_dice()
        print(f"{separator}{total}", end="")
        separator = " "

        # Any pair of faces with this total does the same to the line.
        half = total // 2
        throw = _dice.get_throw(half, total - half)
        won = throw.passes(state.point)
        if won is not None:
            return won
        state = throw.next_state(state)


def main(seed: int | None = None) -> None:
    """Ask how many rounds, play them, and print the score. A ``seed`` repeats a run."""
    global _dice
    if seed is not None:
        _dice = Dice(seed)
    rounds = _ask_how_many_rounds()
    wins = 0
    for number in range(1, rounds + 1):
        print(f"Round #{number}: ", end="")
        if craps():
            print(" (win)")
            wins += 1
        else:
            print(" (lose)")
    print("-" * 30)
    print(f"Wins: {wins} out of {rounds} ({_percentage(wins, rounds)})")


def _percentage(wins: int, rounds: int) -> str:
    """The share of wins, to one decimal place, with halves rounded up."""
    # Formatting a float would round 6.25 down, so work in exact tenths of a percent.
    tenths = floor(Fraction(1000 * wins, rounds) + Fraction(1, 2))
    return f"{tenths // 10}.{tenths % 10}%"


def _ask_how_many_rounds() -> int:
    """Ask until the answer is a positive whole number."""
    prompt = "How many rounds of craps do you want to play? "
    while True:
        try:
            rounds = int(input(prompt))
            if rounds > 0:
                return rounds
        except ValueError:
            pass
        except EOFError:
            print()
            sys.exit("The input ended before a number of rounds was given.")
        prompt = "Enter a positive number please: "


if __name__ == "__main__":
    main()
