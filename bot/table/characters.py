"""Characters that a player keeps on a server: a name, and a sheet as `name:value` text."""

from bot.store.library import Shelf
from bot.store.store import Store
from bot.store.upgrades import DICE_FIELDS
from bot.store.upgrades.dice import upgraded_dice
from bot.table.context import RequestContext
from bot.table.messages import Request
from rules.commands.lexer import quote, read_pairs
from rules.refusals import Illegal, Refusal
from rules.ruleset import AnyRuleset
from rules.scenario.roster import PARTY, make_piece
from rules.words import fold

MOST_CHARACTERS = 50


def character_shelf(request: Request, system: AnyRuleset) -> Shelf:
    return Shelf(request.guild, request.user, f"{system.id} character")


def kept_character(
    store: Store, request: Request, system: AnyRuleset, name: str | None
) -> tuple[str, dict[str, str]] | None:
    """The name and sheet of the named character. With no name, of the player's only character."""
    shelf = character_shelf(request, system)
    names = [kept for kept in store.library.names(shelf) if not name or fold(kept) == fold(name)]
    stored = store.library.fetch(shelf, names[0]) if len(names) == 1 else None
    if stored is None:
        return None
    sheet = read_pairs(stored.decode())
    dice = {key: _readable(system, key, sheet[key]) for key in DICE_FIELDS if key in sheet}
    return names[0], sheet | dice


def check_room(context: RequestContext, system: AnyRuleset, name: str, sheet: str) -> None:
    names = context.store.library.names(character_shelf(context.request, system))
    if fold(name) not in map(fold, names) and len(names) >= MOST_CHARACTERS:
        raise Illegal(f"You have {MOST_CHARACTERS} characters. Delete one with `remove`.")
    context.check_quota(len(sheet))


def keep_character(context: RequestContext, system: AnyRuleset, name: str, sheet: str) -> None:
    """It replaces one of the same name, whose spelling stays."""
    library, shelf = context.store.library, character_shelf(context.request, system)
    name = next((kept for kept in library.names(shelf) if fold(kept) == fold(name)), name)
    library.keep(shelf, name, sheet.encode())


def _readable(system: AnyRuleset, field: str, dice: str) -> str:
    """A character has no format number, so its dice are upgraded only if they are now refused."""
    try:
        make_piece(system, "Trial", {"side": PARTY, field: dice})
    except Refusal:
        return upgraded_dice(dice)
    return dice


def format_sheet(pairs: dict[str, str], between: str = " ") -> str:
    return between.join(f"{name}:{quote(value)}" for name, value in pairs.items())
