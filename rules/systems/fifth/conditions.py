"""What each condition does, and a condition as a piece holds it."""

from functools import lru_cache

from rules.state.pieces import Condition, Count, Name
from rules.systems.fifth.effects import Flag, Save, Status

CONCENTRATING, HIDING, READY = "concentrating", "hiding", "ready"
# They fail Strength and Dexterity saves with no roll.
HELPLESS = ("paralyzed", "petrified", "stunned", "unconscious")
# A hit on them from within 5 ft is critical.
DEFENCELESS = ("paralyzed", "unconscious")
COVERS = ("half cover", "three-quarters cover")
_EXPOSED = ("attacked",)
_ROOTED: tuple[Flag, ...] = ("speed_zero",)

# The parts that depend on where pieces stand, such as being unseen or prone, are in `advantage`.
RULES = {
    status.name: status
    for status in (
        Status(name="grappled", flags=_ROOTED),
        Status(name="paralyzed", also=("incapacitated",), advantage=_EXPOSED, flags=_ROOTED),
        Status(name="petrified", also=("incapacitated",), advantage=_EXPOSED, flags=_ROOTED),
        Status(name="poisoned", disadvantage=("attack", "check")),
        Status(name="prone", disadvantage=("attack",)),
        Status(
            name="restrained",
            advantage=_EXPOSED,
            disadvantage=("attack", "dex save"),
            flags=_ROOTED,
        ),
        Status(name="stunned", also=("incapacitated",), advantage=_EXPOSED),
        Status(
            name="unconscious", also=("incapacitated", "prone"), advantage=_EXPOSED, flags=_ROOTED
        ),
        Status(name="burning", damage="1d4 fire"),
        Status(name=HIDING, also=("invisible",), ends_on=("hostility",)),
    )
}


class Held(Condition):
    """A condition on a piece, with where it came from.

    source: the piece that gave it. deed: the name of what it used. zone: the zone that keeps it up.
    status: what it does, if that is more than its name says.
    save: the one to repeat. magical: magic gave it, so Magic Resistance helps with it.
    concentration: it ends when its source stops concentrating on `deed`.
    amount: a grapple's reach, a hider's Stealth total, the slot level of a readied spell, or the
        hours until a stable creature wakes.
    automatic: a readied action goes off by itself when a foe moves into its range.
    level, choice: how the spell that is concentrated on was cast.
    movable: that spell is a mark whose target has dropped, so it can go to another.
    """

    source: Name | None = None
    deed: Name | None = None
    zone: Name | None = None
    status: Status | None = None
    save: Save | None = None
    magical: bool = False
    concentration: bool = False
    amount: Count = 0
    automatic: bool = False
    level: Count = 0
    choice: Name | None = None
    movable: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """Its own name, and those of the conditions that come with it."""
        return with_implied(self.name, *(self.status.also if self.status else ()))

    @property
    def ends_by_action(self) -> bool:
        """Whether its bearer can end it with an action, and no check."""
        return self.name == "burning" or "action" in self.rule.ends_on

    @property
    def rule(self) -> Status:
        return self.status or RULES.get(self.name) or NO_RULE


NO_RULE = Status(name="nothing")


@lru_cache(maxsize=256)
def with_implied(*names: str) -> tuple[str, ...]:
    implied = (also for name in names if name in RULES for also in RULES[name].also)
    return tuple(dict.fromkeys((*names, *implied)))
