"""The command line, as a user sees it: its help, and the keys of its JSON."""

import io
import json
import re
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from casino.cli import main

# These run in a folder that holds the logs of ``samples.LOGS``.
REPORTS = [
    "simulate craps pass-line --events 5 --sessions 20 --seed 1",
    "compare roulette flat paroli --events 5 --sessions 20 --seed 1",
    "solve roulette flat --events 3",
    "odds craps field",
    "odds roulette red --rules french",
    "strategies",
    "replay craps pass-line rolls.txt --sessions 20",
    "replay roulette flat spins.txt --sessions 20",
    "fairness craps rolls.txt",
    "fairness roulette spins.txt",
    "fairness craps tally.txt",
    "fairness craps slips.txt --skip-bad",
    "simulate craps press --events 5 --finish-hand --trailing 50 --sessions 20 --seed 1 --by-bet",
    "solve roulette flat --events 3 --floor 985 --hard-floor --by-bet",
    "compare roulette flat paroli --events 5 --sessions 20 --seed 1 --rank p_profit",
    "long-run craps pass-line",
    "sweep roulette flat --vary stake=5,10 --events 3 --sessions 20 --seed 1",
    "sweep roulette flat --vary stake=5,50 --maximum 20 --events 3 --exact",
    "best roulette --bankroll 30 --target 50 --bet red --unit 10",
]


def run(line, typed=""):
    out, errors, status = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(errors), patch("sys.stdin", io.StringIO(typed)):
        try:
            main(line.split())
        except SystemExit as end:
            status = end.code
    assert not status, errors.getvalue()
    return out.getvalue()


def ask(line):
    return json.loads(run(f"{line} --json"))


def command_names():
    return re.findall(r"^  (\S+)", run("--help").partition("Commands:")[2], re.MULTILINE)


def arguments(command):
    """The words of the usage line. A choice is just that: the reports try each game."""
    usage = run(f"{command} --help").partition("\n\n")[0].partition("[OPTIONS]")[2]
    # Versions of click differ in how many brackets they put round an optional choice.
    usage = re.sub(r"\[+[\w|-]+\|[\w-]+\]+", "[CHOICE]", usage)
    return re.sub(r"\{.*?\}", "CHOICE", usage).split()


def flags(command):
    """A fact for each flag, for each of its choices, and for its default."""
    options = run(f"{command} --help").partition("Options:")[2].partition("Commands:")[0]
    for entry in re.split(r"\n  (?=-)", options)[1:]:
        heading = re.split(r"\s{2,}", entry)[0].strip()
        spellings, value = re.fullmatch(r"((?:-[\w-]+(?:, | / )?)+) ?(.*)", heading).groups()
        for flag in re.findall(r"-[\w-]+", spellings):
            yield f"{flag} takes {'a' if value else 'no'} value"
            if value.startswith("[") and "|" in value:
                yield from (f"{flag} takes {each}" for each in value.strip("[]").split("|"))
            for default in re.findall(r"\[default: ([^,;\]]+)", " ".join(entry.split())):
                yield f"{flag} defaults to {default}"


def built_in_strategies():
    for each in ask("strategies"):
        for game in (
            [each["game"]] if each["game"] in ("craps", "roulette") else ["craps", "roulette"]
        ):
            yield game, each["name"], each["options"]


def key_paths(data, path=""):
    if isinstance(data, dict):
        for key, each in data.items():
            yield f"{path}/{key}"
            yield from key_paths(each, f"{path}/{key}")
    elif isinstance(data, list):
        for each in data:
            yield from key_paths(each, f"{path}[]")
