"""`/character`: making and editing a character to bring to later encounters."""

from typing import Annotated, NamedTuple

from bot.commands.base import CompletionContext, TableCommand
from bot.table.characters import character_shelf, format_sheet, kept_character
from bot.table.context import RequestContext
from rules.commands.command import Call
from rules.commands.lexer import read_pairs
from rules.commands.parameters import AnyParseContext, Choice, Completion, Fields, Flag, Text
from rules.refusals import Illegal, Unreadable
from rules.ruleset import AnyRuleset
from rules.scenario.monsters import refuse_monster
from rules.scenario.roster import PARTY, SHARED_FIELDS, make_piece
from rules.state.entries import line_model
from rules.state.pieces import Piece, Running
from rules.state.stats import stat_names
from rules.systems import SYSTEM_IDS, system_named
from rules.words import fold, listed

MOST_CHARACTERS = 50
# What one box of a Discord form holds.
LONGEST_BOX = 4000


class Lines(Text):
    """Text that keeps its line breaks."""

    def read(self, text: str, context: AnyParseContext) -> str:
        return text


class Form(NamedTuple):
    """`examples` are of attacks. A system with no attacks has none, and gets no box for them."""

    system: str
    name: str
    sheet: str
    attacks: str
    examples: tuple[str, ...]


def _system(parsing: AnyParseContext, named: str | None) -> AnyRuleset:
    if named is None and parsing.game:
        return parsing.system
    return system_named(named or SYSTEM_IDS[0])


def form_for(context: RequestContext, name: str | None, system_id: str | None) -> Form:
    """The form's starting values: the saved sheet, with defaults for the stats that it lacks."""
    system = _system(context.parse_context, system_id)
    piece_type: type[Piece] = system.piece_type
    fields = ((field, piece_type.model_fields[field]) for field in stat_names(piece_type))
    sheet = {
        field: "none" if info.default is None else str(info.default).lower()
        for field, info in fields
        if Running not in info.metadata and isinstance(info.default, int | str | None)
    }
    sheet["icon"] = "none"
    kept = kept_character(context.store, context.request, system, name)
    name, stats = kept or (name or context.request.name, {})
    attacks, entry = stats.pop("attacks", ""), line_model(piece_type, "attacks")
    examples = entry.examples if entry else ()
    return Form(system.id, name, format_sheet(sheet | stats, "\n"), attacks, examples)


def with_kept_character(context: RequestContext, join: Call) -> Call:
    """Adds the sheet of the saved character that a `/join` names. Typed stats override it."""
    name, system = join.options.get("name"), context.encounter.system
    kept = kept_character(context.store, context.request, system, name) if name else None
    if kept is None:
        return join
    stats = format_sheet(kept[1] | read_pairs(join.options.get("stats", "")))
    return Call(path=join.path, options=join.options | {"name": kept[0], "stats": stats})


class Character(TableCommand):
    """Make or edit a character in a form, and keep it for this server's encounters.

    `/join name:` then brings it into a fight. With `stats` or `attacks`, it is saved with no form.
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

    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: CompletionContext
    ) -> list[Completion] | None:
        shelf = character_shelf(context.request, _system(context.parsing, None))
        return [*context.library.names(shelf)] if option == "name" else None

    def run(self, context: RequestContext) -> None:
        system, library, reply = (
            _system(context.parse_context, self.system),
            context.store.library,
            context.reply,
        )
        shelf = character_shelf(context.request, system)
        names = library.names(shelf)
        request, described = context.request, bool(self.stats or self.attacks)
        kept = kept_character(context.store, request, system, self.name) if self.name else None
        if self.name and described and not self.remove:
            if not kept and len(names) >= MOST_CHARACTERS:
                raise Illegal(f"You have {MOST_CHARACTERS} characters. Delete one with `remove`.")
            name, sheet = self._edited(system, *(kept or (self.name, {})))
            context.check_quota(len(format_sheet(sheet)))
            library.keep(shelf, name, format_sheet(sheet).encode())
            reply.tell(f"{name} is kept. Bring it into a fight with `/join name:{name}`.")
            reply.tell(*_attack_lines(sheet))
        elif kept and self.remove:
            library.keep(shelf, kept[0], None)
            reply.tell(f"{kept[0]} is deleted.")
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
