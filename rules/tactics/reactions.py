"""Opportunity attacks: offering them, in order, and hearing the answer."""

from collections.abc import Iterable
from typing import Literal

from rules.engine.context import AnyContext
from rules.state.pieces import Piece
from rules.state.position import PendingStep
from rules.tactics.battlefield import visible, visible_first
from rules.words import listed


class Opportunity(PendingStep):
    """`piece` may attack `other`, before `other` does what provoked it."""

    type: Literal["opportunity"] = "opportunity"
    other: str


def offer_opportunities(context: AnyContext, target: Piece, foes: Iterable[Piece]) -> None:
    """Asks them all at once. They attack in the order given, but secret ones last."""
    context.state.pending += reversed(opportunities(context, target, foes))


def opportunities(
    context: AnyContext, target: Piece, foes: Iterable[Piece], secret_kind: str = "opportunity"
) -> list[Opportunity]:
    """The steps that `offer_opportunities` pushes, in the order in which they are resolved.

    `secret_kind` is the kind of reaction whose standing orders a secret foe follows.
    """
    offers = []
    for foe in [] if context.state.exploring else visible_first(foes):
        prompt = f"Does {foe.name} take an attack of opportunity on {target.name}?"
        question = context.ask(foe, secret_kind if foe.secret else "opportunity", prompt)
        offers.append(Opportunity(piece=foe.name, other=target.name, question=question))
    return offers


def accepted(context: AnyContext, offer: PendingStep) -> bool:
    """Whether a reaction is taken. It reports a person's no, but not that of standing orders."""
    if offer.answer != "no":
        return True
    if offer.question and offer.question.number:
        context.say(f"{offer.piece} lets the chance go.", style="note")
    return False


def note_leaving(context: AnyContext, mover: Piece, foes: Iterable[Piece]) -> None:
    """For a table that rolls its own opportunity attacks."""
    if names := listed(foe.name for foe in visible(foes)):
        context.say(f"{mover.name} leaves the reach of {names}.", mover, style="result")
