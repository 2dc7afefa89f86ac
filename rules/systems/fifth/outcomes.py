"""Applying a deed's effects to a target that it has reached."""

from collections.abc import Sequence

from rules.systems.fifth.battlefield import melee_reach
from rules.systems.fifth.conditions import Held
from rules.systems.fifth.displacement import push
from rules.systems.fifth.economy import SLOT
from rules.systems.fifth.effects import Effect, Save, Status
from rules.systems.fifth.harm import die, fall_unconscious, heal, revive, stabilise, wake
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import Amounts, FifthContext, Performing, Saving, Use
from rules.systems.fifth.statuses import cure, give


class Landing:
    """A deed landing on one target. `user` is None if the piece that made a zone is gone.

    save: the one that the target failed. taken: the damage that it took from the deed.
    """

    def __init__(
        self,
        context: FifthContext,
        user: Combatant | None,
        use: Use,
        target: Combatant,
        taken: Amounts,
        save: Save | None = None,
        zone: str | None = None,
    ) -> None:
        self.context, self.user, self.use, self.target = context, user, use, target
        self.taken, self.save, self.zone = taken, save, zone

    def apply(self, effects: Sequence[Effect]) -> None:
        """An effect with its own save becomes a step. Those with the same save share it."""
        riders: dict[Save, list[Effect]] = {}
        for effect in effects:
            if effect.save:
                riders.setdefault(effect.save, []).append(effect.model_copy(update={"save": None}))
            else:
                self._apply(effect)
        for save, avoided in reversed(riders.items()) if not self.target.dead else ():
            other = self.user.name if self.user else None
            step = Saving(piece=self.target.name, other=other, use=self.use, save=save, rider=True)
            self.context.state.pending.append(step.model_copy(update={"effects": tuple(avoided)}))

    def _apply(self, effect: Effect) -> None:
        context, user, target = self.context, self.user, self.target
        if effect.outcome == "stable_at_zero" and target.hp:
            return
        if effect.outcome:
            self._settle_fate(effect)
        if effect.drain:
            self._drain(effect)
        if effect.status and (bearer := user if effect.on_user else target) and not bearer.dead:
            was_down = bearer.hp == 0
            give(context, bearer, *self._with_origin(effect.status))
            if was_down and bearer.hp:
                wake(bearer)
                context.say(f"{bearer.name} wakes, and is prone.", bearer, style="note")
        if target.dead:
            return
        if effect.push and user:
            push(context, user, target, effect.push)
        ailing = [condition for condition in effect.cures if target.has(condition)]
        for condition in ailing[: 1 if effect.cures_one else None]:
            cure(context, target, condition)
        if effect.cures_one and not ailing:
            context.say(f"{target.name} has nothing that it cures.", target, style="result")

    def _with_origin(self, status: Status) -> tuple[Status, Held]:
        deed, save = self.use.deed, self.save or self.use.deed.save
        if status.escape_dc == 0:
            status = status.model_copy(update={"escape_dc": save.dc if save and save.dc else 10})
        repeated = status.save_ends or status.save_on_damage
        return status, Held(
            name=status.name,
            source=self.user.name if self.user else None,
            # The Slow mastery does not add up, whichever weapons it comes from.
            deed=deed.mastery.title() if deed.mastery and status.name == "slowed" else deed.name,
            zone=self.zone if "leaving_zone" in status.ends_on else None,
            save=save if repeated else None,
            magical=deed.is_magical,
            concentration=deed.concentration,
            amount=max(melee_reach(deed), deed.range or 0, 5) if status.name == "grappled" else 0,
        )

    def _drain(self, effect: Effect) -> None:
        context, target = self.context, self.target
        lost = sum(n for kind, n in self.taken.items() if effect.drain in (kind, "all"))
        if lost and not target.dead:
            target.drained = min(9999, target.drained + lost)
            text = f"{target.name}'s hit point maximum falls by {lost}."
            context.say(text, target, style="result")
        if lost and effect.user_heals and self.user:
            heal(context, self.user, lost)

    def _settle_fate(self, effect: Effect) -> None:
        context, target, outcome = self.context, self.target, effect.outcome
        if outcome == "counters":
            self._counter()
        elif outcome == "revives":
            if target.dead and revive(context, target):
                context.say(f"{target.name} returns to life, with 1 hp.", target, style="result")
        elif outcome == "dies_at_zero" and target.hp == 0:
            if not target.dead:
                die(context, target)
            target.died_in = None
        elif target.dead:
            return
        elif outcome == "dies" or (outcome == "drops" and not target.in_party):
            die(context, target)
        elif outcome == "drops" and target.hp:
            fall_unconscious(context, target)
        elif outcome == "stable_at_zero":
            stabilise(context, target)

    def _counter(self) -> None:
        caster, steps = self.target, reversed(self.context.state.pending)
        casting = (step for step in steps if isinstance(step, Performing))
        if step := next((s for s in casting if s.piece == caster.name and not s.countered), None):
            step.countered, slot = True, step.use.slot
            if 0 < slot <= len(caster.slots):
                caster.slots[slot - 1] = min(20, caster.slots[slot - 1] + 1)
                caster.used = [tag for tag in caster.used if tag != SLOT]
            kept = " It keeps the slot." * bool(slot)
            text = f"{caster.name}'s {step.use.deed.name} is countered.{kept}"
            self.context.say(text, caster, style="result")
