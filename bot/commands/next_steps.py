"""What the GM is offered after starting an encounter."""

from collections.abc import Callable

from bot.commands.pace import SetPace
from bot.commands.party import BringParty, last_with_party
from bot.importers.scenarios import bundled_scenarios
from bot.table.buttons import epoch_stamp, full_rows
from bot.table.context import RequestContext
from bot.table.messages import Button
from rules.commands.command import Suggestion
from rules.engine.system import AnySystem
from rules.systems import SYSTEM_IDS, can_autoplay, system_named


def _begin(_: RequestContext) -> Suggestion:
    return Suggestion("Begin the fight", "encounter begin")


def _explore(context: RequestContext) -> Suggestion | None:
    explores = context.encounter.system.explores and not context.encounter.state.exploring
    return Suggestion("Explore first", "encounter explore") if explores else None


def _party(context: RequestContext) -> Suggestion | None:
    system, last = context.encounter.system, last_with_party(context)
    suits = last and last.system is system and system.seats.has_party
    seated = any(piece.owner for piece in context.encounter.state.pieces.values())
    return Suggestion("Bring the party", BringParty.path) if suits and not seated else None


def _against_the_bot(context: RequestContext) -> Suggestion | None:
    encounter = context.encounter
    suits = encounter.state.pieces and can_autoplay(encounter.system)
    return Suggestion("Let the bot play the rest", "gm auto all") if suits else None


def _fastest_pace(_: RequestContext) -> Suggestion:
    return Suggestion("Fastest pace", SetPace.path)


def _how_to_prepare(_: RequestContext) -> Suggestion:
    return Suggestion("How to prepare", "help setup")


# One button each, in this order. A step returns None where it does not apply.
NEXT_STEPS: tuple[Callable[[RequestContext], Suggestion | None], ...] = (
    _party,
    _how_to_prepare,
    _begin,
    _explore,
    _against_the_bot,
    _fastest_pace,
)


def _add_buttons(context: RequestContext, offers: list[Suggestion]) -> None:
    stamp = epoch_stamp(context.encounter)
    buttons = [Button(id=f"era:{stamp}:{command}", label=label) for label, command in offers]
    context.reply.rows += full_rows(buttons)


def offer_next_steps(context: RequestContext) -> None:
    _add_buttons(context, [offer for step in NEXT_STEPS if (offer := step(context))])


def _gist(system: AnySystem) -> str:
    """Its summary, less a title that would repeat its name."""
    return system.summary.split(": ", 1)[-1]


def offer_other_starts(context: RequestContext) -> None:
    """For an empty board: says which rules it has, and offers a ready-made fight or other rules."""
    chosen = context.encounter.system
    others = [system_named(name) for name in SYSTEM_IDS if name != chosen.id]
    context.reply.tell(
        f"This encounter uses the `{chosen.id}` rules: {_gist(chosen)}.",
        "Until anyone joins or you change something, a button below switches to other rules:",
        *(f"`{other.id}`: {_gist(other)}" for other in others),
    )
    samples = [name for name, found in bundled_scenarios().items() if found.system == chosen.id]
    offers = [Suggestion(f"Use {o.id}", f"encounter start system:{o.id}") for o in others]
    offers += [Suggestion(f"Try “{name}”", f"encounter start {name}") for name in samples[:1]]
    _add_buttons(context, offers)
