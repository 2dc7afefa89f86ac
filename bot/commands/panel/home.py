"""The panel's first screen: what the piece has left, quick buttons, and a menu of all the rest."""

from collections.abc import Iterator, Sequence

from bot.commands.panel.abbreviations import written
from bot.commands.panel.choices import is_free_text
from bot.commands.panel.extras import EXTRAS
from bot.commands.panel.menus import Entry, Row, in_rows, menu, paged
from bot.commands.panel.offers import Offer, offers_for, outlook, quickest
from bot.commands.panel.screen import Screen, Step
from bot.table.buttons import BUTTONS_IN_A_ROW, ROWS_IN_A_MESSAGE
from bot.table.messages import Button
from rules.commands.command import Call
from rules.commands.parameters import Text
from rules.engine.action import Action

# These have buttons of their own, on the panel or in the channel.
NOT_LISTED = ("end", "join", "react")


def show_home(screen: Screen, pieces: Sequence[str], pages: tuple[int, int]) -> None:
    """`pieces` are all that the sender can play now, including the screen's."""
    context = screen.context
    left = _left(screen, screen.name)
    context.reply.head(f"{screen.name}: {left} left" if left else screen.name)
    offers, endings = offers_for(screen), _endings(screen)
    told = len(context.reply.lines)
    extras = [button for extra in EXTRAS for button in extra(screen)]
    last_rows = in_rows([*extras, *(screen.play(label, [call]) for label, call in endings)])
    others = _other_pieces(screen, pieces, pages[1])
    free_rows = ROWS_IN_A_MESSAGE - 1 - bool(others) - len(last_rows)
    # The offers that get no button have a menu of their own, if there is a row to spare.
    best = quickest(offers, max(free_rows - 1, min(free_rows, 1)) * BUTTONS_IN_A_ROW)
    quick = [_entry(screen, offer) for offer in best]
    rest = [_entry(screen, offer) for offer in offers if all(offer is not each for each in best)]
    suggested = menu("suggested", "Other targets and deeds…", rest) if free_rows > 1 else ()
    extra_lines, context.reply.lines = context.reply.lines[told:], context.reply.lines[:told]
    screen.say(*(f"{button.label}: {note}" for button, note in quick if note))
    context.reply.lines += extra_lines
    if context.request.seated:
        typed = [(offer.label, written(offer.calls)) for offer in offers if offer.trial]
        typed += ((n, str(_panel_of(n))) for n in pieces if n != screen.name)
        typed += ((label, str(call)) for label, call in endings)
        context.reply.tell(*(f"{label}: `{command}`" for label, command in typed))

    def turn_to(label: str, page: int) -> Button:
        return screen.choose(label, screen.call("panel"), Step(page=page))

    shown = {button.id for button in extras}
    actions = [entry for entry in _actions(screen) if entry.button.id not in shown]
    more = paged(
        actions if suggested else [*rest, *actions], pages[0], lambda entry: entry, turn_to
    )
    quick_rows = in_rows([entry.button for entry in quick])
    screen.show([*quick_rows, suggested, menu("more", "More actions…", more), others, *last_rows])


def _left(screen: Screen, name: str) -> str:
    known = screen.parsing.known
    return "" if known.state.exploring else screen.system.turn_left(known, known.pieces[name])


def _entry(screen: Screen, offer: Offer) -> Entry:
    if offer.trial is None:
        return Entry(screen.choose(offer.label, offer.calls[0]))
    risky = offer.trial.provokes or offer.trial.allies_harmed
    style = "danger" if risky else "main" if offer.attacks else "plain"
    button = screen.play(offer.label, offer.calls).model_copy(update={"style": style})
    return Entry(button, outlook(screen, offer.trial))


def _endings(screen: Screen) -> list[tuple[str, Call]]:
    if screen.parsing.known.state.exploring:
        return []
    if not screen.system.seats.turn_piece(screen.piece):
        return [("End turn", Call(path="end"))]
    ready = screen.parsing.ready()
    owners = {screen.parsing.known.pieces[name].owner for name in ready}
    together = len(ready) > 1 and len(owners) == 1 and screen.name in ready
    return [("End turn", screen.call("end")), *[("End all turns", Call(path="end"))] * together]


def _actions(screen: Screen) -> Iterator[Entry]:
    """Every command that a player can give on a turn, the system's own first."""
    registry, system = screen.context.registry, screen.system
    own = [action.path for action in system.actions]
    for path in dict.fromkeys([*own, *registry.commands]):
        command = registry.find(path)
        for_a_turn = issubclass(command, Action) and command.when != "setup"
        if not for_a_turn or command.gm_only or path in NOT_LISTED:
            continue
        label = path.removeprefix(f"{system.id} ").replace("-", " ").capitalize() + "…"
        call, first = screen.call(path), next(iter(command.parameters()), None)
        # A deed in the player's own words starts with its form, though the words are optional.
        in_words = first and isinstance(first.type, Text) and (first.required or first.type.rest)
        if first and in_words and is_free_text(first):
            yield Entry(screen.ask_for_text(label, call, 0), command.summary())
        else:
            yield Entry(screen.choose(label, call), command.summary())
    yield Entry(screen.play("Undo", [Call(path="undo")]), registry.find("undo").summary())


def _panel_of(name: str) -> Call:
    return Call(path="panel", options={"piece": name})


def _other_pieces(screen: Screen, pieces: Sequence[str], page: int) -> Row:
    known = screen.parsing.known

    def entry(name: str) -> Entry:
        piece = known.pieces[name]
        left = _left(screen, name)
        where = known.board.grid.name(piece.at) if piece.at else ""
        notes = (where, "hidden" * piece.secret, left and f"{left} left")
        return Entry(screen.choose(name, _panel_of(name)), ", ".join(filter(None, notes)))

    def turn_to(label: str, page: int) -> Button:
        return screen.choose(label, screen.call("panel"), Step(second_page=page))

    others = [name for name in pieces if name != screen.name]
    return menu("pieces", "Another piece…", paged(others, page, entry, turn_to))
