"""Taking damage and being healed, with all that follows: concentration, dying and death."""

from collections.abc import Sequence

from rules.state.facts import Damaged
from rules.systems.fifth.conditions import CONCENTRATING, Held
from rules.systems.fifth.damage import defences, defended
from rules.systems.fifth.effects import Deed, Save
from rules.systems.fifth.features import stops_regeneration
from rules.systems.fifth.offers import offer_rebuke
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.rolls import save_test
from rules.systems.fifth.state import Amounts, FifthContext, FifthState, Performing, Saving, Use
from rules.systems.fifth.statuses import end_on, stop_concentrating
from rules.tactics import health
from rules.view.model import Health
from rules.words import counted, listed

NO_REGENERATION = "regeneration stopped"
DEATH_SAVES = 3
LOWEST_CONCENTRATION_DC, HIGHEST_CONCENTRATION_DC = 10, 30


def shown_health(piece: Combatant) -> Health:
    shown = health.shown_health(piece, "hp")
    if piece.dead:
        return Health(0, shown.full, "dead")
    if piece.in_party and piece.temp_hp:
        return Health(
            shown.left, shown.full, f"{shown.words}, +{piece.temp_hp} temporary", piece.hp
        )
    return shown


def take_damage(
    context: FifthContext,
    piece: Combatant,
    amounts: Amounts,
    source: Combatant | None = None,
    *,
    roll: str = "",
    critical: bool = False,
) -> Amounts:
    """Applies defences, reports, and sets off all that damage does. Returns what was taken."""
    if piece.dead:
        context.say(f"{piece.name} is already dead.", piece, roll=roll, style="result")
        return {}
    held = {kind: defences(piece, kind) for kind in amounts}
    taken = {kind: defended(amount, held[kind]) for kind, amount in amounts.items()}
    total, was_down, pool = sum(taken.values()), piece.hp == 0, piece.hp + piece.temp_hp
    piece.hp = max(0, piece.hp - piece.absorb(total))
    learn(context, piece, *amounts)
    fell = piece.hp == 0 and total > 0
    resists_death = piece.knows("Undead Fortitude") and not critical and not taken.get("radiant")
    if any(taken.get(kind) for kind in stops_regeneration(piece)):
        piece.spent[NO_REGENERATION] = 1
    lingers = piece.in_party or bool(stops_regeneration(piece))
    dies = fell and not resists_death and not lingers
    piece.dead = dies
    context.say(_damage_words(piece, taken, held), piece, roll=roll, style="result")
    if total == 0:
        return taken
    if fell and resists_death and not was_down:
        _undead_fortitude(context, piece, total)
    if piece.hp == 0 and (not lingers or (piece.in_party and total - pool >= piece.full_hp)):
        die(context, piece, quietly=dies)
    elif piece.hp == 0 and was_down and piece.in_party:
        fail_death_saves(context, piece, 2 if critical else 1)
    elif piece.hp == 0 and not was_down:
        fall_unconscious(context, piece)
    context.emit(Damaged(piece, total, source, next(iter(taken))))
    # Harm to a secret piece must not show on a visible one.
    if source and (source.secret or not piece.secret):
        end_on(context, source, "hostility")
    _after_damage(context, piece, total, source)
    return taken


def learn(context: FifthContext, piece: Combatant, *facts: str) -> None:
    """The party has seen how a GM's piece meets these saves or types of damage."""
    if not piece.secret and not piece.in_party:
        context.revealed = True
        piece.seen += [fact for fact in facts if fact and fact not in piece.seen][
            : 40 - len(piece.seen)
        ]


def _damage_words(piece: Combatant, taken: Amounts, held: dict[str, tuple[str, ...]]) -> str:
    amounts = listed(f"{amount} {kind}".rstrip() for kind, amount in taken.items())
    whys = [f"{listed(words)} to {kind or 'it'}" for kind, words in held.items() if words]
    return f"{piece.name} takes {amounts} damage ({'; '.join([*whys, shown_health(piece).words])})."


def _undead_fortitude(context: FifthContext, piece: Combatant, damage: int) -> None:
    _, total, roll = save_test(piece, Save(ability="con")).roll(context)
    piece.hp = int(total >= 5 + damage)
    text = f"{piece.name} {'stays up' if piece.hp else 'fails to stay up'} by Undead Fortitude."
    context.say(text, piece, roll=roll, against=f"DC {5 + damage}")


def _after_damage(
    context: FifthContext, piece: Combatant, total: int, source: Combatant | None
) -> None:
    if piece.dead or context.state.phase != "playing":
        return
    end_on(context, piece, "damage")
    state, depth = context.state, len(context.state.pending)
    if source and piece.spells:
        offer_rebuke(context, piece, source)
    steps = [
        repeat_save(state, piece, h, damaged=True)
        for h in piece.conditions
        if h.rule.save_on_damage
    ]
    if held := piece.held(CONCENTRATING):
        dc = min(HIGHEST_CONCENTRATION_DC, max(LOWEST_CONCENTRATION_DC, total // 2))
        use, save = Use(deed=Deed(name=held.deed or "its spell")), Save(ability="con", dc=dc)
        steps.append(Saving(piece=piece.name, purpose="concentration", use=use, save=save))
    state.pending += filter(None, steps)
    _after_other_saves(state, piece, depth)


def _after_other_saves(state: FifthState, piece: Combatant, depth: int) -> None:
    """Everyone in an area is struck at once, so the new steps wait for the others' saves."""
    new, state.pending = state.pending[depth:], state.pending[:depth]
    while depth and isinstance(step := state.pending[depth - 1], Saving):
        if step.purpose != "resist" or state.pieces[step.piece].secret != piece.secret:
            break
        depth -= 1
    state.pending[depth:depth] = new


def repeat_save(
    state: FifthState, piece: Combatant, held: Held, *, damaged: bool = False
) -> Saving | None:
    if held.save is None:
        return None
    return Saving(
        piece=piece.name,
        purpose="end",
        use=Use(deed=Deed(name=held.deed or held.name, magical=held.magical)),
        save=held.save,
        held=held.name,
        advantage=damaged and held.rule.save_on_damage == "advantage",
    )


def fall_unconscious(context: FifthContext, piece: Combatant) -> None:
    piece.hp = 0
    piece.gain("prone")
    dying = " and is dying" * piece.in_party
    context.say(f"{piece.name} falls unconscious{dying}.", piece, style="result")
    stop_concentrating(context, piece)


def fail_death_saves(context: FifthContext, piece: Combatant, count: int) -> None:
    piece.lose("stable")
    piece.death_failures = min(DEATH_SAVES, piece.death_failures + count)
    failed = counted(piece.death_failures, "death save")
    context.say(f"{piece.name} has failed {failed} of {DEATH_SAVES}.", piece, style="result")
    if piece.death_failures == DEATH_SAVES:
        die(context, piece)


def stabilise(context: FifthContext, piece: Combatant) -> None:
    piece.death_successes = piece.death_failures = 0
    piece.gain("stable")
    context.say(f"{piece.name} is stable.", piece, style="result")


def die(context: FifthContext, piece: Combatant, *, quietly: bool = False) -> None:
    state = context.state
    piece.hp, piece.temp_hp, piece.dead, piece.died_in = 0, 0, True, state.round
    piece.death_successes = piece.death_failures = 0
    if not quietly:
        context.say(f"{piece.name} dies.", piece, style="result")
    stop_concentrating(context, piece)
    # A mark stays, so that its caster can move it to another creature.
    piece.conditions = [held for held in piece.conditions if held.rule.marked_damage]
    bursts: Sequence[Deed] = [deed for deed in piece.attacks if deed.trigger == "death"]
    for deed in bursts if state.phase == "playing" else ():
        plain = Deed.model_validate(deed.model_dump())
        state.pending.append(Performing(piece=piece.name, use=Use(deed=plain), announced=False))


def heal(context: FifthContext, piece: Combatant, amount: int, roll: str = "") -> None:
    """The dead are not healed. What a GM's piece really regained would show what it had lost."""
    barred = "dead" if piece.dead else piece.flagged("no_healing")
    if barred:
        context.say(
            f"{piece.name} is {barred}, and is not healed.", piece, roll=roll, style="result"
        )
        return
    was_down, regained = piece.hp == 0, health.heal(context, piece, amount)
    text = f"{piece.name} is healed by {regained if piece.in_party else amount}"
    context.say(f"{text} ({shown_health(piece).words}).", piece, roll=roll, style="result")
    if was_down and piece.hp:
        wake(piece)
        context.say(f"{piece.name} wakes, and is prone.", piece, style="note")


def wake(piece: Combatant) -> None:
    piece.death_successes = piece.death_failures = 0
    piece.lose("stable")
    piece.gain("prone")


def revive(context: FifthContext, piece: Combatant) -> bool:
    """Brings the dead back with 1 hit point. False if the board has no room for it."""
    if not health.room_to_rise(context, piece, piece.model_copy(update={"dead": False, "hp": 1})):
        return False
    piece.dead, piece.died_in, piece.hp = False, None, max(1, piece.hp)
    piece.drained = min(piece.drained, piece.max_hp - 1)
    piece.exhaustion = max(0, piece.exhaustion - 1)
    if piece.exhaustion:
        piece.gain("exhaustion")
    wake(piece)
    return True
