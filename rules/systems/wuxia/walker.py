"""Walking as far as a move's rolls allow, and reporting where and why it ended."""

from collections.abc import Sequence

from rules.geometry.cells import cell_name
from rules.systems.wuxia.battlefield import WuxiaBattlefield
from rules.systems.wuxia.piece import HEX_FEET, Warrior
from rules.systems.wuxia.rolls import post_reports, report_of
from rules.systems.wuxia.state import NEEDS, Halt, Moving, Report, WuxiaState
from rules.tactics.steps import Step
from rules.tactics.walker import Walker


class WuxiaWalker(Walker[WuxiaState, Warrior]):
    battlefield_type = WuxiaBattlefield
    battlefield: WuxiaBattlefield

    @property
    def move(self) -> Moving:
        """The declared move, which waits under the walk on the stack."""
        move = self.context.state.action
        assert isinstance(move, Moving)
        return move

    def provoked(self, step: Step) -> Sequence[Warrior]:
        """Nobody: the foes on the path rolled before the walk began."""
        return ()

    def can_take(self, step: Step) -> bool:
        foes = self.battlefield.foes_on(self.mover, [step.to])
        outrolled = all(self.move.roll_of(foe.name) for foe in foes)
        return outrolled and self.battlefield.can_step(self.mover.cell, step.to)

    def report_arrival(self, *, stopped: bool) -> None:
        context, mover, move, halt = self.context, self.mover, self.move, self._halt()
        context.state.pending.remove(move)
        pieces, hexes, end = context.state.pieces, len(self.walk.walked) - 1, cell_name(mover.cell)
        opposed = [roll for roll in move.rolls if roll.piece != mover.name]
        for roll in opposed:
            context.say(f"{roll.piece} bars the way.", pieces[roll.piece], roll=roll.in_public)

        taken = f"{cell_name(move.path[halt.hexes])} is taken" if hexes < halt.hexes else ""
        why = ", and ".join(filter(None, [halt.why, taken]))
        own = move.roll_at(move.pace)
        reports = [report_of(own)] if own else []
        reports += [report_of(roll, "in the way") for roll in opposed]
        if why:
            stops = f"stops at {end} after {self.spent()}" if self.shown[1:] else f"stays at {end}"
            context.say(f"{mover.name} {stops}: {why}.", mover, style="result")
            shown = halt.needed and not context.state.options.hide_targets
            needs = f"{NEEDS}{halt.needed}" if shown else ""
            context.trace(mover, move.path[hexes:], needs, "planned")
            self.draw(stopped=True)
            detail = ", ".join(filter(None, [why, needs]))
            reports.append(Report(piece=mover.name, text=f"Stopped at {end}", detail=detail))
        else:
            super().report_arrival(stopped=False)
        named = [*(roll.piece for roll in opposed), halt.piece]
        post_reports(context, reports, mover, *(pieces[name] for name in named if name in pieces))

    def _halt(self) -> Halt:
        """What the rolls decided, unless something stopped the walk sooner."""
        assert self.move.halt is not None
        steps = self.walk.steps
        if not steps:
            return self.move.halt
        others = self.battlefield.occupants(self.mover, steps[0].stand(self.mover))
        hexes = round(steps[0].spent / HEX_FEET) - 1
        if not others or not self.can_go_on():
            return Halt(hexes, "it cannot go on")
        if others[0].opposes(self.mover):
            return Halt(hexes, f"{others[0].name} is in the way", piece=others[0].name)
        return self.move.halt
