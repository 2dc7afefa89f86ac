"""The table of tactics, and the names under which an army learns them."""

import tomllib
from importlib.resources import files

from rules.model import Frozen
from rules.words import fold, quoted


class Tactic(Frozen):
    help: str
    rule: str = ""
    stops_list: bool = True
    dc: int = 15
    known: bool = False
    targeted: bool = False
    rounds: int | None = None
    forms: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    attack: int = 0
    ac: int = 0
    reflex: int = 0
    spell_dc: int = 0
    morale: int = 0


_TABLES = tomllib.loads((files(__package__) / "tactics.toml").read_text(encoding="utf-8"))
TACTICS = {name: Tactic(**fields) for name, fields in _TABLES["tactics"].items()}
UNUSED: dict[str, str] = _TABLES["unused"]
ALIASES = {"furious-combat": "furious-charge", "calvary-charge": "cavalry-charge"}
MANEUVERS = TACTICS["combat-maneuver"].forms
NAMED_SHAPES = ("line", "column", "wedge")
GETAWAYS = ("withdrawal", "retreat")
# What an Overwhelming Onslaught breaks.
DEFENSES = ("full-defense", "pike-square", "screening-defense")
KNOWN_BY_ALL = frozenset({"closed", "open", *(name for name, t in TACTICS.items() if t.known)})


def slug(text: str) -> str:
    name = fold(text).replace(" ", "-")
    return ALIASES.get(name, name)


def title(name: str) -> str:
    return name.replace("-", " ").title()


def lesson(tactic: str, form: str) -> str:
    """What an army must know: each formation, maneuver and other action is learned apart."""
    if tactic == "change-formation":
        return "shaped" if form in NAMED_SHAPES else form
    if tactic == "other-action":
        return f"{tactic}:{slug(form)}"
    return form if tactic == "combat-maneuver" else tactic


def read_lesson(text: str) -> str:
    """An entry in a sheet's `tactics`."""
    tactic, _, form = map(slug, text.partition(":"))
    if tactic == "other-action" and form:
        return lesson(tactic, form)
    name = form if form and tactic in ("change-formation", "combat-maneuver") else slug(text)
    if name in TACTICS["change-formation"].forms:
        return lesson("change-formation", name)
    if name not in (*TACTICS, *MANEUVERS, "volley"):
        raise ValueError(f"{quoted(text)} is not a tactic, a formation or a maneuver")
    return "standard" if name == "volley" else name
