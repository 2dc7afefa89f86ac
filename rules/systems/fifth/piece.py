"""A fifth edition creature: its sheet, its conditions, and what it has left."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.model import Model
from rules.state.pieces import Count, Internal
from rules.systems.fifth.bestiary.weapons import BARE, wielded
from rules.systems.fifth.conditions import CONCENTRATING, RULES, Held, with_implied
from rules.systems.fifth.effects import Flag, Status
from rules.systems.fifth.entries import Attack
from rules.systems.fifth.sheet import Sheet
from rules.systems.fifth.terms import SIZES, SKILLS, Ability, steps_reached
from rules.tactics.health import Pool
from rules.words import fold

Score = Annotated[int, Field(ge=1, le=30)]
MAGICAL_FLIGHT = 60
MAGE_ARMOR = 13


@lru_cache(maxsize=512)
def split_feature(text: str) -> tuple[str, str]:
    """`Sneak Attack 2d6` as its name and what follows it."""
    name, *rest = re.split(r"\s*(?=[(:\d]|\bx\d)", text, maxsplit=1)
    return name, "".join(rest)


class CreatureInPlay(Sheet):
    """A sheet with what play keeps track of.

    spent: how much is gone of each limited attack, spell or feature.
    used: what it has done this turn that it cannot do twice.
    attacks_made: the attacks of the action that is under way.
    moved, dashes: feet spent and Dashes taken this turn. run_from: where its last move began.
    drained: how far its hit point maximum is lowered.
    died_in: the round of its death, if it can still be revived.
    immune_to: `piece/deed` for each deed that it has shrugged off until its next long rest.
    seen: the saves and the damage types that the party has seen it meet.
    """

    conditions: list[Held] = []  # type: ignore[assignment]
    spent: Annotated[dict[str, Count], Internal] = {}
    used: Annotated[list[str], Internal] = []
    attacks_made: Annotated[list[str], Field(max_length=80), Internal] = []
    moved: Annotated[float, Field(ge=-99_999, le=99_999), Internal] = 0
    dashes: Annotated[int, Field(ge=0, le=999), Internal] = 0
    run_from: Annotated[Cell | None, Internal] = None
    drained: Annotated[Count, Internal] = 0
    died_in: Annotated[int | None, Internal] = None
    immune_to: Annotated[list[str], Internal] = []
    seen: Annotated[list[str], Internal] = []

    def quick_copy(self) -> Self:
        """It shares its attacks and spells with the original, since they are frozen."""
        own = {k: v.copy() for k, v in self.__dict__.items() if type(v) in (list, dict)}
        own["conditions"] = [held.model_copy() for held in self.conditions]
        return self.model_copy(update=own)

    # Health

    @property
    def defeated(self) -> bool:
        """A GM's piece that is at 0 hit points and not dead may yet regenerate."""
        return self.dead or (self.hp == 0 and self.in_party)

    @property
    def takes_turns(self) -> bool:
        return not self.dead and not (self.hp == 0 and self.has("stable"))

    @property
    def full_hp(self) -> int:
        return max(0, min(9999, self.max_hp + self.bonus("max_hp") - self.drained))

    @property
    def pool(self) -> Pool:
        return Pool(self.hp, max(1, self.hp, self.full_hp))

    def set_pool(self, left: int) -> None:
        self.hp = left

    def absorb(self, amount: int) -> int:
        absorbed = min(amount, self.temp_hp)
        self.temp_hp -= absorbed
        return amount - absorbed

    # Conditions

    @property
    def condition_names(self) -> tuple[str, ...]:
        """With those that others imply. A piece at 0 hit points is unconscious."""
        names = [name for held in self.conditions for name in held.names]
        return with_implied(*names, *["unconscious"] * (self.hp == 0))

    def has(self, condition: str) -> bool:
        return bool(self.conditions or not self.hp) and condition in self.condition_names

    def held(self, name: str) -> Held | None:
        return next((held for held in self.conditions if name in held.names), None)

    def gain(self, condition: str) -> None:
        if not any(held.name == condition for held in self.conditions):
            self.conditions.append(Held(name=condition))

    def lose(self, condition: str) -> None:
        """If its time has run out from one source, it stays from the others."""
        named = [held for held in self.conditions if held.name == condition]
        for held in [held for held in named if held.rounds == 0] or named:
            self.drop(held)

    def drop(self, held: Held) -> None:
        self.conditions = [other for other in self.conditions if other is not held]

    def statuses(self) -> Iterator[tuple[Status, Held | None]]:
        """Every rule that its conditions bring, with the condition if the rule is its own."""
        if self.conditions or not self.hp:
            yield from ((held.status, held) for held in self.conditions if held.status)
            yield from ((RULES[name], None) for name in self.condition_names if name in RULES)

    def flagged(self, flag: Flag) -> str | None:
        """The name of a condition that has this flag."""
        return next((status.name for status, _ in self.statuses() if flag in status.flags), None)

    def _unstacked(self) -> Iterator[Held]:
        """Two castings of one spell do not add up. The stronger counts."""
        kept: dict[tuple[str, str | None], Held] = {}
        for held in self.conditions:
            other = kept.get((held.name, held.deed))
            if not other or abs(sum(held.bonuses.values())) >= abs(sum(other.bonuses.values())):
                kept[held.name, held.deed] = held
        return iter(kept.values())

    def bonuses(self, stat: str) -> list[tuple[int, str]]:
        return [(h.bonuses[stat], h.name) for h in self._unstacked() if stat in h.bonuses]

    def bonus(self, stat: str) -> int:
        return sum(amount for amount, _ in self.bonuses(stat)) if self.conditions else 0

    def bonus_dice(self, stat: str) -> list[tuple[str, str]]:
        return [(h.dice[stat], h.name) for h in self._unstacked() if stat in h.dice]

    @property
    def incapacitated(self) -> bool:
        return self.has("incapacitated")

    @property
    def can_react(self) -> bool:
        return bool(self.reaction) and not self.incapacitated and not self.flagged("no_reactions")

    @property
    def concentrating_on(self) -> str | None:
        held = self.held(CONCENTRATING)
        return held.deed if held else None

    # Figures

    def feature(self, name: str) -> str | None:
        """What follows the feature's name on the sheet, or None if it lacks the feature."""
        found = map(split_feature, self.features)
        return next((rest for own, rest in found if fold(own) == fold(name)), None)

    def knows(self, feature: str) -> bool:
        return self.feature(feature) is not None

    def feature_dice(self, feature: str, usual: str) -> str:
        """The dice after the feature's name on the sheet, or else the usual ones."""
        found = re.search(r"\b([1-9]\d?)?d(4|6|8|10|12)\b", self.feature(feature) or "")
        return f"{found[1] or 1}d{found[2]}" if found else usual

    def modifier(self, ability: Ability) -> int:
        score: int = getattr(self, ability)
        return (score - 10) // 2

    @property
    def proficiency_bonus(self) -> int:
        return 2 + (self.level - 1) // 4 if self.proficiency is None else self.proficiency

    def save_bonus(self, ability: Ability) -> int:
        return self.saves.get(ability, self.modifier(ability))

    def skill_bonus(self, skill: str) -> int:
        return self.skills.get(skill, self.modifier(SKILLS[skill]))

    @property
    def martial_arts_die(self) -> str | None:
        usual = f"1d{6 + 2 * steps_reached(self.level, 5, 11, 17)}"
        return self.feature_dice("Martial Arts", usual) if self.knows("Martial Arts") else None

    @property
    def base_ac(self) -> int:
        warded = self.flagged("mage_armor")
        return max(self.ac, MAGE_ARMOR + self.modifier("dex")) if warded else self.ac

    @property
    def place(self) -> Stand | None:
        """Where it stands, or None with no map."""
        return self.stand if self.at else None

    @property
    def size_rank(self) -> int:
        return SIZES.index(self.size)

    def is_a(self, types: tuple[str, ...]) -> bool:
        """`fiend (demon)` is both a fiend and a demon."""
        return any(re.search(rf"\b{re.escape(fold(kind))}\b", self.type) for kind in types)

    @property
    def walking_speed(self) -> int:
        return self._modified(self.speed)

    @property
    def flying_speed(self) -> int:
        return self._modified(max(self.fly, MAGICAL_FLIGHT * bool(self.flagged("flying"))))

    @property
    def can_fly(self) -> bool:
        """A prone creature can only crawl, unless it is hovering."""
        return bool(self.flying_speed) and (bool(self.altitude) or not self.has("prone"))

    @property
    def best_speed(self) -> int:
        return max(self.walking_speed, self.flying_speed)

    @property
    def standing_cost(self) -> int:
        return (self.walking_speed or self.flying_speed) // 2

    def left_of(self, speed: int) -> float:
        """The feet that it can still go this turn at that speed."""
        return max(0, speed * (1 + self.dashes) - self.moved) if speed else 0

    def _modified(self, speed: int) -> int:
        if not speed or self.flagged("speed_zero"):
            return 0
        speed = max(0, speed + self.bonus("speed") - CELL_FEET * self.exhaustion)
        speed *= 2 if self.flagged("speed_doubled") else 1
        return speed // 2 if self.flagged("speed_halved") else speed


class Scores(Model):
    """They have a class of their own, because `str` and `int` hide Python's types inside it."""

    str: Score = 10
    dex: Score = 10
    con: Score = 10
    int: Score = 10
    wis: Score = 10
    cha: Score = 10


class Combatant(Scores, CreatureInPlay):
    @model_validator(mode="after")
    def _fill_weapons(self) -> Self:
        """An attack that is only a weapon's name gets its figures from this sheet, once."""
        for index, attack in enumerate(self.attacks):
            if attack.model_fields_set <= BARE:
                modifiers = {"str": self.modifier("str"), "dex": self.modifier("dex")}
                mastery, die = self.knows("Weapon Mastery"), self.martial_arts_die
                if found := wielded(
                    attack.name, modifiers, self.proficiency_bonus, mastery=mastery, monk_die=die
                ):
                    self.attacks[index] = Attack.model_validate(found | attack.model_dump())
        return self
