"""The options of fifth edition's commands, and their completions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from rules.commands.parameters import (
    AnyParseContext,
    Choice,
    Completion,
    Number,
    Text,
    piece_completions,
)
from rules.commands.places import PlaceOrPiece, Places, Spot
from rules.geometry.grids import FEET_POINT
from rules.refusals import Unreadable
from rules.systems.fifth.bestiary.weapons import find_weapon
from rules.systems.fifth.casting import spell_of
from rules.systems.fifth.economy import is_strike
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.features import FEATURES
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import (
    own_deeds,
)
from rules.systems.fifth.spellbook import automated_spells, book_spell, spell_key
from rules.systems.fifth.state import RollMode
from rules.systems.fifth.targeting import is_harmful
from rules.systems.fifth.weapons import UNARMED
from rules.words import fold

MOST_SPOTS = 30
ROLL = Choice("For a reason that the bot cannot see", get_args(RollMode), "roll")


@dataclass(frozen=True)
class Targets(PlaceOrPiece, Places):
    """Pieces and cells, with commas between them. A piece can be named more than once."""

    def read(self, text: str, context: AnyParseContext) -> tuple[Spot, ...]:  # type: ignore[override]
        whole = context.exactly(text) or (
            context.known.board.grid_kind == "gridless" and FEET_POINT.fullmatch(text)
        )
        parts = [text] if whole else text.split(";" if ";" in text else ",")
        if len(parts) > MOST_SPOTS:
            raise Unreadable(f"Name {MOST_SPOTS} targets at most.")
        return tuple(PlaceOrPiece.read(self, part, context) for part in parts if part.strip())


TARGETS = Targets("A piece, several with commas, or a cell", completer=piece_completions)


def is_book_name(text: str) -> bool:
    """Whether these words are the whole name of a spell, a feature or a weapon."""
    if fold(text) in map(fold, (*FEATURES, UNARMED)) or spell_key(text) in automated_spells():
        return True
    # The source's other spells are slow to load, and `Fireball D4` is plainly not one of them.
    words = text.split()
    if any(spell_key(" ".join(words[:n])) in automated_spells() for n in range(1, len(words))):
        return False
    spell = book_spell(text)
    return bool(find_weapon(text)) or (
        spell is not None and spell_key(spell.name) == spell_key(text)
    )


def likely_piece(context: AnyParseContext) -> Combatant | None:
    """For autocomplete. It is one that the sender commands, so its sheet is theirs to see."""
    piece = context.known.pieces.get(context.likely_actor() or "")
    return piece if isinstance(piece, Combatant) else None


def spell_names(context: AnyParseContext) -> Iterable[Completion]:
    piece = likely_piece(context)
    for entry in piece.spells if piece else ():
        level = spell_of(entry).level
        yield entry.name, f"level {level}" if level else "cantrip"


def attack_names(context: AnyParseContext) -> Iterable[Completion]:
    piece = likely_piece(context)
    harmful = filter(is_harmful, own_deeds(piece).values()) if piece else ()
    return [*(deed.name for deed in harmful), *spell_names(context)]


def feature_names(context: AnyParseContext) -> Iterable[Completion]:
    piece = likely_piece(context)
    return [deed.name for deed in own_deeds(piece).values() if not is_strike(deed)] if piece else ()


def spell_choices(context: AnyParseContext) -> Iterable[Completion]:
    spell = book_spell(context.typed.get("spell") or context.typed.get("with", ""))
    return choices_of(spell) if spell else ()


LEVEL = Number("The slot's level; by default the lowest", 1, 9)
CHOICE = Text("Like a damage type or a skill", completer=spell_choices)


def choices_of(deed: Deed) -> list[str]:
    return [
        *deed.choices,
        *(c for effect in deed.effects if effect.cures_one for c in effect.cures),
    ]
