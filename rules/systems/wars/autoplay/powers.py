"""When an officer's power is worth its charge."""

from rules.systems.wars.autoplay.front import Front
from rules.systems.wars.budget import has_standard
from rules.systems.wars.tables import POWERS

# How many units must gain from a power.
ENOUGH = 2


def power_to_use(front: Front) -> str | None:
    state, side = front.state, front.side
    charge = state.charge.get(side, 0)
    charged = [name for name, power in POWERS.items() if power.charge <= charge]
    if not state.options.officers or side in state.powers or not charged:
        return None
    hurt = attacking = exposed = 0
    for unit in front.units:
        gaps = [(front.apart(unit.square, foe.square), foe) for foe in front.enemies]
        hurt += unit.max_hp - unit.hp >= POWERS["rally"].heal
        if state.can_attack(unit) and has_standard(unit):
            attacking += any(gap <= front.stride(unit) and unit.can_hit(foe) for gap, foe in gaps)
        exposed += any(
            gap <= front.stride(foe) and state.can_attack(foe) and foe.can_hit(unit)
            for gap, foe in gaps
        )
    gaining = {"rally": hurt, "blitz": attacking, "bulwark": exposed - 1}
    best = max(charged, key=lambda name: (gaining[name], POWERS[name].charge))
    return best if gaining[best] >= ENOUGH else None
