"""What the GM can add to a condition: who caused it, a save that ends it, and a level."""

import re
from collections.abc import Callable

from rules.refusals import Unreadable
from rules.state.pieces import Condition
from rules.systems.fifth.conditions import Held
from rules.systems.fifth.deed_lines import SAVE
from rules.systems.fifth.effects import Save, Status
from rules.systems.fifth.state import FifthState
from rules.systems.fifth.statuses import DEADLY_EXHAUSTION
from rules.words import pick

SAVE_ENDS = re.compile(rf",? ?\(?(?:{SAVE}|save) ends\)?", re.IGNORECASE)
ESCAPE = re.compile(r",? ?\(?escape dc ?([1-9]\d?)\b\)?", re.IGNORECASE)
SOURCE = re.compile(r"(charmed|frightened|grappled) (?:by|of) ([^,]+)", re.IGNORECASE)
LEVEL = re.compile(r"exhaust(?:ion|ed) (?:level )?(\d+)", re.IGNORECASE)
SPELLINGS = {"paralysed": "paralyzed", "exhausted": "exhaustion", "blind": "blinded"}


class Typed(Held):
    """One that the GM has just given, until `rulings` adopts it. `amount` is a level or a reach."""


def read_typed(state: FifthState, text: str, read_rest: Callable[[str], Condition]) -> Typed:
    """Like `frightened of Orc, DC 13 wis save ends`, `grappled by Orc` or `exhaustion 2`."""
    if level := LEVEL.fullmatch(text.strip()):
        if not 1 <= int(level[1]) <= DEADLY_EXHAUSTION:
            raise Unreadable(f"Exhaustion has levels from 1 to {DEADLY_EXHAUSTION}.")
        return Typed(name="exhaustion", amount=int(level[1]))
    save, escape = SAVE_ENDS.search(text), ESCAPE.search(text)
    text = ESCAPE.sub("", SAVE_ENDS.sub("", text))
    source = SOURCE.match(text)
    plain = read_rest(source[1] + text[source.end() :] if source else text)
    held = Typed(**plain.model_dump() | {"name": SPELLINGS.get(plain.name.lower(), plain.name)})
    if source:
        held.source = pick(source[2].strip(), state.pieces, "piece called")
    if save:
        dc = int(save["dc"] or save["late"] or 0)
        if not 1 <= dc <= 99:
            raise Unreadable("Give the save in full, like `poisoned, DC 13 con save ends`.")
        held.save = Save.model_validate({"ability": save["ability"][:3].lower(), "dc": dc})
    if save or escape:
        escape_dc = int(escape[1]) if escape else None
        held.status = Status(name=held.name, save_ends=bool(save), escape_dc=escape_dc)
    return held
