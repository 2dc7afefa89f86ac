"""Carrying out a change of formation or a wheel, after the attacks that it provokes."""

from rules.geometry.cells import cell_name
from rules.systems.skirmish.battlefield import SkirmishBattlefield
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.formations import FORMATIONS, Ground, feet_gained, take_ground
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import COMPASS_WORDS, lifted
from rules.systems.skirmish.state import Reforming, SkirmishContext
from rules.tactics.reactions import offer_opportunities
from rules.words import counted


def provoked_by(battlefield: SkirmishBattlefield, army: Army, change: Reforming) -> list[Army]:
    """A new formation provokes every foe that threatens it, and a wheel those that it leaves."""
    foes = battlefield.ready_foes(army, army.cells)
    if change.facing:
        return [foe for foe in foes if foe not in battlefield.threats_on(army, change.cells)]
    same = FORMATIONS.get(change.form, "shaped") == army.formation
    return [] if same and set(change.cells) == set(army.cells) else foes


def start_reforming(context: SkirmishContext, army: Army, change: Reforming) -> None:
    context.state.pending.append(change)
    offer_opportunities(
        context, army, provoked_by(SkirmishBattlefield(context.state), army, change)
    )


def form_up(context: SkirmishContext, army: Army, order: Order) -> None:
    if feet := feet_gained(army, Ground(*lifted(order.cells))):
        army.conduct.actions = max(0, army.conduct.actions - 1)
        context.say(f"{army.name} spends a move action to gain {feet} ft as it reforms.", army)
    start_reforming(context, army, Reforming(piece=army.name, cells=order.cells, form=order.form))


def finish_reforming(context: SkirmishContext, change: Reforming) -> None:
    army = context.state.pieces[change.piece]
    if not take_ground(context, army, Ground(*lifted(change.cells))):
        context.setback = f"{army.name} has no room."
        return
    if change.facing:
        army.facing, army.conduct.shot_provoked = change.facing, False
    else:
        formation = FORMATIONS.get(change.form, "shaped")
        if formation == "shaped":
            army.parent = army.parent if army.formation == "shaped" else army.formation
            army.shape, army.conduct.shape_ordered = change.form, True
        army.formation, army.density = formation, army.density_in(formation)
    # The cells were chosen before any attack of opportunity thinned its ranks.
    if army.conduct.lost:
        army.shrink()
    if change.facing:
        context.say(f"{army.name} turns {COMPASS_WORDS[change.facing]}.", army)
    else:
        size = f"{counted(army.squares, 'square')} at density {army.density}"
        text = f"is in {change.form} formation: {size}, with its top left at"
        context.say(f"{army.name} {text} {cell_name(army.corner)}.", army, style="result")
