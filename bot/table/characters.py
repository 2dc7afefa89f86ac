"""Characters that a player keeps on a server: a name, and a sheet as `name:value` text."""

from bot.store.library import Shelf
from bot.store.store import Store
from bot.table.messages import Request
from rules.commands.lexer import quote
from rules.ruleset import AnyRuleset
from rules.words import fold


def character_shelf(request: Request, system: AnyRuleset) -> Shelf:
    return Shelf(request.guild, request.user, f"{system.id} character")


def kept_character(store: Store, shelf: Shelf, name: str | None) -> tuple[str, str] | None:
    """The name and sheet of the named character. With no name, of the player's only character."""
    names = [kept for kept in store.library.names(shelf) if not name or fold(kept) == fold(name)]
    sheet = store.library.fetch(shelf, names[0]) if len(names) == 1 else None
    return None if sheet is None else (names[0], sheet.decode())


def format_sheet(pairs: dict[str, str], between: str = " ") -> str:
    return between.join(f"{name}:{quote(value)}" for name, value in pairs.items())
