"""Carrying out a reaction that has been accepted, and noticing one that no longer applies."""

from rules.systems.fifth.advantage import armor_class_against, hits
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import READY
from rules.systems.fifth.displacement import push
from rules.systems.fifth.economy import (
    OWED,
    count_use,
    legendary_left,
    note_use,
    payment_for,
    shortage,
)
from rules.systems.fifth.features import LEGENDARY_RESISTANCE
from rules.systems.fifth.interpreter import begin
from rules.systems.fifth.legendary import ANOTHER, aimed_at
from rules.systems.fifth.offers import inspiration_die, offer, ready_spell
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import best_against, named_use, usual_attacks
from rules.systems.fifth.state import (
    FifthContext,
    FifthState,
    Offer,
    Performing,
    Saving,
    Strike,
    Use,
)
from rules.systems.fifth.targeting import is_harmful, longest_range
from rules.tactics.battlefield import visible_first
from rules.tactics.bonuses import roll_part

PUSH_FEET = 10
# Kinds whose offer holds a whole deed, to be begun as it stands.
BEGUN = ("shield", "counterspell", "hellish-rebuke", "smite", "readied", "legendary-action")


def offer_lapsed(state: FifthState, step: Offer) -> bool:
    piece, other = state.pieces[step.piece], state.pieces.get(step.other or "")
    if step.kind not in BEGUN:
        return piece.dead
    if step.use is None or shortage(state, piece, step.use) or (other and other.dead):
        return True
    casting = (s for s in state.pending if isinstance(s, Performing) and not s.countered)
    return step.kind == "counterspell" and not any(s.piece == step.other for s in casting)


def accept(context: FifthContext, step: Offer) -> None:
    state = context.state
    piece, other = state.pieces[step.piece], state.pieces.get(step.other or "")
    changed = state.pending[-1] if state.pending else None
    if step.kind == "legendary-action" and step.answer == ANOTHER:
        # Its own turn may be next, and that renews its legendary actions.
        piece.spent[OWED] = legendary_left(piece)
        context.say(f"The GM chooses {piece.name}'s legendary action.", piece, style="note")
    elif step.kind in BEGUN and step.use:
        use = _as_answered(state, piece, step, step.use)
        begin(context, piece, use, payment_for(state, piece, use.deed))
    elif step.kind in ("cleave", "leap") and step.use:
        _strike_again(context, piece, step, step.use)
    elif step.kind == "push" and other:
        push(context, piece, other, PUSH_FEET)
    elif step.kind == "inspiration" and isinstance(changed, Strike | Saving):
        _inspire(context, piece, changed)
    elif step.kind == "legendary-resistance" and isinstance(changed, Saving):
        changed.passed = True
        count_use(piece, LEGENDARY_RESISTANCE)
        context.say(f"{piece.name} succeeds instead, by {LEGENDARY_RESISTANCE}.", piece)
    elif step.kind == "uncanny-dodge" and isinstance(changed, Strike) and piece.can_react:
        changed.halved, piece.reaction = True, piece.reaction - 1
        context.say(f"{piece.name} halves the damage with Uncanny Dodge.", piece)


def _strike_again(context: FifthContext, piece: Combatant, step: Offer, use: Use) -> None:
    target = context.state.pieces.get(step.answer or "")
    if target is None or target.dead:
        return
    if step.kind == "cleave":
        note_use(piece, "cleave")
        use = use.model_copy(update={"extra": "cleave", "manner": "by Cleave"})
    else:
        context.say(f"{use.deed.name} leaps to {target.name}.", piece, target)
    strike = Strike(piece=piece.name, other=target.name, use=use, struck=step.struck)
    context.state.pending.append(strike)


def _inspire(context: FifthContext, piece: Combatant, step: Strike | Saving) -> None:
    if (die := inspiration_die(piece)) is None:
        return
    added, shown = roll_part(context, die, "inspired")
    piece.lose("inspired")
    step.total += added
    if isinstance(step, Saving):
        step.passed = step.total >= (step.save.dc or 0)
        verdict = "now succeeds" if step.passed else "still fails"
    else:
        target = context.state.pieces[step.other]
        ac = armor_class_against(FifthBattlefield(context.state), piece, step.use.deed, target)
        step.hit = hits(step.face, step.total, ac.total)
        verdict = "now hits" if step.hit else "still misses"
    text = f"{piece.name} adds Bardic Inspiration for {step.total}, and {verdict}."
    context.say(text, piece, roll=shown)


def _as_answered(state: FifthState, piece: Combatant, step: Offer, use: Use) -> Use:
    """With any higher slot that the answer names, and without targets that are gone."""
    present = tuple(name for name in use.targets if name in state.pieces)
    if (answer := step.answer or "").startswith("level "):
        use = ready_spell(state, piece, use.deed.name, level=int(answer[-1])) or use
    return use.model_copy(update={"targets": present})


def offer_readied(context: FifthContext, mover: Combatant) -> None:
    """The mover has taken a step. Each foe that waits for someone in range may now act."""
    state = context.state
    waiting = (p for p in state.pieces.values() if p.conditions and p.side != mover.side)
    for piece in [] if mover.secret else reversed(visible_first(waiting)):
        held, battlefield = piece.held(READY), FifthBattlefield(state)
        if held is None or not held.automatic or piece.name in state.active:
            continue
        uses = [named_use(state, piece, held.deed)] if held.deed else usual_attacks(state, piece)
        near = [use for use in uses if use and _in_range(battlefield, piece, use, mover)]
        use = near[0] if near and held.deed else best_against(battlefield, piece, near, mover)
        use = use and aimed_at(battlefield, piece, use, mover)
        tag = f"readied at {mover.name}"
        if use and tag not in piece.used and not shortage(state, piece, use):
            note_use(piece, tag)
            use = use.model_copy(update={"manner": "as a readied action"})
            step = Offer(piece=piece.name, other=mover.name, kind="readied", use=use)
            offer(
                context, step, f"Does {piece.name} use its readied {use.deed.name} on {mover.name}?"
            )


def _in_range(battlefield: FifthBattlefield, piece: Combatant, use: Use, foe: Combatant) -> bool:
    """Short of long range, and in sight."""
    deed = use.deed
    feet = deed.range or (deed.area.size if deed.area else longest_range(deed))
    return (
        is_harmful(deed) and battlefield.within(piece, foe, feet) and battlefield.sees(piece, foe)
    )
