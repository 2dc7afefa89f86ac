"""Offering a reaction, or another choice, at the moment when it could change something."""

from collections.abc import Sequence

from rules.ruleset import Reaction
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.casting import (
    entry_for,
    prepared,
    slot_levels,
    spell_of,
    takes_slot,
    usual_level,
)
from rules.systems.fifth.economy import shortage
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.spellbook import COUNTERSPELL, REBUKE
from rules.systems.fifth.state import FifthContext, FifthState, Offer, Use, is_veiled
from rules.tactics.battlefield import visible_first

REACTIONS = {
    "opportunity": Reaction("A melee attack on a foe who leaves your reach"),
    "shield": Reaction(
        "Shield, when it would turn a hit into a miss", "ask", spends=True, advised=True
    ),
    "counterspell": Reaction("Counterspell, when a foe casts in sight", "ask", spends=True),
    "hellish-rebuke": Reaction("Hellish Rebuke, when a foe damages you", "ask", spends=True),
    "smite": Reaction("Divine Smite, after a melee hit", "ask", spends=True),
    "inspiration": Reaction(
        "A Bardic Inspiration die, when it could help", "ask", spends=True, advised=True
    ),
    "uncanny-dodge": Reaction("Halving the damage of a hit"),
    "readied": Reaction("A readied attack or spell, when a foe comes into range"),
    "cleave": Reaction("The second attack of a cleaving weapon"),
    "push": Reaction("Pushing the target of a weapon with that mastery"),
    "leap": Reaction("Where a Chromatic Orb leaps"),
    "legendary-action": Reaction(
        "A legendary action, after another's turn", "ask", spends=True, advised=True
    ),
    "legendary-resistance": Reaction(
        "Turning a failed save into a success", "ask", spends=True, advised=True
    ),
}
YES_OR_NO = ("yes", "no")
COUNTER_RANGE = 60
# The channel sees every question, so a GM's piece is asked without naming what is on its sheet.
OCCASIONS = {
    "shield": "that hit",
    "uncanny-dodge": "that hit",
    "counterspell": "that spell",
    "hellish-rebuke": "that damage",
    "smite": "its own hit",
    "legendary-resistance": "that failed save",
}


def is_secret_offer(state: FifthState, step: Offer) -> bool:
    return step.kind in OCCASIONS and not state.pieces[step.piece].in_party


def offer(
    context: FifthContext, step: Offer, prompt: str, options: Sequence[str] = YES_OR_NO
) -> None:
    """Pushes the step with its question. Push the step that it would change first."""
    piece = context.state.pieces[step.piece]
    if is_veiled(context, piece):
        return
    if is_secret_offer(context.state, step):
        discreet = f"Does {piece.name} react to {OCCASIONS[step.kind]}?"
        step.question = context.ask(piece, step.kind, discreet)
        if step.answer is None:
            context.whisper(prompt)
    else:
        step.question = context.ask(piece, step.kind, prompt, options)
    if step.answer != "no":
        # The question shows that a GM's piece can react, and `/undo` could not take that back.
        context.revealed |= not piece.in_party and not piece.secret
        context.state.pending.append(step)


def ready_spell(
    state: FifthState, piece: Combatant, name: str, *targets: str, level: int | None = None
) -> Use | None:
    """The spell as the piece would cast it now, if it has it and can afford it."""
    entry = entry_for(piece, name) if piece.spells else None
    if entry is None:
        return None
    spell = spell_of(entry)
    level = level or usual_level(piece, entry, spell)
    slot = level if takes_slot(entry, spell) else 0
    use = Use(deed=prepared(piece, spell, level), targets=targets, slot=slot)
    return None if shortage(state, piece, use) else use


def slot_words(use: Use) -> str:
    return f" with a level {use.slot} slot" if use.slot else ""


def slot_options(piece: Combatant, use: Use) -> list[str]:
    higher = slot_levels(piece, use.slot + 1) if use.slot else []
    return ["yes", *(f"level {level}" for level in higher), "no"]


def offer_counterspells(context: FifthContext, caster: Combatant, spell: str) -> None:
    state, battlefield = context.state, FifthBattlefield(context.state)
    foes = (piece for piece in state.pieces.values() if piece.side != caster.side and piece.spells)
    for foe in reversed(visible_first(foes)):
        use = ready_spell(state, foe, COUNTERSPELL, caster.name)
        if use and battlefield.within(foe, caster, COUNTER_RANGE) and battlefield.sees(foe, caster):
            step = Offer(piece=foe.name, other=caster.name, kind="counterspell", use=use)
            offer(context, step, f"Does {foe.name} cast Counterspell on {caster.name}'s {spell}?")


def offer_rebuke(context: FifthContext, piece: Combatant, source: Combatant) -> None:
    state, battlefield = context.state, FifthBattlefield(context.state)
    offered = any(isinstance(s, Offer) and s.piece == piece.name for s in state.pending)
    use = ready_spell(state, piece, REBUKE, source.name)
    if use is None or offered or source.side == piece.side or source.secret or source.dead:
        return
    if battlefield.within(piece, source, use.deed.range or 0) and battlefield.sees(piece, source):
        step = Offer(piece=piece.name, other=source.name, kind="hellish-rebuke", use=use)
        offer(
            context,
            step,
            f"Does {piece.name} cast {REBUKE} on {source.name}{slot_words(use)}?",
            slot_options(piece, use),
        )


def inspiration_die(piece: Combatant) -> str | None:
    return next((dice for dice, _ in piece.bonus_dice("inspiration")), None)


def offer_inspiration(
    context: FifthContext, piece: Combatant, other: str | None, short_by: int
) -> None:
    """With hidden target numbers it is offered on any failure, or the offer would be a hint."""
    die = inspiration_die(piece)
    if die and (short_by <= int(die.partition("d")[2]) or context.state.options.hide_targets):
        step = Offer(piece=piece.name, other=other, kind="inspiration")
        offer(context, step, f"Does {piece.name} add Bardic Inspiration ({die[1:]}) to that roll?")
