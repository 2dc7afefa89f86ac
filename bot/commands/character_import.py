"""Keeping a character that a player has uploaded or pasted."""

from bot.importers.creatures.conversion import (
    convert,
    headline,
    read_creature,
    remarks,
    sheet_lines,
)
from bot.importers.creatures.importer import NO_STAT_BLOCK, creatures_in
from bot.importers.creatures.kept_sheet import kept_sheet
from bot.importers.creatures.reading import Creature
from bot.table.characters import check_room, format_sheet, keep_character, kept_character
from bot.table.context import RequestContext
from rules.refusals import Ambiguous, Unreadable
from rules.ruleset import AnyRuleset
from rules.systems import SYSTEM_IDS, system_named
from rules.words import listed, pick


def import_character(
    context: RequestContext, data: bytes, name: str | None, named_system: str | None
) -> None:
    """With no system to go by, it is kept for every system that can use it."""
    reading, reply = read_creature(_chosen(creatures_in(data), name)), context.reply
    systems = _systems(context, named_system)
    sheets = []
    for system in systems:
        converted = convert(system, reading, name or "", _unit(context, system))
        sheets.append((system, converted, kept_sheet(system, converted)))
    shown = sheets[0][1]
    name = shown.piece.name
    replaces = any(kept_character(context.store, context.request, s, name) for s in systems)
    for system, _, sheet in sheets:
        check_room(context, system, name, format_sheet(sheet))
    for system, _, sheet in sheets:
        keep_character(context, system, name, format_sheet(sheet))
    reply.head(f"{name}: {headline(reading.block)}")
    reply.tell(*sheet_lines(shown), *remarks(shown))
    for system, converted, _ in sheets[1:]:
        if fewer := [part for part in converted.left_out if part not in shown.left_out]:
            reply.tell(f"Also left out in {system.id}: {listed(fewer)}.")
    reply.tell(
        f"{name} is kept for {listed(system.id for system in systems)}"
        + f", in place of your earlier {name}" * replaces
        + f". Bring it into a fight with `/join name:{name}`, or edit it with `/character`."
    )


def _chosen(creatures: list[Creature], name: str | None) -> Creature:
    if not creatures:
        raise Unreadable(NO_STAT_BLOCK)
    if len(creatures) == 1:
        return creatures[0]
    names = [creature.name for creature in creatures]
    if not name:
        raise Ambiguous(f"That holds {listed(names)}. Choose one with `name:`.")
    return creatures[names.index(pick(name, names, "creature in it called"))]


def _systems(context: RequestContext, named: str | None) -> list[AnyRuleset]:
    parsing = context.parse_context
    if named:
        return [system_named(named)]
    if parsing.game and parsing.system.reads_stat_blocks:
        return [parsing.system]
    able = [system for system in map(system_named, SYSTEM_IDS) if system.reads_stat_blocks]
    # The reply shows the first, so put the fullest sheet there.
    return sorted(able, key=lambda system: -len(system.piece_type.model_fields))


def _unit(context: RequestContext, system: AnyRuleset) -> str:
    if not context.parse_context.game or context.encounter.system.id != system.id:
        return "ft"
    return context.encounter.system.units(context.encounter.state).name
