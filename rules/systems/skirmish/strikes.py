"""One army's attack on another: how many strike, at what odds, and for what damage."""

from dataclasses import dataclass, replace

from rules.dice.modifiers import Modifiers
from rules.systems.skirmish.battlefield import SkirmishBattlefield, contact, squares_in_range
from rules.systems.skirmish.conditions import CONDITIONS
from rules.systems.skirmish.conduct import Aim, Contact, Phase, Weapon
from rules.systems.skirmish.morale import roll_bonus, with_conditions
from rules.systems.skirmish.piece import Army, average
from rules.systems.skirmish.state import SkirmishContext
from rules.systems.skirmish.tactics import TACTICS
from rules.tactics.bonuses import RollBonus
from rules.words import counted

FACE_BONUS = {"front": 0, "flank": 2, "back": 4}
FALSE_RETREAT = 6
CHARGE_ATTACK, CHARGE_AC = 2, -2
MOST_FACES_SHOWN = 24


@dataclass(frozen=True)
class Strike:
    army: Army
    target: Army
    weapon: Weapon
    actions: int
    round: int
    face: str = "front"
    charge: bool = False
    lobbed: bool = False
    braced: bool = False
    feinted: bool = False

    @property
    def phase(self) -> Phase:
        return self.army.phase_of(self.weapon)

    @property
    def shielded(self) -> bool:
        """Whether the target's shield wall is held the right way for this attack."""
        above = self.target.order.form == "above"
        return self.target.tactic == "shield-wall" and above == self.lobbed

    @property
    def walled_out(self) -> bool:
        return self.shielded and self.target.conduct.total_cover

    @property
    def maneuver(self) -> str | None:
        ordered = self.weapon == "melee" and self.army.tactic == "combat-maneuver"
        return self.army.order.form or None if ordered else None

    @property
    def adv(self) -> float:
        """The average damage of one hit, less the target's damage reduction."""
        spell = self.army.spell if self.weapon == "spell" else None
        dealt = average((spell and spell.damage) or self.army.damage)
        return max(0, dealt * (1 + self.braced) - self.target.dr)

    def attack(self, *, maneuver: bool = False) -> RollBonus:
        army, in_melee = self.army, self.weapon == "melee"
        base = army.melee if in_melee else army.ranged or 0
        modifiers = (
            Modifiers().plus(army.cmb, "cmb") if maneuver else Modifiers().plus(base, self.weapon)
        )
        modifiers = modifiers.plus(TACTICS[army.tactic].attack, _words(army))
        if in_melee:
            modifiers = modifiers.plus(-_expertise(army), "combat expertise")
            modifiers = modifiers.plus(FACE_BONUS[self.face], self.face).plus(
                CHARGE_ATTACK * self.charge, "charge"
            )
            modifiers = modifiers.plus(self._lure(army, self.target), "false retreat")
        for name, effect in CONDITIONS.items():
            amount = effect.attack + effect.melee_attack * in_melee
            modifiers = modifiers.plus(amount * army.has(name), name)
        return roll_bonus(modifiers, army, "attack")

    def armour(self) -> Modifiers:
        target, in_melee = self.target, self.phase == "melee"
        modifiers = armour_of(target).plus(4 * self.shielded, "shield wall")
        modifiers = modifiers.plus(-max(0, target.dex) * self.feinted, "dex")
        modifiers = modifiers.plus(self._lure(target, self.army) * in_melee, "false retreat")
        for name, effect in CONDITIONS.items():
            amount = effect.melee_ac if in_melee else effect.ranged_ac
            modifiers = modifiers.plus(amount * target.has(name), name)
        return modifiers

    def spell_dc(self) -> Modifiers:
        army = self.army
        modifiers = Modifiers().plus(army.spell.dc if army.spell else 0)
        return with_conditions(
            modifiers.plus(TACTICS[army.tactic].spell_dc, _words(army)), army, "dc"
        )

    def save(self) -> RollBonus:
        target = self.target
        modifiers = Modifiers().plus(target.reflex, "reflex").plus(2 * self.shielded, "shield wall")
        modifiers = modifiers.plus(TACTICS[target.tactic].reflex, _words(target))
        return roll_bonus(modifiers, target, "reflex")

    def _lure(self, army: Army, foe: Army) -> int:
        sprung = army.tactic == "false-retreat" and self.round == army.order.round + 1
        return FALSE_RETREAT * (sprung and foe.name in army.order.targets)


def _words(army: Army) -> str:
    return army.tactic.replace("-", " ")


def _expertise(army: Army) -> int:
    """The AC is paid for from melee attacks, so an army that shoots or casts gets none."""
    in_use = army.tactic == "full-defense" and "combat-expertise" in army.traits
    in_use &= all(aim.weapon == "melee" for aim in army.conduct.aims)
    return (1 + max(0, army.melee) // 4) * in_use


def armour_of(army: Army) -> Modifiers:
    """Its AC against any attack."""
    modifiers = Modifiers().plus(army.ac).plus(TACTICS[army.tactic].ac, _words(army))
    modifiers = modifiers.plus(_expertise(army), "combat expertise")
    return with_conditions(modifiers.plus(CHARGE_AC * army.conduct.charged, "charge"), army, "ac")


def charge_received(battlefield: SkirmishBattlefield, army: Army, foe: Army) -> Contact | None:
    """Where the foe's charge met this army's front, if its weapons are set for one."""
    is_set = army.tactic == "pike-square" or army.formation == "hedgehog"
    for aim in foe.conduct.aims if is_set and "brace" in army.traits else ():
        if aim.charge and aim.target == army.name:
            met = aim.passing or contact(battlefield.board, foe, army)
            if met.squares and met.face == "front":
                standing = contact(battlefield.board, army, foe)
                return standing if standing.squares else met
    return None


def melee_actions(army: Army, squares: int, *, charging: bool = False) -> int:
    """From that many squares of its front. Reach adds a rank, and so does a mounted charge."""
    ranks = 1 + ("reach" in army.traits) + (charging and "mounted" in army.traits)
    return min(army.soldiers, army.density * squares * ranks)


def strike_of(battlefield: SkirmishBattlefield, army: Army, aim: Aim) -> Strike:
    """The attack as things stand. It has no actions if the target is out of reach."""
    target = battlefield.state.pieces[aim.target]
    strike = Strike(army, target, aim.weapon, 0, battlefield.state.round, charge=aim.charge)
    if army.defeated or target.defeated:
        return strike
    if strike.phase == "ranged":
        squares = squares_in_range(battlefield.board, army, target, army.range, army.fronts)
        # Locked with a foe, only the front rank has a shot at it. A charge is shot as it comes.
        if not target.conduct.charged:
            squares = min(squares, contact(battlefield.board, army, target).squares or squares)
        actions = min(army.soldiers, army.density * squares)
        return replace(strike, actions=actions, lobbed=battlefield.lobbed(army, target))
    received = charge_received(battlefield, army, target) if aim.weapon == "melee" else None
    met = aim.passing or received or contact(battlefield.board, army, target)
    rides_in = aim.charge and battlefield.state.options.mounted_charge
    actions = melee_actions(army, met.squares, charging=rides_in)
    actions //= 2 if aim.passing else 1
    return replace(strike, actions=actions, face=met.face, braced=received is not None)


def screened(battlefield: SkirmishBattlefield, strike: Strike) -> list[Strike]:
    """The attack as it falls on its target, and on any army that screens it."""
    screen = battlefield.screens.get(strike.target.name)
    if screen is None:
        return [strike]
    if strike.phase == "melee":
        face = contact(battlefield.board, strike.army, screen).face
        return [replace(strike, target=screen, face=face, braced=False)]
    half = strike.actions // 2
    parts = (
        replace(strike, actions=strike.actions - half),
        replace(strike, target=screen, actions=half),
    )
    return [part for part in parts if part.actions]


def chance_to_hit(
    battlefield: SkirmishBattlefield,
    army: Army,
    target: Army,
    weapon: Weapon,
    *,
    charge: bool = False,
) -> float:
    """For one soldier, as things stand: to hit, to land its maneuver, or to beat the save."""
    whole = strike_of(battlefield, army, Aim(target=target.name, weapon=weapon, charge=charge))
    strike = next(iter(screened(battlefield, whole)), whole)
    if strike.walled_out:
        return 0
    if weapon == "spell":
        return 1 - strike.save().chance_to_meet(strike.spell_dc().total)
    if strike.maneuver:
        return strike.attack(maneuver=True).chance_to_meet(strike.target.cmd)
    bluffs = army.tactic == "feint" and weapon == "melee" and strike.actions > 1
    fooled = RollBonus().plus(army.bluff).chance_to_meet(feint_dc(strike.target)) * bluffs
    plain, feinted = (
        strike.attack().chance_to_meet(replace(strike, feinted=off).armour().total)
        for off in (False, True)
    )
    return fooled * feinted + (1 - fooled) * plain


def feint_dc(target: Army) -> int:
    return 10 + target.melee


def roll_each(
    context: SkirmishContext, count: int, bonus: RollBonus, target: int
) -> tuple[int, str]:
    """How many of that many d20s meet the target, and the roll written out.

    A condition's dice are rolled once, and count for every d20.
    """
    faces = [context.roll(20) for _ in range(count)]
    shown = " ".join(map(str, faces[:MOST_FACES_SHOWN])) + " …" * (count > MOST_FACES_SHOWN)
    added = bonus.roll(context)
    terms = added.after("", 0).rpartition(" = ")[0]
    return sum(face + added.total >= target for face in faces), f"{count}d20 ({shown}){terms}"


def roll_damage(context: SkirmishContext, strike: Strike, verb: str = "") -> float:
    """Rolls and reports the attack. Returns the damage, for the caller to deal."""
    army, target = strike.army, strike.target
    if strike.walled_out:
        context.say(f"{army.name} cannot get past {target.name}'s tower shields.", army, target)
        return 0
    if strike.weapon == "spell" and army.spell:
        dc = strike.spell_dc()
        saved, roll = roll_each(context, strike.actions, strike.save(), dc.total)
        damage = (strike.actions - saved / 2) * strike.adv
        verb, against = f"casts {army.spell.name} at", dc.named("Reflex DC")
        score = f"{saved} of {strike.actions} save for half"
    else:
        armour = strike.armour()
        hits, roll = roll_each(context, strike.actions, strike.attack(), armour.total)
        damage, against = hits * strike.adv, armour.named("AC")
        shoots = "shoots high at" if strike.lobbed else "shoots at"
        verb = verb or ("strikes" if strike.weapon == "melee" else shoots)
        score = (
            f"{counted(hits, 'hit')} of {strike.actions}" + ", braced for double" * strike.braced
        )
    text = f"{army.name} {verb} {target.name}: {score}, {damage:g} damage."
    context.say(text, army, target, roll=roll, against=against)
    return damage
