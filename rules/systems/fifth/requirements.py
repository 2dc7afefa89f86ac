"""Testing a `Requirement` on a target."""

import math

from rules.geometry.cells import CELL_FEET, Stand
from rules.systems.fifth.battlefield import FifthBattlefield, has_from
from rules.systems.fifth.effects import Requirement
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.terms import SIZES
from rules.words import listed


def plain_objection(need: Requirement | None, user: Combatant, target: Combatant) -> str | None:
    """What anyone can see that the target should be and is not, like `large or smaller`."""
    if need is None:
        return None
    if need.max_size and target.size_rank > SIZES.index(need.max_size):
        return f"{need.max_size} or smaller"
    has = (has_from(target, c, user) if need.from_user else target.has(c) for c in need.conditions)
    if need.conditions and not any(has):
        return listed(need.conditions, "or") + f" by {user.name}" * need.from_user
    if any(map(target.has, need.not_conditions)):
        return f"not {listed(need.not_conditions, 'or')}"
    return "at 0 hit points" if need.max_hp == 0 and target.hp else None


def holds(
    need: Requirement | None,
    battlefield: FifthBattlefield,
    user: Combatant,
    target: Combatant,
    *,
    advantage: bool = False,
) -> bool:
    if need is None:
        return True
    return not (
        plain_objection(need, user, target)
        or (need.types and not target.is_a(need.types))
        or target.is_a(need.not_types)
        or (need.advantage and not advantage)
        or (need.bloodied and 2 * target.hp > target.full_hp)
        or (need.user_bloodied and 2 * user.hp > user.full_hp)
        or (need.wounded and target.hp >= target.full_hp)
        or (need.max_hp is not None and target.hp > need.max_hp)
        or (need.min_hp is not None and target.hp < need.min_hp)
        or (need.sees and battlefield.why_unseen_at(target, target.place) not in (None, "obscured"))
        or (need.charge and _closed_by(battlefield, user, target) < need.charge)
    )


def _closed_by(battlefield: FifthBattlefield, user: Combatant, target: Combatant) -> float:
    """How much nearer to the target the user's last move brought it, if it has not acted since."""
    if user.run_from is None or target.at is None:
        return 0
    space = battlefield.space
    before = space.feet(Stand(user.run_from, user.span, user.altitude), target.stand)
    return math.ceil((before - space.feet(user.stand, target.stand)) / CELL_FEET - 0.1) * CELL_FEET
