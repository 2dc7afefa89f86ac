"""What a hero or an adversary offers the autoplayer."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial

from rules.dice.modifiers import Modifiers
from rules.geometry.cells import CELL_FEET
from rules.state.position import Question
from rules.state.seats import ALL_SEEING
from rules.systems.stances.battlefield import REACH, StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.declaration import try_plan
from rules.systems.stances.dice import AUTOMATIC, Trial
from rules.systems.stances.harm import knockback_helps
from rules.systems.stances.piece import GREAT_SIZE, QUARTERS, STAND_IN_ATTRIBUTE, Combatant
from rules.systems.stances.registry import ACTIONS, STYLES
from rules.systems.stances.routes import StancesPlanner
from rules.systems.stances.state import Intent, Losing, StancesState
from rules.systems.stances.strikes import MOST_TENGWARS, STANCE_TN, usable_weapons
from rules.systems.stances.tables import Stance, Weapon
from rules.tactics.autoplay.candidates import Deed, Effect, Pace, Place
from rules.tactics.autoplay.tactician import Tactician
from rules.visibility.redaction import known_to

BOWSHOT = 40 * CELL_FEET
# A hero strains for an attack only with this much Endurance above Weary.
SPARE_ENDURANCE = 6
# How much the harm that a stance keeps off counts, beside the harm that it deals.
DEFENCE = 0.5
# What standing up or taking up a weapon gains.
RECOVERY = 0.2
LAST_RESORT = 0.001


@lru_cache(maxsize=1024)
def _hit(dice: int, target: int, weary: bool, favour: int) -> tuple[float, float]:
    """The chance of a success, and the mean of the tengwars that then add damage."""
    numbers = Modifiers().plus(dice), Modifiers().plus(target)
    odds = Trial("", *numbers, weary=weary, favour=favour).odds()
    hits = {tengwars: float(p) for tengwars, p in odds.items() if tengwars is not None}
    chance = sum(hits.values())
    return chance, sum(min(n, MOST_TENGWARS) * p for n, p in hits.items()) / chance


def _harm(
    attacker: Combatant, target: Combatant, weapons: list[Weapon], hit: tuple[float, float]
) -> float:
    """Lost Endurance, and a rough chance of a Wound."""
    chance, tengwars = hit
    loss = sum(weapon.damage + attacker.level * tengwars for weapon in weapons)
    weapon = weapons[0]
    pierces = min(chance, (12 - (AUTOMATIC if weapon.edge == "G" else weapon.edge)) / 12)
    protection = 5.5 + 3.5 * target.armour + target.helm
    wounds = pierces * min(0.9, max(0.05, 0.5 + (weapon.injury - protection) / 14))
    fatal = target.has("wounded") or not (target.hero or target.great)
    return chance * min(1, loss / max(1, target.endurance)) + wounds * (1 if fatal else 0.4)


class StancesTactician(Tactician[StancesState, Combatant]):
    planner_type = StancesPlanner
    typical = {"endurance": 16, "max_endurance": 16, "parry": 3, "armour": 2}

    @classmethod
    def stand_in(cls, piece: Combatant) -> Combatant:
        guess, seen = super().stand_in(piece), piece.glimpse
        assert seen is not None
        guess.attribute = None if seen.hero else STAND_IN_ATTRIBUTE
        guess.qualities, guess.fatigue = [GREAT_SIZE] * seen.great, 0
        guess.endurance = guess.pool.full * seen.quarters // QUARTERS
        return guess

    def paces(self) -> Iterator[Pace]:
        piece = self.piece
        if self.planner.speed() and not (piece.has("prone") or piece.knocked_back):
            yield Pace(self.planner, provokes=False)

    def uses(self, deed: Deed, place: Place) -> float:
        """A deed's tag is its cost in AP."""
        if not deed.tag:
            return 1
        left = self.piece.ap - place.cost
        return left // deed.tag or 0.9 * (self._may_strain and left + 1 == deed.tag)

    def deeds(self) -> Iterator[Deed]:
        piece = self.piece
        if piece.has("prone") and self._allows(Intent(action="rise")):
            yield Deed("rise", self.call("stances rise"), gain=RECOVERY, free=True)
        if piece.knocked_back and self._allows(Intent(action="full-defence")):
            # With no foe in reach, nothing else would free it to move again.
            yield Deed("defend", self.call("stances defend"), gain=LAST_RESORT)
        held = any(map(self.state.as_weapon, piece.in_hand))
        for item in () if held else filter(self.state.as_weapon, piece.belongings):
            if self._allows(Intent(action="ready", item=item)):
                yield Deed(f"ready {item}", self.call("stances ready", item=item), gain=RECOVERY)
        if piece.hero or not piece.spent.attack:
            for weapon in {w.ranged: w for w in usable_weapons(self.state, piece)[::-1]}.values():
                for style, stance in self._manners(weapon):
                    yield from self._attacks(weapon, style, stance)

    def shooting_range(self) -> float:
        return BOWSHOT * any(weapon.ranged for weapon in usable_weapons(self.state, self.piece))

    def stride(self, piece: Combatant) -> float:
        return CELL_FEET * (2 if piece.hero else piece.movement)

    def danger(self, foe: Combatant) -> float:
        return self._danger(foe, self.piece.stance)

    def answer(self, question: Question) -> str:
        if question.kind != "knockback":
            return super().answer(question)
        loss = next((step for step in self.state.pending if step.question == question), None)
        assert isinstance(loss, Losing)
        return "yes" if knockback_helps(self.piece, loss.amount) else "no"

    @cached_property
    def _may_strain(self) -> bool:
        piece = self.piece
        fresh = piece.endurance - (piece.fatigue or 0) >= SPARE_ENDURANCE
        return piece.hero and fresh and not (piece.spent.strain or piece.spent.split)

    def _allows(self, intent: Intent) -> bool:
        return try_plan(KnownBattlefield(self.known), self.piece, intent) is not None

    def _manners(self, weapon: Weapon) -> list[tuple[str, Stance]]:
        """The styles of attack worth trying, each with its stance."""
        piece = self.piece
        if not piece.hero:
            return [("normal", piece.stance)]
        close = "defensive" if piece.knocked_back else "normal"
        manners: list[tuple[str, Stance]] = (
            [("normal", "rearward"), ("normal", "defensive"), ("normal", "open")]
            if weapon.ranged
            else [(close, "forward"), (close, "open"), ("defensive", "defensive")]
        )
        if not weapon.ranged:
            manners += [("dual", "forward")] * bool(self.state.as_weapon(piece.off_hand))
        fixed = piece.spent.stance or piece.spent.stance_kept
        return [(style, stance) for style, stance in manners if not fixed or stance == piece.stance]

    def _attacks(self, weapon: Weapon, style: str, stance: Stance) -> Iterator[Deed]:
        piece, action = self.piece, STYLES[style]
        cost = action.terms.cost * piece.hero
        if cost > piece.ap + self._may_strain:
            return
        for foe in self.targets:
            own = REACH[stance] if piece.hero else self._rules.reach_against(piece, foe)
            if not weapon.ranged and self._rules.distance(piece, foe) > own + piece.movement_left:
                continue
            options = {"style": style} if style != "normal" else {}
            options |= {"with": weapon.name} if weapon.name != piece.weapon else {}
            label, call = f"attack {foe.name}", self.call("attack", target=foe.name, **options)
            # The attack is offered again once the stance is taken or the AP is bought.
            if stance != piece.stance:
                label = f"take the {stance.title()} stance"
                call = self.call("stances stance", stance=stance)
            elif cost > piece.ap:
                label, call = "strain", self.call("stances strain", points="1")
            intent = Intent(action=action.id, targets=(foe.name,), item=weapon.name)
            yield Deed(
                label,
                call,
                partial(self._blow, intent, stance),
                foe,
                BOWSHOT if weapon.ranged else own * CELL_FEET,
                melee=not weapon.ranged,
                gain=self._safety[stance],
                tag=cost,
            )

    def _blow(
        self, intent: Intent, stance: Stance, battlefield: StancesBattlefield, actor: Combatant
    ) -> Iterator[Effect]:
        rules = KnownBattlefield(known_to(self.system, battlefield.state, ALL_SEEING))
        posed = actor.model_copy(update={"stance": stance, "ap": actor.ap + self._may_strain})
        planned = try_plan(rules, posed, intent)
        if planned is None or planned.stance not in (None, stance):
            return
        intent, target = planned.intent, battlefield.pieces[intent.targets[0]]
        if trial := ACTIONS[intent.action].trial(rules, posed, intent):
            needed = trial.target.total - trial.bonus.total
            weapons = [self.state.weapon(w) for w in (intent.item, intent.second_weapon) if w]
            hit = _hit(trial.pool, needed, trial.weary, trial.favour)
            yield Effect(target, _harm(actor, target, weapons, hit))

    @cached_property
    def _rules(self) -> StancesBattlefield:
        return StancesBattlefield(self.battlefield.state)

    @cached_property
    def _safety(self) -> dict[Stance, float]:
        """The harm that each stance keeps off, compared with Forward."""
        if not self.piece.hero:
            return dict.fromkeys(STANCE_TN, 0)
        sharing = 1 + len(self._rules.companions(self.piece))
        harm = {s: sum(self._danger(foe, s) for foe in self.targets) / sharing for s in STANCE_TN}
        return {stance: DEFENCE * (harm["forward"] - harm[stance]) for stance in STANCE_TN}

    def _danger(self, foe: Combatant, stance: Stance) -> float:
        own, weapon = self.piece, self.state.as_weapon(foe.weapon)
        needed = STANCE_TN[foe.stance if foe.hero else stance] + own.parry + own.shield
        hit = _hit(foe.weapon_skill, needed, foe.weary, 0)
        return _harm(foe, own, [weapon], hit) if weapon else 0


TACTICIAN = StancesTactician
