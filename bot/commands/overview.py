"""The GM's `/status`: whom the game waits for, every piece's numbers, and what is hidden.

It is made from what the GM's seat knows, so a GM who plays a side sees only that side's secrets.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from bot.scheduling.deadlines import deadline_for
from bot.scheduling.hidden_turns import reminder
from bot.scheduling.waits import awaited_names, waits
from bot.table.buttons import full_rows
from bot.table.context import RequestContext
from bot.table.messages import Button
from renderers.narration import Line
from rules.geometry.cells import cell_name
from rules.geometry.doors import door_name, leaves_of
from rules.refusals import Illegal
from rules.scenario.conditions import describe
from rules.scenario.zones import effects
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.zones import Zone
from rules.tactics.hidden_turns import in_unexplored_ground
from rules.view.model import Token
from rules.view.turn_order import turn_order
from rules.visibility.known import AnyKnown
from rules.words import counted, listed

LINES_IN_A_PAGE = 50
DOORS_IN_A_LINE = 12
MOST_CELLS_NAMED = 4
IN_PLAY, HIDDEN, TRAPS, DOORS, ZONES, UNMET, FALLEN = SECTIONS = (
    *("In play", "Hidden", "Traps", "Secret doors"),
    *("Zones", "Not yet met", "Fallen"),
)


class Item(NamedTuple):
    """A line of the overview. It is written only if it is on the page."""

    section: str
    line: Callable[[], Line]


def show_overview(
    context: RequestContext, known: AnyKnown, tokens: Mapping[str, Token], page: int
) -> bool:
    """Returns whether this is the first page."""
    reply, sections = context.reply, _sections(context, known, tokens)
    items = [Item(name, line) for name in SECTIONS for line in sections[name]]
    last = max(1, -(-len(items) // LINES_IN_A_PAGE))
    if page > last:
        raise Illegal(f"The overview has {counted(last, 'page')}.")
    reply.lines += _waiting(context) if page == 1 else ()
    section = None
    for item in items[(page - 1) * LINES_IN_A_PAGE : page * LINES_IN_A_PAGE]:
        if item.section != section:
            reply.head(section := item.section)
        reply.lines.append(item.line())
    if last > 1:
        counts = (f"{name}: {len(sections[name])}" for name in SECTIONS if sections[name])
        counts = (text for text in counts if not text.startswith(DOORS))
        reply.tell(f"Page {page} of {last}; `/status page:` shows another. {', '.join(counts)}.")
        _add_page_buttons(context, items, page, last)
    return page == 1


def _sections(
    context: RequestContext, known: AnyKnown, tokens: Mapping[str, Token]
) -> dict[str, list[Callable[[], Line]]]:
    state = known.state
    sections: dict[str, list[Callable[[], Line]]] = defaultdict(list)
    party_first = sorted(state.pieces, key=lambda name: not state.pieces[name].in_party)
    for name in dict.fromkeys([*turn_order(state), *party_first]):
        line = partial(piece_line, context, known, tokens[name])
        sections[_section_of(state, state.pieces[name])].append(line)
    for zone in state.zones:
        sections[TRAPS if zone.hidden else ZONES].append(partial(_zone_line, zone))
    board = known.board
    secret = (d for d in board.doors if d.kind == "secret" and d == min(leaves_of(board, d)))
    doors = [door_name(board, door) for door in secret]
    for start in range(0, len(doors), DOORS_IN_A_LINE):
        text = f"At {listed(doors[start : start + DOORS_IN_A_LINE])}"
        sections[DOORS].append(partial(Line, text=text, style="action"))
    return sections


def _section_of(state: AnyState, piece: Piece) -> str:
    if piece.defeated and not piece.in_party:
        return FALLEN
    if in_unexplored_ground(state, piece) or (piece.fogged and piece.uninvolved):
        return UNMET
    return HIDDEN if piece.secret else IN_PLAY


def _add_page_buttons(context: RequestContext, items: list[Item], page: int, last: int) -> None:
    """The next and previous pages, and each section that starts on another."""
    pages = {"Previous": page - 1, "Next": page + 1}
    for index, item in enumerate(items):
        pages.setdefault(item.section, index // LINES_IN_A_PAGE + 1)
    # No two ids in a message may be the same, so each has its label where a stamp would go.
    buttons = [
        Button(id=f"any:{label}:status page:{number}", label=label)
        for label, number in pages.items()
        if number != page and 1 <= number <= last
    ]
    context.reply.rows += full_rows(buttons)


def _waiting(context: RequestContext) -> Iterator[Line]:
    encounter = context.encounter
    state, seating = encounter.state, encounter.seating
    if state.alert == "fight" and state.phase == "playing":
        yield Line(text="Waiting for you: `/encounter begin` to fight, or `/encounter explore`.")
    for wait in waits(encounter):
        who = seating.names.get(wait.seat, wait.seat) if wait.seat else "the GM"
        away = ", who is away" * (wait.seat in seating.away)
        names = listed(awaited_names(encounter, wait))
        what = wait.question.prompt if wait.question else f"{names} to act."
        deadline = deadline_for(encounter, wait)
        left = f" {_time_left(deadline.due - encounter.now)} left." if deadline else ""
        due = deadline.due if deadline else None
        yield Line(text=f"Waiting for {who}{away}: {what}{left}", style="action", due=due)
    if seating.autoplay.wake_at and waits(encounter) == []:
        yield Line(text="The bot is playing its turns.", style="action")
    if line := reminder(encounter, context.seat):
        yield line


def _time_left(seconds: float) -> str:
    hours, minutes = divmod(max(0, round(seconds / 60)), 60)
    return f"{hours}h {minutes}m".removeprefix("0h ").removesuffix(" 0m")


def _zone_line(zone: Zone) -> Line:
    names = [cell_name(cell) for cell in sorted(zone.tiles)]
    where = listed(names)
    if len(names) > MOST_CELLS_NAMED:
        where = f"{names[0]} to {names[-1]} ({len(names)} cells)"
    text = f"{zone.name} at {where}: {', '.join(effects(zone))}".removesuffix(": ")
    return Line(text=text, style="action")


def piece_line(context: RequestContext, known: AnyKnown, token: Token) -> Line:
    mark = "▶ " if token.name in known.state.active else ""
    return Line(text=mark + summary(context, known, token), style="action")


def summary(context: RequestContext, known: AnyKnown, token: Token) -> str:
    """A piece in one line. A GM who may read its sheet gets its numbers too."""
    piece, system = known.pieces[token.name], context.encounter.system
    names = context.encounter.seating.names
    player = (
        names.get(piece.owner, piece.owner) if piece.owner else "free to join" * piece.claimable
    )
    exact = context.seat.gm and system.seats.reads_sheet(piece, context.viewer)
    facts = list(system.key_numbers(known, piece)) if exact else []
    if token.health and token.health.words not in facts:
        facts.append(token.health.words)
    timed = {held.name: describe(held) for held in piece.conditions}
    facts += [timed.get(name, name) for name in token.conditions if name not in facts]
    if token.hidden and "hidden" not in facts:
        facts.append("hidden" if piece.hidden else "in the fog")
    if piece.secret and piece.missed_turns:
        facts.append(f"missed {counted(piece.missed_turns, 'turn')}")
    setting = context.encounter.seating.autoplay.setting(piece)
    if setting != "off" and (context.seat.gm or piece.owner):
        styled = context.seat.gm and setting != "on"
        facts.append(f"plays itself ({setting})" if styled else "plays itself")
    label = token.short_name if token.short_name != token.name else ""
    who = ", ".join(part for part in (label, token.caption, token.side, player) if part)
    where = f" at {token.at}" if token.at else ""
    return f"{token.name} ({who}){where}: {', '.join(facts)}".removesuffix(": ")
