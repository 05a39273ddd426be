"""A craps table whose players pay from wallets, as a chat bot would keep it.

The wallets and the table's snapshot are in one SQLite file. Each command is one transaction, so
money is always either in a wallet or at the table, wherever the program stops.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

from casino import craps
from casino.core import BetRefused, Player

# The chip is 1, so every amount is a whole number, which SQLite adds exactly.
GAME = craps.Game(minimum=5, maximum=500, chip=1)
SCHEMA = """
CREATE TABLE IF NOT EXISTS wallets (name TEXT PRIMARY KEY, balance INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS tables (id INTEGER PRIMARY KEY, snapshot TEXT NOT NULL);
"""


class WalletError(Exception):
    """A wallet cannot do what was asked, and nothing has changed."""


class Club:
    """The wallets and the table in the file at ``path``. A ``seed`` is for tests."""

    def __init__(self, path: str | Path, seed: int | None = None) -> None:
        self._database = sqlite3.connect(path, isolation_level=None)
        self._database.executescript(SCHEMA)
        new_table = craps.Table(GAME, seed=seed)
        self._database.execute("INSERT OR IGNORE INTO tables VALUES (1, ?)", [new_table.dumps()])

    def close(self) -> None:
        """Close the file. Every command has been saved already."""
        self._database.close()

    def table(self) -> craps.Table:
        """A copy of the table as it stands, to look at."""
        (snapshot,) = self._database.execute("SELECT snapshot FROM tables").fetchone()
        return craps.Table.loads(snapshot)

    def balance(self, name: str) -> int:
        """What is in a wallet."""
        query = "SELECT COALESCE(SUM(balance), 0) FROM wallets WHERE name = ?"
        (balance,) = self._database.execute(query, [name]).fetchone()
        return int(balance)

    def deposit(self, name: str, amount: int) -> None:
        """Pay money into a wallet from outside."""
        if not isinstance(amount, int) or amount <= 0:
            raise WalletError("a deposit must be a whole number above 0")
        with self._transaction():
            self._add_to_wallet(name, amount)

    def say(self, name: str, phrase: str) -> None:
        """Do what a player asks, and buy from her wallet any chips that she lacks."""
        with self._transaction() as table:
            player = seated(table, name)
            player.rejoin()
            try:
                player.say(phrase)
            except BetRefused as refusal:
                if refusal.shortfall is None:
                    raise
                self._add_to_wallet(name, -refusal.shortfall)
                player.buy_chips(refusal.shortfall, final=True)
                player.say(phrase)

    def undo(self, name: str) -> None:
        """Take back a player's last phrase. The chips that it bought stay in her hand."""
        with self._transaction() as table:
            seated(table, name).undo()

    def go_home(self, name: str) -> None:
        """Move what she can take into her wallet. Any contract bet is paid when it is decided."""
        with self._transaction() as table:
            player = seated(table, name)
            player.sit_out()
            self._add_to_wallet(name, player.cash_out())

    def roll(self, *faces: int) -> str:
        """Throw the dice, and pay the wallets of those who have gone home."""
        with self._transaction() as table:
            report = table.roll(*faces)
            for name, player in table.players.items():
                if player.left:
                    self._add_to_wallet(name, player.cash_out())
        return str(report)

    @contextmanager
    def _transaction(self) -> Iterator[craps.Table]:
        """Lend the table, and then save it with the wallets. On any error, save neither."""
        with self._database:
            # IMMEDIATE makes another process wait, so that no two change the same snapshot.
            self._database.execute("BEGIN IMMEDIATE")
            table = self.table()
            yield table
            self._database.execute("UPDATE tables SET snapshot = ?", [table.dumps()])

    def _add_to_wallet(self, name: str, amount: int | Decimal) -> None:
        balance = self.balance(name)
        if balance + amount < 0:
            raise WalletError(f"{name} needs {-amount} more in chips, and her wallet has {balance}")
        row = [name, int(balance + amount)]
        self._database.execute("INSERT OR REPLACE INTO wallets VALUES (?, ?)", row)


def seated(table: craps.Table, name: str) -> Player:
    """The player of this name. A newcomer is seated with no chips."""
    return table.players.get(name) or table.add_player(name, 0)
