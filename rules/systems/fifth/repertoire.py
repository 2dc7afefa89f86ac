"""All that a piece can do by name, and which of it best suits a target."""

from collections.abc import Iterator

from rules.systems.fifth.battlefield import FifthBattlefield, is_plain_attack, melee_reach
from rules.systems.fifth.casting import entry_for, prepared, spell_of, takes_slot, usual_level
from rules.systems.fifth.conditions import CONCENTRATING, READY, Held
from rules.systems.fifth.economy import has_turn
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.entries import ANY_SPELL, Spell
from rules.systems.fifth.expectation import expect
from rules.systems.fifth.features import feature_deeds
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.previews import as_party_knows
from rules.systems.fifth.state import FifthState, Use
from rules.systems.fifth.targeting import objection
from rules.systems.fifth.weapons import UNARMED, unarmed_strike
from rules.systems.fifth.zones import own_zone
from rules.words import fold


def own_deeds(piece: Combatant) -> dict[str, Deed]:
    """Its attacks, other actions and features by name. An attack wins over a feature."""
    deeds: dict[str, Deed] = {}
    for deed in (*piece.attacks, *feature_deeds(piece), unarmed_strike(piece)):
        deeds.setdefault(deed.name, deed)
    return deeds


def deed_use(piece: Combatant, deed: Deed, choice: str | None = None) -> Use:
    # A half-dragon deals the damage type that it resists.
    resisted = [each for each in deed.choices if each in piece.resist]
    choice = choice or next(iter(resisted or deed.choices), None)
    return Use(deed=prepared(piece, deed, deed.level or 0, choice), choice=choice)


def spell_use(
    state: FifthState,
    piece: Combatant,
    entry: Spell,
    level: int | None = None,
    choice: str | None = None,
) -> Use:
    """By default with the lowest slot. A spell in effect that can be moved is, with no slot."""
    spell = spell_of(entry)
    ready = readied_spell(state, piece, spell)
    choice = (ready and ready.choice) or choice or next(iter(spell.choices), None)
    if ready:
        # It was paid for when it was readied.
        held = prepared(piece, spell, ready.amount, choice)
        return Use(deed=held, readied=ready.amount, choice=choice, amount=0)
    if level is None and (again := _in_effect(state, piece, spell)):
        return again
    level = level or usual_level(piece, entry, spell)
    slot = level if takes_slot(entry, spell) else 0
    return Use(deed=prepared(piece, spell, level, choice), slot=slot, choice=choice)


def readied_spell(state: FifthState, piece: Combatant, spell: Deed) -> Held | None:
    """The piece's `ready` condition, if it is holding this spell and could release it now."""
    if piece.concentrating_on != spell.name or has_turn(state, piece):
        return None
    ready = piece.held(READY)
    return ready if ready and ready.deed == spell.name else None


def _in_effect(state: FifthState, piece: Combatant, spell: Deed) -> Use | None:
    if piece.concentrating_on != spell.name:
        return None
    zone = own_zone(state, piece, spell.name)
    if zone and spell.zone and spell.zone.moves:
        return Use(deed=zone.deed, again=True)
    if (cast := piece.held(CONCENTRATING)) and cast.movable:
        return Use(deed=prepared(piece, spell, 1, cast.choice), choice=cast.choice, again=True)
    return None


def named_use(state: FifthState, piece: Combatant, name: str) -> Use | None:
    """One of its deeds or spells, by its whole name."""
    deed = next((d for own, d in own_deeds(piece).items() if fold(own) == fold(name)), None)
    if deed:
        return deed_use(piece, deed)
    entry = entry_for(piece, name)
    return spell_use(state, piece, entry) if entry else None


def performed_by(state: FifthState, piece: Combatant, deed: Deed) -> Iterator[Use]:
    """What a deed that `performs` others can be. Each takes on its cost, limits and note."""
    spells = [entry.name for entry in piece.spells] if ANY_SPELL in deed.performs else []
    for name in (*deed.performs, *spells):
        if (use := named_use(state, piece, name)) and not use.deed.performs:
            changes = {
                key: getattr(deed, key) for key in ("cost", "legendary_cost", "once_a_round")
            }
            if deed.uses or deed.recharge:
                changes |= {
                    "uses": deed.uses,
                    "recharge": deed.recharge,
                    "pool": deed.pool or deed.name,
                }
            changes["note"] = f"{deed.note} {use.deed.note}".strip()[:1500]
            inner = use.deed.model_copy(update=changes)
            yield use.model_copy(update={"deed": inner, "manner": f"({deed.name})"})


def usual_attacks(state: FifthState, piece: Combatant) -> list[Use]:
    """What `/attack` chooses among: weapons, attack cantrips, and for want of a weapon, fists."""
    weapons: list[Deed] = [deed for deed in piece.attacks if is_plain_attack(deed)]
    unarmed = piece.knows("Martial Arts") or not any(map(melee_reach, weapons))
    if unarmed and not (piece.monster and weapons) and all(w.name != UNARMED for w in weapons):
        weapons.append(unarmed_strike(piece))
    spells = (spell_use(state, piece, entry) for entry in piece.spells)
    cantrips = [use for use in spells if use.deed.level == 0 and use.deed.damage]
    return [*(deed_use(piece, deed) for deed in weapons), *(c for c in cantrips if not c.deed.area)]


def best_against(
    battlefield: FifthBattlefield, piece: Combatant, uses: list[Use], target: Combatant
) -> Use | None:
    """Of those that reach the target, the most damaging as far as the party knows."""
    able = [use for use in uses if not objection(battlefield, piece, use.deed, target)]
    if len(able) < 2:
        return next(iter(able), None)

    def worth(use: Use) -> float:
        known = as_party_knows(target, use.deed)
        # AC may be hidden, and must not decide which attack is chosen.
        known = known if target.in_party else known.model_copy(update={"ac": 13})
        return expect(battlefield, piece, use, known).damage * use.deed.targets

    return max(able, key=worth)


def opportunity_use(
    battlefield: FifthBattlefield, piece: Combatant, target: Combatant
) -> Use | None:
    weapons = [deed for deed in piece.attacks if is_plain_attack(deed) and melee_reach(deed)]
    reaching: list[Deed] = [
        w for w in weapons if battlefield.in_reach(piece, target, melee_reach(w))
    ]
    uses = [deed_use(piece, deed) for deed in reaching or [unarmed_strike(piece)]]
    use = best_against(battlefield, piece, uses, target)
    changes = {"targets": (target.name,), "manner": "as an opportunity attack"}
    return use and use.model_copy(update=changes)
