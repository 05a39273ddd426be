"""The table's SQLite file: the snapshot, the seats, the ledger, the results and the proofs."""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from casino.core import BadValue, Game, Report, Table

from .proofs import digest

# The first form of the file. A new file starts so too, and all files take the same upgrade.
FIRST_SCHEMA = [
    "create table if not exists house (snapshot text, secret text)",
    "create table if not exists seats (name text primary key, ticket text)",
    "create table if not exists proofs (number integer, secret text, word text, event text)",
]
UPGRADE = [
    "alter table house add promise text",
    "alter table house add id text",
    "alter table house add version text",
    "alter table proofs add promise text",
    "create index proofs_by_number on proofs (number)",
    "create table ledger (name text, ticket text, kind text, amount text)",
    "create table results (ticket text, number integer, event text, settlements text)",
    "create index results_by_ticket on results (ticket, number)",
    "update house set promise = digest(secret), id = lower(hex(randomblob(6))), version = 'new'",
    "update proofs set promise = digest(secret)",
    "pragma user_version = 1",
]


class Store:
    """The file, during one transaction. A ``ticket`` here is the hash of a player's cookie."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def house(self) -> sqlite3.Row:
        """The file's ``id``, its ``version``, and the next event's ``secret`` and ``promise``."""
        query = "select id, version, secret, promise from house"
        row: sqlite3.Row = self.db.execute(query).fetchone()
        return row

    def snapshot(self) -> str:
        return str(self.db.execute("select snapshot from house").fetchone()[0])

    def save(self, table: Table) -> None:
        """Keep the table under a new version, which tells the pages to look again."""
        values = table.dumps(), secrets.token_hex(8)
        self.db.execute("update house set snapshot = ?, version = ?", values)

    def name_of(self, ticket: str) -> str | None:
        """The name that a ticket is for. It outlasts a cash-out, until another player takes it."""
        seat = self.db.execute("select name from seats where ticket = ?", [ticket]).fetchone()
        return seat["name"] if seat else None

    def give_seat(self, name: str, ticket: str) -> None:
        """Tie a name to a ticket. Any earlier ticket for that name stops working."""
        self.db.execute("delete from seats where ticket = ?", [ticket])
        self.db.execute("replace into seats values (?, ?)", (name, ticket))

    def record(self, name: str, kind: str, amount: Decimal) -> None:
        """Write a ``buy-in``, a ``cash-out`` or a sum ``brought forward`` in the ledger."""
        query = "insert into ledger select name, ticket, ?, ? from seats where name = ?"
        self.db.execute(query, (kind, f"{amount:f}", name))

    def ledger(self, ticket: str | None = None) -> list[dict[str, Any]]:
        """One ticket's entries, or everyone's, latest first."""
        query = """select name, kind, amount from ledger
                   where :ticket is null or ticket = :ticket order by rowid desc"""
        return [dict(row) for row in self.db.execute(query, {"ticket": ticket})]

    def reveal(self, report: Report, word: str) -> None:
        """Publish the secret that made an event, and promise a new one."""
        house = self.house()
        proof = report.number, house["secret"], word, report.event.name, house["promise"]
        self.db.execute("insert into proofs values (?, ?, ?, ?, ?)", proof)
        secret = secrets.token_hex()
        self.db.execute("update house set secret = ?, promise = ?", (secret, digest(secret)))

    def proofs(self, after: float = 0) -> list[dict[str, Any]]:
        """The proofs of the events after this one, latest first."""
        query = """select number, promise, secret, word, event from proofs
                   where number > ? order by number desc"""
        return [dict(row) for row in self.db.execute(query, [after])]

    def keep_results(self, report: Report) -> None:
        """Keep what an event did to each player's bets, for her to see whenever she looks."""
        by_player = defaultdict(list)
        for settlement in report.to_dict()["settlements"]:
            by_player[settlement["player"]].append(settlement)
        query = "insert into results select ticket, ?, ?, ? from seats where name = ?"
        for name, settlements in by_player.items():
            values = report.number, report.event.name, json.dumps(settlements), name
            self.db.execute(query, values)

    def results(self, ticket: str, most: int) -> list[dict[str, Any]]:
        """The last events that settled a ticket's bets, latest first."""
        query = """select number, event, settlements from results
                   where ticket = ? order by number desc limit ?"""
        rows = self.db.execute(query, (ticket, most))
        return [dict(row, settlements=json.loads(row["settlements"])) for row in rows]


@contextmanager
def transaction(path: Path) -> Iterator[Store]:
    """Lock the file, and save all that the block does, or none of it."""
    address = f"{path.as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, timeout=30, uri=True)) as db, db:
        db.row_factory = sqlite3.Row
        db.execute("begin immediate")
        yield Store(db)


def open_table(path: Path, kind: type[Table], game: Game | None) -> Table:
    """The table in a file, which is made or upgraded if need be.

    :param game: The rules that it must have. With ``None``, a saved table keeps its own.
    """
    # The file holds the secret of the next event, so it is for the house's eyes only.
    path.touch(0o600)
    with transaction(path) as store:
        db = store.db
        for statement in FIRST_SCHEMA:
            db.execute(statement)
        if not db.execute("select 1 from house").fetchone():
            snapshot = kind(game, rng=secrets.SystemRandom()).dumps()
            values = snapshot, secrets.token_hex()
            db.execute("insert into house (snapshot, secret) values (?, ?)", values)

        table = kind.loads(store.snapshot())
        if game is not None and game != table.game:
            raise BadValue(
                f"{path} holds a table with other rules; "
                "leave out --rules to play on, or give --save a new file"
            )
        if db.execute("pragma user_version").fetchone()[0] == 0:
            _upgrade(store, table)
    return table


def _upgrade(store: Store, table: Table) -> None:
    store.db.create_function("digest", 1, digest)
    for statement in UPGRADE:
        store.db.execute(statement)
    if table.report:
        store.keep_results(table.report)
    # The first form had no ledger, so it opens with what each player has now.
    for player in table.players.values():
        store.record(player.name, "brought forward", player.equity)
