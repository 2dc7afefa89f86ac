"""The roll to hit, and what a hit does."""

from collections.abc import Sequence
from dataclasses import replace

from rules.dice.modifiers import Modifiers
from rules.refusals import Illegal
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import AUTOMATIC, Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import EffectKind, Losing, Resisting, StancesContext, StancesState
from rules.systems.stances.tables import Stance, Weapon
from rules.systems.stances.trials import action_trial
from rules.tactics.bonuses import RollBonus
from rules.words import fold, listed

STANCE_TN: dict[Stance, int] = {"forward": 6, "open": 9, "defensive": 12, "rearward": 12}
PARRY_EFFECTS: tuple[EffectKind, ...] = ("guarded", "full defence", "overreaching")
MOST_TENGWARS = 2
PRONE = EXPOSED = -2
HINDERED = -4
CRAMPED_SHOT = 2


def usable_weapons(state: StancesState, piece: Combatant) -> list[Weapon]:
    """What is in hand, and a hero's daggers, which cost nothing to draw."""
    held = [weapon for weapon in map(state.as_weapon, piece.in_hand) if weapon]
    stowed = [weapon for weapon in map(state.as_weapon, piece.carried) if weapon]
    return held + [weapon for weapon in stowed if weapon.group == "dagger"]


def weapon_for(battlefield: KnownBattlefield, piece: Combatant, name: str = "") -> Weapon:
    for weapon in usable_weapons(battlefield.state, piece):
        if not name or fold(name) == fold(weapon.name):
            return weapon
    raise Illegal(f"{piece.name} has no {name or 'weapon'} in hand. `ready` one first.")


def defence(
    battlefield: StancesBattlefield,
    piece: Combatant,
    attacker: Combatant | None = None,
    *,
    shield: bool = True,
) -> Modifiers:
    """Parry and shield, with all that raises or lowers them."""
    state = battlefield.state
    effects = (state.effect(kind, piece) for kind in PARRY_EFFECTS)
    parts = [(piece.shield * shield, "shield"), *piece.bonuses("parry")]
    parts += [(effect.amount, effect.kind) for effect in effects if effect]
    parts.append((PRONE * piece.has("prone"), "prone"))
    exposed = state.effect("exposed", piece)
    if exposed and attacker and battlefield.distance(piece, attacker) < exposed.amount:
        parts.append((EXPOSED, "exposed"))
    harried = state.effect("harried", piece)
    kept = tuple(part for part in parts if part[0] < 0 or (part[0] and not harried))
    return Modifiers().plus(piece.parry, "parry") + Modifiers(kept)


def _target_number(
    battlefield: StancesBattlefield,
    piece: Combatant,
    target: Combatant,
    weapon: Weapon,
    shield: bool,
) -> Modifiers:
    stance = piece.stance if piece.hero else target.stance
    cramped = piece.hero and weapon.ranged and stance != "rearward"
    # A shot from any stance starts from Rearward's number, so that closing in never helps it.
    base = (STANCE_TN["rearward"], "ranged") if cramped else (STANCE_TN[stance], stance)
    number = Modifiers().plus(*base) + defence(battlefield, target, piece, shield=shield)
    if cramped:
        number = number.plus(CRAMPED_SHOT, "shooting at close quarters")
    return number.plus(
        HINDERED * bool(battlefield.state.effect("hindered", target, piece)), "hindered"
    )


def weapon_dice(piece: Combatant, weapon: Weapon) -> Modifiers:
    return Modifiers(((piece.weapon_skill, "skill"),)).plus(
        -(weapon.name in piece.maimed), "maimed"
    )


def to_hit(
    battlefield: StancesBattlefield,
    piece: Combatant,
    targets: Sequence[Combatant],
    weapon: Weapon,
    verb: str,
    *,
    shield: bool = True,
) -> Trial:
    """One roll, against the hardest of the targets."""
    state = battlefield.state
    numbers = (_target_number(battlefield, piece, target, weapon, shield) for target in targets)
    text = f"{piece.name} {verb} {listed(target.name for target in targets)} ({weapon.name})"
    hardest = max(numbers, key=lambda number: number.total)
    trial = action_trial(state, piece, text, weapon_dice(piece, weapon), hardest)
    duel = any(
        state.effect("challenging", piece, target) or state.effect("challenging", target, piece)
        for target in targets
    )
    braced = any(state.effect("standing ground", target) for target in targets)
    bonus = RollBonus(Modifiers(tuple(piece.bonuses("attack"))), piece.bonus_dice("attack"))
    return replace(trial, favour=duel - braced, bonus=bonus)


def with_dice(trial: Trial, dice: int, source: str) -> Trial:
    return replace(trial, dice=trial.dice.plus(dice, source))


def keen(weapons: Sequence[Weapon], result: Result) -> list[Weapon]:
    """The weapons whose Edge the Feat die met."""
    return [w for w in weapons if result.feat >= (AUTOMATIC if w.edge == "G" else w.edge)]


def hit(
    context: StancesContext,
    piece: Combatant,
    target: Combatant,
    weapons: Sequence[Weapon],
    tengwars: int,
    piercing: Sequence[Weapon] = (),
) -> None:
    """Endurance is lost first. Then the worst of the piercing weapons tests Protection."""
    pending = context.state.pending
    if piercing:
        injury = max(weapon.injury for weapon in piercing)
        pending.append(Resisting(piece=target.name, harm="wound", difficulty=injury))
    extra = piece.level * min(tengwars, MOST_TENGWARS)
    amount = sum(weapon.damage + extra for weapon in weapons)
    pending.append(Losing(piece=target.name, amount=amount, source=piece.name))
