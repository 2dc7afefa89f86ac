"""How much a condition or a lasting effect is worth."""

from rules.systems.fifth.autoplay.estimates import mean
from rules.systems.fifth.conditions import with_implied
from rules.systems.fifth.effects import Status
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.statuses import is_immune

# For one round of each, where 1 is taking the piece out of the fight.
HINDRANCES = {
    "paralyzed": 0.35,
    "petrified": 0.35,
    "unconscious": 0.35,
    "stunned": 0.3,
    "incapacitated": 0.25,
    "blinded": 0.12,
    "restrained": 0.11,
    "frightened": 0.07,
    "poisoned": 0.06,
    "prone": 0.04,
    "charmed": 0.04,
    "grappled": 0.03,
}
# For one round of worse attacks or defence, and of anything else.
PENALTY, NUISANCE = 0.05, 0.01
# How many rounds it is expected to last, if a save or an action can end it and if not.
UNTIL_SAVED, UNTIL_ENDED = 1.7, 2.2
# One point on a d20 changes the number of hits by about this share, and advantage by this.
POINT, ADVANTAGE = 0.08, 0.35


def hindrance(status: Status, target: Combatant) -> float:
    """What giving it to a foe gains. Nothing, if the foe is already as badly off."""
    if target.has(status.name) or is_immune(target, status.name):
        return 0
    names = with_implied(status.name, *status.also)
    worst = max(HINDRANCES.get(name, 0) for name in names if not is_immune(target, name))
    penalises = status.disadvantage or status.advantage or "attack" in status.dice
    worth = max(worst, PENALTY if penalises else NUISANCE) - burden(target)
    if "attack" in status.ends_on or "attacked" in status.ends_on:
        return max(0, worth) / 3
    if status.name == "prone" or (status.duration and status.duration.rounds <= 1):
        return max(0, worth)
    shakable = status.save_ends or status.escape_dc is not None or "damage" in status.ends_on
    return max(0, worth) * (UNTIL_SAVED if shakable else UNTIL_ENDED)


def burden(piece: Combatant) -> float:
    """The worst of the conditions that it has."""
    return max((HINDRANCES.get(name, 0) for name in piece.condition_names), default=0)


def is_out_of_it(piece: Combatant) -> bool:
    """Unconscious, turned to stone, or in a trance that a blow would only end."""
    if not piece.incapacitated:
        return False
    entranced = any("damage" in held.rule.ends_on for held in piece.conditions)
    return entranced or piece.has("unconscious") or piece.has("petrified")


def attack_boost(status: Status, damage: float) -> float:
    """The share that it adds to the harm done by a piece whose hits deal `damage`."""
    points = status.bonuses.get("attack", 0) + mean(status.dice.get("attack"))
    extra = mean(status.weapon_damage) + mean(status.marked_damage)
    unseen = status.name == "invisible" or "attack" in status.advantage
    hasted = "extra_action" in status.flags
    return POINT * points + extra / max(1, damage) + ADVANTAGE * unseen + 0.6 * hasted


def defence_boost(status: Status, piece: Combatant) -> float:
    """The share of the harm to the piece that it prevents."""
    points = status.bonuses.get("ac", 0)
    if "mage_armor" in status.flags:
        points += max(0, 13 + piece.modifier("dex") - piece.base_ac)
    elusive = status.name == "invisible" or "attacked" in status.disadvantage
    return POINT * points + ADVANTAGE * elusive
