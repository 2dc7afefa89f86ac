"""Declaring an action: its timing, stance and cost are checked, and then it is paid for."""

from typing import NamedTuple

from rules.core.knowledge import known_to
from rules.core.seats import Viewer
from rules.refusals import Illegal, Refusal
from rules.systems.stances.deed import Deed, barred
from rules.systems.stances.deeds import DEEDS
from rules.systems.stances.points import STRAIN, allowance, ap_by_stealth, carried_over
from rules.systems.stances.scene import Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.stance import stance_for, take_stance
from rules.systems.stances.state import Begun, Declaring, Doing, Fight, Intent
from rules.systems.stances.tables import Stance, Terms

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
    scene: Scene, piece: Combatant, intent: Intent, *, split: bool = False, carried: int = 0
) -> Plan:
    """Refuses with the reason, and changes nothing."""
    deed = DEEDS[intent.deed]
    if piece.out:
        raise Illegal(f"{piece.name} is out of the fight.")
    if not piece.hero and not deed.terms.common:
        raise Illegal(f"{deed.terms.name} is for heroes. An adversary moves, and attacks once.")
    _check_freedom(scene, piece, deed)
    _check_timing(scene, piece, deed.terms)
    stances = deed.stances(scene, piece, intent) if piece.hero else ()
    stance = stance_for(scene, piece, stances, deed.terms.name) if stances else None
    posed = piece.model_copy(update={"stance": stance or piece.stance})
    if deed.terms.stealthy:
        posed.ap = ap_by_stealth(scene.state, piece)
    intent = deed.vet(scene, posed, intent)
    cost = deed.cost(scene, posed, intent) - carried
    if deed.terms.takes_all:
        cost = max(cost, posed.ap)
    scene.require(
        cost <= MOST_TO_CUT_IN or not piece.spent.cutting_in,
        f"The action that ends a wait costs {MOST_TO_CUT_IN} AP at most, and this costs {cost}.",
    )
    if cost > posed.ap and split:
        return Plan(intent, stance, posed.ap, _carries(scene, posed, deed.terms, cost))
    if cost > posed.ap:
        scene.require(False, _too_dear(scene, posed, deed.terms, cost))
    return Plan(intent, stance, min(cost, posed.ap))


def _check_freedom(scene: Scene, piece: Combatant, deed: Deed) -> None:
    state, name, terms = scene.state, piece.name, deed.terms
    if reason := barred(scene, piece):
        scene.require(False, f"{reason} `end` the turn." if name in state.active else reason)
    scene.require(
        name not in state.begun, f"{name} is in the middle of a split action until their next turn."
    )
    scene.require(
        terms.defensive or not state.effect("floored", piece),
        f"{name} is floored, and can only defend until the round ends.",
    )
    if terms.slight:
        return
    scene.require(
        terms.defensive or not piece.knocked_back,
        f"After a Knockback, {name}'s next action must be defensive: `attack style:defensive`, "
        "`defend`, `protect` or `stand-ground`.",
    )
    if ward := state.effect("protecting", piece):
        scene.require(
            deed.id in WHILE_PROTECTING,
            f"While {ward.other} is in danger, {name} can only `defend` or "
            "`attack style:defensive`.",
        )


def _check_timing(scene: Scene, piece: Combatant, terms: Terms) -> None:
    if terms.declared == "round":
        scene.require(
            not scene.state.stirred and not piece.spent.turn_start,
            f"Too late: {terms.name} is declared as a round opens, before anyone acts. "
            "Add `ahead:true` to name it for the next round.",
        )
    elif terms.declared != "any":
        scene.require(piece.name in scene.state.active, f"It is not {piece.name}'s turn.")
    if terms.declared == "start":
        scene.require(
            not piece.spent.turn_start,
            f"Too late: {terms.name} is declared at the beginning of a turn, and {piece.name} "
            "has acted. Try it first thing next turn.",
        )


def _split_objection(scene: Scene, hero: Combatant, terms: Terms, cost: int) -> str | None:
    carries = carried_over(scene.state, hero)
    if not hero.hero or terms.takes_all or hero.name not in scene.state.active:
        return "Only a hero can split an action: in their own turn, and not one that takes all AP."
    if hero.spent.strain:
        return f"{hero.name} has strained in this round, and so cannot split an action."
    if not carries:
        return f"{hero.name} has no AP left to begin an action with."
    if cost - carries > allowance(scene.state, hero).total:
        return f"{hero.name} could not pay the other {cost - carries} AP in the next round."
    return None


def _carries(scene: Scene, hero: Combatant, terms: Terms, cost: int) -> int:
    if objection := _split_objection(scene, hero, terms, cost):
        raise Illegal(objection)
    return carried_over(scene.state, hero)


def _too_dear(scene: Scene, piece: Combatant, terms: Terms, cost: int) -> str:
    short, ways = cost - piece.ap, []
    if not _split_objection(scene, piece, terms, cost):
        ways.append("add `split:true` to finish it next turn")
    if piece.hero and not piece.spent.split and piece.spent.strain + short < len(STRAIN):
        ways.append(f"`strain {short}` first")
    advice = f"You could {', or '.join(ways)}." if ways else "AP renew with each round."
    least = "at least " if terms.takes_all else ""
    return f"{terms.name} costs {least}{cost} AP, and {piece.name} has {piece.ap}. {advice}"


def declare(play: Fight, piece: Combatant, intent: Intent, *, split: bool = False) -> None:
    scene = Scene(play.known, play.waived)
    planned = plan(scene, piece, intent, split=split)
    _forecast(play, piece, planned)
    commit(play, piece, planned)


def _forecast(play: Fight, piece: Combatant, planned: Plan) -> None:
    intent, forecast = planned.intent, play.forecast
    forecast.cost = planned.cost
    forecast.path = list(intent.path) or None
    if not play.rehearsal or planned.carries:
        return
    # The rehearsal goes on changing its state, and the chance is worked out afterwards.
    scene, deed = Scene(play.known.working_copy()), DEEDS[intent.deed]
    posed = scene.state.pieces[piece.name]
    posed.stance = planned.stance or posed.stance
    if trial := deed.trial(scene, posed, intent):
        forecast.chance = lambda: float(deed.chance(scene, posed, intent))
        forecast.targets.append(trial.target.named("TN"))
    if deed.terms.last:
        forecast.notes.append("Nothing can follow it in this round.")


def commit(play: Fight, piece: Combatant, planned: Plan) -> None:
    state, intent = play.state, planned.intent
    deed = DEEDS[intent.deed]
    if deed.overt and not planned.carries:
        for each in (piece, *state.standing(intent.targets)):
            play.reveal(each)
    if planned.stance:
        take_stance(play, piece, planned.stance)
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
        play.say(f"{piece.name} begins {deed.terms.name}, carrying {planned.carries} AP.", piece)
        return
    if deed.terms.last:
        piece.spent.closed_by = deed.terms.name
    state.frames.append(Doing(piece=piece.name, intent=intent.but(paid=planned.cost)))
    if intent.deed == "normal-attack":
        _offer_feint(play, state.pieces[intent.targets[0]], piece)


def _offer_feint(play: Fight, hero: Combatant, attacker: Combatant) -> None:
    intent = Intent(deed="feint", targets=(attacker.name,))
    try:
        cost = plan(Scene(play.state), hero, intent).cost
    except Refusal:
        return
    question = play.ask(hero, "feint", f"{attacker.name} attacks. Feint first, for {cost} AP?")
    play.state.frames.append(
        Declaring(piece=hero.name, other=attacker.name, intent=intent, question=question)
    )


def declare_unbidden(play: Fight, piece: Combatant, frame: Declaring) -> None:
    """No command is there to refuse, so an action that has become impossible just lapses."""
    if frame.answer == "no":
        return
    known = known_to(play.system, play.state, Viewer(piece.owner))
    name = DEEDS[frame.intent.deed].terms.name
    try:
        if not known.pieces.keys() >= set(frame.intent.targets):
            raise Illegal("Its target is gone.")
        planned = plan(Scene(known), piece, frame.intent, carried=frame.carried)
    except Refusal as refusal:
        cause = str(refusal).split(". ")[0].replace("`", "").rstrip(".")
        play.say(f"{piece.name}'s {name} comes to nothing. {cause}.", piece, style="note")
        return
    if frame.carried:
        piece.spent.split = True
        play.say(f"{piece.name} pays {planned.cost} AP to finish {name}.", piece, style="note")
    commit(play, piece, planned)
