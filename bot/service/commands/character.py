"""`/character`: making and editing a character to bring to later encounters."""

from typing import Annotated, NamedTuple

from bot.service.characters import character_shelf, kept_character, written
from bot.service.sitting import Sitting, TableCommand
from rules.core.commands.join import PARTY
from rules.core.fields import stat_names
from rules.core.kinds import Choice, Fields, Flag, Suggestion, Text
from rules.core.pieces import Piece, Running
from rules.core.roster import SHARED_FIELDS, make_piece
from rules.core.system import AnySystem
from rules.core.tokens import read_pairs
from rules.refusals import Illegal, Unreadable
from rules.systems import SYSTEM_IDS, system_named
from rules.words import listed

MOST_CHARACTERS = 50


class Form(NamedTuple):
    system: str
    name: str
    sheet: str


def _system(sitting: Sitting, named: str | None) -> AnySystem:
    if named is None and sitting.loaded:
        return sitting.loaded.system
    return system_named(named or SYSTEM_IDS[0])


def form_for(sitting: Sitting, name: str | None, system_id: str | None) -> Form:
    """What the form opens with: the kept sheet over the defaults, a field on each line."""
    system = _system(sitting, system_id)
    piece_type: type[Piece] = system.piece_type
    fields = ((field, piece_type.model_fields[field]) for field in stat_names(piece_type))
    sheet = {
        field: "none" if info.default is None else str(info.default).lower()
        for field, info in fields
        if Running not in info.metadata and isinstance(info.default, int | str | None)
    }
    kept = kept_character(sitting.store, character_shelf(sitting.request, system), name)
    name, stats = kept or (name or sitting.request.name, "")
    return Form(system.id, name, written(sheet | read_pairs(stats), "\n"))


class Character(TableCommand):
    """Make or edit a character in a form, and keep it for this server's encounters.

    `/join name:` then brings it into a fight. With `stats` given, it is saved without the form.
    An edit does not change a piece that is already in a fight: the GM does that with `/gm set`.
    """

    path = "character"

    name: Annotated[str | None, Text("The character's name")] = None
    system: Annotated[
        str | None, Choice("Its rules; by default this encounter's", SYSTEM_IDS, "system")
    ] = None
    remove: Annotated[bool, Flag("Delete it")] = False
    stats: Annotated[dict[str, str], Fields("Its sheet, like melee:6 speed:30")] = {}

    @classmethod
    def suggestions(cls, option: str, typed: str, sitting: Sitting) -> list[Suggestion] | None:
        shelf = character_shelf(sitting.request, _system(sitting, None))
        return [*sitting.store.library.names(shelf)] if option == "name" else None

    def run(self, sitting: Sitting) -> None:
        system, library, reply = _system(sitting, self.system), sitting.store.library, sitting.reply
        shelf = character_shelf(sitting.request, system)
        names = library.names(shelf)
        kept = kept_character(sitting.store, shelf, self.name) if self.name else None
        if self.name and self.stats and not self.remove:
            if shared := self.stats.keys() & set(SHARED_FIELDS):
                raise Unreadable(f"{listed(sorted(shared))} is set in a fight, not on a character.")
            if not kept and len(names) >= MOST_CHARACTERS:
                raise Illegal(f"You have {MOST_CHARACTERS} characters. Delete one with `remove`.")
            name, stats = kept or (self.name, "")
            sheet = read_pairs(stats) | self.stats
            name = make_piece(system, name, {**sheet, "side": PARTY}).name
            sitting.check_quota(len(written(sheet)))
            library.keep(shelf, name, written(sheet).encode())
            reply.tell(f"{name} is kept. Bring it into a fight with `/join name:{name}`.")
        elif kept and self.remove:
            library.keep(shelf, kept[0], None)
            reply.tell(f"{kept[0]} is deleted.")
        elif kept:
            reply.tell(f"{kept[0]}: {kept[1]}")
        elif self.name or self.stats or self.remove:
            raise Unreadable(
                f"Name one of your characters ({listed(names) or 'none yet'}), "
                "or give a new one a name and stats."
            )
        else:
            reply.tell(f"Your {system.id} characters: {listed(names) or 'none yet'}.")
