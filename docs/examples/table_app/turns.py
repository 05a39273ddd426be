"""Who may roll or spin, and when. These clocks are in memory, and start again with the server."""

from dataclasses import dataclass
from time import monotonic
from typing import Any

from casino.core import Table

# All in seconds.
SHOOTER_WAIT = 30
SPIN_NOTICE = 10
# A page that has not polled for this long is taken to be closed.
PAGE_CLOSED = 10
# A spin that is not made this soon after its notice ends needs a new notice.
NOTICE_LAPSES = 5


def events_played(table: Table) -> int:
    if table.report is None:
        return 0
    return table.report.number


@dataclass
class Notice:
    """A spin that has been called for."""

    ends: float
    #: Who has asked for it, in order.
    ready: list[str]


class Turns:
    """The waits at one table. It copies what it needs, so that a poll loads no snapshot."""

    def __init__(self, table: Table, wait: float | None) -> None:
        if wait is None:
            wait = SHOOTER_WAIT if table.game.has_shooter else SPIN_NOTICE
        self.wait = wait
        self.opened = monotonic()
        self.last_request: dict[str, float] = {}
        self.last_poll: dict[str, float] = {}
        self.playing: list[str] = []
        self.shooter: str | None = None
        self.shooter_idle_since = self.opened
        self.played = 0
        self.notice: Notice | None = None
        self.follow(table)

    def follow(self, table: Table, actor: str | None = None) -> None:
        """Take note of the table, after an action by ``actor``."""
        shooter = table.shooter.name if table.shooter else None
        played = events_played(table)
        was_alone = len(self.playing) < 2
        if was_alone or shooter != self.shooter or shooter == actor:
            self.shooter_idle_since = monotonic()
        if played != self.played:
            self.notice = None
        self.playing = [name for name, player in table.players.items() if not player.left]
        self.shooter = shooter
        self.played = played

    def hear_from(self, name: str, *, from_page: bool) -> None:
        """Note that a player is still here. Only a page can show her the notice of a spin."""
        self.last_request[name] = monotonic()
        if from_page:
            self.last_poll[name] = monotonic()

    def dice_wait(self) -> float:
        """The seconds until another player may take the dice."""
        if self.shooter is None:
            return 0
        # A shooter who went long ago is not waited for again each time the dice come round.
        last_request = self.last_request.get(self.shooter, self.opened)
        idle_since = min(self.shooter_idle_since, last_request)
        return max(0, idle_since + self.wait - monotonic())

    def ask_to_spin(self, name: str) -> float:
        """Give notice of a spin, or agree to one. Returns the seconds until it may be made."""
        self._drop_lapsed_notice()
        if self.notice is None:
            self.notice = Notice(monotonic() + self.wait, [])
        if name not in self.notice.ready:
            self.notice.ready.append(name)
        return self._spin_wait(self.notice)

    def to_dict(self) -> dict[str, Any]:
        self._drop_lapsed_notice()
        turn: dict[str, Any] = {"shooter": self.shooter, "seconds": self.dice_wait(), "ready": []}
        if self.notice:
            turn["seconds"] = self._spin_wait(self.notice)
            turn["ready"] = list(self.notice.ready)
        return turn

    def _spin_wait(self, notice: Notice) -> float:
        now = monotonic()
        for name in self.playing:
            is_watching = name in self.last_poll and now - self.last_poll[name] < PAGE_CLOSED
            if is_watching and name not in notice.ready:
                return max(0, notice.ends - now)
        return 0

    def _drop_lapsed_notice(self) -> None:
        if self.notice and monotonic() > self.notice.ends + NOTICE_LAPSES:
            self.notice = None
