"""A picture of a live table."""

from collections.abc import Iterator
from math import ceil

from casino.core import Area, BadValue, Player, Table, quote
from casino.core.felt import MARKERS, bounds, felt_of
from casino.svg import pieces
from casino.svg.cloth import printed
from casino.svg.markup import picture, rect, tag, text
from casino.svg.pieces import CHIP

# Bare cloth around the areas, the rail around that, and one player's place in the key.
MARGIN, RAIL = 24, 22
KEY_WIDTH, KEY_HEIGHT, LONGEST_NAME = 200, 40, 20


def felt(table: Table, player: Player | str | None = None) -> str:
    """Draw a table as it stands: the layout, everyone's chips, and the last result.

    Each bet on offer has an area with ``data-bet``, its canonical name, and a ``<title>``. Only
    these take clicks, so ``event.target.closest("[data-bet]")`` finds one under any chips.

    >>> from casino import svg
    >>> 'data-bet="place 6"' in svg.felt(table, player=ann)
    True

    :param table: A table of any game. :meth:`~casino.core.Game.make_felt` says how it looks.
    :param player: A player, or her name. Her chips are ringed, and lie on top.
    :returns: SVG text, which a notebook displays.
    :raises BadValue: If ``table`` is not a table, or the player is not of it.
    """
    if not isinstance(table, Table):
        raise BadValue(f"svg.felt draws a table, such as craps.Table(), not {quote(table)}")
    viewer, players, report = _name(table, player), list(table.players.values()), table.report
    areas = felt_of(table.game, table.state, None if report is None else report.event).areas
    left, top, right, bottom = bounds(areas)
    right = max(right, left + KEY_WIDTH)
    across = int((right - left) // KEY_WIDTH)

    drawn = [printed(area, _title(table, area.bet)) for area in areas if area.shape not in MARKERS]
    homes = {area.bet: area for area in reversed(areas)}
    for name in table.game.bets:
        drawn += _chips(name, homes[name], players, viewer)
    drawn += [pieces.marker(area) for area in areas if area.shape in MARKERS]

    heading = table.game.name
    if report is not None:
        heading += f" · {table.game.event_noun} {report.number}: {report.event.name}"
    drawn.append(text(heading.upper(), (left + right) / 2, top - 22, 16, right - left, fill="gold"))
    for seat, each in enumerate(players):
        row, column = divmod(seat, across)
        drawn.append(
            _key(each, seat, left + column * KEY_WIDTH, bottom + 30 + row * KEY_HEIGHT, viewer)
        )
    bottom += KEY_HEIGHT * max(1, ceil(len(players) / across))

    edge = MARGIN + RAIL
    box = left - edge, top - 20 - edge, right - left + 2 * edge, bottom - top + 20 + 2 * edge
    return picture(heading, box, *_furniture(*box), *drawn)


def _name(table: Table, player: Player | str | None) -> str | None:
    if player is None or (isinstance(player, str) and player in table.players):
        return player
    if isinstance(player, Player):
        if table.players.get(player.name) is player:
            return player.name
        if player.left:
            # She may still watch.
            return None
        player = player.name
    raise BadValue(f"{quote(player)} is not a player at this table")


def _furniture(x: float, y: float, width: float, height: float) -> Iterator[str]:
    """The padded rail, its wood and brass, and the cloth."""
    for inset, fill in ((0, "leather"), (9, "wood"), (RAIL - 3, "#b98f3e"), (RAIL - 1, "#07422a")):
        yield rect(
            x + inset, y + inset, width - 2 * inset, height - 2 * inset, rx=52 - inset, fill=fill
        )
    inset = RAIL + 4
    yield rect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, rx=26, fill="cloth")


def _title(table: Table, name: str | None) -> str:
    if name is None:
        return ""
    stakes = [
        f"{each.name}: {each.bets[name]:f}{'' if each.is_working(name) else ' (off)'}"
        for each in table.players.values()
        if name in each.bets
    ]
    return "\n".join([str(table.game.bets[name].label), *stakes])


def _chips(name: str, area: Area, players: list[Player], viewer: str | None) -> Iterator[str]:
    """Everyone's chips on one bet, with the viewer's on top."""
    owners = [(seat, each) for seat, each in enumerate(players) if name in each.bets]
    owners.sort(key=lambda owner: owner[1].name == viewer)
    for (seat, each), (x, y) in zip(owners, _fanned(area, len(owners)), strict=True):
        amount, hers = f"{each.bets[name]:f}", each.name == viewer
        parts = [pieces.chip(x, y, pieces.chip_colour(seat), amount, stressed=hers)]
        if not each.is_working(name):
            parts.append(pieces.off_button(x, y))
        yield tag("g", *parts, data_chips=name, data_player=each.name)


def _fanned(area: Area, count: int) -> Iterator[tuple[float, float]]:
    """Places for some chips: side by side, and overlapping where the area is small."""
    x, y = area.x + area.width * area.chips_at[0], area.y + area.height * area.chips_at[1]
    room = area.width - 2 * CHIP - 8
    fan = min((count - 1) * (2 * CHIP + 2), max(room, CHIP))
    if room >= fan:
        leeway = (room - fan) / 2
        x = max(area.middle[0] - leeway, min(x, area.middle[0] + leeway))
    # A slant keeps the chips on a number clear of those on its edges.
    slant = 0.8 if area.height >= area.width else 0
    for index in range(count):
        offset = fan * (index / max(count - 1, 1) - 0.5)
        yield x + offset, y + slant * offset


def _key(player: Player, seat: int, x: float, y: float, viewer: str | None) -> str:
    """Whose chips are of which colour."""
    hers, name = player.name == viewer, player.name
    if len(name) > LONGEST_NAME:
        name = name[: LONGEST_NAME - 1] + "…"
    chip = pieces.chip(x + CHIP, y, pieces.chip_colour(seat), "", stressed=hers)
    ink, room = "gold" if hers else "white", KEY_WIDTH - 44
    return chip + text(name, x + 38, y, 18, room, fill=ink, text_anchor="start")
