"""Deeds with rules of their own: getting up or free, first aid, and class features."""

from collections.abc import Iterator
from functools import partial

from rules.geometry.cells import CELL_FEET, Stand
from rules.systems.fifth.autoplay.estimates import usual_damage
from rules.systems.fifth.autoplay.outlook import Option, Outlook
from rules.systems.fifth.autoplay.support import stabilising
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.economy import action_payment
from rules.systems.fifth.features import ACTION_SURGE, INSPIRATION, RAGE, RECKLESS
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.targeting import objection
from rules.tactics.autoplay.candidates import Deed, Effect
from rules.tactics.autoplay.exposure import Exposure

FEATURES = (ACTION_SURGE, INSPIRATION, RAGE, RECKLESS)
# Gains that only put deeds in order: standing comes before the other free ones.
FIRST, SOON, SLIGHT = 1, 0.1, 0.001
WAKING = 0.3
# A teleport is worth a slot to a cornered caster with this share of its health.
CORNERED = 0.6


def recoveries(outlook: Outlook) -> Iterator[Deed]:
    piece = outlook.piece
    speed = piece.best_speed
    able = (
        speed and not piece.flagged("cannot_stand") and piece.left_of(speed) >= piece.standing_cost
    )
    if piece.has("prone") and able:
        yield Deed("stand up", outlook.call("5e stand"), gain=FIRST, free=True)
    if not action_payment(piece):
        return
    # A piece that is only grappled can fight its grappler just as well in melee.
    if is_held(piece) and (piece.has("restrained") or outlook.favourite_range):
        yield Deed("try to break free", outlook.call("5e escape"), gain=outlook.turn, tag="action")
    for ally in (ally for ally in outlook.allies if ally.incapacitated):
        asleep = ally.hp and any("help" in held.rule.ends_on for held in ally.conditions)
        if gain := WAKING if asleep else stabilising(ally) / 2:
            label = f"wake {ally.name}" if asleep else f"give {ally.name} first aid"
            call, effects = outlook.call("5e assist", target=ally.name), partial(_helps, ally, gain)
            yield Deed(label, call, effects, ally, CELL_FEET, melee=True, tag="action")


def _helps(ally: Combatant, gain: float, _: FifthBattlefield, __: Combatant) -> list[Effect]:
    return [Effect(ally, -gain)]


def is_held(piece: Combatant) -> bool:
    return any(held.rule.escape_dc or held.name == "grappled" for held in piece.conditions)


def features(outlook: Outlook) -> Iterator[Deed]:
    """Each is used just before the attacks that it helps."""
    piece, battlefield = outlook.piece, outlook.battlefield
    if not outlook.foes or not piece.features:
        return
    nearest, names = outlook.foes[0], {option.use.deed.name for option in outlook.options}
    engaged = battlefield.in_reach(piece, nearest)
    charging = outlook.gap(nearest) <= outlook.feet_left + battlefield.reach(piece)
    shooting = battlefield.within(piece, nearest, int(outlook.favourite_range))
    spent = not any(option.payment in ("action", "sequence") for option in outlook.options)
    fresh = piece.action and not piece.attacks_made and not piece.has("reckless")
    worthwhile = sum(foe.hp for foe in outlook.targets) > usual_damage(piece) / 2
    wanted = {
        RAGE: RAGE in names and charging and piece.action and not piece.has("raging"),
        RECKLESS: piece.knows(RECKLESS) and engaged and fresh and outlook.health() > 0.5,
        ACTION_SURGE: ACTION_SURGE in names and spent and (engaged or shooting) and worthwhile,
    }
    for name in (name for name, now in wanted.items() if now):
        yield Deed(f"use {name}", outlook.call("5e use", feature=name), gain=SOON, free=True)


def teleport(outlook: Outlook, option: Option) -> Iterator[Deed]:
    """Out of a grip, or out of melee for a piece that fights at range."""
    piece, battlefield, deed = outlook.piece, outlook.battlefield, option.use.deed
    dear = outlook.price(option.use) and outlook.health() > CORNERED
    cornered = outlook.favourite_range and battlefield.threats_to(piece) and not dear
    if deed.cost != "bonus_action" or not outlook.foes or not (cornered or is_held(piece)):
        return
    board, exposure = outlook.state.board, Exposure(outlook)
    tiles = board.tiles.within(exposure.tile(piece.stand), min(6, deed.teleport // CELL_FEET))
    places = (board.grid.at(board.tiles.centre(tile)) for tile in tiles if tile not in board.fog)
    stands = (Stand(place, piece.span, piece.altitude) for place in places)
    near = [s for s in stands if battlefield.space.feet(piece.stand, s) <= deed.teleport]
    for stand in sorted(near, key=exposure.at):
        safe = battlefield.can_stop(piece, stand) and not battlefield.threats_at(piece, stand)
        if safe and not battlefield.why_unseen_at(piece, stand):
            where = [board.grid.name(stand.at)]
            label, call = outlook.label(option, where, "to"), outlook.command(option, where)
            yield Deed(label, call, gain=SOON, free=True)
            return


def leftovers(outlook: Outlook) -> Iterator[Deed]:
    """For an action or a bonus action that has found no better use."""
    piece, battlefield = outlook.piece, outlook.battlefield
    if not outlook.foes:
        return
    for option in (option for option in outlook.options if option.use.deed.name == INSPIRATION):
        others = (a for a in outlook.standing if a.name != piece.name and not a.has("inspired"))
        able = [a for a in others if not objection(battlefield, piece, option.use.deed, a)]
        if able and outlook.rounds > 1:
            name = [max(able, key=usual_damage).name]
            yield Deed(outlook.label(option, name), outlook.command(option, name), gain=SLIGHT)
    if not action_payment(piece):
        return
    if is_held(piece) or piece.has("burning"):
        label = "try to break free" if is_held(piece) else "put out the flames"
        yield Deed(label, outlook.call("5e escape"), gain=2 * SLIGHT)
    elif not piece.has("dodging") and any(battlefield.sees(f, piece) for f in outlook.targets):
        yield Deed("dodge", outlook.call("5e dodge"), gain=SLIGHT)
