"""What a warrior might do with its turn."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.geometry.cells import cell_name
from rules.systems.wuxia.battlefield import Battlefield
from rules.systems.wuxia.piece import Warrior
from rules.systems.wuxia.routes import LONGEST_PATH, within_reach
from rules.systems.wuxia.state import WuxiaState

NEAREST = 3
GUARDED = 3
LONG_STRETCH = 8


def suggestions(known: WuxiaState, piece: Warrior) -> Iterator[Suggestion]:
    tiles = known.board.tiles
    foes = [other for other in known.pieces.values() if other.opposes(piece)]
    foes.sort(key=lambda foe: tiles.steps(piece.cell, foe.cell))
    names = [(foe.name, quote(foe.name)) for foe in foes[:NEAREST]]
    yield from (Suggestion(f"Attack {name}", f"attack {typed}") for name, typed in names)
    yield from (Suggestion(f"Move next to {name}", f"move {typed}") for name, typed in names)
    yield from (Suggestion(f"Stretch toward {name}", f"stretch {typed}") for name, typed in names)
    if not foes:
        return
    name, typed = names[0]
    battlefield, aim = Battlefield(known, piece), foes[0].cell
    if tiles.steps(piece.cell, aim) > LONGEST_PATH and (
        reach := within_reach(battlefield, LONG_STRETCH, 0)
    ):
        goal = min(reach, key=lambda cell: (tiles.steps(cell, aim), cell))
        yield Suggestion(f"Advance on {name}", f"stretch {cell_name(goal)}")
    yield Suggestion(f"Lightfoot toward {name}", f"stretch {typed} as:free lightfoot:true")
    around = [
        cell for cell in tiles.neighbours(piece.cell) if battlefield.can_step(piece.cell, cell)
    ]
    front = sorted((c for c in around if c != aim), key=lambda cell: tiles.steps(cell, aim))
    for count in (GUARDED, 1) if len(front) > 1 else ():
        cells = ",".join(map(cell_name, front[:count]))
        yield Suggestion(f"Constrain {cells}", f"constrain {cells}")
