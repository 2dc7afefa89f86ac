"""Declaring an action: its timing, stance and cost are checked, and then it is paid for."""

from typing import NamedTuple

from rules.refusals import Illegal, Refusal
from rules.state.seats import ALL_SEEING, Viewer
from rules.systems.stances.action import StancesAction, Terms
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.delay import note_action, offer_before_attack
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import STRAIN, allowance, carried_over, set_stealth
from rules.systems.stances.registry import ACTIONS, variant
from rules.systems.stances.routes import route_along
from rules.systems.stances.stance import stance_for, take_stance
from rules.systems.stances.state import Begun, Declaring, Doing, Intent, Planning, StancesContext
from rules.systems.stances.styles import Feint
from rules.systems.stances.tables import Stance
from rules.systems.stances.timing import check_freedom, check_timing
from rules.tactics.zones import forecast_zones
from rules.visibility.redaction import known_to

MOST_TO_CUT_IN = 4


class Plan(NamedTuple):
    """An action that has passed every check. If it is split, `carries` is the AP carried over."""

    intent: Intent
    stance: Stance | None
    cost: int
    carries: int = 0

    def stance_change(self, piece: Combatant) -> str:
        """The name of the stance that it would move the piece into, if any."""
        return self.stance.title() if self.stance and self.stance != piece.stance else ""


def plan(
    battlefield: KnownBattlefield,
    piece: Combatant,
    intent: Intent,
    *,
    split: bool = False,
    carried: int = 0,
) -> Plan:
    """Refuses with the reason, and changes nothing."""
    action = ACTIONS[intent.action]
    if piece.defeated:
        raise Illegal(f"{piece.name} is out of the fight.")
    if not piece.hero and not action.terms.for_adversaries:
        raise Illegal(f"{action.terms.name} is for heroes. An adversary moves, and attacks once.")
    check_freedom(battlefield, piece, action)
    check_timing(battlefield, piece, action.terms)
    stances = action.stances(battlefield, piece, intent) if piece.hero else ()
    stance = stance_for(battlefield, piece, stances, action.terms.name) if stances else None
    posed = piece.model_copy(update={"stance": stance or piece.stance})
    set_stealth(battlefield.state, posed, stealthy=_paid_by_stealth(piece, action))
    intent = action.check(battlefield, posed, intent)
    cost = action.cost(battlefield, posed, intent) - carried
    if action.terms.takes_all:
        cost = max(cost, posed.ap)
    battlefield.require(
        cost <= MOST_TO_CUT_IN or not piece.spent.cutting_in,
        f"The action that ends a wait costs {MOST_TO_CUT_IN} AP at most, and this costs {cost}.",
    )
    if cost > posed.ap and split:
        return Plan(intent, stance, posed.ap, _carries(battlefield, posed, action.terms, cost))
    if cost > posed.ap:
        objection = _too_costly(battlefield, posed, action.terms, cost)
        if piece.stealthy and not posed.stealthy:
            objection = f"An open action ends stealth, and the AP that it gave. {objection}"
        battlefield.require(False, objection)
    return Plan(intent, stance, min(cost, posed.ap))


def _paid_by_stealth(piece: Combatant, action: StancesAction) -> bool:
    return action.terms.stealthy or (piece.stealthy and not action.overt)


def _split_objection(
    battlefield: KnownBattlefield, hero: Combatant, terms: Terms, cost: int
) -> str | None:
    carries = carried_over(battlefield.state, hero)
    if not hero.hero or terms.takes_all or hero.name not in battlefield.state.active:
        return "Only a hero can split an action: in their own turn, and not one that takes all AP."
    if hero.spent.strain:
        return f"{hero.name} has strained in this round, and so cannot split an action."
    if not carries:
        return f"{hero.name} has no AP left to begin an action with."
    if cost - carries > allowance(battlefield.state, hero).total:
        return f"{hero.name} could not pay the other {cost - carries} AP in the next round."
    return None


def _carries(battlefield: KnownBattlefield, hero: Combatant, terms: Terms, cost: int) -> int:
    if objection := _split_objection(battlefield, hero, terms, cost):
        raise Illegal(objection)
    return carried_over(battlefield.state, hero)


def _too_costly(battlefield: KnownBattlefield, piece: Combatant, terms: Terms, cost: int) -> str:
    short, ways = cost - piece.ap, []
    if not _split_objection(battlefield, piece, terms, cost):
        ways.append("add `split:true` to finish it next turn")
    if piece.hero and not piece.spent.split and piece.spent.strain + short < len(STRAIN):
        ways.append(f"`strain {short}` first")
    advice = f"You could {', or '.join(ways)}." if ways else "AP renew with each round."
    least = "at least " if terms.takes_all else ""
    return f"{terms.name} costs {least}{cost} AP, and {piece.name} has {piece.ap}. {advice}"


def try_plan(
    battlefield: KnownBattlefield, piece: Combatant, intent: Intent, *, split: bool = False
) -> Plan | None:
    """The plan that a command for this intent would make, or None if it would be refused."""
    try:
        return plan(battlefield, piece, variant(battlefield, piece, intent), split=split)
    except Refusal:
        return None


def actor_for(context: Planning, action: StancesAction, name: str | None) -> Combatant:
    """The sender's piece. It must be its turn, unless the action can be taken out of turn."""
    off_turn = action.terms.timing in ("any", "round")
    return context.controlled(name) if off_turn else context.actor(name)


def plan_command(context: Planning, piece: Combatant, intent: Intent, *, split: bool) -> Plan:
    """Plans what a command asks for, and fills in its preview."""
    battlefield, forecast = KnownBattlefield(context.known, context.waived), context.forecast
    planned = plan(battlefield, piece, variant(battlefield, piece, intent), split=split)
    intent, action = planned.intent, ACTIONS[planned.intent.action]
    forecast.cost, forecast.path = planned.cost, list(intent.path) or None
    if intent.path:
        route = route_along(battlefield.state, intent.path)
        forecast_zones(forecast, piece, battlefield.planner(piece).zones_on(route))
    if action.command == "attack":
        forecast.harmed += intent.targets
    if planned.carries:
        return planned
    posed = piece.model_copy(update={"stance": planned.stance or piece.stance})
    if trial := action.trial(battlefield, posed, intent):
        chance = action.chance(battlefield, posed, intent, trial)
        forecast.chance = lambda: float(chance())
        forecast.targets.append(trial.target.named("TN"))
    if action.terms.last:
        forecast.notes.append("Nothing can follow it in this round.")
    return planned


def commit(context: StancesContext, piece: Combatant, planned: Plan) -> None:
    state, intent = context.state, planned.intent
    action = ACTIONS[intent.action]
    # Nobody can cut in on an ambush.
    seen_coming = action.command == "attack" and not piece.secret
    if action.overt and not planned.carries:
        for each in (piece, *state.standing(intent.targets)):
            context.reveal(each)
    if planned.stance:
        take_stance(context, piece, planned.stance)
    set_stealth(state, piece, stealthy=_paid_by_stealth(piece, action))
    # A Blindside is paid for by stealth, and then ends it.
    piece.stealthy &= not action.overt
    piece.ap -= planned.cost
    if not action.terms.minor:
        piece.spent.turn_start |= piece.name in state.active
        piece.knocked_back = piece.spent.cutting_in = False
        state.stirred |= not piece.secret and action.terms.timing != "round"
    if planned.carries:
        piece.spent.split = True
        state.begun[piece.name] = Begun(intent=intent, carried=planned.carries)
        text = f"{piece.name} begins {action.terms.name}, carrying {planned.carries} AP."
        context.say(text, piece)
        return
    if action.terms.last:
        piece.spent.closed_by = action.terms.name
    state.pending.append(Doing(piece=piece.name, intent=intent.but(paid=planned.cost)))
    if action.invites_feint:
        _offer_feint(context, state.pieces[intent.targets[0]], piece)
    if seen_coming:
        offer_before_attack(context, piece, intent)
    note_action(state, piece)


def _known_to_owner(context: StancesContext, piece: Combatant) -> KnownBattlefield:
    """Only the GM knows of a secret piece that has no owner."""
    viewer = ALL_SEEING if piece.secret and not piece.owner else Viewer(piece.owner)
    return KnownBattlefield(known_to(context.system, context.state, viewer))


def _offer_feint(context: StancesContext, hero: Combatant, attacker: Combatant) -> None:
    intent = Intent(action=Feint.id, targets=(attacker.name,))
    if not hero.hero or not (feint := try_plan(_known_to_owner(context, hero), hero, intent)):
        return
    prompt = f"{attacker.name} attacks. Feint first, for {feint.cost} AP?"
    question = context.ask(hero, "feint", prompt)
    context.state.pending.append(
        Declaring(piece=hero.name, other=attacker.name, intent=intent, question=question)
    )


def declare_pending(context: StancesContext, piece: Combatant, pending: Declaring) -> None:
    """Plans the action again. If it has become impossible, that is reported and it lapses."""
    if pending.answer == "no":
        return
    battlefield = _known_to_owner(context, piece)
    name = ACTIONS[pending.intent.action].terms.name
    try:
        if not battlefield.pieces.keys() >= set(pending.intent.targets):
            raise Illegal("Its target is gone.")
        planned = plan(battlefield, piece, pending.intent, carried=pending.carried)
    except Refusal as refusal:
        cause = str(refusal).split(". ")[0].replace("`", "").rstrip(".")
        context.say(f"{piece.name}'s {name} comes to nothing. {cause}.", piece, style="note")
        return
    if pending.carried:
        piece.spent.split = True
        context.say(f"{piece.name} pays {planned.cost} AP to finish {name}.", piece, style="note")
    commit(context, piece, planned)
