"""`/character`: making and editing a character to bring to later encounters."""

from typing import Annotated, NamedTuple

from bot.commands.base import CompletionContext, TableCommand
from bot.commands.character_import import import_character
from bot.commands.pasting import Lines, file_or_paste
from bot.importers.creatures.conversion import LONGEST_NAME
from bot.importers.creatures.kept_sheet import LONGEST_BOX
from bot.table.characters import (
    character_shelf,
    check_room,
    format_sheet,
    keep_character,
    kept_character,
)
from bot.table.context import RequestContext
from rules.bestiary import MONSTER
from rules.commands.command import Call
from rules.commands.lexer import read_pairs
from rules.commands.parameters import (
    AnyParseContext,
    Choice,
    Completion,
    Fields,
    Flag,
    Text,
    Upload,
)
from rules.refusals import Unreadable
from rules.ruleset import AnyRuleset
from rules.scenario.monsters import refuse_monster
from rules.scenario.roster import PARTY, SHARED_FIELDS, make_piece
from rules.state.entries import line_model
from rules.state.pieces import Piece, Running
from rules.state.stats import stat_names
from rules.systems import SYSTEM_IDS, system_named
from rules.words import fold, listed

# Lists that a form shows even when they are empty, so that a player finds them.
OFFERED_LISTS = ("features", "spells", "slots")


class Form(NamedTuple):
    """`examples` are of attacks. A system with no attacks has none, and gets no box for them.

    With `takes_paste`, it has a box for a stat block.
    """

    system: str
    name: str
    sheet: str
    attacks: str
    examples: tuple[str, ...]
    takes_paste: bool


def _system(parsing: AnyParseContext, named: str | None) -> AnyRuleset:
    if named is None and parsing.game:
        return parsing.system
    return system_named(named or SYSTEM_IDS[0])


def _system_of(context: RequestContext, name: str | None, named: str | None) -> AnyRuleset:
    """With no encounter and no system named, it is the system that has such a character."""
    if named or context.parse_context.game or not name:
        return _system(context.parse_context, named)
    return next(iter(_systems_with(context, name)), system_named(SYSTEM_IDS[0]))


def _systems_with(context: RequestContext, name: str) -> list[AnyRuleset]:
    """Those with the fullest sheets come first."""
    systems = sorted(map(system_named, SYSTEM_IDS), key=lambda s: -len(s.piece_type.model_fields))
    return [s for s in systems if kept_character(context.store, context.request, s, name)]


def form_for(context: RequestContext, name: str | None, system_id: str | None) -> Form:
    """The form's starting values: the saved sheet, with defaults for the stats that it lacks."""
    system = _system_of(context, name, system_id)
    piece_type: type[Piece] = system.piece_type
    fields = ((field, piece_type.model_fields[field]) for field in stat_names(piece_type))
    sheet = {
        field: "none" if info.default is None else str(info.default).lower()
        for field, info in fields
        if Running not in info.metadata and isinstance(info.default, int | str | None)
    }
    # A maximum that is left unsaid follows the stat, so its default must not be filled in.
    sheet = {k: v for k, v in sheet.items() if v == "none" or not k.startswith("max_")}
    # Only the GM can name a monster.
    sheet.pop(MONSTER, None)
    sheet |= {field: "none" for field in OFFERED_LISTS if field in piece_type.model_fields}
    sheet["icon"] = "none"
    kept = kept_character(context.store, context.request, system, name)
    name, stats = kept or (name or context.request.name, {})
    attacks, entry = stats.pop("attacks", ""), line_model(piece_type, "attacks")
    examples = entry.examples if entry else ()
    lines = format_sheet(sheet | stats, "\n")
    if len(lines) > LONGEST_BOX:
        # A stat that the form does not show keeps its value.
        lines = format_sheet({k: v for k, v in (sheet | stats).items() if len(v) < 500}, "\n")
    takes_paste = system.reads_stat_blocks or not (system_id or context.parse_context.game)
    return Form(system.id, name, lines, attacks, examples, takes_paste)


def with_kept_character(context: RequestContext, join: Call) -> Call:
    """Adds the sheet of the saved character that a `/join` names. Typed stats override it."""
    name, system = join.options.get("name"), context.encounter.system
    kept = kept_character(context.store, context.request, system, name) if name else None
    if kept is None:
        if name and (others := [other.id for other in _systems_with(context, name)]):
            context.reply.tell(
                f"Your {name} is kept for {listed(others)}, and this encounter is {system.id}, so "
                "that sheet is not used."
            )
        return join
    sheet = kept[1] | read_pairs(join.options.get("stats", ""))
    unit = system.units(context.encounter.state).name
    if unit != "ft" and "speed" in sheet:
        # A kept character does not record its unit, and an imported one may be in feet.
        context.reply.tell(
            f"This table measures in {unit}, so its speed is {sheet['speed']} {unit}."
        )
    stats = format_sheet(sheet)
    return Call(path=join.path, options=join.options | {"name": kept[0], "stats": stats})


class Character(TableCommand):
    """Make or edit a character in a form, and keep it for this server's encounters.

    `/join name:` then brings it into a fight. With `stats` or `attacks`, it is saved with no form.
    For 5e and freeform, `file` takes a D&D Beyond or fillable PDF, a Foundry actor or a stat block.
    An edit does not change a piece that is already in a fight: the GM does that with `/gm set`.
    """

    path = "character"

    name: Annotated[str | None, Text("The character's name")] = None
    system: Annotated[
        str | None, Choice("Its rules; by default this encounter's", SYSTEM_IDS, "system")
    ] = None
    remove: Annotated[bool, Flag("Delete it")] = False
    stats: Annotated[dict[str, str], Fields("Its sheet, like melee:6 speed:30")] = {}
    attacks: Annotated[str | None, Lines("Like: Longsword +5 1d8+3; Bow +4 1d6, range 80")] = None
    file: Annotated[str | None, Upload("A PDF sheet, a Foundry actor or a stat block")] = None
    paste: Annotated[str | None, Lines("A stat block's text, in place of a file")] = None

    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: CompletionContext
    ) -> list[Completion] | None:
        if option != "name":
            return None
        parsing = context.parsing
        systems = [parsing.system] if parsing.game else map(system_named, SYSTEM_IDS)
        shelves = (character_shelf(context.request, system) for system in systems)
        return [*dict.fromkeys(name for shelf in shelves for name in context.library.names(shelf))]

    def run(self, context: RequestContext) -> None:
        if (self.file or self.paste) and (self.stats or self.attacks or self.remove):
            raise Unreadable("Send the file or the stat block alone. You can edit it afterwards.")
        if (data := file_or_paste(context.request, self.file, self.paste)) is not None:
            # The form starts with the sender's own name in its box.
            is_default = self.paste and self.name == context.request.name[:LONGEST_NAME]
            import_character(context, data, None if is_default else self.name, self.system)
        else:
            self._run_typed(context)

    def _run_typed(self, context: RequestContext) -> None:
        system = _system_of(context, self.name, self.system)
        library, reply = context.store.library, context.reply
        shelf = character_shelf(context.request, system)
        names = library.names(shelf)
        request, described = context.request, bool(self.stats or self.attacks)
        kept = kept_character(context.store, request, system, self.name) if self.name else None
        if self.name and described and not self.remove:
            name, sheet = self._edited(system, *(kept or (self.name, {})))
            check_room(context, system, name, format_sheet(sheet))
            keep_character(context, system, name, format_sheet(sheet))
            reply.tell(f"{name} is kept. Bring it into a fight with `/join name:{name}`.")
            reply.tell(*_attack_lines(sheet))
        elif kept and self.remove:
            library.keep(shelf, kept[0], None)
            reply.tell(f"{kept[0]} is deleted.")
            if others := [other.id for other in _systems_with(context, kept[0])]:
                reply.tell(f"You still have one for {listed(others)}. `system:` chooses which.")
        elif kept:
            stats = {key: value for key, value in kept[1].items() if key != "attacks"}
            reply.tell(f"{kept[0]}: {format_sheet(stats)}", *_attack_lines(kept[1]))
        elif self.name or described or self.remove:
            raise Unreadable(
                f"Name one of your characters ({listed(names) or 'none yet'}), "
                "or give a new one a name and stats."
            )
        else:
            reply.tell(f"Your {system.id} characters: {listed(names) or 'none yet'}.")
            for other in map(system_named, SYSTEM_IDS):
                kept_there = library.names(character_shelf(request, other))
                if kept_there and other is not system:
                    reply.tell(f"For {other.id}: {listed(kept_there)}.")

    def _edited(
        self, system: AnyRuleset, name: str, kept: dict[str, str]
    ) -> tuple[str, dict[str, str]]:
        """The checked name and sheet, with the attacks written out as they were read."""
        if shared := self.stats.keys() & set(SHARED_FIELDS):
            raise Unreadable(f"{listed(sorted(shared))} is set in a fight, not on a character.")
        refuse_monster(system, self.stats)
        sheet = kept | self.stats
        if self.attacks:
            # Attacks may have been typed in both boxes of the form.
            sheet["attacks"] = "\n".join(
                text
                for text in (self.attacks, self.stats.get("attacks", ""))
                if fold(text) != "none"
            )
        piece = make_piece(system, name, {**sheet, "side": PARTY})
        sheet.pop("attacks", None)
        if lines := "\n".join(attack.line() for attack in getattr(piece, "attacks", ())):
            sheet["attacks"] = lines
        if len(lines) > LONGEST_BOX:
            raise Unreadable(f"The attacks can be {LONGEST_BOX:,} characters long in all.")
        return piece.name, sheet


def _attack_lines(sheet: dict[str, str]) -> list[str]:
    lines = sheet.get("attacks", "").splitlines()
    return ["Its attacks:", *(line.removesuffix(":") for line in lines)] if lines else []
