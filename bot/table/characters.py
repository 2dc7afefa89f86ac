"""Characters that a player keeps on a server: a name, and a sheet as `name:value` text."""

from bot.store.library import Shelf
from bot.store.store import Store
from bot.table.messages import Request
from rules.commands.command import Call
from rules.commands.lexer import quote, read_pairs
from rules.engine.system import AnySystem
from rules.words import fold


def character_shelf(request: Request, system: AnySystem) -> Shelf:
    return Shelf(request.guild, request.user, f"{system.id} character")


def kept_character(store: Store, shelf: Shelf, name: str | None) -> tuple[str, str] | None:
    """The name and sheet of the one so called or, with no name, of the only one."""
    names = [kept for kept in store.library.names(shelf) if not name or fold(kept) == fold(name)]
    sheet = store.library.fetch(shelf, names[0]) if len(names) == 1 else None
    return None if sheet is None else (names[0], sheet.decode())


def written(pairs: dict[str, str], between: str = " ") -> str:
    return between.join(f"{name}:{quote(value)}" for name, value in pairs.items())


def with_character(store: Store, request: Request, system: AnySystem, join: Call) -> Call:
    """A `/join` that names a kept character brings its sheet. Stats that are typed win."""
    name = join.options.get("name")
    kept = kept_character(store, character_shelf(request, system), name) if name else None
    if kept is None:
        return join
    stats = read_pairs(kept[1]) | read_pairs(join.options.get("stats", ""))
    return Call(path=join.path, options=join.options | {"name": kept[0], "stats": written(stats)})
