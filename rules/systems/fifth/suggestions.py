"""What a fifth edition piece might do with its turn, best first."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.systems.fifth.areas import needs_aim
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.commands import OFFERED
from rules.systems.fifth.economy import action_payment, has_bonus_action, is_strike, shortage
from rules.systems.fifth.engagements import for_this_board
from rules.systems.fifth.expectation import targets_of
from rules.systems.fifth.features import ACTION_SURGE, INSPIRATION, bonus_action_options
from rules.systems.fifth.legendary import aimed_at
from rules.systems.fifth.movement import planner_for
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import deed_use, own_deeds, spell_use, usual_attacks
from rules.systems.fifth.state import FifthState, Use
from rules.systems.fifth.targeting import is_harmful, longest_range, revives
from rules.systems.fifth.weapons import UNARMED
from rules.tactics.battlefield import visible
from rules.tactics.suggestions import NEAREST, advance_on, for_each, with_any_target
from rules.visibility.known import Known


def affordable(state: FifthState, piece: Combatant) -> list[Use]:
    """All that it could pay for now, apart from what happens by itself or is offered."""
    deeds = (deed for deed in own_deeds(piece).values() if not deed.trigger and not deed.performs)
    uses = [deed_use(piece, deed) for deed in deeds]
    uses += (spell_use(state, piece, entry) for entry in piece.spells)
    chosen = (use for use in uses if use.deed.name not in OFFERED and use.deed.cost != "reaction")
    return [use for use in chosen if not shortage(state, piece, use)]


def has_nothing_left(state: FifthState, piece: Combatant) -> bool:
    """Only a player's sheet is looked at: a turn that went on would show a monster's."""
    if piece.movement or action_payment(piece, simple=True) or not piece.in_party:
        return False
    quick = has_bonus_action(piece) and bonus_action_options(piece)
    free = (
        u for u in affordable(state, piece) if u.deed.cost != "free" or u.deed.name == ACTION_SURGE
    )
    return not quick and not any(free)


def suggestions(known: Known[FifthState], piece: Combatant) -> Iterator[Suggestion]:
    state = known.state
    if state.is_off_board(piece):
        return
    planner = planner_for(known, piece)
    battlefield = planner.battlefield
    uses = [for_this_board(state, use) for use in affordable(state, piece)]
    foes = battlefield.foes(piece)[:NEAREST]
    can_attack = any(not shortage(state, piece, use) for use in usual_attacks(state, piece))
    can_act = bool(action_payment(piece, simple=True) or bonus_action_options(piece))
    if piece.has("prone"):
        yield Suggestion("Stand up", "stand")
    if any(held.rule.escape_dc or held.ends_by_action for held in piece.conditions):
        yield Suggestion("Break free", "escape")
    yield from _healing(battlefield, piece, uses)
    yield from for_each(foes if can_attack else (), "Attack {}", "attack {}")
    named = [use for use in uses if is_harmful(use.deed) and use.deed.name != UNARMED]
    yield from _at_foes(battlefield, piece, named, foes)
    yield from _on_its_own_side(piece, uses)
    if piece.movement:
        yield from for_each(foes[:2], "Move next to {}", "move {}")
        yield from advance_on(planner, foes[0]) if foes and piece.at else ()
    yield from filter(None, map(_to_be_aimed, uses))
    if can_act:
        yield from (Suggestion(name.title(), name) for name in ("dash", "dodge"))
        if battlefield.threats_to(piece):
            yield Suggestion("Disengage", "disengage")
        yield Suggestion("Hide", "5e hide")


def _command(use: Use, *targets: Combatant) -> str:
    names = ",".join(target.name for target in targets)
    verb = "cast" if use.deed.is_spell else "use"
    if is_strike(use.deed):
        return f"attack {quote(names)} with:{quote(use.deed.name)}"
    return f"5e {verb} {quote(use.deed.name)}" + f" target:{quote(names)}" * bool(names)


def _to_be_aimed(use: Use) -> Suggestion | None:
    """A button that asks for the target. For a spell, more targets or a slot can follow."""
    deed = use.deed
    aims = needs_aim(deed) if deed.area else deed.teleport or longest_range(deed)
    if deed.is_spell and aims:
        return Suggestion(f"{deed.name}…", f'{_command(use)} target:""')
    if deed.is_spell and (deed.area or deed.temp_hp):
        return Suggestion(deed.name, _command(use))
    return with_any_target(deed.name) if (aims or deed.area) and deed.name != UNARMED else None


def _healing(
    battlefield: FifthBattlefield, piece: Combatant, uses: list[Use]
) -> Iterator[Suggestion]:
    """For the ally who is worst off, if any is badly hurt."""
    allies = [p for p in visible(battlefield.pieces.values()) if p.side == piece.side]
    hurt = sorted(
        (p for p in allies if not p.dead and p.pool.grade <= 2), key=lambda p: p.pool.grade
    )
    for use in uses:
        deed = use.deed
        if revives(deed):
            patients = [ally for ally in allies if ally.dead]
        elif any(effect.outcome == "stable_at_zero" for effect in deed.effects) and not deed.damage:
            patients = [ally for ally in hurt if ally.hp == 0 and not ally.has("stable")]
        else:
            patients = [
                p for p in hurt if deed.heal and (longest_range(deed) or p.name == piece.name)
            ]
        for ally in patients[:1]:
            yield Suggestion(f"{deed.name} on {ally.name}", _command(use, ally))
    for ally in hurt[:1]:
        if ally.hp == 0 and not ally.has("stable"):
            yield Suggestion(f"First aid for {ally.name}", f"assist {quote(ally.name)}")


def _at_foes(
    battlefield: FifthBattlefield, piece: Combatant, uses: list[Use], foes: list[Combatant]
) -> Iterator[Suggestion]:
    """Each at the nearest foe. An area goes where it catches the most foes and no ally."""
    for use in uses if foes else ():
        deed, best = use.deed, foes[0]
        if deed.area:
            aims = [(foe, aimed_at(battlefield, piece, use, foe)) for foe in foes]
            scored = [(_catch(battlefield, piece, aim), foe) for foe, aim in aims if aim]
            score, best = max(scored, key=lambda pair: pair[0], default=(0, best))
            if score <= 0:
                continue
        if deed.area and not needs_aim(deed):
            yield Suggestion(deed.name, _command(use))
        else:
            yield Suggestion(f"{deed.name} at {best.name}", _command(use, best))


def _catch(battlefield: FifthBattlefield, piece: Combatant, use: Use) -> int:
    """It counts heads, since expected damage would rest on the foes' secret figures."""
    caught = visible(targets_of(battlefield, piece, use))
    return 0 if any(other.side == piece.side for other in caught) else len(caught)


def _on_its_own_side(piece: Combatant, uses: list[Use]) -> Iterator[Suggestion]:
    """Features and spells that it uses on itself, and does not already have."""
    for use in uses:
        deed = use.deed
        statuses = [effect.status.name for effect in deed.effects if effect.status]
        own = not (is_harmful(deed) or deed.area or deed.teleport or longest_range(deed))
        fresh = statuses and not any(map(piece.has, statuses)) and deed.name != INSPIRATION
        if own and (fresh or (deed.name == ACTION_SURGE and not piece.action)):
            yield Suggestion(deed.name, _command(use))
