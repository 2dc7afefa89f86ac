"""The other styles of attack: Charge, Dual Wielding, Feint and Blindside."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from rules.geometry.cells import Cell, cell_name
from rules.geometry.grids import COMPASS
from rules.refusals import Illegal
from rules.state.pieces import Condition
from rules.systems.stances.action import Terms, Walked
from rules.systems.stances.attack import Attack
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield, check_target_count
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.harm import knock_down, lose_endurance
from rules.systems.stances.movement import walk
from rules.systems.stances.piece import Combatant
from rules.systems.stances.routes import path_cost
from rules.systems.stances.stance import check_stance, take_stance
from rules.systems.stances.state import Doing, Effect, Intent, Resisting, StancesContext
from rules.systems.stances.strikes import to_hit, weapon_for, with_dice
from rules.systems.stances.tables import CLOSE, NOT_FORWARD, Stance
from rules.systems.stances.trials import attempt, difficulty, skill_trial
from rules.words import counted

# In squares: the 10 ft that a charge needs between the hero and the foe.
LEAST_GAP = 2
RUN_AP, BLOW_AP = 4, 2
KNOCKDOWN_TN, FOOTING_TN = 14, 12
FEINT_PENALTY = 2
BLINDSIDE_TN = 9
MOST_BLINDSIDED = 8


class Charge(Attack):
    id = "charge"
    terms = Terms("Charge", 6, timing="start")
    word = "charge"
    priority = 11
    verb = "charges"

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        battlefield.require(
            piece.culture != "hobbit", "Hobbits cannot charge. Move, and then attack."
        )
        battlefield.require_footing(piece)
        check_stance(battlefield, piece, "forward")
        weapon = self.check_weapon(battlefield, piece, intent)
        check_target_count(self.terms.name, intent, 1)
        [target] = battlefield.foes_named(piece, intent)
        if not (run := _run_at(battlefield, piece, target)):
            raise Illegal(
                f"A charge starts {LEAST_GAP} squares or more from its target, and runs up to it "
                f"in a clear straight line, within {piece.movement} AP of movement. "
                f"{piece.name} has no such line to {target.name}."
            )
        return intent.but(item=weapon.name, path=run)

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        arrived = piece.model_copy(update={"stance": "forward", "at": intent.path[-1]})
        return with_dice(super().trial(battlefield, arrived, intent), piece.shield > 0, "shield")

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        take_stance(context, piece, "forward")
        piece.spent.movement += max(RUN_AP, path_cost(context.state, intent.path))
        walk(context, piece, intent)

    def refund(self, intent: Intent, walked: Walked) -> int:
        return min(BLOW_AP, intent.paid) if walked.stopped else 0

    def arrive(
        self, context: StancesContext, piece: Combatant, intent: Intent, walked: Walked
    ) -> None:
        if walked.stopped:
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
    battlefield: KnownBattlefield, piece: Combatant, target: Combatant
) -> tuple[Cell, ...] | None:
    """The cheapest straight run that ends on first coming next to the target."""
    if not LEAST_GAP <= battlefield.distance(piece, target) <= piece.movement + 1:
        return None
    planner, (x, y) = battlefield.planner(piece), piece.cell
    runs = []
    for dx, dy in COMPASS.values():
        line = [Cell(x + dx * n, y + dy * n) for n in range(piece.movement + 1)]
        ends = (n for n, cell in enumerate(line) if battlefield.within(cell, target.cell, 1))
        run = tuple(line[: next(ends, 0) + 1])
        clear = planner.is_open(run) and not any(map(battlefield.occupied, run[1:]))
        if len(run) > 1 and clear and path_cost(battlefield.state, run) <= piece.movement:
            runs.append(run)
    return min(runs, key=lambda run: path_cost(battlefield.state, run), default=None)


class DualWielding(Attack):
    id = "dual-wielding"
    terms = Terms("Dual Wielding", 6, ("forward",))
    word = "dual"
    priority = 31
    verb = "strikes with both hands at"

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        held = [w for w in map(battlefield.state.as_weapon, piece.in_hand) if w and w.one_handed]
        if len(held) < 2:
            raise Illegal("Dual Wielding needs a one-handed weapon in each hand. `ready` another.")
        return super().check(
            battlefield, piece, intent.but(item=held[0].name, second_weapon=held[1].name)
        )

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        return with_dice(super().trial(battlefield, piece, intent), 1, "second weapon")

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        super().perform(context, piece, intent)
        state = context.state
        lost = max(state.weapon(name).encumbrance for name in (intent.item, intent.second_weapon))
        state.impose(Effect(kind="overreaching", piece=piece.name, amount=-lost, until=state.round))
        context.say(f"{piece.name} has −{lost} Parry this round.", piece, style="note")


class Feint(Attack):
    id = "feint"
    terms = Terms("Feint", 5, CLOSE, hobbit_cost=3, timing="any")
    word = "feint"
    priority = 32
    verb = "feints at"

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        state = battlefield.state
        targets, weapon = state.standing(intent.targets), state.weapon(intent.item)
        trial = to_hit(battlefield, piece, targets, weapon, self.verb, shield=False)
        return replace(trial, target=trial.target.plus(FEINT_PENALTY, "feint"))

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        target, times = context.state.pieces[intent.targets[0]], 1 + result.tengwars
        if target.weary:
            faces = [context.roll(6) for _ in range(times)]
            why = f" to {times}d6 ({', '.join(map(str, faces))})"
            lose_endurance(context, target, sum(faces), piece, why)
        else:
            # Counted in the target's own turns, so that it lasts as long whichever side goes first.
            weary = Condition(name="weary", rounds=times, anchor=target.name, edge="end")
            target.conditions.append(weary)
            text = f"{target.name} is Weary for {counted(times, 'round')}."
            context.say(text, target, style="result")


class Blindside(Attack):
    id = "blindside"
    terms = Terms(
        "Blindside", 4, NOT_FORWARD, takes_all=True, timing="start", last=True, stealthy=True
    )
    word = "blindside"
    priority = 33
    verb = "blindsides"
    ranged = None

    def most_targets(self, intent: Intent) -> int:
        return MOST_BLINDSIDED

    def stances(
        self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        shooting = weapon_for(battlefield, piece, intent.item).ranged
        return tuple(each for each in self.terms.stances if shooting or each != "rearward")

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        intent = super().check(battlefield, piece, intent)
        if battlefield.state.weapon(intent.item).ranged and len(intent.targets) > 1:
            raise Illegal("An arrow blindsides one foe. Leave out `also`.")
        return intent

    def _creep(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        level = max(target.level for target in battlefield.state.standing(intent.targets))
        target = difficulty(BLINDSIDE_TN, (level, "attribute"))
        return skill_trial(battlefield.state, piece, "stealth", "looks for a blind side", target)

    def chance(
        self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent, trial: Trial
    ) -> Callable[[], Fraction]:
        # Any lost dice are taken from the Stealth test, which comes first.
        blow = self.trial(battlefield, piece.model_copy(update={"lost_dice": 0}), intent)
        creep = self._creep(battlefield, piece, intent)
        return lambda: sum(
            (
                odds * with_dice(blow, 0 if tengwars is None else 1 + tengwars, "").chance()
                for tengwars, odds in creep.odds().items()
            ),
            Fraction(0),
        )

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        creep = self._creep(StancesBattlefield(context.state), piece, intent)
        attempt(context, piece, creep, intent, "creep")

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        if stage != "creep":
            super().rolled(context, piece, intent, result, stage)
            return
        blow = self.trial(StancesBattlefield(context.state), piece, intent)
        gained = (1 + result.tengwars) * result.success
        attempt(context, piece, with_dice(blow, gained, "blindside"), intent)
