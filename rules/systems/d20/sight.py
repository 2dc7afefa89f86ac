"""Cover and concealment: what the map gives, and what the GM has given by a condition."""

from rules.geometry.cells import Stand
from rules.geometry.cover import Concealment, Cover, concealment_between, cover_between, wall_cover
from rules.geometry.space import Space
from rules.systems.d20.piece import Fighter


def cover(space: Space, eye: Stand | None, target: Fighter) -> Cover:
    """With no `eye`, only the cover that a condition gives."""
    named = Cover.HARD if target.has("hard-cover") else Cover(target.has("cover"))
    if eye is None or target.at is None:
        return named
    return max(named, cover_between(space, eye, target.stand))


def concealment(space: Space, viewer: Fighter, target: Fighter) -> Concealment:
    if target.hidden or target.has("invisible") or viewer.has("blinded"):
        return Concealment.TOTAL
    named = Concealment(target.has("concealed"))
    if not space.terrain.murky or viewer.at is None or target.at is None:
        return named
    murk = concealment_between(space, viewer.stand, target.stand, darkvision=viewer.darkvision)
    return max(named, murk)


def has_line(space: Space, piece: Fighter, target: Fighter) -> bool:
    """Whether walls leave any line between them. With no map there always is one."""
    if piece.at is None or target.at is None:
        return True
    return wall_cover(space, piece.stand, target.stand) is not Cover.TOTAL


def sees(space: Space, viewer: Fighter, target: Fighter) -> bool:
    unseen = concealment(space, viewer, target) is Concealment.TOTAL
    return not unseen and has_line(space, viewer, target)
