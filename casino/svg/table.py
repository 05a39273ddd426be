"""Drawing a live table: its felt, every player's chips, and a key to their colours."""

from casino.core import Area, BadValue, Game, Player, Table, quote
from casino.core.felt import MARKERS, felt_of
from casino.core.table import seat_numbers
from casino.svg import pieces
from casino.svg.boxes import Box
from casino.svg.chips import Stake, chip_colour, disc
from casino.svg.cloth import outline
from casino.svg.markup import picture, rect, text, text_width
from casino.svg.placing import Placed, extent, place

# The width of the bare cloth around the areas, and of the rail around that.
MARGIN = 14
RAIL = 14
LEAST_WIDTH = 200
# The extra room above the areas, for the heading.
HEADING_HEIGHT = 32
# The height of a row of the key, and the font size of a name there.
KEY_HEIGHT = 40
NAME_SIZE = 24


def felt(table: Table, player: Player | str | None = None) -> str:
    """Draw a table as it stands: the layout, everyone's chips, and the last result.

    Each bet on offer has an area with ``data-bet``, its canonical name, and a ``<title>``. Only
    these take clicks, so ``event.target.closest("[data-bet]")`` finds one under any chips.

    >>> from casino import svg
    >>> 'data-bet="place 6"' in svg.felt(table, player=ann)
    True

    :param table: A table of any game. :meth:`~casino.core.Game.make_felt` says how it looks.
    :param player: The player who is looking, or that player's name. That player's chips are
        ringed. Each area becomes a button, which takes focus and has a name.
    :returns: SVG text, which a notebook displays.
    :raises BadValue: If ``table`` is not a table, or the player is not of it.
    """
    if not isinstance(table, Table):
        raise BadValue(f"svg.felt draws a table, such as craps.Table(), not {quote(table)}")
    viewer = _viewers_name(table, player)
    last_event = None if table.report is None else table.report.event
    areas = felt_of(table.game, table.state, last_event).areas
    layout = extent(areas)
    layout = layout._replace(width=max(layout.width, LEAST_WIDTH))

    heading = _heading(table)
    middle_x, _ = layout.middle
    heading_y = layout.y - HEADING_HEIGHT / 2 - 4
    title = text(heading.upper(), middle_x, heading_y, 22, layout.width, fill="gold")
    key, bottom = _key(table, viewer, layout)

    top = layout.y - HEADING_HEIGHT
    box = Box(layout.x, top, layout.width, bottom - top).inset(-MARGIN - RAIL)
    parts = _layout(table, areas, viewer)
    return picture(heading, box, *_rail_and_cloth(*box), title, *parts, *key)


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
        return rect(*box, rx=36 - inset, fill=fill)

    brass = "#b98f3e"
    shadow = "#07422a"
    return [
        layer(0, "leather"),
        layer(5, "wood"),
        layer(RAIL - 3, brass),
        layer(RAIL - 1, shadow),
        layer(RAIL + 3, "cloth"),
    ]


def _layout(table: Table, areas: tuple[Area, ...], viewer: str | None) -> list[str]:
    """Four layers: the outlines of the areas, their lettering, the markers, and the chips."""
    stakes = _stakes(table, viewer)
    buttons = {} if viewer is None else _buttons(table.players[viewer])
    placed = place(areas, stakes)

    parts = []
    for each in _in_tab_order(placed):
        bet = each.area.bet
        parts.append(outline(each.area, _tooltip(table, bet), buttons.get(bet, {})))
    parts += [each.lettering.draw() for each in placed]
    parts += [pieces.marker(area) for area in areas if area.shape in MARKERS]
    for each in placed:
        if each.tray is not None:
            parts += each.tray.draw()
    return parts


def _in_tab_order(placed: list[Placed]) -> list[Placed]:
    """The main areas, and then the minor ones, so that the keyboard reaches the usual bets first.

    This is also the order of drawing, so an area that lies under a main one keeps its place.
    """
    first: list[Placed] = []
    last: list[Placed] = []
    for each in reversed(placed):
        box = Box.of(each.area)
        if each.area.minor and not any(box.overlaps(Box.of(later.area)) for later in first):
            last.append(each)
        else:
            first.append(each)
    return first[::-1] + last[::-1]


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


def _stakes(table: Table, viewer: str | None) -> dict[str, list[Stake]]:
    """Everyone's chips, by bet. The viewer's come last."""
    # False sorts before True.
    players = sorted(table.players.values(), key=lambda player: player.name == viewer)
    seats = seat_numbers(table)
    stakes: dict[str, list[Stake]] = {}
    for player in players:
        for bet, amount in player.bets.items():
            stake = Stake(
                bet,
                player.name,
                amount,
                chip_colour(seats.get(player.name)),
                is_ringed=player.name == viewer,
                is_off=not player.is_working(bet),
            )
            stakes.setdefault(bet, []).append(stake)
    return stakes


def _key(table: Table, viewer: str | None, layout: Box) -> tuple[list[str], float]:
    """Each player's colour and name, in rows below the layout; and the bottom of the last row."""
    players = table.players
    seats = seat_numbers(table)
    name_room = layout.width - KEY_HEIGHT
    parts = []
    x = layout.x
    top = layout.bottom + 8
    for name in players:
        shown = _shortened(name, name_room / NAME_SIZE)
        width = NAME_SIZE * text_width(shown)
        if x > layout.x and x + KEY_HEIGHT + width > layout.right:
            x = layout.x
            top += KEY_HEIGHT
        y = top + KEY_HEIGHT / 2
        is_viewer = name == viewer
        ink = "gold" if is_viewer else "white"
        parts.append(disc(x + 17, y, 17, chip_colour(seats.get(name)), is_ringed=is_viewer))
        x += KEY_HEIGHT
        parts.append(text(shown, x, y, NAME_SIZE, name_room, fill=ink, text_anchor="start"))
        x += width + 20
    return parts, top + KEY_HEIGHT


def _shortened(name: str, room: float) -> str:
    """A name, cut short if it is wider than ``room`` at a font size of 1."""
    if text_width(name) <= room:
        return name
    while name and text_width(name + "…") > room:
        name = name[:-1]
    return name + "…"
