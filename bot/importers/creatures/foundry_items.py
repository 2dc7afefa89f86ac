"""A Foundry actor's weapons and spells, with their totals worked out.

Since version 4 of dnd5e, what an item does is in its activities. Before, it was on the item.
"""

from bot.importers.creatures import classes, phrases
from bot.importers.creatures.foundry_data import Actor, Roll, is_attuned, system_of
from bot.importers.creatures.nodes import Node
from rules.state.stat_block import Damage, SheetAttack, modifier
from rules.words import counted

PROPERTIES = {
    "amm": "ammunition",
    "fin": "finesse",
    "hvy": "heavy",
    "lgt": "light",
    "lod": "loading",
    "rch": "reach",
    "thr": "thrown",
    "two": "two-handed",
    "ver": "versatile",
}
OLD_ATTACKS = ("mwak", "rwak", "msak", "rsak")


class Activity:
    """One use of an item. For an old item, `node` is the item's own data."""

    def __init__(self, actor: Actor, item: Node, node: Node) -> None:
        self.actor, self.item, self.node = actor, item, node
        self.system = system_of(item)
        self.is_weapon = item.at("type").line == "weapon"
        self.category = self.system.first("type.value", "weaponType").line
        codes = self.system.at("properties").value
        if isinstance(codes, dict):
            codes = [code for code, held in codes.items() if held]
        self.properties = [
            PROPERTIES[c] for c in Node(codes, "properties").lines if c in PROPERTIES
        ]

    @property
    def is_attack(self) -> bool:
        return (
            self.node.at("type").value == "attack" or self.node.at("actionType").line in OLD_ATTACKS
        )

    @property
    def kind(self) -> str:
        """Foundry's code for a melee or ranged, weapon or spell attack, like `mwak`."""
        given = self.node.at("attack.type.value").line
        ranged = given == "ranged" or (not given and self.category.endswith("R"))
        spell = self.node.at("attack.type.classification").line == "spell"
        return self.node.at("actionType").line or f"{'mr'[ranged]}{'ws'[spell]}ak"

    def _modifier_of(self, name: str) -> int:
        block = self.actor.reading.block
        if ability := phrases.ability_named(name):
            return modifier(block.scores[ability])
        return 0 if name == "none" else int(self.actor.references["attributes.spell.mod"])

    @property
    def modifier(self) -> int:
        name = self.node.first("attack.ability", "ability").line
        if name or "s" in self.kind:
            return self._modifier_of(name)
        is_natural = self.category == "natural" and self.node is not self.system
        if "finesse" in self.properties or is_natural:
            return max(self._modifier_of("str"), self._modifier_of("dex"))
        return self._modifier_of("dex" if self.kind[0] == "r" else "str")

    @property
    def magic(self) -> str:
        return self.system.at("magicalBonus").line if is_attuned(self.item) else ""

    @property
    def is_proficient(self) -> bool:
        if (stored := self.system.at("proficient")).given:
            return stored.is_true
        known = self.actor.words("traits.weaponProf.value")
        base = self.system.first("type.baseItem", "baseItem").line
        is_innate = self.category == "natural" or not self.actor.reading.block.is_character
        return is_innate or not self.is_weapon or self.category[:3] in known or base in known

    @property
    def to_hit(self) -> int:
        formulas = [self.node.first("attack.bonus", "attackBonus").line]
        if not self.node.at("attack.flat").is_true:
            proficiency = "@prof" * self.is_proficient
            extra = self.actor.text(f"bonuses.{self.kind}.attack")
            formulas += [str(self.modifier), proficiency, self.magic, extra]
        return sum(int(self.actor.total(formula) or 0) for formula in formulas)

    @property
    def save_dc(self) -> int:
        method = self.node.first("save.dc.calculation", "save.scaling").line
        if method in ("", "flat"):
            stored = self.node.at("save.dc.formula" if not method else "save.dc").line
            return int(self.actor.total(stored) or 0)
        return 8 + (self.actor.reading.block.proficiency or 0) + self._modifier_of(method)

    @property
    def damage(self) -> list[tuple[Roll, str]]:
        parts = [_damage_part(part) for part in self.node.at("damage.parts").children]
        base, kind = _damage_part(self.system.at("damage.base"))
        if base and self.is_attack and self.node.at("damage.includeBase").value is not False:
            # Foundry adds the modifier to a weapon's dice, but not to a flat amount.
            adds = self.is_weapon and "@mod" not in base and ("d" in base or "@scale" in base)
            parts.insert(0, (base + " + @mod" * (adds and "@abilities" not in base), kind))
        if parts and self.is_attack:
            extras = parts[0][0], self.magic, self.actor.text(f"bonuses.{self.kind}.damage")
            parts[0] = " + ".join(filter(None, extras)), parts[0][1]
        rolls = (
            (self.actor.roll(formula, self.modifier), kind) for formula, kind in parts if formula
        )
        return [(roll, kind) for roll, kind in rolls if roll]

    def length(self, *paths: str) -> int | None:
        own = self.node.at("range.override").is_true or not self.is_weapon
        source = self.node if own else self.system
        value = source.first(*paths).line
        metric = source.at("range.units").line == "m"
        return phrases.feet(self.actor.total(value) or 0, metric=metric) or None

    def attack(self) -> SheetAttack:
        attack = SheetAttack(name=phrases.attack_name(self.item.at("name").text), bonus=self.to_hit)
        attack.damage = [Damage(dice=str(roll), type=kind) for roll, kind in self.damage]
        attack.properties = self.properties
        is_ranged, is_thrown = self.kind[0] == "r", "thrown" in self.properties
        if is_ranged or is_thrown:
            attack.range, attack.long_range = self.length("range.value"), self.length("range.long")
        if not is_ranged:
            reach = self.length("range.reach", *["range.value"] * (not is_thrown))
            attack.reach = reach or (10 if "reach" in self.properties else 5)
        return attack


def _damage_part(part: Node) -> tuple[str, str]:
    """Its formula and its type."""
    if isinstance(part.value, list):
        formula, kind, *_ = [*(each.line for each in part.children), "", ""]
        return formula, kind
    kind = next(iter(part.at("types").lines), "")
    if part.at("custom.enabled").is_true:
        return part.at("custom.formula").line, kind
    sides = part.at("denomination").number
    dice = f"{part.at('number').number or 1}d{sides}" if sides else ""
    return " + ".join(filter(None, (dice, part.at("bonus").line))), kind


def activities(actor: Actor, item: Node) -> list[Activity]:
    system = system_of(item)
    return [Activity(actor, item, node) for node in system.at("activities").children or [system]]


def read_weapons(actor: Actor) -> None:
    """All that a character carries, since drawing one is free."""
    block, mastered = actor.reading.block, actor.words("traits.weaponProf.mastery.value")
    for item in actor.of_type("weapon"):
        activity = next((each for each in activities(actor, item) if each.is_attack), None)
        if activity is None:
            actor.reading.left_out.append(item.at("name").line)
            continue
        attack = activity.attack()
        if activity.system.at("type.baseItem").line in mastered:
            attack.mastery = activity.system.at("mastery").line or None
        if attack not in block.attacks:
            block.attacks.append(attack)
    actor.reading.derived += ["attack and damage totals"] * bool(block.attacks)


def read_spells(actor: Actor) -> None:
    reading, block = actor.reading, actor.reading.block
    casting = [system_of(item).at("spellcasting") for item in actor.of_type("class", "subclass")]
    names = [actor.text("attributes.spellcasting"), *(each.at("ability").line for each in casting)]
    ability = next(filter(None, map(phrases.ability_named, names)), None)
    bonus, proficiency = modifier(block.scores[ability]) if ability else 0, block.proficiency or 0
    dc = 8 + proficiency + bonus + actor.number("bonuses.spell.dc")
    to_hit = proficiency + bonus + actor.number("bonuses.rsak.attack")
    figures = {"spell.mod": bonus, "spell.dc": dc, "spelldc": dc, "spell.attack": to_hit}
    actor.references |= {f"attributes.{key}": value for key, value in figures.items()}
    if not (spells := actor.of_type("spell")):
        return
    # Some sheets do not track preparation, and a monster's list is all prepared.
    tracked = block.is_character and any(
        _is_prepared(s) and system_of(s).at("level").is_true for s in spells
    )
    ready = [
        s for s in spells if not tracked or _is_prepared(s) or not system_of(s).at("level").is_true
    ]
    block.spells = list(dict.fromkeys(phrases.plain(spell.at("name").text) for spell in ready))
    if len(ready) < len(spells):
        reading.left_out.append(counted(len(spells) - len(ready), "unprepared spell"))
    if ability:
        block.spell_mod, block.spell_dc, block.spell_attack = bonus, dc, to_hit
        reading.derived.append(f"spell save DC {dc}")
    block.slots = _slots(actor)
    reading.derived += ["spell slots"] * bool(block.slots)


def _is_prepared(spell: Node) -> bool:
    system = system_of(spell)
    method = system.first("method", "preparation.mode").line
    is_marked = system.first("prepared", "preparation.prepared").is_true
    return is_marked or method in ("always", "atwill", "innate", "pact")


def _slots(actor: Actor) -> list[int]:
    casters = []
    for system in map(system_of, actor.of_type("class", "subclass")):
        own = system.at("levels").number
        level = own or actor.reading.block.classes.get(system.at("classIdentifier").line, 0)
        casters.append((system.at("spellcasting.progression").line, level))
    if level := actor.system.first("attributes.spell.level", "details.spellLevel").number or 0:
        casters = casters or [("full", level)]
    slots = [*classes.spell_slots(casters), *[0] * 9][:9]
    own_slots = [actor.number(f"spells.spell{i}.override", n) for i, n in enumerate(slots, 1)]
    return classes.without_empty_levels(own_slots)
