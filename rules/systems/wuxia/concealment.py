"""What players may not know: the exact health of the GM's pieces, and hidden target numbers."""

from collections import defaultdict

from rules.actions.gm_board import Terrain
from rules.caching import MEGABYTE, Cache
from rules.engine.context import AnyContext
from rules.geometry.board import CLEAR, Board, Patch
from rules.geometry.cells import Cell, cell_name
from rules.state.seats import Viewer
from rules.systems.wuxia.difficulty import USUAL_DIFFICULTY, terrain_difficulty
from rules.systems.wuxia.piece import Warrior
from rules.systems.wuxia.state import (
    NEEDS,
    AnyPending,
    Moving,
    Report,
    Roll,
    RolledAction,
    Rolling,
    WuxiaState,
)
from rules.tactics.health import UNHURT

# Stands in for a hidden difficulty that has no usual one, so that the hex still takes a roll.
GUESS = USUAL_DIFFICULTY["difficult"]
GUESSED_TERRAIN = Cache(2 * MEGABYTE, least=1)


def hides_targets(state: WuxiaState, name: str) -> bool:
    """Whether only the GM may know the numbers that this piece sets for others."""
    return state.options.hide_targets and not state.pieces[name].in_party


def conceal(state: WuxiaState, viewer: Viewer) -> None:
    forget_absent_pieces(state)
    state.reports = [report for report in state.reports if viewer.hears(report.audience)]
    state.pieces = {name: _with_rough_health(piece) for name, piece in state.pieces.items()}
    state.veiled = state.options.hide_targets
    if state.veiled:
        _hide_targets(state)


def forget_absent_pieces(state: WuxiaState) -> None:
    """Drops whatever names a piece that is not in the state. The old values are not changed."""
    present = state.pieces.keys()
    state.constraints = [held for held in state.constraints if held.piece in present]
    state.reports = [report for report in state.reports if set(report.about) <= present]
    state.pending = [
        step.model_copy(update={"rolls": [roll for roll in step.rolls if roll.piece in present]})
        if isinstance(step, RolledAction)
        else step
        for step in state.pending
    ]


def _with_rough_health(piece: Warrior) -> Warrior:
    if piece.in_party:
        return piece
    return piece.model_copy(update={"health": piece.pool.grade, "most_health": UNHURT})


def _hide_targets(state: WuxiaState) -> None:
    """Players plan on guesses in place of the numbers, so their paths give nothing away."""
    board = state.board
    patches = GUESSED_TERRAIN.get(board.patches, lambda: _guessed_terrain(board))
    state.board = board.rearranged(patches=patches)
    state.constraints = [
        held.model_copy(update={"difficulty": GUESS}) if hides_targets(state, held.piece) else held
        for held in state.constraints
    ]
    state.pending = [_without_targets(state, step) for step in state.pending]
    # Reports and trails hold numbers only if they were made before the GM began to hide them.
    state.reports = [
        report.model_copy(update={"detail": report.detail.rsplit(f", {NEEDS}", 1)[0]})
        for report in state.reports
        if not (_sets_target(report) and hides_targets(state, report.piece))
    ]
    state.trails = [
        trail.model_copy(update={"label": ""}) if trail.label.startswith(NEEDS) else trail
        for trail in state.trails
    ]


def _sets_target(report: Report) -> bool:
    """Whether it shows a constraint's roll, or a roll made against the piece that acted."""
    return report.text.startswith("Tactics") or report.about[:1] != (report.piece,)


def _guessed_terrain(board: Board) -> tuple[Patch, ...]:
    """Painted afresh, since the GM's own patches would show which hexes share a number."""
    alike: dict[tuple[str, int, bool], list[Cell]] = defaultdict(list)
    for cell, ground in sorted(board.terrain.items()):
        guessed = ground.kind not in USUAL_DIFFICULTY and terrain_difficulty(ground) > 0
        alike[ground.kind, ground.elevation, guessed].append(cell)
    return tuple(
        Patch(
            cells=",".join(map(cell_name, cells)),
            kind=None if kind == CLEAR else kind,
            elevation=elevation,
            difficulty=GUESS if guessed else None,
        )
        for (kind, elevation, guessed), cells in alike.items()
    )


def _without_targets(state: WuxiaState, step: AnyPending) -> AnyPending:
    def blanked(roll: Roll) -> Roll:
        if not (roll.private and hides_targets(state, roll.piece)):
            return roll
        return Roll(piece=roll.piece, skill=roll.skill, faces=(), value=0, private=True)

    changes: dict[str, object] = {}
    if isinstance(step, Rolling):
        changes["roll"] = blanked(step.roll)
    if isinstance(step, RolledAction):
        changes["rolls"] = list(map(blanked, step.rolls))
    if isinstance(step, Moving) and step.halt:
        changes["halt"] = step.halt._replace(needed=0)
    return step.model_copy(update=changes)


class WuxiaTerrain(Terrain):
    __doc__ = Terrain.__doc__

    def run(self, context: AnyContext) -> None:
        super().run(context)
        if self.difficulty is not None and context.state.options.hide_targets:
            # Only those who may see target numbers are shown an event's `against`.
            number = f"difficulty {self.difficulty}"
            for index, event in enumerate(context.events):
                if number in event.text:
                    text = event.text.replace(number, "of a hidden difficulty")
                    hidden = event.model_copy(update={"text": text, "against": number})
                    context.events[index] = hidden
