"""What happens by itself as a turn starts and ends."""

from collections.abc import Iterator, Sequence

from rules.systems.fifth.areas import Template
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.casting import counter_name, is_used_up, prepared, spell_of
from rules.systems.fifth.economy import LEGENDARY, OWED
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.engagements import arrive
from rules.systems.fifth.features import amount, stops_regeneration
from rules.systems.fifth.harm import NO_REGENERATION, die, heal, repeat_save
from rules.systems.fifth.legendary import acts_after, offer_legendary_action
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.reactions import offer_readied
from rules.systems.fifth.requirements import holds
from rules.systems.fifth.saves import DEATH_SAVE, immunity
from rules.systems.fifth.state import (
    AnyPending,
    Chore,
    Exposure,
    FifthContext,
    FifthState,
    Performing,
    Saving,
    Use,
)
from rules.systems.fifth.statuses import end
from rules.systems.fifth.upkeep import count_movement
from rules.systems.fifth.zones import end_timed_zones, exposures_at
from rules.tactics.battlefield import visible

RAGE_ROUNDS, LONGEST_RAGE = "rounds of rage", 100


def refresh(state: FifthState, piece: Combatant) -> None:
    piece.action = piece.bonus_action = piece.reaction = 1
    piece.moved = piece.dashes = 0
    piece.used, piece.attacks_made, piece.run_from = [], [], None
    renewed = (LEGENDARY, "this round")
    piece.spent = {name: n for name, n in piece.spent.items() if not name.startswith(renewed)}
    count_movement(state, piece)


def _queue(state: FifthState, steps: Sequence[AnyPending]) -> None:
    """They go under what is already pending, so that pieces who share a turn roll in order."""
    state.pending[:0] = reversed(steps)


def start_turn(context: FifthContext, piece: Combatant) -> None:
    state = context.state
    forget_last_turn(state, piece)
    refresh(state, piece)
    _count_rage(context, piece)
    steps: list[AnyPending] = [*_death_save(piece)]
    if piece.knows("Regeneration"):
        steps.append(Chore(piece=piece.name, task="regenerate"))
    if _to_recharge(piece):
        steps.append(Chore(piece=piece.name, task="recharge"))
    steps += _lasting_damage(state, piece)
    steps += exposures_at(state, piece, "start")
    steps += _auras(state, piece)
    _queue(state, steps)


def end_turn(context: FifthContext, piece: Combatant) -> None:
    state = context.state
    steps: list[AnyPending] = [*exposures_at(state, piece, "end")]
    steps += filter(
        None, (repeat_save(state, piece, h) for h in piece.conditions if h.rule.save_ends)
    )
    for deed in piece.attacks if not piece.incapacitated else ():
        if deed.trigger == "turn_end":
            steps.append(
                Performing(piece=piece.name, use=Use(deed=prepared(piece, deed)), announced=False)
            )
    piece.action = piece.bonus_action = piece.movement = 0
    piece.attacks_made, piece.run_from = [], None
    piece.lose("surprised")
    piece.spent.pop(OWED, None)
    end_timed_zones(context, piece)
    piece.used = []
    legendary = visible(p for p in state.pieces.values() if p.legendary_actions)
    legends = (p for p in legendary if acts_after(context, p, piece))
    for legend in legends if not piece.secret and not piece.defeated else ():
        steps.append(Chore(piece=legend.name, task="legendary"))
    _queue(state, steps)


def _count_rage(context: FifthContext, piece: Combatant) -> None:
    rounds, held = piece.spent.pop(RAGE_ROUNDS, 0) + 1, piece.held("raging")
    if held and rounds >= LONGEST_RAGE:
        end(context, piece, held)
    elif held:
        piece.spent[RAGE_ROUNDS] = rounds


def forget_last_turn(state: FifthState, piece: Combatant) -> None:
    """What can be done once in a turn can be done again. A secret turn changes nobody else."""
    for other in [piece] if piece.secret else state.pieces.values():
        if other.used and (other is piece or other.name not in state.active):
            other.used = []


def _lasting_damage(state: FifthState, piece: Combatant) -> Iterator[Exposure]:
    for bearer in state.pieces.values():
        for held in bearer.conditions:
            whose = held.source if held.rule.damage_on == "user" else bearer.name
            if held.rule.damage and whose == piece.name:
                deed = Deed(name=held.deed or held.name, damage=held.rule.damage)
                yield Exposure(piece=bearer.name, use=Use(deed=deed))


def _auras(state: FifthState, piece: Combatant) -> Iterator[Exposure]:
    """A secret piece's aura waits until the piece is revealed."""
    pieces = () if state.is_off_board(piece) else state.pieces.values()
    auras = [
        (p, deed) for p in pieces for deed in p.attacks if deed.trigger == "aura" and deed.area
    ]
    for source, aura in auras:
        if (
            source.secret
            or state.is_off_board(source)
            or source.incapacitated
            or immunity(source, aura.name) in piece.immune_to
        ):
            continue
        battlefield, deed = FifthBattlefield(state), prepared(source, aura)
        inside = battlefield.in_reach(source, piece)
        if state.has_map:
            inside = any(p is piece for p in Template(battlefield, source, deed, ()).caught())
        if inside and holds(deed.only, battlefield, source, piece):
            yield Exposure(piece=piece.name, other=source.name, use=Use(deed=deed))


def _to_recharge(piece: Combatant) -> dict[str, Deed]:
    deeds = (
        [*piece.attacks, *(spell_of(e) for e in piece.spells if e.recharge)] if piece.spent else []
    )
    return {counter_name(deed): deed for deed in deeds if deed.recharge and is_used_up(piece, deed)}


def do_chore(context: FifthContext, step: Chore) -> None:
    piece = context.state.pieces[step.piece]
    if step.task == "legendary":
        offer_legendary_action(context, piece)
    elif step.task == "move":
        arrive(context, piece, context.state.pieces[step.other or piece.name])
        offer_readied(context, piece)
    elif step.task == "regenerate":
        _regenerate(context, piece)
    else:
        _recharge(context, piece)


def _recharge(context: FifthContext, piece: Combatant) -> None:
    """Players are not told whether a monster's breath is back."""
    for counter, deed in _to_recharge(piece).items():
        face = context.roll(6)
        if back := face >= (deed.recharge or 6):
            del piece.spent[counter]
        verb = "recharges" if back else "does not recharge"
        text = f"{piece.name}'s {deed.name} {verb}: d6 ({face})."
        if piece.in_party:
            context.say(text, piece, style="note")
        else:
            context.whisper(text)


def _regenerate(context: FifthContext, piece: Combatant) -> None:
    stopped = piece.spent.pop(NO_REGENERATION, 0) or piece.flagged("no_healing")
    if stopped and piece.hp == 0 and not piece.in_party:
        die(context, piece)
    elif stopped:
        context.say(f"{piece.name} does not regenerate this turn.", piece, style="result")
    elif piece.hp < piece.full_hp and (piece.hp or stops_regeneration(piece)):
        context.say(f"{piece.name} regenerates.", piece)
        heal(context, piece, amount(piece, "Regeneration", 10))


def pass_round(context: FifthContext) -> None:
    """While exploring, there are no turns to roll death saves and repeated saves on."""
    state = context.state
    for piece in visible(state.pieces.values()):
        if piece.died_in is not None:
            piece.died_in -= 1
        steps = [
            repeat_save(state, piece, held) for held in piece.conditions if held.rule.save_ends
        ]
        _queue(state, [*filter(None, steps), *_death_save(piece)])


def _death_save(piece: Combatant) -> list[Saving]:
    if piece.hp or not piece.in_party:
        return []
    use = Use(deed=Deed(name="death"))
    return [Saving(piece=piece.name, purpose="death", use=use, save=DEATH_SAVE)]
