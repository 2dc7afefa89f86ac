"""Close-quarters gambits: Charge, Maneuver and Challenge."""

from itertools import pairwise

from rules.geometry.cells import Cell, cell_name
from rules.geometry.grids import COMPASS
from rules.refusals import Illegal
from rules.systems.stances.attack import Attack, require_challenge_kept
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.deed import Deed, foes_named
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.harm import knock_down, lose_hate
from rules.systems.stances.movement import require_footing, walk
from rules.systems.stances.piece import Combatant
from rules.systems.stances.routes import Routes, path_cost
from rules.systems.stances.stance import check_stance, take_stance
from rules.systems.stances.state import Doing, Effect, Intent, Resisting, StancesContext
from rules.systems.stances.strikes import hit, weapon_for, with_dice
from rules.systems.stances.trials import attempt, difficulty, skill_trial
from rules.words import counted

LEAST_RUN = 2
RUN_AP, BLOW_AP = 4, 2
KNOCKDOWN_TN, FOOTING_TN = 14, 12
MANEUVER_TN = 12


class Charge(Attack):
    id = "charge"
    verb = "charges"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        battlefield.require(
            piece.culture != "hobbit", "Hobbits cannot charge. Move, and then attack."
        )
        require_footing(battlefield, piece)
        check_stance(battlefield, piece, "forward")
        weapon = self.vet_weapon(battlefield, piece, intent)
        [target] = foes_named(battlefield, piece, intent)
        if not (run := _run_at(battlefield, piece, target)):
            raise Illegal(
                f"A charge runs {LEAST_RUN} squares or more in a clear straight line, within "
                f"{piece.movement} AP of movement, and ends next to its target. "
                f"{piece.name} has no such line to {target.name}."
            )
        return intent.but(item=weapon.name, path=run)

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        arrived = piece.model_copy(update={"stance": "forward", "at": intent.path[-1]})
        return with_dice(super().trial(battlefield, arrived, intent), piece.shield > 0, "shield")

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        take_stance(context, piece, "forward")
        piece.spent.movement += max(RUN_AP, path_cost(context.state.board, intent.path))
        if len(walk(context, piece, intent.path)) < len(intent.path):
            piece.ap += min(BLOW_AP, intent.paid)
            context.say(f"{piece.name}'s charge stops at {cell_name(piece.cell)}.", piece)
            return
        context.say(f"{piece.name} runs to {cell_name(piece.cell)}.", piece)
        footing = Doing(piece=piece.name, intent=intent.but(targets=()), stage="footing")
        context.state.pending.append(footing)
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        target = intent.targets[0]
        context.state.pending.append(
            Resisting(piece=target, harm="knockdown", difficulty=KNOCKDOWN_TN)
        )
        super().succeed(context, piece, intent, result)

    def proceed(self, context: StancesContext, piece: Combatant, pending: Doing) -> None:
        doing, target = "tries to keep their feet", difficulty(FOOTING_TN)
        trial = skill_trial(context.state, piece, "athletics", doing, target)
        attempt(context, piece, trial, pending.intent, pending.stage)

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        if stage != "footing":
            super().rolled(context, piece, intent, result, stage)
        elif not result.success:
            knock_down(context, piece)


def _run_at(
    battlefield: Battlefield, piece: Combatant, target: Combatant
) -> tuple[Cell, ...] | None:
    """The cheapest straight run that ends on first coming next to the target."""
    if battlefield.apart(piece, target) > piece.movement + 1:
        return None
    routes, (x, y) = Routes(battlefield.state, piece), piece.cell
    runs = []
    for dx, dy in COMPASS.values():
        line = [Cell(x + dx * n, y + dy * n) for n in range(piece.movement + 1)]
        ends = (n for n, cell in enumerate(line) if battlefield.within(cell, target.cell, 1))
        run = tuple(line[: next(ends, 0) + 1])
        clear = all(routes.can_step(a, b) and b not in routes.taken for a, b in pairwise(run))
        if len(run) > LEAST_RUN and clear and path_cost(routes.board, run) <= piece.movement:
            runs.append(run)
    return min(runs, key=lambda run: path_cost(routes.board, run), default=None)


class Maneuver(Deed):
    """`choices` say what the success takes (hate or die), and its tengwars (attack or dice)."""

    id = "maneuver"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        [target] = foes_named(battlefield, piece, intent)
        battlefield.require_reach(piece, target, self.terms.stances)
        require_challenge_kept(battlefield, piece, intent)
        if "dice" in intent.choices:
            return intent
        weapon = weapon_for(battlefield.state, piece)
        if weapon.ranged:
            raise Illegal(f"The {weapon.name} is no weapon for this. Add `tengwars:dice`.")
        return intent.but(item=weapon.name)

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        target = battlefield.state.pieces[intent.targets[0]]
        number = difficulty(MANEUVER_TN, (target.level, "attribute"))
        return skill_trial(
            battlefield.state, piece, "battle", f"maneuvers against {target.name}", number
        )

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        target = context.state.pieces[intent.targets[0]]
        dice = ("die" in intent.choices) + (0 if intent.item else result.tengwars)
        if "die" not in intent.choices:
            lose_hate(context, target, 1)
        if dice:
            target.lost_dice += dice
            lost = counted(dice, "Success die", "Success dice")
            context.say(
                f"{target.name} loses {lost} from their next action.", target, style="result"
            )
        if intent.item and result.tengwars:
            context.say(f"{piece.name} gets a blow in ({intent.item}).", piece, target)
            hit(context, piece, target, [context.state.weapon(intent.item)], result.tengwars - 1)

    def fail(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        piece.spent.closed_by = "a failed Maneuver"
        context.say(f"{piece.name} can do no more this round.", piece, style="note")


class Challenge(Deed):
    id = "challenge"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        [target] = foes_named(battlefield, piece, intent)
        battlefield.require_sight(piece, target)
        if standing := battlefield.state.effect("challenging", piece):
            raise Illegal(f"{piece.name}'s challenge to {standing.other} stands till one falls.")
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        foe = context.state.pieces[intent.targets[0]]
        context.state.lift("challenging", piece)
        context.state.impose(Effect(kind="challenging", piece=piece.name, other=foe.name))
        text = f"{piece.name} challenges {foe.name}: both roll Hi-Feat to hit each other."
        context.say(text, piece, foe)
