"""Directives whose content is computed from the package when the manual is built."""

from importlib import import_module

import click
from docutils import nodes
from docutils.parsers.rst import Directive

from casino import exact
from casino.cli.program import casino as command_line
from casino.core.money import show_odds
from casino.core.options import as_data


def table(rows):
    def section(kind, rows):
        cells = ([nodes.entry("", nodes.paragraph(text=text)) for text in row] for row in rows)
        return kind("", *(nodes.row("", *row) for row in cells))

    columns = [nodes.colspec(colwidth=1) for _ in rows[0]]
    parts = section(nodes.thead, rows[:1]), section(nodes.tbody, rows[1:])
    group = nodes.tgroup("", *columns, *parts, cols=len(columns))
    return nodes.table("", group, classes=["colwidths-auto"])


class AboutAGame(Directive):
    """Takes a game, and perhaps a preset: ``craps``, or ``roulette triple zero``."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self):
        name, _, preset = self.arguments[0].partition(" ")
        kind = import_module(f"casino.{name}").Game
        return [table(self.rows(kind.preset(preset) if preset else kind()))]


class OddsTable(AboutAGame):
    """The bets in the directive's body, one a line, or else all of them."""

    has_content = True

    def rows(self, game):
        return exact.odds_table(game, list(self.content) or None).rows()


class PayTable(AboutAGame):
    def rows(self, game):
        lines = {}
        for line, odds in game.pay_table.items():
            lines.setdefault(odds, []).append(line)
        return [
            ["Lines", "Pay"],
            *([", ".join(lines[odds]), show_odds(odds)] for odds in sorted(lines)),
        ]


class Presets(AboutAGame):
    def rows(self, game):
        def options(preset):
            return ", ".join(f"{key}={as_data(value)!r}" for key, value in preset.items())

        presets = game.presets.items()
        return [
            ["Preset", "Options"],
            *([name, options(each) or "the defaults"] for name, each in presets),
        ]


class Aliases(AboutAGame):
    def rows(self, game):
        named = (bet for bet in game.bets.values() if bet.aliases and "-" not in bet.name)
        return [["Bet", "Also called"], *([bet.name, ", ".join(bet.aliases)] for bet in named)]


class CommandHelp(Directive):
    required_arguments = 1

    def run(self):
        (name,) = self.arguments
        settings = command_line.context_settings
        program = click.Context(command_line, info_name="casino", terminal_width=80, **settings)
        text = click.Context(command_line.commands[name], program, name).get_help()
        return [nodes.literal_block(text, text, language="text")]


def setup(app):
    app.add_directive("odds-table", OddsTable)
    app.add_directive("pay-table", PayTable)
    app.add_directive("presets", Presets)
    app.add_directive("aliases", Aliases)
    app.add_directive("command-help", CommandHelp)
    return {"parallel_read_safe": True}
