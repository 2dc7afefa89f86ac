"""A deed reaching one target by an attack roll or with no roll, and the reactions on the way."""

from dataclasses import dataclass, field

from rules.dice.source import Dice
from rules.dice.terms import pools_in
from rules.geometry.cells import CELL_FEET
from rules.systems.fifth.advantage import (
    always_critical,
    applies_to,
    armor_class_against,
    attack_test,
    hits,
    is_ranged,
)
from rules.systems.fifth.battlefield import FifthBattlefield, is_charmed_by, melee_reach
from rules.systems.fifth.damage import Part, doubled, halved, roll_parts
from rules.systems.fifth.economy import note_use
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.harm import heal, take_damage
from rules.systems.fifth.hits import (
    SNEAK_ATTACK,
    effects_on,
    graze_damage,
    hit_damage,
    mastery_effect,
    own_damage,
)
from rules.systems.fifth.offers import (
    offer,
    offer_inspiration,
    ready_spell,
    slot_options,
    slot_words,
)
from rules.systems.fifth.outcomes import Landing
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import holds
from rules.systems.fifth.spellbook import MISSILE, SHIELD, SMITE
from rules.systems.fifth.state import Amounts, FifthContext, Offer, Strike
from rules.systems.fifth.statuses import end_on, prolong_rage
from rules.systems.fifth.terms import SIZES

SHIELD_BONUS = 5
MOST_CHOICES = 4


@dataclass
class WatchedDice:
    """Remembers the faces that it has rolled."""

    dice: Dice
    faces: list[int] = field(default_factory=list)

    def roll(self, sides: int) -> int:
        self.faces.append(self.dice.roll(sides))
        return self.faces[-1]


class Striker:
    """Carries out the next stage of a `Strike`, and pushes it back if more are to come."""

    def __init__(self, context: FifthContext, step: Strike) -> None:
        self.context, self.step, self.deed = context, step, step.use.deed
        self.battlefield = FifthBattlefield(context.state)
        self.user, self.target = (context.state.pieces[n] for n in (step.piece, step.other))

    def run(self) -> None:
        step = self.step
        if step.stage == "land":
            self._land()
            return
        stages = {
            "roll": (self._roll, "shield"),
            "shield": (self._offer_shield, "smite"),
            "smite": (self._offer_smite, "dodge"),
            "dodge": (self._offer_dodge, "land"),
        }
        stage, following = stages[step.stage]
        self.step = step.model_copy(update={"stage": following})
        self.context.state.pending.append(self.step)
        stage()

    @property
    def ac(self) -> int:
        return armor_class_against(self.battlefield, self.user, self.deed, self.target).total

    def _roll(self) -> None:
        context, step = self.context, self.step
        user, target, deed = self.user, self.target, self.deed
        if not deed.is_attack:
            if not holds(deed.only, self.battlefield, user, target):
                context.state.pending.pop()
                context.revealed = True
                context.say(f"{target.name} is unaffected by {deed.name}.", target)
            return
        test = attack_test(self.battlefield, user, deed, target, step.use.roll)
        ac = armor_class_against(self.battlefield, user, deed, target)
        if not target.secret:
            context.reveal(user)
        step.face, step.total, roll = test.roll(context)
        step.mode, step.hit = test.mode, hits(step.face, step.total, ac.total)
        verb = (
            "critically hits" if step.hit and self._critical() else "hits" if step.hit else "misses"
        )
        text = f"{user.name} {verb} {target.name} with {deed.name} {step.use.manner}".rstrip()
        context.say(f"{text}.", user, target, roll=roll, against=ac.named("AC"))
        self._spend_one_off_conditions()
        if not step.hit and step.face != 1:
            offer_inspiration(context, user, target.name, ac.total - step.total)

    def _spend_one_off_conditions(self) -> None:
        context, user, target = self.context, self.user, self.target
        end_on(context, user, "attack")
        end_on(context, user, "hostility")
        for held in target.conditions:
            if "attacked" in held.rule.ends_on and applies_to(self.battlefield, held, user):
                target.drop(held)
        if target.side != user.side:
            prolong_rage(context.state, user)

    def _critical(self) -> bool:
        natural = self.step.face == 20
        return self.deed.is_attack and (
            natural or always_critical(self.battlefield, self.user, self.target)
        )

    def _offer_shield(self) -> None:
        step, target = self.step, self.target
        turned = self.deed.is_attack and not hits(step.face, step.total, self.ac + SHIELD_BONUS)
        helps = step.hit and (turned or self.deed.name == MISSILE) and not target.has("shielded")
        # One answer covers all the darts that are aimed at it.
        if (
            helps
            and (self.deed.is_attack or not step.struck)
            and (use := ready_spell(self.context.state, target, SHIELD, target.name))
        ):
            asking = Offer(piece=target.name, other=self.user.name, kind="shield", use=use)
            prompt = f"Does {target.name} cast Shield against {self.deed.name}{slot_words(use)}?"
            offer(self.context, asking, prompt)

    def _offer_smite(self) -> None:
        context, step = self.context, self.step
        user, target, deed = self.user, self.target, self.deed
        missed = deed.is_attack and not hits(step.face, step.total, self.ac)
        if step.hit and (missed or (deed.name == MISSILE and target.has("shielded"))):
            step.hit = False
            context.say(f"{target.name}'s Shield turns {deed.name} aside.", target, style="result")
        if not (step.hit and deed.is_attack and melee_reach(deed)) or deed.is_spell or target.dead:
            return
        if use := ready_spell(context.state, user, SMITE):
            asking = Offer(piece=user.name, other=target.name, kind="smite", use=use)
            prompt = f"Does {user.name} cast {SMITE} on {target.name}{slot_words(use)}?"
            offer(context, asking, prompt, slot_options(user, use))

    def _offer_dodge(self) -> None:
        target = self.target
        if not (self.step.hit and self.deed.is_attack and self.deed.damage and target.can_react):
            return
        if target.knows("Uncanny Dodge") and self.battlefield.sees(target, self.user):
            asking = Offer(piece=target.name, other=self.user.name, kind="uncanny-dodge")
            offer(self.context, asking, f"Does {target.name} use Uncanny Dodge on that hit?")

    def _land(self) -> None:
        context, step = self.context, self.step
        user, target, deed = self.user, self.target, self.deed
        if not step.hit:
            if graze := graze_damage(user, deed):
                context.say(f"{deed.name} still grazes {target.name}.", user, target, style="note")
                take_damage(context, target, roll_parts(context, graze)[0], user)
            return
        effects = effects_on(self.battlefield, user, deed, target, step.mode)
        parts = hit_damage(self.battlefield, user, step.use, target, step.mode, step.smite)
        user.run_from = None if deed.is_attack else user.run_from
        depth, dice = len(context.state.pending), WatchedDice(context)
        taken = self._damage(dice, parts) if parts else {}
        if deed.heal:
            heal(context, target, step.healing)
            if step.use.deed.is_spell and not target.flagged("no_healing"):
                end_on(context, target, "healing_spell")
        if deed.temp_hp and not target.dead:
            target.temp_hp = min(9999, max(target.temp_hp, step.healing))
            has = f"has {target.temp_hp}" if target.in_party else "gains"
            context.say(f"{target.name} {has} temporary hit points.", target, style="result")
        effects += filter(None, [mastery_effect(user, deed, damaged=any(taken.values()))])
        Landing(context, user, step.use, target, taken).apply(effects)
        # Further attacks wait until all that this hit has set off is done.
        later = context.state.pending[depth:]
        del context.state.pending[depth:]
        self._offer_follow_up(dice.faces)
        context.state.pending += later

    def _damage(self, dice: Dice, parts: list[Part]) -> Amounts:
        if any(part.source == SNEAK_ATTACK for part in parts):
            note_use(self.user, SNEAK_ATTACK)
        critical = self._critical()
        amounts, roll = roll_parts(dice, doubled(parts) if critical else parts)
        if self.step.halved:
            amounts, roll = halved(amounts), roll and f"{roll}, halved"
        return take_damage(
            self.context, self.target, amounts, self.user, roll=roll, critical=critical
        )

    def _offer_follow_up(self, faces: list[int]) -> None:
        step, user, target, deed = self.step, self.user, self.target, self.deed
        swung = not is_ranged(self.battlefield, user, deed, target)
        if deed.mastery == "push" and not target.dead and target.size_rank <= SIZES.index("large"):
            asking = Offer(piece=user.name, other=target.name, kind="push")
            offer(self.context, asking, f"Does {user.name} push {target.name} 10 ft?")
        elif deed.mastery == "cleave" and swung and "cleave" not in user.used:
            reached = self._others_near(CELL_FEET)
            foes = [p for p in reached if self.battlefield.in_reach(user, p, melee_reach(deed))]
            self._offer_target("cleave", foes, f"Whom does {user.name} cleave into?")
        elif deed.leaps and len(step.struck) < max(1, step.use.level) and self._has_pair(faces):
            self._offer_target(
                "leap", self._others_near(deed.spread), f"Where does {deed.name} leap?"
            )

    def _has_pair(self, faces: list[int]) -> bool:
        """Among the deed's own dice, which fall before any that are added to it."""
        own = faces[: _count_dice(self.deed) * (2 if self._critical() else 1)]
        return len(set(own)) < len(own)

    def _others_near(self, feet: int) -> list[Combatant]:
        struck = (self.target.name, *self.step.struck)
        foes = (foe for foe in self.battlefield.foes(self.user) if foe.name not in struck)
        near = (
            f for f in foes if not self.target.at or self.battlefield.within(self.target, f, feet)
        )
        return [foe for foe in near if not is_charmed_by(self.user, foe)]

    def _offer_target(self, kind: str, foes: list[Combatant], prompt: str) -> None:
        if foes:
            struck = [*self.step.struck, self.target.name]
            asking = Offer(piece=self.user.name, kind=kind, use=self.step.use, struck=struck)
            offer(self.context, asking, prompt, [*(foe.name for foe in foes[:MOST_CHOICES]), "no"])


def _count_dice(deed: Deed) -> int:
    return sum(pool.count for part in own_damage(deed, []) for pool in pools_in(part.term))
