"""Uploading maps, token art and rosters."""

from typing import Annotated

from bot.commands.base import TableCommand
from bot.commands.pasting import Lines, file_or_paste
from bot.importers.maps.apply import apply_map, check_changeable
from bot.importers.maps.importer import File, MapUpload, read_map
from bot.importers.maps.plain_picture import GridAlignment
from bot.importers.pictures import read_portrait
from bot.importers.placing import add_rows
from bot.importers.rosters import RosterChoices, read_roster
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from rules.commands.parameters import Choice, Flag, Number, PieceName, Text, Upload
from rules.commands.places import Place
from rules.engine.context import AnyContext
from rules.geometry.cells import Cell
from rules.refusals import Ambiguous, Illegal, Unreadable
from rules.state.seats import Audience
from rules.view.model import Focus

LONGEST_ADDRESS = 6000


def _file(context: RequestContext, name: str | None) -> File | None:
    return File(name, context.request.read_file(name)) if name else None


def _show_the_gm(context: RequestContext, *, whole: bool = False) -> None:
    announce_look(context.encounter, context.seat)
    context.show(context.encounter.view(context.viewer), Focus(whole=whole))


class LoadMap(TableCommand):
    """Use your own map: a Universal VTT file, a Foundry scene, a picture or an OTFBM address.

    A plain picture needs its `size` or `cell`, or a name like cave_30x20.jpg. The old map's walls
    and terrain go, and the pieces stay. A map with walls starts under fog.
    """

    path = "gm map"
    gm_only = True
    heavy = True

    file: Annotated[str | None, Upload("A .dd2vtt or .uvtt file, or a Foundry scene or pack")] = (
        None
    )
    picture: Annotated[str | None, Upload("A PNG, JPEG or WebP, alone or for the file")] = None
    address: Annotated[str | None, Text("An OTFBM address", longest=LONGEST_ADDRESS)] = None
    size: Annotated[str | None, Text("A plain picture's size in cells, like 30x20")] = None
    offset: Annotated[str | None, Text("Pixels to where its grid starts, like 35,20")] = None
    cell: Annotated[int | None, Number("Pixels across one of its cells", 4, 5000)] = None
    grid: Annotated[
        str | None,
        Choice("The grid to play on", ("square", "hex", "gridless", "pointy-hex"), "grid"),
    ] = None
    scene: Annotated[str | None, Text("Which scene of a Foundry pack, by name or number")] = None
    level: Annotated[str | None, Text("Which floor of a Foundry scene, by name or number")] = None
    tokens: Annotated[bool | None, Flag("Whether the map's tokens become pieces")] = None

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        check_changeable(encounter.state)
        files = _file(context, self.file), _file(context, self.picture)
        alignment = GridAlignment(self.size, self.offset, self.cell)
        sent = MapUpload(
            *files, self.address, alignment, self.grid, self.scene, self.level, self.tokens
        )
        imported = read_map(encounter.system, encounter.state.board.grid_name, sent)
        if imported.picture:
            context.keep_picture(imported.picture)

        def change_map(action: AnyContext) -> None:
            for line in imported.report:
                action.whisper(line, Audience(seat=action.seat.id), "action")
            apply_map(action, imported)

        context.act(change_map, self.path)
        _show_the_gm(context, whole=True)


class LoadRoster(TableCommand):
    """Add pieces from a CSV, TOML, stat blocks or sheets: all of them, or none if one has a fault.

    A CSV has a header like name,side,at,owner and then any fields of the sheet. A tracker's own
    headings, like Character, HP and AC, work too. TOML is written as a scenario's pieces are.
    In 5e and freeform it also takes stat blocks, PDF sheets, and files from Foundry, Improved
    Initiative and Tetra-cube. With no file, it opens a form to paste into.
    """

    path = "gm roster"
    gm_only = True
    heavy = True

    file: Annotated[
        str | None, Upload("A CSV, TOML, stat blocks or a sheet; or none, to paste")
    ] = None
    at: Annotated[Cell | None, Place("Where to gather those that have no place")] = None
    names: Annotated[str | None, Text("Only these rows, like Goblin x3, Orc", longest=2000)] = None
    side: Annotated[str | None, Text("The side for rows that have none", longest=32)] = None
    paste: Annotated[str | None, Lines("A stat block's text, in place of a file")] = None

    def run(self, context: RequestContext) -> None:
        encounter, request = context.running, context.request
        taken = encounter.known(context.seat).pieces.keys()
        unit = encounter.system.units(encounter.state).name
        choices = RosterChoices(self.names, self.side, taken, unit)
        data = file_or_paste(request, self.file, self.paste)
        if data is None:
            raise Unreadable("Attach a file as `file:`, or give a stat block as `paste:`.")
        roster = read_roster(encounter.system, self.file or "", data, choices)

        def add(action: AnyContext) -> None:
            gathered = [row._replace(near=self.at) for row in roster.rows]
            pieces = add_rows(action, gathered, seated=request.seated)
            seats = {piece.owner for piece in pieces if piece.owner}
            encounter.add_people({seat: seat for seat in seats - encounter.seating.names.keys()})
            for note in roster.notes:
                action.whisper(note, Audience(seat=action.seat.id))

        context.act(add, self.path)
        _show_the_gm(context)


class TokenArt(TableCommand):
    """Put a picture on your piece's token. With none attached, it is your avatar."""

    path = "token"
    heavy = True

    picture: Annotated[str | None, Upload("A PNG, JPEG, WebP or GIF", avatar=True)] = None
    piece: Annotated[str | None, PieceName("Which of your pieces", which="mine")] = None
    remove: Annotated[bool, Flag("Go back to the plain token")] = False

    def run(self, context: RequestContext) -> None:
        owned = context.running.parse_context(context.seat).owned()
        if not self.piece and (len(owned) > 1 or (context.seat.gm and not owned)):
            raise Ambiguous("Say which piece, with `piece:`.")

        def paint(action: AnyContext) -> None:
            action.command(action.planning().controlled(self.piece or next(iter(owned), None)).name)
            piece = action.actor
            if self.remove and not piece.art:
                raise Illegal(f"{piece.name} has no picture.")
            piece.art = None if self.remove else self._stored(context)
            text = f"{piece.name} has {'a new picture' if piece.art else 'a plain token again'}."
            action.rule(text, piece)
            if action.state.phase == "setup" and not action.seat.gm:
                context.reply.tell(text)

        context.act(paint, self.path)

    def _stored(self, context: RequestContext) -> str:
        if not self.picture:
            raise Unreadable("Attach a picture, as `picture:`.")
        return context.keep_picture(read_portrait(context.request.read_file(self.picture)))
