"""Drawing a live table: its felt, every player's chips, and a key to their colours."""

from collections.abc import Iterator
from math import ceil

from casino.core import Area, BadValue, Game, Player, Table, quote
from casino.core.felt import MARKERS, bounds, felt_of
from casino.svg import pieces
from casino.svg.cloth import printed
from casino.svg.markup import picture, rect, tag, text
from casino.svg.pieces import CHIP_RADIUS

# The width of the bare cloth around the areas, and of the rail around that.
MARGIN = 24
RAIL = 22
# The extra room above the areas, for the heading.
HEADING_HEIGHT = 20
# One player's entry in the key, and the most characters of a name that fit there.
KEY_WIDTH = 200
KEY_HEIGHT = 40
LONGEST_NAME = 20


def felt(table: Table, player: Player | str | None = None) -> str:
    """Draw a table as it stands: the layout, everyone's chips, and the last result.

    Each bet on offer has an area with ``data-bet``, its canonical name, and a ``<title>``. Only
    these take clicks, so ``event.target.closest("[data-bet]")`` finds one under any chips.

    >>> from casino import svg
    >>> 'data-bet="place 6"' in svg.felt(table, player=ann)
    True

    :param table: A table of any game. :meth:`~casino.core.Game.make_felt` says how it looks.
    :param player: The player who is looking, or that player's name. That player's chips are
        ringed, and lie on top. Each area becomes a button, which takes focus and has a name.
    :returns: SVG text, which a notebook displays.
    :raises BadValue: If ``table`` is not a table, or the player is not of it.
    """
    if not isinstance(table, Table):
        raise BadValue(f"svg.felt draws a table, such as craps.Table(), not {quote(table)}")
    viewer = _viewers_name(table, player)
    players = list(table.players.values())
    last_event = None if table.report is None else table.report.event
    areas = felt_of(table.game, table.state, last_event).areas
    left, top, right, bottom = bounds(areas)
    right = max(right, left + KEY_WIDTH)
    width = right - left

    parts = _layout(table, areas, players, viewer)
    heading = _heading(table)
    parts.append(text(heading.upper(), (left + right) / 2, top - 22, 16, width, fill="gold"))

    # The key goes below the layout, in as many rows as it needs.
    entries_per_row = int(width // KEY_WIDTH)
    for seat, seated in enumerate(players):
        row, column = divmod(seat, entries_per_row)
        x = left + column * KEY_WIDTH
        y = bottom + 30 + row * KEY_HEIGHT
        parts.append(_key_entry(seated.name, seat, x, y, is_viewer=seated.name == viewer))
    key_rows = max(1, ceil(len(players) / entries_per_row))

    top -= HEADING_HEIGHT
    bottom += key_rows * KEY_HEIGHT
    border = MARGIN + RAIL
    box = (left - border, top - border, width + 2 * border, bottom - top + 2 * border)
    return picture(heading, box, *_rail_and_cloth(*box), *parts)


def _viewers_name(table: Table, player: Player | str | None) -> str | None:
    """The name of the player whose chips are to be ringed, if there is one."""
    if player is None:
        return None
    if isinstance(player, Player):
        if table.players.get(player.name) is player:
            return player.name
        if player.left:
            # A player who has left has no chips here, but may still watch.
            return None
        raise BadValue(f"{quote(player.name)} is not a player at this table")
    if isinstance(player, str) and player in table.players:
        return player
    raise BadValue(f"{quote(player)} is not a player at this table")


def _heading(table: Table) -> str:
    """The game's name, and the last result: "craps · roll 3: 2-4"."""
    game: Game = table.game
    report = table.report
    if report is None:
        return game.name
    return f"{game.name} · {game.event_noun} {report.number}: {report.event.name}"


def _rail_and_cloth(x: float, y: float, width: float, height: float) -> list[str]:
    """Rounded rectangles, each inside the one before."""

    def layer(inset: float, fill: str) -> str:
        box = (x + inset, y + inset, width - 2 * inset, height - 2 * inset)
        return rect(*box, rx=52 - inset, fill=fill)

    brass = "#b98f3e"
    shadow = "#07422a"
    return [
        layer(0, "leather"),
        layer(9, "wood"),
        layer(RAIL - 3, brass),
        layer(RAIL - 1, shadow),
        layer(RAIL + 4, "cloth"),
    ]


def _layout(
    table: Table, areas: tuple[Area, ...], players: list[Player], viewer: str | None
) -> list[str]:
    """Three layers: the printed areas, the chips on them, and the markers on top."""
    buttons = {} if viewer is None else _buttons(table.players[viewer])
    parts = []
    for area in areas:
        if area.shape not in MARKERS:
            parts.append(printed(area, _tooltip(table, area.bet), buttons.get(area.bet, {})))

    # Where a bet has two areas, its chips go on the first.
    area_of_bet: dict[str | None, Area] = {}
    for area in areas:
        area_of_bet.setdefault(area.bet, area)
    for bet in table.game.bets:
        parts += _chips(bet, area_of_bet[bet], players, viewer)

    for area in areas:
        if area.shape in MARKERS:
            parts.append(pieces.marker(area))
    return parts


def _tooltip(table: Table, bet: str | None) -> str:
    """A bet's label, and then a line for each player's stake on it."""
    if bet is None:
        return ""
    lines = [str(table.game.bets[bet].label)]
    for player in table.players.values():
        if bet in player.bets:
            lines.append(f"{player.name}: {_stake(player, bet)}")
    return "\n".join(lines)


def _stake(player: Player, bet: str) -> str:
    """A player's stake on a bet, in words: "12", or "12 (off)"."""
    amount = f"{player.bets[bet]:f}"
    if player.is_working(bet):
        return amount
    return f"{amount} (off)"


def _buttons(player: Player) -> dict[str | None, dict[str, object]]:
    """For each bet, the attributes that make its area a button for this player."""
    legal = set(player.legal_bets())
    staked = set(player.bets)
    buttons: dict[str | None, dict[str, object]] = {}
    for name, bet in player.game.bets.items():
        label = str(bet.label)
        is_usable = name in legal
        if name in staked:
            label += f", your stake {_stake(player, name)}"
            is_usable = is_usable or player.can_take_down(name)
        buttons[name] = {
            "tabindex": 0,
            "role": "button",
            "aria_label": label,
            "aria_disabled": None if is_usable else "true",
        }
    return buttons


def _chips(bet: str, area: Area, players: list[Player], viewer: str | None) -> Iterator[str]:
    """Everyone's chips on one bet."""
    seats = [seat for seat, player in enumerate(players) if bet in player.bets]
    # False sorts before True, so the viewer's chip is drawn last, and lies on top.
    seats.sort(key=lambda seat: players[seat].name == viewer)
    for seat, (x, y) in zip(seats, _chip_positions(area, len(seats)), strict=True):
        player = players[seat]
        amount = f"{player.bets[bet]:f}"
        parts = [pieces.chip(x, y, pieces.chip_colour(seat), amount, ringed=player.name == viewer)]
        if not player.is_working(bet):
            parts.append(pieces.off_button(x, y))
        yield tag("g", *parts, data_chips=bet, data_player=player.name)


def _chip_positions(area: Area, count: int) -> Iterator[tuple[float, float]]:
    """The centres of some chips: side by side, and overlapping where the area is small."""
    share_across, share_down = area.chips_at
    x = area.x + area.width * share_across
    y = area.y + area.height * share_down

    # The span is the distance from the first chip's centre to the last one's.
    widest_span = area.width - 2 * CHIP_RADIUS - 8
    side_by_side = (count - 1) * (2 * CHIP_RADIUS + 2)
    span = min(side_by_side, max(widest_span, CHIP_RADIUS))
    if span <= widest_span:
        # Move the chips towards the middle, as far as is needed to keep them inside the area.
        leeway = (widest_span - span) / 2
        middle_x, _ = area.middle
        x = max(middle_x - leeway, min(x, middle_x + leeway))

    # A slant keeps the chips on a number clear of those on its edges.
    slant = 0.8 if area.height >= area.width else 0
    gaps = max(count - 1, 1)
    for index in range(count):
        offset = span * (index / gaps - 0.5)
        yield x + offset, y + slant * offset


def _key_entry(name: str, seat: int, x: float, y: float, *, is_viewer: bool) -> str:
    """A blank chip in a player's colour, and the player's name."""
    if len(name) > LONGEST_NAME:
        name = name[: LONGEST_NAME - 1] + "…"
    chip = pieces.chip(x + CHIP_RADIUS, y, pieces.chip_colour(seat), "", ringed=is_viewer)
    ink = "gold" if is_viewer else "white"
    return chip + text(name, x + 38, y, 18, KEY_WIDTH - 44, fill=ink, text_anchor="start")
