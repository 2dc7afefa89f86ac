"""What a warrior might do with its turn."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.geometry.cells import cell_name
from rules.systems.wuxia.piece import Warrior
from rules.systems.wuxia.routes import LONGEST_PATH, WuxiaPlanner
from rules.systems.wuxia.state import WuxiaState
from rules.tactics.suggestions import for_each
from rules.visibility.known import Known

NEAREST = 3
# In hexes: the wider of the two constraints suggested, and an advance on a distant foe.
GUARDED = 3
LONG_STRETCH = 8


def suggestions(known: Known[WuxiaState], piece: Warrior) -> Iterator[Suggestion]:
    planner, tiles = WuxiaPlanner(known, piece), known.board.tiles
    battlefield = planner.battlefield
    foes = battlefield.foes(piece)[:NEAREST]
    if not foes:
        return
    yield from for_each(foes, "Attack {}", "attack {}")
    yield from for_each(foes, "Move next to {}", "move {}")
    yield from for_each(foes, "Stretch toward {}", "stretch {}")
    name, aim = foes[0].name, foes[0].cell
    too_far = tiles.steps(piece.cell, aim) > LONGEST_PATH
    if too_far and (reach := planner.within_reach(LONG_STRETCH, 0)):
        goal = min(reach, key=lambda cell: (tiles.steps(cell, aim), cell))
        yield Suggestion(f"Advance on {name}", f"stretch {cell_name(goal)}")
    yield from for_each(foes[:1], "Lightfoot toward {}", "stretch {} as:free lightfoot:true")
    around = [
        cell for cell in tiles.neighbours(piece.cell) if battlefield.can_step(piece.cell, cell)
    ]
    front = sorted((c for c in around if c != aim), key=lambda cell: tiles.steps(cell, aim))
    for count in (GUARDED, 1) if len(front) > 1 else ():
        cells = ",".join(map(cell_name, front[:count]))
        yield Suggestion(f"Constrain {cells}", f"constrain {cells}")
