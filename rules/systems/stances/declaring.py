"""Declaring an action: its timing, stance and cost are checked, and then it is paid for."""

from typing import NamedTuple

from rules.refusals import Illegal, Refusal
from rules.state.seats import Viewer
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.deed import Deed, barred
from rules.systems.stances.deeds import DEEDS
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import STRAIN, allowance, ap_by_stealth, carried_over
from rules.systems.stances.stance import stance_for, take_stance
from rules.systems.stances.state import Begun, Declaring, Doing, Intent, StancesContext
from rules.systems.stances.tables import Stance, Terms
from rules.visibility.redaction import known_to

MOST_TO_CUT_IN = 4
WHILE_PROTECTING = ("defensive-attack", "full-defence")


class Plan(NamedTuple):
    """An action that has passed every check. With `carries`, it is only begun in this round."""

    intent: Intent
    stance: Stance | None
    cost: int
    carries: int = 0

    def stance_change(self, piece: Combatant) -> str:
        """The name of the stance that it would move the piece into, if any."""
        return self.stance.title() if self.stance and self.stance != piece.stance else ""


def plan(
    battlefield: Battlefield,
    piece: Combatant,
    intent: Intent,
    *,
    split: bool = False,
    carried: int = 0,
) -> Plan:
    """Refuses with the reason, and changes nothing."""
    deed = DEEDS[intent.deed]
    if piece.defeated:
        raise Illegal(f"{piece.name} is out of the fight.")
    if not piece.hero and not deed.terms.common:
        raise Illegal(f"{deed.terms.name} is for heroes. An adversary moves, and attacks once.")
    _check_freedom(battlefield, piece, deed)
    _check_timing(battlefield, piece, deed.terms)
    stances = deed.stances(battlefield, piece, intent) if piece.hero else ()
    stance = stance_for(battlefield, piece, stances, deed.terms.name) if stances else None
    posed = piece.model_copy(update={"stance": stance or piece.stance})
    if deed.terms.stealthy:
        posed.ap = ap_by_stealth(battlefield.state, piece)
    intent = deed.vet(battlefield, posed, intent)
    cost = deed.cost(battlefield, posed, intent) - carried
    if deed.terms.takes_all:
        cost = max(cost, posed.ap)
    battlefield.require(
        cost <= MOST_TO_CUT_IN or not piece.spent.cutting_in,
        f"The action that ends a wait costs {MOST_TO_CUT_IN} AP at most, and this costs {cost}.",
    )
    if cost > posed.ap and split:
        return Plan(intent, stance, posed.ap, _carries(battlefield, posed, deed.terms, cost))
    if cost > posed.ap:
        battlefield.require(False, _too_dear(battlefield, posed, deed.terms, cost))
    return Plan(intent, stance, min(cost, posed.ap))


def _check_freedom(battlefield: Battlefield, piece: Combatant, deed: Deed) -> None:
    state, name, terms = battlefield.state, piece.name, deed.terms
    if reason := barred(battlefield, piece):
        battlefield.require(False, f"{reason} `end` the turn." if name in state.active else reason)
    battlefield.require(
        name not in state.begun, f"{name} is in the middle of a split action until their next turn."
    )
    battlefield.require(
        terms.defensive or not state.effect("floored", piece),
        f"{name} is floored, and can only defend until the round ends.",
    )
    if terms.slight:
        return
    battlefield.require(
        terms.defensive or not piece.knocked_back,
        f"After a Knockback, {name}'s next action must be defensive: `attack style:defensive`, "
        "`defend`, `protect` or `stand-ground`.",
    )
    if ward := state.effect("protecting", piece):
        battlefield.require(
            deed.id in WHILE_PROTECTING,
            f"While {ward.other} is in danger, {name} can only `defend` or "
            "`attack style:defensive`.",
        )


def _check_timing(battlefield: Battlefield, piece: Combatant, terms: Terms) -> None:
    if terms.declared == "round":
        battlefield.require(
            not battlefield.state.stirred and not piece.spent.turn_start,
            f"Too late: {terms.name} is declared as a round opens, before anyone acts. "
            "Add `ahead:true` to name it for the next round.",
        )
    elif terms.declared != "any":
        battlefield.require(
            piece.name in battlefield.state.active, f"It is not {piece.name}'s turn."
        )
    if terms.declared == "start":
        battlefield.require(
            not piece.spent.turn_start,
            f"Too late: {terms.name} is declared at the beginning of a turn, and {piece.name} "
            "has acted. Try it first thing next turn.",
        )


def _split_objection(
    battlefield: Battlefield, hero: Combatant, terms: Terms, cost: int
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


def _carries(battlefield: Battlefield, hero: Combatant, terms: Terms, cost: int) -> int:
    if objection := _split_objection(battlefield, hero, terms, cost):
        raise Illegal(objection)
    return carried_over(battlefield.state, hero)


def _too_dear(battlefield: Battlefield, piece: Combatant, terms: Terms, cost: int) -> str:
    short, ways = cost - piece.ap, []
    if not _split_objection(battlefield, piece, terms, cost):
        ways.append("add `split:true` to finish it next turn")
    if piece.hero and not piece.spent.split and piece.spent.strain + short < len(STRAIN):
        ways.append(f"`strain {short}` first")
    advice = f"You could {', or '.join(ways)}." if ways else "AP renew with each round."
    least = "at least " if terms.takes_all else ""
    return f"{terms.name} costs {least}{cost} AP, and {piece.name} has {piece.ap}. {advice}"


def declare(
    context: StancesContext, piece: Combatant, intent: Intent, *, split: bool = False
) -> None:
    battlefield = Battlefield(context.known, context.waived)
    planned = plan(battlefield, piece, intent, split=split)
    _forecast(context, piece, planned)
    commit(context, piece, planned)


def _forecast(context: StancesContext, piece: Combatant, planned: Plan) -> None:
    intent, forecast = planned.intent, context.forecast
    forecast.cost = planned.cost
    forecast.path = list(intent.path) or None
    if not context.rehearsal or planned.carries:
        return
    # The rehearsal goes on changing its state, and the chance is worked out afterwards.
    battlefield, deed = Battlefield(context.known.working_copy()), DEEDS[intent.deed]
    posed = battlefield.state.pieces[piece.name]
    posed.stance = planned.stance or posed.stance
    if trial := deed.trial(battlefield, posed, intent):
        forecast.chance = lambda: float(deed.chance(battlefield, posed, intent))
        forecast.targets.append(trial.target.named("TN"))
    if deed.terms.last:
        forecast.notes.append("Nothing can follow it in this round.")


def commit(context: StancesContext, piece: Combatant, planned: Plan) -> None:
    state, intent = context.state, planned.intent
    deed = DEEDS[intent.deed]
    if deed.overt and not planned.carries:
        for each in (piece, *state.standing(intent.targets)):
            context.reveal(each)
    if planned.stance:
        take_stance(context, piece, planned.stance)
    if deed.terms.stealthy:
        piece.ap = ap_by_stealth(state, piece)
    piece.stealthy = (piece.stealthy or deed.terms.stealthy) and not deed.overt
    piece.ap -= planned.cost
    if not deed.terms.slight:
        piece.spent.turn_start |= piece.name in state.active
        piece.knocked_back = piece.spent.cutting_in = False
        state.stirred |= not piece.secret and deed.terms.declared != "round"
    if planned.carries:
        piece.spent.split = True
        state.begun[piece.name] = Begun(intent=intent, carried=planned.carries)
        context.say(f"{piece.name} begins {deed.terms.name}, carrying {planned.carries} AP.", piece)
        return
    if deed.terms.last:
        piece.spent.closed_by = deed.terms.name
    state.pending.append(Doing(piece=piece.name, intent=intent.but(paid=planned.cost)))
    if intent.deed == "normal-attack":
        _offer_feint(context, state.pieces[intent.targets[0]], piece)


def _offer_feint(context: StancesContext, hero: Combatant, attacker: Combatant) -> None:
    intent = Intent(deed="feint", targets=(attacker.name,))
    try:
        cost = plan(Battlefield(context.state), hero, intent).cost
    except Refusal:
        return
    question = context.ask(hero, "feint", f"{attacker.name} attacks. Feint first, for {cost} AP?")
    context.state.pending.append(
        Declaring(piece=hero.name, other=attacker.name, intent=intent, question=question)
    )


def declare_unbidden(context: StancesContext, piece: Combatant, pending: Declaring) -> None:
    """No command is there to refuse, so an action that has become impossible just lapses."""
    if pending.answer == "no":
        return
    known = known_to(context.system, context.state, Viewer(piece.owner))
    name = DEEDS[pending.intent.deed].terms.name
    try:
        if not known.pieces.keys() >= set(pending.intent.targets):
            raise Illegal("Its target is gone.")
        planned = plan(Battlefield(known), piece, pending.intent, carried=pending.carried)
    except Refusal as refusal:
        cause = str(refusal).split(". ")[0].replace("`", "").rstrip(".")
        context.say(f"{piece.name}'s {name} comes to nothing. {cause}.", piece, style="note")
        return
    if pending.carried:
        piece.spent.split = True
        context.say(f"{piece.name} pays {planned.cost} AP to finish {name}.", piece, style="note")
    commit(context, piece, planned)
