"""What weapons, spells and monsters do, as data. One interpreter runs it all.

A `Deed` is one thing that a piece can do. It reaches its targets by an attack roll, by a saving
throw, or with no roll. Each target that it reaches takes its `damage`, and then its `effects`.
Lengths are in feet. Damage is dice with types, like `1d8+3 slashing + 2d6 fire`.
"""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, model_serializer, model_validator

from rules.dice.notation import DiceText
from rules.model import Frozen
from rules.state.pieces import Bonus, Count, Edge, Name
from rules.systems.fifth.terms import Ability, Cost, Mastery, Property, Size

Feet = Annotated[int, Field(ge=0, le=9999)]
Few = Annotated[int, Field(ge=0, le=30)]
Note = Annotated[str, StringConstraints(max_length=1500)]
AddedDice = Annotated[str, StringConstraints(pattern=r"^[-+]\d?d([1-9]|1\d|20)$")]
Flag = Literal[
    "no_reactions",
    "no_opportunity_attacks",
    "no_bonus_action",
    "action_or_bonus_action",
    "no_healing",
    "speed_zero",
    "speed_halved",
    "speed_doubled",
    "cannot_stand",
    "never_invisible",
    "extra_action",
    "mage_armor",
    "flying",
]
# damage: it takes damage. attack: it makes an attack roll. attacked: one is made against it.
# hostility: it attacks, deals damage or casts. help: someone next to it spends an action.
# action: it spends an action of its own. healing_spell: a spell restores its hit points.
Ending = Literal[
    "damage", "attack", "attacked", "hostility", "help", "action", "healing_spell", "leaving_zone"
]
Outcome = Literal["dies", "drops", "dies_at_zero", "stable_at_zero", "revives", "counters"]


class Data(Frozen):
    """Stored without the fields that have their default, which keeps pieces small."""

    @model_serializer
    def _without_defaults(self) -> dict[str, Any]:
        defaults = _defaults(type(self))
        return {name: value for name, value in self.__dict__.items() if value != defaults[name]}


@cache
def _defaults(model: type[Data]) -> dict[str, Any]:
    return {name: info.default for name, info in model.model_fields.items()}


class Requirement(Data):
    """A test of the target or of the attack. Every field that is set must hold.

    max_size: the target is this size or smaller.
    types, not_types: its creature type is, or is not, one of these, like `undead`.
    conditions: it has one of these. With `from_user`, the deed's user must have given it.
    not_conditions: it has none of these.
    advantage: the attack roll had advantage.
    bloodied, user_bloodied: the target, or the user, has half of its hit points or fewer.
    wounded: the target has lost any hit points.
    charge: the user has just moved this far straight toward the target.
    max_hp, min_hp: the target's hit points now are at most, or at least, this.
    sees: it stands in no spell's fog or darkness that it cannot see through.
    """

    max_size: Size | None = None
    types: tuple[Name, ...] = ()
    not_types: tuple[Name, ...] = ()
    conditions: tuple[Name, ...] = ()
    not_conditions: tuple[Name, ...] = ()
    from_user: bool = False
    advantage: bool = False
    bloodied: bool = False
    user_bloodied: bool = False
    wounded: bool = False
    charge: Feet = 0
    max_hp: Count | None = None
    min_hp: Count | None = None
    sees: bool = False


class Save(Data):
    """A saving throw. With no `dc`, it is against the user's `spell_dc`.

    half: a success takes half of the damage. It never takes the other effects.
    or_ability: the target uses this ability instead if it is better at it.
    immune_after: a success makes the target immune to this user's deed until a long rest.
    fails, disadvantage: the creature types that fail with no roll, or roll with disadvantage.
    unless_immune: a target that is immune to this condition succeeds with no roll.
    """

    ability: Ability
    dc: Count | None = None
    half: bool = False
    or_ability: Ability | None = None
    ignores_cover: bool = False
    immune_after: bool = False
    fails: tuple[Name, ...] = ()
    disadvantage: tuple[Name, ...] = ()
    unless_immune: Name | None = None


class Duration(Data):
    """It ends at the `edge` of the `rounds`-th next turn of the target, or of the user.

    "Until the end of its next turn" is `Duration(edge="end", of="target")`. A minute is 10 rounds.
    With 0 rounds, it ends with the turn that is under way.
    """

    rounds: Annotated[int, Field(ge=0, le=999_999)] = 1
    edge: Edge = "start"
    of: Literal["user", "target"] = "user"


class Status(Data):
    """A condition, or any other lasting effect on a creature.

    name: one of the 15 conditions, or a word that reads well after "is", like `slowed`.
    also: conditions that come and go with it, like `restrained` with `grappled`.
    duration: with none, it lasts until something ends it, such as lost concentration.
    save_ends: the target repeats the save at the end of each of its turns.
    save_on_damage: it also repeats the save when it takes damage, perhaps with advantage.
    worsens: what replaces it when a repeated save fails. after: what follows when it ends.
    escape_dc: an action and a check can end it. 0 stands for the DC of the save.
    damage: taken at the start of each turn of the target, or of the user if `damage_on` says so.
    bonuses, dice: added to `attack`, `ac`, `save`, `check`, `damage`, `speed` or `max_hp`.
    advantage, disadvantage: on `attack`, `attacked` (rolls against it), `save`, `check` or
        `concentration`. An ability can narrow one, as in `dex save` or `str attack`.
    weapon_damage: added to its weapon hits. marked_damage: added to the user's hits on it.
    only_for: `attacked` applies only to attacks by the user, or by the user's allies.
    """

    name: Name
    also: tuple[Name, ...] = ()
    duration: Duration | None = None
    save_ends: bool = False
    save_on_damage: Literal["plain", "advantage"] | None = None
    worsens: "Status | None" = None
    after: "Status | None" = None
    escape_dc: Count | None = None
    ends_on: tuple[Ending, ...] = ()
    damage: DiceText | None = None
    damage_on: Literal["user", "target"] = "target"
    bonuses: dict[Name, Annotated[int, Field(ge=-999, le=999)]] = {}
    dice: dict[Name, AddedDice] = {}
    advantage: tuple[Name, ...] = ()
    disadvantage: tuple[Name, ...] = ()
    flags: tuple[Flag, ...] = ()
    resist: tuple[Name, ...] = ()
    weapon_damage: DiceText | None = None
    marked_damage: DiceText | None = None
    only_for: Literal["user", "allies"] | None = None


class Effect(Data):
    """One more thing that happens to a target that is hit, or that fails the deed's save.

    when: it happens only if this holds, tested before the deed's damage is dealt.
    save: a rider's own saving throw, which avoids this effect.
    fails_by: it happens only if the save failed by this much or more.
    damage: added to the deed's damage or, with `instead`, rolled in place of it.
    on_user: the `status` goes on the deed's user.
    push: feet straight away from the user. Below 0 it pulls.
    drain: the target's maximum falls by the damage that it took of this type, or by `all` of it.
    user_heals: the user regains what was drained.
    cures: conditions that it ends. With `cures_one`, only one of them.
    outcome: `dies` and `drops` (to 0 hit points) happen at once, `dies_at_zero` and
        `stable_at_zero` if the damage left the target at 0, and `revives` brings back the dead.
        A `status` beside `stable_at_zero` is also given only at 0.
        `counters` stops the spell that the target is casting.
    """

    when: Requirement | None = None
    save: Save | None = None
    fails_by: Few = 0
    damage: DiceText | None = None
    instead: bool = False
    status: Status | None = None
    on_user: bool = False
    push: Annotated[int, Field(ge=-999, le=999)] = 0
    drain: Name | None = None
    user_heals: bool = False
    cures: tuple[Name, ...] = ()
    cures_one: bool = False
    outcome: Outcome | None = None


class Area(Data):
    """`size` is a radius, a length or a side. A cylinder is a sphere with a `height`.

    A sphere, a cube or a wall is placed within the deed's `range`. A cube with no range, a cone, a
    line and an emanation start from the user.
    affects: whom it catches. `foes` and `allies` stand for "creatures of your choice".
    height: how tall it is, if that is not its size. With 0, it lies on the ground.
    """

    shape: Literal["sphere", "cube", "cone", "line", "emanation", "wall"]
    size: Annotated[int, Field(ge=5, le=1000)]
    width: Annotated[int, Field(ge=5, le=100)] = 5
    affects: Literal["all", "others", "foes", "allies"] = "all"
    height: Feet | None = None


class Zone(Data):
    """The deed's area stays on the map. An emanation follows its user.

    triggers: when a creature in it suffers the deed: as the zone `appears`, as the creature
        `enters`, at the `start` or `end` of its turn, or for each `step` of 5 ft.
    later_save: whether the save is allowed after the zone has appeared.
    obscures: nobody sees into it, out of it or through it. Truesight does if it is `dark`.
    flammable: fire burns it away. light: it glows, so a `dark` zone can dispel it.
    moves: how far its user can move it on a later turn, by casting it again with no slot.
    """

    triggers: tuple[Literal["appears", "enters", "start", "end", "step"], ...] = ("appears",)
    duration: Duration | None = None
    difficult: bool = False
    halves_speed: bool = False
    obscures: bool = False
    dark: bool = False
    flammable: bool = False
    light: bool = False
    once_a_turn: bool = False
    later_save: bool = True
    moves: Feet = 0


class Scaling(Data):
    """What each slot level above the spell's own adds. A cantrip steps at levels 5, 11 and 17."""

    damage: DiceText | None = None
    heal: DiceText | None = None
    temp_hp: DiceText | None = None
    roll: DiceText | None = None
    targets: Few = 0
    size: Feet = 0
    max_hp: Few = 0
    doubles_range: bool = False
    # How long it lasts at each step. The last is for all the steps after it too.
    rounds: tuple[Annotated[int, Field(ge=1, le=999_999)], ...] = ()


class Deed(Data):
    """An attack, a spell, a breath, a legendary action: anything that a piece can do to others.

    cost: what it takes. `legendary` spends `legendary_cost` of the piece's `legendary_actions`.
    bonus: makes it an attack roll. `spell_attack` does too, with the user's own bonus.
    reach: for melee and touch. range, long_range: for the rest; `range` also reads "80/320".
        A thrown weapon has both. With neither, an attack reaches 5 ft, and the rest is on the user.
    ability: what a weapon is swung with, if not the usual one. It matters to Rage and masteries.
    advantage_if: the attack roll has advantage if this holds.
    save: makes it a saving throw. On an attack, put the save in one of the `effects` instead.
    targets: how many it can have. With `repeats`, they are rays or darts, and can share a target.
    spread: the other targets must be this near the first, and need not be in range.
    leaps: when two of its damage dice match, it attacks another creature within `spread`.
    only: who can be a target. sight: the user must see the target.
    willing: a foe cannot be its target.
    add_modifier: the user's `spell_mod` is added to the healing, or else to the damage.
    teleport: how far the user teleports. With 2 `targets`, it can bring an ally who is next to it.
    level: makes it a spell, and 0 a cantrip. rounds: how long its concentration can last.
    magical: it is a magical effect though not a spell, so Magic Resistance helps with its saves.
    choices: the caster picks one, and it replaces `chosen` in the damage and in the statuses.
    recharge: the lowest d6 that restores it, so 5 for "Recharge 5-6".
    uses: how many times between long rests, or between any rests with `short_rest`.
    pool: deeds with the same pool share their `uses` or their `recharge`.
    once_a_round: it cannot be used again until the user's next turn starts.
    performs: it is one use of another of the piece's attacks or spells, chosen from these names.
    trigger: it happens by itself, on the user's `death`, as the user's turn ends (`turn_end`),
        or to a creature that starts its turn in the area (`aura`).
    roll: dice that are rolled and shown, for the GM to apply.
    note: what is left to the GM. The post says so each time that it is used.
    caveat: a detail of an automated spell that the table cannot know. The post says it too.
    """

    name: Name
    cost: Cost = "action"
    legendary_cost: Annotated[int, Field(ge=1, le=9)] = 1
    bonus: Bonus | None = None
    spell_attack: bool = False
    reach: Feet | None = None
    range: Feet | None = None
    long_range: Feet | None = None
    mastery: Mastery | None = None
    properties: tuple[Property, ...] = ()
    ability: Ability | None = None
    advantage_if: Requirement | None = None
    save: Save | None = None
    area: Area | None = None
    targets: Annotated[int, Field(ge=1, le=30)] = 1
    repeats: bool = False
    spread: Feet = 0
    leaps: bool = False
    only: Requirement | None = None
    sight: bool = False
    willing: bool = False
    damage: DiceText | None = None
    heal: DiceText | None = None
    temp_hp: DiceText | None = None
    add_modifier: bool = False
    effects: Annotated[tuple[Effect, ...], Field(max_length=8)] = ()
    zone: Zone | None = None
    teleport: Feet = 0
    level: Annotated[int, Field(ge=0, le=9)] | None = None
    magical: bool = False
    concentration: bool = False
    rounds: Annotated[int, Field(ge=1, le=999_999)] | None = None
    scaling: Scaling | None = None
    choices: tuple[Name, ...] = ()
    recharge: Annotated[int, Field(ge=2, le=6)] | None = None
    uses: Annotated[int, Field(ge=1, le=999)] | None = None
    short_rest: bool = False
    pool: Name | None = None
    once_a_round: bool = False
    performs: tuple[Name, ...] = ()
    trigger: Literal["death", "turn_end", "aura"] | None = None
    roll: DiceText | None = None
    note: Note = ""
    caveat: Note = ""

    @model_validator(mode="before")
    @classmethod
    def _split_range(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and "/" in str(fields.get("range")):
            near, _, far = str(fields["range"]).partition("/")
            return fields | {"range": near.strip(), "long_range": far.strip()}
        return fields

    @property
    def is_attack(self) -> bool:
        return self.bonus is not None or self.spell_attack

    @property
    def marks(self) -> bool:
        return any(effect.status and effect.status.marked_damage for effect in self.effects)

    @property
    def waits(self) -> bool:
        """Whether it leaves a zone that does nothing until later."""
        return bool(self.area and self.zone and "appears" not in self.zone.triggers)

    @property
    def is_spell(self) -> bool:
        return self.level is not None

    @property
    def is_magical(self) -> bool:
        return self.magical or self.is_spell
