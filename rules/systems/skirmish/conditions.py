"""The table of conditions."""

from rules.model import Frozen


class Effect(Frozen):
    """What a condition does. `help` says what the other fields do not."""

    help: str
    roots: bool = False
    attack: int = 0
    melee_attack: int = 0
    melee_ac: int = 0
    ranged_ac: int = 0


CONDITIONS = {
    "routing": Effect(
        help="An army at half strength or less that loses soldiers and fails its morale check "
        "routs. It loses its tactic, attacks and threatens nothing, and double-moves toward its "
        "camp when its turn ends, until it heeds `rally`"
    ),
    "fled": Effect(
        help="The army was still routing after a whole turn in its camp, and is out of the fight"
    ),
    "prone": Effect(
        help="From a `trip` or an `overrun`, until the next round ends",
        roots=True,
        melee_attack=-4,
        melee_ac=-4,
        ranged_ac=4,
    ),
    "disarmed": Effect(
        help="From a `disarm`, until the next round ends. The army makes no weapon attacks and "
        "threatens nothing, but can still cast"
    ),
    "grappled": Effect(
        help="Both armies in a `grapple`, until the next round ends", roots=True, attack=-2
    ),
    "sundered": Effect(help="From a `sunder`, until the GM removes it", attack=-2),
}
