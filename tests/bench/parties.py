"""Two equal parties for the autoplay benchmark, and the simple player that it must beat.

A new system needs a party of four here.
"""

from rules.tactics.autoplay.player import Autoplayer
from rules.tactics.autoplay.scoring import Scorer
from rules.tactics.autoplay.styles import Style
from tests.bench.armies import ARMIES_BOARD, brawl, drawn_up

SIDES = ("west", "east")
NAMES = ("Fighter", "Skirmisher", "Archer", "Fourth")
PLACES = {"west": ("D4", "D7", "B5", "B7"), "east": ("M7", "M4", "O6", "O4")}
PARTIES = {
    "d20": (
        {"melee": 6, "defense": 4, "toughness": 4, "effect": 5},
        {"melee": 6, "defense": 2, "dex": 3, "toughness": 1, "effect": 3, "maneuver": 4}
        | {"sneak_attack": 3},
        {"melee": 2, "ranged": 6, "defense": 2, "dex": 2, "toughness": 1, "effect": 4},
        {"ranged": 5, "defense": 1, "dex": 1, "effect": 3}
        | {"attacks": "Fireball: +5 to hit, effect 4, range 60, burst 10; Cure: heals 1d4"},
    ),
    "freeform": (
        {"hp": 28, "ac": 17, "attacks": "Longsword +5 1d8+3"},
        {"hp": 21, "ac": 15, "attacks": "Rapier +5 2d6+3"},
        {"hp": 22, "ac": 14, "attacks": "Longbow +6 1d8+3, range 150; Dagger +4 1d4+2"},
        {"hp": 15, "ac": 12, "attacks": "Bolt +5 1d10, range 120; Flames, cone 15, 2d6"},
    ),
    "wuxia": (
        {"athletics": 3, "melee": 4, "dodge": 2, "speed": 2, "weapon_damage": 1, "health": 10},
        {"athletics": 4, "fight": 4, "dodge": 3, "speed": 4, "health": 8},
        {"athletics": 2, "ranged": 4, "fight": 2, "dodge": 2, "speed": 3, "health": 6}
        | {"weapon_damage": 1},
        {"athletics": 3, "melee": 3, "ranged": 2, "dodge": 3, "speed": 3, "health": 8},
    ),
    "wars": (
        {"kind": "heavy-armor", "feat": "improved-speed"},
        {"kind": "infantry", "feat": "improved-health"},
        {"kind": "artillery", "feat": "reckless-attack"},
        {"kind": "combat-mage", "feat": "improved-health"},
    ),
    "skirmish": tuple(
        {"morale": 2, "cr": 4, "commander": {"charisma": 2, "soldier_ranks": 5}} | own
        for own in (
            {"soldiers": 16, "melee": 4, "traits": ["brace", "reach"], "tactics": ["pike-square"]},
            {"soldiers": 16, "melee": 4, "traits": ["shields"], "tactics": ["shield-wall"]},
            {"soldiers": 8, "ac": 13, "melee": 0, "ranged": 4, "range": 100},
            {"soldiers": 4, "soldier_hp": 20, "melee": 7, "damage": "3d8+4", "speed": 50}
            | {"traits": ["mounted"], "intimidate": 1},
        )
    ),
    "5e": tuple(
        {"level": 3, "con": 14} | own
        for own in (
            {"hp": 28, "ac": 18, "str": 16, "attacks": "Longsword, Javelin"}
            | {"features": ["Second Wind", "Action Surge"]},
            {"hp": 24, "ac": 15, "dex": 16, "attacks": "Shortsword, Scimitar"}
            | {"features": ["Sneak Attack", "Cunning Action"]},
            {"hp": 24, "ac": 15, "dex": 16, "attacks": "Longbow, Shortsword"},
            {"hp": 20, "ac": 13, "wis": 16, "attacks": "Dagger", "slots": [4, 2]}
            | {"spells": "Fire Bolt, Healing Word, Shield, Shatter"},
        )
    ),
    "stances": tuple(
        {"valour": 2, "athletics": 2, "battle": 2, "hope": 4, "weapon_skill": 3} | own
        for own in (
            {"endurance": 28, "encumbrance": 17, "parry": 3, "shield": 2, "armour": 3},
            {"endurance": 30, "encumbrance": 18, "parry": 4, "armour": 3, "weapon": "great axe"},
            {"endurance": 24, "encumbrance": 8, "parry": 5, "armour": 1, "weapon": "bow"},
            {"endurance": 24, "encumbrance": 8, "parry": 4, "armour": 2, "weapon": "spear"},
        )
    ),
}


def mirrored(system_id, first):
    """A scenario's tables. The board is the same from either end, and every sheet is public."""
    pieces = [
        {"name": f"{name} {side}", "side": side, "at": at, "owner": side, **sheet}
        | {"initiative": 20 - 2 * rank - (side != first)}
        for side in sorted(SIDES, key=lambda side: side != first)
        for rank, (name, at, sheet) in enumerate(
            zip(NAMES, PLACES[side], PARTIES[system_id], strict=True)
        )
    ]
    board = {"size": "16x10", "walls": ["G2-G4", "K8-K10"]}
    if system_id == "skirmish":
        board, pieces = ARMIES_BOARD, list(map(drawn_up, pieces))
    return {"system": system_id, "map": board, "pieces": pieces}


class Brawler(Autoplayer):
    """It walks to the nearest foe and attacks. It shoots instead, where it can from its place."""

    def choices(self, state, piece):
        tactician = self.tactician(state, piece)
        if self.system.id == "skirmish":
            return brawl(tactician)
        return _Brawling(tactician).choices()


class _Brawling(Scorer):
    def __init__(self, tactician):
        tactician.foes = tactician.foes[:1]
        tactician.danger = tactician.free_attack = lambda _: 0
        tactician.battlefield.flanks_from = lambda *_: False
        super().__init__(tactician, Style("", caution=0))

    def choices(self):
        nearest = self.tactician.foes
        deeds = list(self.tactician.deeds())
        attacks = [d for d in deeds if d.target in nearest and d.label.startswith("attack")]
        yield from self.ranked(attacks, moving=False)
        if not any(self.tactician.battlefield.in_reach(self.piece, foe) for foe in nearest):
            yield from self.ranked(attacks, moving=True)
            yield from self.maneuvers(armed=bool(deeds)) if self.places else ()
