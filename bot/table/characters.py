"""Characters that a player keeps on a server: a name, and a sheet as `name:value` text."""

from bot.store.library import Shelf
from bot.store.store import Store
from bot.store.upgrades import DICE_FIELDS
from bot.store.upgrades.dice import upgraded_dice
from bot.table.messages import Request
from rules.commands.lexer import quote, read_pairs
from rules.refusals import Refusal
from rules.ruleset import AnyRuleset
from rules.scenario.roster import PARTY, make_piece
from rules.words import fold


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


def _readable(system: AnyRuleset, field: str, dice: str) -> str:
    """A character has no format number, so its dice are upgraded only if they are now refused."""
    try:
        make_piece(system, "Trial", {"side": PARTY, field: dice})
    except Refusal:
        return upgraded_dice(dice)
    return dice


def format_sheet(pairs: dict[str, str], between: str = " ") -> str:
    return between.join(f"{name}:{quote(value)}" for name, value in pairs.items())
