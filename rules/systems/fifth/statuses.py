"""Giving and ending conditions, and concentration."""

from rules.scenario.conditions import MOST_CONDITIONS, now_acting, start_counting
from rules.state.pieces import Timed
from rules.systems.fifth.conditions import CONCENTRATING, Held, with_implied
from rules.systems.fifth.effects import Duration, Ending, Status
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthContext, FifthState, Use
from rules.words import listed

DEADLY_EXHAUSTION = 6


def is_immune(piece: Combatant, condition: str) -> bool:
    return condition in piece.immune or (condition == "poisoned" and piece.has("petrified"))


def start_timer(
    state: FifthState, timed: Timed, duration: Duration, user: str | None, target: str
) -> None:
    anchor = user if duration.of == "user" and user in state.pieces else target
    if duration.rounds:
        timed.rounds = duration.rounds
        start_counting(state, timed, anchor, duration.edge)
    else:
        acting = anchor if anchor in state.active else now_acting(state)
        timed.rounds, timed.anchor, timed.edge = 1, acting or anchor, "end"


def give(
    context: FifthContext, piece: Combatant, status: Status, origin: Held | None = None
) -> bool:
    """Gives and reports a status. `origin` says where it comes from. False if immune."""
    if is_immune(piece, status.name):
        context.say(f"{piece.name} cannot be {status.name}.", piece, style="result")
        context.revealed = True
        return False
    if status.name == "exhaustion":
        piece.exhaustion = min(DEADLY_EXHAUSTION, piece.exhaustion + 1)
        piece.gain("exhaustion")
        context.say(f"{piece.name} has exhaustion {piece.exhaustion}.", piece, style="result")
        return True
    held = hold(context.state, piece, status, origin)
    names = listed(dict.fromkeys((held.name, *held.rule.also)))
    context.say(
        f"{piece.name} is {names}{_how_it_ends(context.state, held)}.", piece, style="result"
    )
    return True


def hold(state: FifthState, piece: Combatant, status: Status, origin: Held | None = None) -> Held:
    """Puts a status on the piece, in place of the same one from the same source."""
    status = status.model_copy(
        update={"also": tuple(n for n in status.also if not is_immune(piece, n))}
    )
    plain = status == Status(name=status.name)
    origin = (
        Held(name=status.name) if origin is None or (plain and status.name == "prone") else origin
    )
    fields = {"bonuses": dict(status.bonuses), "dice": dict(status.dice), "rounds": None}
    held = origin.model_copy(
        update=fields | {"name": status.name, "status": None if plain else status}
    )
    if status.duration:
        start_timer(state, held, status.duration, held.source, piece.name)
    before, same = piece.full_hp, (held.name, held.source, held.deed)
    kept = [other for other in piece.conditions if (other.name, other.source, other.deed) != same]
    piece.conditions = [*kept[1 - 2 * MOST_CONDITIONS :], held]
    if "prone" in with_implied(status.name, *status.also):
        # Whatever knocked it down, it has to stand up afterwards.
        piece.gain("prone")
    if not piece.dead:
        piece.hp += max(0, piece.full_hp - before)
    return held


def _how_it_ends(state: FifthState, held: Held) -> str:
    status, anchor = held.rule, state.pieces.get(held.anchor or "")
    ways = []
    if status.duration and status.duration.rounds == 1 and anchor and not anchor.secret:
        ways.append(f"until the {held.edge} of {anchor.name}'s next turn")
    ways += ["until it saves"] * (status.save_ends and not status.worsens)
    ways += ["until it breaks free with `/5e escape`"] * (status.escape_dc is not None)
    ways += ["until it spends an action with `/5e escape`"] * held.ends_by_action
    return f" {' or '.join(ways)}" if ways else ""


def end(context: FifthContext, piece: Combatant, held: Held, *, quietly: bool = False) -> None:
    piece.drop(held)
    if not quietly and not piece.dead and not piece.has(held.name):
        context.say(f"{piece.name} is no longer {held.name}.", piece, style="note")
    if held.rule.after and not piece.dead:
        give(context, piece, held.rule.after)


def end_on(context: FifthContext, piece: Combatant, ending: Ending) -> None:
    for held in [held for held in piece.conditions if ending in held.rule.ends_on]:
        end(context, piece, held, quietly=ending == "attack")


def cure(context: FifthContext, piece: Combatant, condition: str) -> None:
    """A condition that came with another goes alone. One that brought others takes them with it."""
    if condition == "exhaustion" and piece.exhaustion > 1:
        piece.exhaustion -= 1
        context.say(f"{piece.name} has exhaustion {piece.exhaustion}.", piece, style="result")
        return
    piece.exhaustion *= condition != "exhaustion"
    for held in list(piece.conditions):
        if held.name == condition:
            end(context, piece, held)
        elif held.status and condition in held.status.also:
            also = tuple(name for name in held.status.also if name != condition)
            held.status = held.status.model_copy(update={"also": also})
            context.say(f"{piece.name} is no longer {condition}.", piece, style="note")


def concentrate(state: FifthState, piece: Combatant, use: Use) -> None:
    """`amount` is 1 if it goes on with nothing to show for it.

    So does a spell that the GM runs, and an area, whose ending would show that nobody hid in it.
    """
    deed = use.deed
    held = Held(name=CONCENTRATING, deed=deed.name, amount=int(bool(deed.note or deed.area)))
    held.level, held.choice = max(use.level, deed.level or 0), use.choice
    if deed.rounds:
        start_timer(state, held, Duration(rounds=deed.rounds), piece.name, piece.name)
    piece.conditions.append(held)


def stop_concentrating(context: FifthContext, piece: Combatant) -> None:
    """What depended on it is ended by `upkeep.tidy`."""
    if held := piece.held(CONCENTRATING):
        piece.drop(held)
        context.say(f"{piece.name}'s {held.deed or 'concentration'} ends.", piece, style="result")


def prolong_rage(state: FifthState, piece: Combatant) -> None:
    held = piece.held("raging")
    if held and held.rule.duration and piece.name in state.active:
        start_timer(state, held, held.rule.duration, piece.name, piece.name)
