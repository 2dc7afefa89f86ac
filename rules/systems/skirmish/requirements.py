"""Whether an army can be given an order, and the order with its blanks filled in."""

from collections.abc import Callable

from rules.commands.places import Spot
from rules.refusals import Illegal
from rules.systems.skirmish.actors import foe_named
from rules.systems.skirmish.attack import require_reach
from rules.systems.skirmish.battlefield import battlefield_for, contact
from rules.systems.skirmish.charges import ordered_charge
from rules.systems.skirmish.conduct import ACTIONS, Aim, Order, Weapon
from rules.systems.skirmish.formations import plan_formation
from rules.systems.skirmish.movement import plan_march
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.reforming import provoked_by
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.snares import plan_work
from rules.systems.skirmish.state import Reforming, SkirmishPlanContext
from rules.systems.skirmish.tactics import DEFENSES, KNOWN_BY_ALL, TACTICS, lesson, title
from rules.tactics.battlefield import visible
from rules.words import listed


def _shooting_weapon(army: Army) -> Weapon:
    casts = army.ranged is None and army.spell and army.spell.kind == "ranged"
    return "spell" if casts else "ranged"


def _not_using(army: Army, weapon: Weapon) -> str | None:
    # A retreating army cannot attack, but the new order would end the retreat.
    return army.model_copy(update={"tactic": "standard"}).unable_to_use(weapon)


def _lacks(*traits: str) -> Callable[[Army], str | None]:
    return lambda army: (
        f"lacks the {traits[0]} trait" if set(traits).isdisjoint(army.traits) else None
    )


# Each gives what is missing, as words to follow the army's name.
NEEDS: dict[str, Callable[[Army], str | None]] = {
    "melee": lambda army: _not_using(army, "melee"),
    "ranged": lambda army: _not_using(army, _shooting_weapon(army)),
    "intimidate": lambda army: None if army.intimidate else "has no rank in Intimidate",
    "mobile": lambda army: army.rooted,
    "an-action": lambda army: None if army.conduct.actions else "has no action left this round",
    "both-actions": lambda army: (
        None if army.conduct.actions >= ACTIONS else "no longer has both its actions this round"
    ),
    "standard-action": lambda army: None if army.has_standard else "has no standard action left",
    "open": lambda army: None if army.is_open else "is not in open formation",
    "on-foot": lambda army: "is mounted" if "mounted" in army.traits else None,
    "mounted": _lacks("mounted"),
    "ride-by-attack": _lacks("ride-by-attack"),
    "brace": _lacks("brace"),
    "shields": _lacks("shields", "tower-shields"),
}


def lessons_for(army: Army, leader: Army) -> list[str]:
    return [*army.tactics, *(leader.commander.bonus_tactics if leader.commander else ())]


def knows(army: Army, leader: Army, order: Order) -> bool:
    """A bare `combat-maneuver` or `other-action` counts as any maneuver or any task."""
    learned = set(lessons_for(army, leader))
    return lesson(order.tactic, order.form) in learned | KNOWN_BY_ALL or (
        order.tactic in learned - KNOWN_BY_ALL
    )


def too_late(army: Army, leader: Army, order: Order) -> bool:
    """Orders come before an army acts. An ally that has run for camp can still be halted."""
    running = army.has("routing") or army.tactic == "retreat"
    halted = running and army.name != leader.name and order.tactic in ("rally", "standard")
    return army.conduct.acted and not halted


def checked(context: SkirmishPlanContext, army: Army, leader: Army, order: Order) -> Order:
    """The order with its blanks filled in, or a refusal. `leader`'s commander gives it."""
    refused = f"{title(order.tactic)} cannot be ordered: {army.name}"
    for one in (leader, army):
        context.require(
            not too_late(one, leader, order),
            f"{one.name} has already moved or attacked this round, and orders come before that.",
        )
    if order.tactic == "rally":
        context.require(army.has("routing"), f"{refused} is not routing. Name an army that is.")
    else:
        context.require(not army.has("routing"), f"{refused} is routing, and heeds only `rally`.")
    context.require(
        knows(army, leader, order),
        f"{refused} has not learned {lesson(order.tactic, order.form)}, and it is not among the "
        "commander's bonus tactics.",
    )
    for need in TACTICS[order.tactic].needs:
        missing = NEEDS[need](army)
        context.require(not missing, f"{refused} {missing}.")
    for need in ("mounted", "ride-by-attack") if order.tactic == "cavalry-charge" else ():
        missing = NEEDS[need](leader)
        context.require(
            not missing, f"{refused} needs a commander who rides too, and {leader.name} {missing}."
        )
    complete = PARTICULARS.get(order.tactic)
    return complete(context, army, order) if complete else order


def _foes(context: SkirmishPlanContext, army: Army, order: Order, count: int = 1) -> list[Army]:
    if len(order.targets) != count:
        wanted = "one foe as its `target:`" if count == 1 else "two foes, like `target:A,B`"
        raise Illegal(f"{title(order.tactic)} needs {wanted}.")
    return [foe_named(context, army, name) for name in order.targets]


def _planner_under(context: SkirmishPlanContext, army: Army, order: Order) -> SkirmishPlanner:
    """Plans the army's move as if it had already heeded the order."""
    exposed_to = battlefield_for(context.known, army).unchecked_foes(army)
    heeding = army.model_copy(update={"tactic": order.tactic, "exposed_to": exposed_to})
    planner = SkirmishPlanner(context.known, heeding)
    planner.fall_back()
    return planner


def _charge(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    foes = _foes(context, army, order, 2 if order.tactic == "cavalry-charge" else 1)
    if order.tactic == "overwhelming-onslaught":
        defenses = listed(map(title, DEFENSES), "or")
        context.require(
            foes[0].tactic in DEFENSES, f"An onslaught needs a foe that is using {defenses}."
        )
    ordered_charge(_planner_under(context, army, order), order, foes).preview(context.forecast)
    return order


def _formation(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    order = plan_formation(context, army, order)
    change = Reforming(piece=army.name, cells=order.cells, form=order.form)
    if foes := provoked_by(battlefield_for(context.known, army), army, change):
        context.forecast.provokes = [foe.name for foe in foes]
    return order


def _move(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    for name in order.targets if order.tactic == "pass-through" else ():
        in_open = context.known.pieces[name].is_open
        context.require(
            in_open, f"Pass Through cannot be ordered: {name} is not in open formation."
        )
    if order.at:
        planner = _planner_under(context, army, order)
        plan_march(context, planner, Spot(cell=order.at)).preview(context.forecast)
    return order


def _melee(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    """With no target yet, the tactic waits for one to be named by `/attack`."""
    for foe in _foes(context, army, order) if order.targets else ():
        require_reach(battlefield_for(context.known, army, foe.name), army, Aim(target=foe.name))
        if order.form in ("disarm", "sunder"):
            context.require(
                not foe.has("disarmed"), f"{foe.name} is disarmed: it holds no weapons."
            )
    if order.form == "overrun":
        context.require(not army.rooted, f"{army.name} {army.rooted}.")
    return order


def _false_retreat(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    threats = [foe.name for foe in battlefield_for(context.known, army).threats(army)]
    if not order.targets and len(threats) == 1:
        order = order.model_copy(update={"targets": tuple(threats)})
    context.require(
        threats, f"False Retreat needs a foe that threatens {army.name}, and none does."
    )
    (foe,) = _foes(context, army, order)
    context.require(
        foe.name in threats, f"{foe.name} does not threaten {army.name}. Name a foe that does."
    )
    return order


def _covering_fire(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    """Naming only the foe or only the ally is enough, if just one pair fits."""
    battlefield = battlefield_for(context.known, army)
    named = {*order.targets, *filter(None, [order.ally])}
    pairs = [
        (ally, foe)
        for ally in visible(battlefield.armies)
        if ally.side == army.side and ally.name != army.name
        for foe in battlefield.threats(ally)
        if named <= {ally.name, foe.name}
    ]
    if not pairs:
        raise Illegal(
            "Covering Fire needs an `ally:`, and as its `target:` a foe that threatens it."
        )
    if len(pairs) > 1:
        choices = listed((f"{foe.name} for {ally.name}" for ally, foe in pairs), "or")
        raise Illegal(f"Say which `target:` and which `ally:`. It could shoot {choices}.")
    (ally, foe), weapon = pairs[0], _shooting_weapon(army)
    require_reach(battlefield, army, Aim(target=foe.name, weapon=weapon))
    return order.model_copy(update={"targets": (foe.name,), "ally": ally.name, "weapon": weapon})


def _screen(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    battlefield = battlefield_for(context.known, army)
    ally = context.known.state.standing(order.ally or next(iter(order.targets), None))
    if ally is None or ally.side != army.side or ally.name == army.name:
        raise Illegal("Screening Defense needs the ally to protect as its `target:`.")
    context.require(
        battlefield.adjacent(army, ally), f"{army.name} must be next to {ally.name} to screen it."
    )
    context.require(
        battlefield.share_a_foe(army, ally),
        f"Screening Defense needs one foe that threatens both {army.name} and {ally.name}.",
    )
    return order.model_copy(update={"targets": (), "ally": ally.name})


def _spellbreaker(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    """Chooses the weapon that attacks in the same phase as the foe's spells."""
    (foe,) = _foes(context, army, order)
    context.require(foe.spell, f"Spellbreaker needs a foe that casts, and {foe.name} does not.")
    touching = contact(context.known.board, army, foe).squares > 0
    shot = _shooting_weapon(army)
    in_melee = _not_using(army, shot) or (touching and foe.phase_of("spell") == "melee")
    return order.model_copy(update={"weapon": "melee" if in_melee else shot})


PARTICULARS: dict[str, Callable[[SkirmishPlanContext, Army, Order], Order]] = {
    "cavalry-charge": _charge,
    "change-formation": _formation,
    "combat-maneuver": _melee,
    "covering-fire": _covering_fire,
    "false-retreat": _false_retreat,
    "feint": _melee,
    "furious-charge": _charge,
    "overwhelming-onslaught": _charge,
    "pass-through": _move,
    "screening-defense": _screen,
    "set-spikes": plan_work,
    "spellbreaker": _spellbreaker,
    "withdrawal": _move,
}
