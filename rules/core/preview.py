"""Trying commands without dice: what one would do, and which are open to a piece."""

from collections.abc import Iterator
from functools import cache

from rules.core.command import Action, Call, Offer
from rules.core.commands import COMMON_ACTIONS
from rules.core.engine import Step, performing, rehearse
from rules.core.knowledge import known_to, viewer_for
from rules.core.seats import Seat
from rules.core.state import AnyState
from rules.core.syntax import Catalogue
from rules.core.system import AnySystem
from rules.refusals import Refusal


@cache
def actions_of(system: AnySystem) -> Catalogue:
    """A system's own declaration of a command replaces the common one."""
    return Catalogue([*COMMON_ACTIONS, *system.actions], system.id)


def step_for(system: AnySystem, call: Call) -> Step:
    action = actions_of(system).find(call.path)
    assert issubclass(action, Action)
    return performing(action, call)


def legal_offers(system: AnySystem, state: AnyState, seat: Seat, piece: str) -> Iterator[Offer]:
    """The system's offers for a piece that would not be refused, each naming the piece."""
    known = known_to(system, state, viewer_for(system, state, seat))
    catalogue = actions_of(system)
    for label, text in system.offers(known, known.pieces[piece]):
        call = catalogue.read(text)
        if any(p.name == "piece" for p in catalogue.find(call.path).parameters()):
            call.options.setdefault("piece", piece)
        try:
            rehearse(system, known, seat, step_for(system, call))
        except Refusal:
            continue
        yield Offer(label, str(call))
