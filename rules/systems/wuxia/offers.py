"""What a warrior might do with its turn."""

from collections.abc import Iterator

from rules.core.command import Offer
from rules.core.tokens import quote
from rules.geometry.cells import cell_name
from rules.systems.wuxia.course import Course
from rules.systems.wuxia.planning import LONGEST_PATH, within_reach
from rules.systems.wuxia.sheet import Warrior
from rules.systems.wuxia.state import WuxiaState

NEAREST = 3
GUARDED = 3
LONG_STRETCH = 8


def offers(known: WuxiaState, piece: Warrior) -> Iterator[Offer]:
    tiles = known.board.tiles
    foes = [other for other in known.pieces.values() if other.opposes(piece)]
    foes.sort(key=lambda foe: tiles.steps(piece.cell, foe.cell))
    names = [(foe.name, quote(foe.name)) for foe in foes[:NEAREST]]
    yield from (Offer(f"Attack {name}", f"attack {typed}") for name, typed in names)
    yield from (Offer(f"Move next to {name}", f"move {typed}") for name, typed in names)
    yield from (Offer(f"Stretch toward {name}", f"stretch {typed}") for name, typed in names)
    if not foes:
        return
    name, typed = names[0]
    course, aim = Course(known, piece), foes[0].cell
    if tiles.steps(piece.cell, aim) > LONGEST_PATH and (
        reach := within_reach(course, LONG_STRETCH, 0)
    ):
        goal = min(reach, key=lambda cell: (tiles.steps(cell, aim), cell))
        yield Offer(f"Advance on {name}", f"stretch {cell_name(goal)}")
    yield Offer(f"Lightfoot toward {name}", f"stretch {typed} as:free lightfoot:true")
    around = [cell for cell in tiles.neighbours(piece.cell) if course.can_step(piece.cell, cell)]
    front = sorted((c for c in around if c != aim), key=lambda cell: tiles.steps(cell, aim))
    for count in (GUARDED, 1) if len(front) > 1 else ():
        cells = ",".join(map(cell_name, front[:count]))
        yield Offer(f"Constrain {cells}", f"constrain {cells}")
