"""Every action that can be declared, by its id. Knockback is only ever offered, in `harm`."""

from rules.systems.stances import (
    archery,
    attacks,
    called_shots,
    defences,
    delaying,
    escaping,
    gear,
    melee,
    morale,
    moving,
    traits,
)
from rules.systems.stances.deed import Deed

_KINDS: tuple[type[Deed], ...] = (
    *(moving.Move, moving.ByStealth, moving.Climb, moving.Rise, delaying.Delay),
    *(attacks.Attack, attacks.RangedAttack, attacks.DefensiveAttack, attacks.DualWielding),
    *(attacks.Blindside, attacks.Feint, called_shots.CalledShot, called_shots.RangedCalledShot),
    *(melee.Charge, melee.Maneuver, melee.Challenge, escaping.Escape, escaping.RangedEscape),
    *(defences.FullDefence, defences.Protect, defences.StandGround),
    *(archery.Harry, archery.Prepare, archery.Seek),
    *(traits.Automatic, traits.Unforeseen, traits.Bonus, traits.Experience),
    *(morale.Embolden, morale.Rally, morale.Intimidate),
    *(gear.Ready, gear.Stow, gear.Drop, gear.RemoveHelm),
)
DEEDS = {kind.id: kind() for kind in _KINDS}
