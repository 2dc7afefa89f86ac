"""Every action that can be declared, by its id. Knockback is only ever offered, in `harm`."""

from rules.systems.stances import (
    archery,
    attack,
    called_shots,
    defences,
    delaying,
    escaping,
    gear,
    melee,
    morale,
    movement,
    traits,
)
from rules.systems.stances.deed import Deed

_KINDS: tuple[type[Deed], ...] = (
    *(movement.Move, movement.ByStealth, movement.Climb, movement.Rise, delaying.Delay),
    *(attack.Attack, attack.RangedAttack, attack.DefensiveAttack, attack.DualWielding),
    *(attack.Blindside, attack.Feint, called_shots.CalledShot, called_shots.RangedCalledShot),
    *(melee.Charge, melee.Maneuver, melee.Challenge, escaping.Escape, escaping.RangedEscape),
    *(defences.FullDefence, defences.Protect, defences.StandGround),
    *(archery.Harry, archery.Prepare, archery.Seek),
    *(traits.Automatic, traits.Unforeseen, traits.Bonus, traits.Experience),
    *(morale.Embolden, morale.Rally, morale.Intimidate),
    *(gear.Ready, gear.Stow, gear.Drop, gear.RemoveHelm),
)
DEEDS = {kind.id: kind() for kind in _KINDS}
