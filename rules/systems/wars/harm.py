"""Taking damage, healing, and losing the war."""

from collections.abc import Iterable

from rules.scenario.roster import remove_piece
from rules.state.facts import Defeated
from rules.state.seats import NEUTRAL
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsContext
from rules.systems.wars.tables import POWERS
from rules.tactics.battlefield import visible
from rules.tactics.health import damage, damage_words, heal
from rules.tactics.sides import hand_over, is_neutral

FULL_CHARGE = max(power.charge for power in POWERS.values())


def shield_of(battlefield: WarsBattlefield, target: Unit) -> Unit | None:
    """The escort that takes half its damage. A secret unit has none, or the loss would show."""
    return None if target.building or target.secret else battlefield.helper(target, "shield-other")


def wound(context: WarsContext, target: Unit, amount: int, attacker: Unit) -> None:
    """Damage from an attack, which charges both officers if it is between rivals."""
    state, lost = context.state, min(amount, target.hp)
    damage(context, target, amount, attacker)
    rivals = [side for side in state.playing_sides if side in (attacker.side, target.side)]
    if state.options.officers and not target.secret and len(rivals) == 2:
        for side in rivals:
            state.charge[side] = min(FULL_CHARGE, state.charge.get(side, 0) + lost)
    # The piece is removed before the engine looks for the defeated, so the engine would miss it.
    if lost and target.defeated:
        context.emit(Defeated(target))


def hurt(context: WarsContext, piece: Unit, amount: int, kind: str, source: Unit | None) -> None:
    """Damage that is not an attack's: no escort shares it, and it charges no officer."""
    damage(context, piece, amount, source, kind)
    text = f"{damage_words(piece, amount, kind)}, leaving {piece.hp} hp."
    context.say(text, *context.state.with_transport(piece), style="result")


def repair(context: WarsContext, piece: Unit, amount: int) -> None:
    """The GM's healing, which works on any unit or building, anywhere."""
    gained = heal(context, piece, amount)
    piece.besieged = piece.besieged and piece.hp < piece.max_hp
    text = f"{piece.name} is {'repaired' if piece.building else 'healed'} by {gained}"
    context.say(f"{text}, to {piece.hp} hp.", *context.state.with_transport(piece), style="result")


def may_heal(battlefield: WarsBattlefield, unit: Unit) -> bool:
    if not unit.can("difficult-repair"):
        return True
    reach = battlefield.state.figures.repair_reach
    near = battlefield.friends_within(unit.side, unit.at, reach) if unit.at else []
    return any(piece.can("city") for piece in near)


def check_defeat(context: WarsContext, sides: Iterable[str]) -> None:
    """Call with the sides that have just lost a headquarters. Any that has none left is out."""
    state = context.state
    losers = []
    for side in dict.fromkeys(sides):
        headquarters = [piece for piece in state.forces(side) if piece.can("command")]
        if not headquarters and not is_neutral(side):
            losers.append(side)
            context.announce(f"{side} has lost its last headquarters, and the war.", "result")
        elif headquarters and not visible(headquarters):
            context.reveal(headquarters[0], f"it keeps {side} in the war")
    knock_out(context, losers)


def knock_out(context: WarsContext, losers: list[str]) -> None:
    """These sides leave the war, which ends unless two others remain."""
    state = context.state
    standing = [side for side in state.playing_sides if side not in losers and state.forces(side)]
    if losers and len(standing) < 2:
        context.finish(f"Victory: {standing[0]}" if standing else "Nobody is left standing")
        return
    for side in losers:
        _disband(context, side)


def _disband(context: WarsContext, side: str) -> None:
    context.announce(f"{side}'s units disband, and its buildings turn neutral.", "result")
    for piece in context.state.forces(side):
        if piece.building:
            piece.side = NEUTRAL
            piece.lose("conquered")
            hand_over(context.state, piece)
        elif not piece.aboard:
            remove_piece(context, piece)
