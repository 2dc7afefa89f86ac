"""A piece's spells: what each is, the slot that it takes, and how it grows with that slot."""

import re
from typing import Any

from rules.systems.fifth.effects import Deed, Effect, Save, Status
from rules.systems.fifth.entries import Spell
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.spellbook import book_spell, spell_key
from rules.systems.fifth.terms import steps_reached

# What an entry can set and still stand for the book's spell.
OVERRIDES = ("cost", "uses", "recharge", "short_rest", "pool", "once_a_round", "legendary_cost")
DOES_SOMETHING = ("damage", "heal", "temp_hp", "effects", "save", "area", "teleport", "is_attack")
UNKNOWN = "all that it does, since it is not in the spell book."
CHOSEN = "chosen"
MOST_TARGETS = 30
BLANK = Deed(name="blank")


def entry_for(piece: Combatant, name: str) -> Spell | None:
    wanted = spell_key(name)
    entries = [entry for entry in piece.spells if spell_key(entry.name) == wanted]
    return next((entry for entry in entries if not is_used_up(piece, entry)), None) or next(
        iter(entries), None
    )


def counter_name(deed: Deed) -> str:
    """The key in `spent` that counts its uses."""
    return deed.pool or deed.name


def uses_left(piece: Combatant, deed: Deed) -> int | None:
    """None if it has no limit."""
    limit = deed.uses or (1 if deed.recharge else None)
    return limit and max(0, limit - piece.spent.get(counter_name(deed), 0))


def is_used_up(piece: Combatant, deed: Deed) -> bool:
    return uses_left(piece, deed) == 0


def spell_of(entry: Spell) -> Deed:
    """The deed that an entry stands for, at its lowest level."""
    own = _deed_fields(entry)
    homebrew = any(getattr(entry, field) for field in DOES_SOMETHING)
    book = None if homebrew else book_spell(entry.name)
    if book is None:
        note = entry.note or ("" if homebrew else UNKNOWN)
        return BLANK.model_copy(update=own | {"level": entry.level or 0, "note": note})
    changes = {
        name: own[name] for name in OVERRIDES if own[name] != Deed.model_fields[name].default
    }
    if entry.uses or entry.recharge:
        changes["pool"] = counter_name(entry)
    if entry.note:
        changes["note"] = f"{book.note} {entry.note}".strip()[:1500]
    return book.model_copy(update=changes) if changes else book


def takes_slot(entry: Spell, spell: Deed) -> bool:
    return bool(spell.level) and not (entry.at_will or entry.uses or entry.recharge)


def slot_levels(piece: Combatant, lowest: int) -> list[int]:
    return [level for level, left in enumerate(piece.slots, 1) if left and level >= lowest]


def usual_level(piece: Combatant, entry: Spell, spell: Deed) -> int:
    """The lowest slot that will do, or the level that the entry fixes."""
    lowest = max(spell.level or 0, entry.level or 0) if spell.level else 0
    return next(iter(slot_levels(piece, lowest)), lowest) if takes_slot(entry, spell) else lowest


def spell_modifier(piece: Combatant) -> int:
    """From whichever figure the sheet gives, or else from its best mental score."""
    if piece.spell_mod is not None:
        return piece.spell_mod
    if piece.spell_dc is not None:
        return piece.spell_dc - 8 - piece.proficiency_bonus
    if piece.spell_attack is not None:
        return piece.spell_attack - piece.proficiency_bonus
    return max(piece.modifier("int"), piece.modifier("wis"), piece.modifier("cha"))


def spell_dc(piece: Combatant) -> int:
    return piece.spell_dc or max(1, 8 + piece.proficiency_bonus + spell_modifier(piece))


def spell_attack(piece: Combatant) -> int:
    given = piece.spell_attack
    return (
        max(-99, min(99, piece.proficiency_bonus + spell_modifier(piece)))
        if given is None
        else given
    )


def prepared(piece: Combatant, deed: Deed, level: int = 0, choice: str | None = None) -> Deed:
    """The deed as this piece uses it: scaled to the level, with its DC, bonus and choice."""
    fields = _scaled(deed, level, piece.level)
    if deed.spell_attack and deed.bonus is None:
        fields["bonus"] = spell_attack(piece)
    if deed.add_modifier and (modifier := spell_modifier(piece)):
        key = "heal" if deed.heal else "damage"
        if dice := fields.get(key) or getattr(deed, key):
            fields[key] = re.sub(r"^[^ \[]+", lambda found: f"{found[0]}{modifier:+}", dice)
    if deed.save and deed.save.dc is None:
        fields["save"] = _with_dc(deed.save, piece)
    if deed.effects:
        effects = fields.get("effects", deed.effects)
        fields["effects"] = tuple(_prepared_effect(effect, piece, choice) for effect in effects)
    if choice and (damage := fields.get("damage") or deed.damage):
        fields["damage"] = damage.replace(CHOSEN, choice)
    # It is a plain `Deed` from here on, as it will be once it has been stored and read again.
    return BLANK.model_copy(update=_deed_fields(deed) | fields)


def _deed_fields(deed: Deed) -> dict[str, Any]:
    return {name: getattr(deed, name) for name in BLANK.__dict__}


def _with_dc(save: Save, piece: Combatant) -> Save:
    return save.model_copy(update={"dc": spell_dc(piece)}) if save.dc is None else save


def _prepared_effect(effect: Effect, piece: Combatant, choice: str | None) -> Effect:
    changes: dict[str, Any] = {}
    if effect.save:
        changes["save"] = _with_dc(effect.save, piece)
    if choice and effect.status:
        status = effect.status.model_dump_json().replace(CHOSEN, choice)
        changes["status"] = Status.model_validate_json(status)
    if choice and effect.damage:
        changes["damage"] = effect.damage.replace(CHOSEN, choice)
    if choice in effect.cures:
        changes["cures"] = (choice,)
    return effect.model_copy(update=changes) if changes else effect


def _scaled(deed: Deed, level: int, caster_level: int) -> dict[str, Any]:
    grows = deed.scaling
    steps = level - deed.level if deed.level else steps_reached(caster_level, 5, 11, 17)
    if grows is None or steps <= 0:
        return {}
    fields: dict[str, Any] = {"targets": min(MOST_TARGETS, deed.targets + steps * grows.targets)}
    for key in ("damage", "heal", "temp_hp", "roll"):
        if (more := getattr(grows, key)) and (base := getattr(deed, key)):
            fields[key] = grown(base, more, steps)
    if "roll" in fields:
        # The note quotes the spell's text, which has the dice of its lowest level.
        fields["note"] = f"At this level, {deed.roll} is {fields['roll']}. {deed.note}"[:1500]
    if grows.size and deed.area:
        size = min(1000, deed.area.size + steps * grows.size)
        fields["area"] = deed.area.model_copy(update={"size": size})
    if grows.doubles_range and deed.range:
        fields["range"] = deed.range * 2**steps
    if grows.rounds:
        fields["rounds"] = grows.rounds[min(steps, len(grows.rounds)) - 1]
    if grows.max_hp:
        fields["effects"] = tuple(_raised(effect, steps * grows.max_hp) for effect in deed.effects)
    return fields


def _raised(effect: Effect, more: int) -> Effect:
    if effect.status is None or "max_hp" not in effect.status.bonuses:
        return effect
    bonuses = effect.status.bonuses | {"max_hp": effect.status.bonuses["max_hp"] + more}
    return effect.model_copy(
        update={"status": effect.status.model_copy(update={"bonuses": bonuses})}
    )


def grown(base: str, more: str, steps: int) -> str:
    """`8d6 fire` with two steps of `1d6` is `10d6 fire`. Unlike dice are added after it."""
    for count, die, kind in re.findall(r"(?=[\dd])(\d*)(d\d+)? ?\[?([a-z]*)", more.lower()):
        if not count and not die:
            continue
        added = int(count or 1) * steps
        same = die and re.search(rf"(\d*){die}\b(?=[^a-z]*{kind})", base)
        if same:
            total = min(99, int(same[1] or 1) + added)
            base = f"{base[: same.start()]}{total}{die}{base[same.end() :]}"
        else:
            base = f"{base} + {min(99, added) if die else added}{die} {kind}".rstrip()
    return base
