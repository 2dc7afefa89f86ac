"""The one interpreter of deeds: it announces one, finds its targets, and starts a step for each."""

from rules.dice.notation import read_dice
from rules.geometry.cells import Stand
from rules.state.seats import PUBLIC
from rules.systems.fifth.areas import Template
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.casting import prepared
from rules.systems.fifth.catches import area_targets
from rules.systems.fifth.conditions import CONCENTRATING
from rules.systems.fifth.damage import Part, parts_of, roll_parts
from rules.systems.fifth.displacement import teleport
from rules.systems.fifth.economy import Payment, pay
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.engagements import for_this_board
from rules.systems.fifth.expectation import origin_of
from rules.systems.fifth.harm import take_damage
from rules.systems.fifth.hits import effects_on, own_damage
from rules.systems.fifth.offers import offer_counterspells
from rules.systems.fifth.outcomes import Landing
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import holds
from rules.systems.fifth.saves import immunity
from rules.systems.fifth.spellbook import SMITE
from rules.systems.fifth.state import (
    Amounts,
    Burst,
    Exposure,
    FifthContext,
    Performing,
    Remainder,
    Saving,
    Strike,
    Use,
    is_veiled,
)
from rules.systems.fifth.statuses import concentrate, end, end_on, prolong_rage, stop_concentrating
from rules.systems.fifth.targeting import is_harmful
from rules.systems.fifth.upkeep import tidy
from rules.systems.fifth.zones import burn_webs, exposure, place_zone
from rules.tactics.areas import visible_names
from rules.tactics.battlefield import visible, visible_first
from rules.words import listed


def begin(context: FifthContext, user: Combatant, use: Use, payment: Payment | None) -> None:
    """Pays for a deed and announces it. It takes effect once nobody has countered it."""
    deed = use.deed
    pay(user, use, payment)
    if payment == "reaction" and deed.cost != "reaction":
        user.lose("ready")
        if user.concentrating_on == deed.name and not use.again:
            user.lose("concentrating")
    _announce(context, user, use)
    cast = deed.is_spell and not use.again
    if deed.concentration and not use.again:
        stop_concentrating(context, user)
        tidy(context)
    context.state.pending.append(Performing(piece=user.name, use=use))
    if cast and not user.secret:
        offer_counterspells(context, user, deed.name)
    if cast and not deed.is_attack:
        # An unseen caster shows too late to be countered. An attack shows it once it is rolled.
        end_on(context, user, "hostility")


def _announce(context: FifthContext, user: Combatant, use: Use) -> None:
    state, deed = context.state, use.deed
    targets = [state.pieces[name] for name in dict.fromkeys(use.targets) if name != user.name]
    if deed.area or visible(targets):
        if deed.is_attack and user.hidden:
            # It strikes from hiding, though the post has to name it first.
            user.gain("hiding")
        context.reveal(user)
    if deed.is_attack and not (deed.is_spell or deed.area):
        return
    verb = "moves" if use.again and deed.zone else "casts" if deed.is_spell else "uses"
    words = [user.name, verb, use.title]
    named = visible(targets) or targets
    if use.places and not deed.teleport and not (deed.zone and deed.is_attack and named):
        places = [state.board.grid.name(place) for place in use.places]
        words.append(f"to {places[0]}" if use.again else f"at {listed(places)}")
        named = []
    elif named and not deed.teleport:
        also_self = ["itself"] * (user.name in use.targets)
        words.append(f"on {listed([*(piece.name for piece in named), *also_self])}")
    context.say(" ".join(filter(None, [*words, use.manner])) + ".", user, *named)


def perform(context: FifthContext, step: Performing) -> None:
    state, use = context.state, step.use
    user = state.pieces[step.piece]
    if not step.announced:
        use = use.model_copy(update={"deed": prepared(user, use.deed)})
        if use.deed.area and not state.has_map:
            near = tuple(state.engaged_with(user.name))
            use = for_this_board(state, use.model_copy(update={"targets": near}))
        _announce(context, user, use)
    deed = use.deed
    if deed.concentration and not use.again:
        concentrate(state, user, use)
    _add_smite(context, use)
    if deed.teleport and use.places:
        passenger = next((state.pieces.get(n) for n in use.targets if n != user.name), None)
        teleport(context, user, use.places[0], passenger, blind=not deed.sight)
    if use.again and deed.marks:
        _lift_marks(context, user, deed)
    if deed.area:
        targets = _lay_area(context, user, use)
    elif deed.teleport:
        targets = []
    else:
        targets = visible_first(state.pieces[name] for name in use.targets if name in state.pieces)
        if deed.zone and use.places:
            place_zone(
                context, user, use, FifthBattlefield(state).space.tiles_under(Stand(use.places[0]))
            )
    if deed.save and any(target.side != user.side for target in visible(targets)):
        prolong_rage(state, user)
    if deed.note or deed.roll or (deed.caveat and not use.again):
        state.pending.append(Remainder(piece=user.name, use=use))
    if targets:
        _reach(context, user, use, targets)


def _add_smite(context: FifthContext, use: Use) -> None:
    """Divine Smite adds to the hit that is waiting for it."""
    pending = context.state.pending
    if use.deed.name == SMITE and pending and isinstance(pending[-1], Strike):
        pending[-1].smite = max(1, use.slot)


def _is_fiery(deed: Deed) -> bool:
    return any(part.kind == "fire" for part in own_damage(deed, []))


def _lift_marks(context: FifthContext, user: Combatant, deed: Deed) -> None:
    if cast := user.held(CONCENTRATING):
        cast.movable = False
    for piece in context.state.pieces.values():
        for held in piece.conditions:
            if (held.source, held.deed) == (user.name, deed.name) and held.rule.marked_damage:
                end(context, piece, held, quietly=True)


def _lay_area(context: FifthContext, user: Combatant, use: Use) -> list[Combatant]:
    """Draws the area, leaves any zone, and returns those whom it strikes at once."""
    state, deed = context.state, use.deed
    template = Template(FifthBattlefield(state), user, deed, use.places, use.choice)
    caught = area_targets(template.battlefield, user, use)
    # Otherwise `/undo` would be refused only when a secret piece was caught.
    context.revealed = True
    if _is_fiery(deed):
        burn_webs(context, user, template.cells)
    if deed.zone is None:
        state.burst = Burst(name=deed.name, cells=tuple(template.cells))
    elif zone := place_zone(context, user, use, template.cells, template.fringe, template.levels):
        if template.is_cut_short:
            text = f"{deed.name} is too large to mark in full. The rest of it is left to the GM."
            context.say(text, user, style="note")
        if use.targets:
            zone.spared = [p.name for p in visible(template.caught()) if p.name not in use.targets]
        if deed.waits:
            return []
        caught = [piece for piece in caught if exposure(zone, piece, "appears")]
    context.say(f"It catches {visible_names(caught)}.", user, style="result")
    return caught


def _reach(context: FifthContext, user: Combatant, use: Use, targets: list[Combatant]) -> None:
    state, deed = context.state, use.deed
    steps: list[Saving | Strike] = []
    if deed.save and not deed.is_attack:
        steps += _savings(context, user, use, targets)
    elif is_harmful(deed) or deed.heal or deed.temp_hp or deed.effects:
        healing = 0
        if dice := deed.heal or deed.temp_hp:
            healing = _roll_once(context, targets[0], list(parts_of(dice)), "healing").get("", 0)
        for index, target in enumerate(targets):
            again = [target.name] * (not deed.is_attack and target in targets[:index])
            steps.append(
                Strike(piece=user.name, other=target.name, use=use, healing=healing, struck=again)
            )
    if state.spell_zones and not deed.area and _is_fiery(deed):
        under = FifthBattlefield(state).space.tiles_under
        burn_webs(context, user, (t for piece in visible(targets) for t in under(piece.stand)))
    state.pending += reversed(steps)


def _roll_once(context: FifthContext, about: Combatant, parts: list[Part], noun: str) -> Amounts:
    if noun == "healing":
        parts = [part._replace(kind="") for part in parts]
    amounts, roll = roll_parts(context, parts)
    if roll:
        context.say(f"The {noun} is {sum(amounts.values())}.", about, roll=roll, style="result")
    return amounts


def _savings(
    context: FifthContext, user: Combatant, use: Use, targets: list[Combatant]
) -> list[Saving]:
    """The damage is rolled once for all. If all of them are secret, so is the roll."""
    battlefield, deed = FifthBattlefield(context.state), use.deed
    assert deed.save is not None
    shared = own_damage(deed, [effect for effect in deed.effects if effect.when is None])
    varies = len(targets) == 1 and not deed.area and any(e.when and e.damage for e in deed.effects)
    amounts = _roll_once(context, targets[0], shared, "damage") if shared and not varies else {}
    steps = []
    for target in targets:
        if not is_veiled(context, target) and _is_unaffected(context, user, deed, target):
            continue
        effects = effects_on(battlefield, user, deed, target)
        own, origin = own_damage(deed, effects), origin_of(battlefield, user, use, target)
        differs = own and (varies or own != shared) and not is_veiled(context, target)
        step = Saving(
            piece=target.name,
            other=user.name,
            use=use,
            save=deed.save,
            amounts=_roll_once(context, target, own, "damage") if differs else amounts,
            effects=tuple(effects),
            cover=battlefield.cover(origin, target) if deed.save.ability == "dex" else 0,
            zone=deed.name if deed.zone else None,
        )
        steps.append(step)
    return steps


def _is_unaffected(context: FifthContext, user: Combatant, deed: Deed, target: Combatant) -> bool:
    valid = holds(deed.only, FifthBattlefield(context.state), user, target)
    if valid and immunity(user, deed.name) not in target.immune_to:
        return False
    context.revealed = True
    context.say(f"{target.name} is unaffected by {deed.name}.", target)
    return True


def leave_to_gm(context: FifthContext, step: Remainder) -> None:
    user, deed = context.state.pieces[step.piece], step.use.deed
    if deed.roll:
        total, shown = read_dice(deed.roll).roll(context)
        context.say(f"{deed.name} rolls {total}.", user, roll=f"{shown} = {total}", style="result")
    if deed.note:
        _tell_note(context, user, deed, user)
    if deed.caveat:
        context.say(f"Left to the GM: {deed.caveat}.", user, style="note")


def _tell_note(context: FifthContext, user: Combatant, deed: Deed, about: Combatant) -> None:
    """A monster's prose has its figures and its kind in it, so only the GM reads that."""
    text = f"Left to the GM, for {deed.name}: {deed.note}"
    if context.system.seats.reads_sheet(user, PUBLIC):
        context.say(text, about, style="result")
    else:
        context.say(f"The GM rules on the rest of {deed.name}.", about, style="note")
        context.whisper(text)


def _exposure_damage(
    context: FifthContext, step: Exposure, parts: list[Part]
) -> tuple[Amounts, str]:
    """The first of those who are caught together rolls the damage for the rest."""
    if step.amounts is not None:
        return step.amounts, ""
    amounts, roll = roll_parts(context, parts)
    varies = any(effect.when and effect.damage for effect in step.use.deed.effects)
    for other in context.state.pending if step.together and not varies else ():
        if isinstance(other, Exposure) and other.together and other.zone == step.zone:
            other.amounts = other.amounts or amounts
    return amounts, roll


def expose(context: FifthContext, step: Exposure) -> None:
    """A zone, an aura or a lasting hurt acts on one piece."""
    state, use, deed = context.state, step.use, step.use.deed
    piece, source = state.pieces[step.piece], state.pieces.get(step.other or "")
    effects = effects_on(FifthBattlefield(state), source or piece, deed, piece)
    amounts, roll = _exposure_damage(context, step, own_damage(deed, effects))
    verb = "is caught in" if step.zone else "suffers from"
    if amounts or not deed.save:
        context.say(f"{piece.name} {verb} {deed.name}.", piece, roll=roll)
    if deed.save and step.save:
        saving = Saving(piece=piece.name, other=step.other, use=use, save=deed.save, zone=step.zone)
        state.pending.append(
            saving.model_copy(update={"amounts": amounts, "effects": tuple(effects)})
        )
    else:
        taken = take_damage(context, piece, amounts, source) if amounts else {}
        Landing(context, source, use, piece, taken, zone=step.zone).apply(effects)
    if deed.note and not step.zone:
        _tell_note(context, source or piece, deed, piece)
