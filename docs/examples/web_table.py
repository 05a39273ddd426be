"""A table for several players, in the browser: ``python web_table.py craps``, or ``roulette``."""

import argparse
import logging
import sqlite3

from table_app.routes import TABLES, create_app
from table_app.turns import SHOOTER_WAIT, SPIN_NOTICE

from casino.core import CasinoError


def seconds(text: str) -> float:
    wait = float(text)
    if not 0 <= wait <= 3600:
        raise argparse.ArgumentTypeError(f"give from 0 to 3600 seconds, not {text}")
    return wait


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=TABLES)
    parser.add_argument("--port", type=int, default=8000, help="by default, %(default)s")
    parser.add_argument("--save", metavar="FILE", help="the table's file; by default, GAME.sqlite")
    parser.add_argument(
        "--rules", metavar="NAME|FILE", help="a preset, such as european, or a rules file"
    )
    parser.add_argument(
        "--wait",
        type=seconds,
        metavar="SECONDS",
        help=f"how long an idle shooter keeps the dice (by default, {SHOOTER_WAIT}), "
        f"or the notice that other players get of a spin ({SPIN_NOTICE})",
    )
    asked = parser.parse_args()
    if not 0 <= asked.port <= 65535:
        parser.error(f"a port is from 0 to 65535, not {asked.port}")

    path = asked.save or f"{asked.game}.sqlite"
    try:
        app = create_app(asked.game, path, rules=asked.rules, wait=asked.wait)
    except CasinoError as error:
        parser.error(str(error))
    except (OSError, sqlite3.Error) as error:
        parser.error(f"cannot keep a table in {path}: {error}")

    # Every open page polls twice a second, which would bury the rest of the log.
    logging.getLogger("werkzeug").addFilter(lambda line: "/table?" not in line.getMessage())
    app.run("127.0.0.1", asked.port)


if __name__ == "__main__":
    main()
