"""Beginning the fight, ending a turn, and answering what the game asks."""

from collections.abc import Iterable
from typing import Annotated, get_args

from rules.commands.command import Action
from rules.commands.parameters import MINE, AnyParseContext, Choice, PieceName, Text
from rules.engine.context import AnyContext
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.state.pieces import Policy
from rules.state.position import AnyState, Question
from rules.state.seats import Audience
from rules.visibility.fog import update_fog
from rules.words import fold, listed


class Begin(Action[AnyState]):
    """Roll initiative and begin the fight."""

    path = "encounter begin"
    gm_only = True
    when = "setup"

    def run(self, context: AnyContext) -> None:
        if all(piece.hidden for piece in context.state.pieces.values()):
            raise Illegal("There is nobody to be seen yet. Use `/join` or `/gm add` first.")
        context.state.phase = "playing"
        context.revealed = True
        update_fog(context)
        context.announce("The fight begins. Round 1")
        context.system.begin(context)


class End(Action[AnyState]):
    """End your turn.

    Without `piece`, it ends the turn of every piece of yours that can act.
    """

    path = "end"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: AnyContext) -> None:
        names = [self.piece] if self.piece else context.parse_context.ready()
        pieces = [context.actor(name) for name in names] or [context.actor(None)]
        if any(piece.name not in context.state.active for piece in pieces):
            raise Illegal(f"{pieces[0].name} has no turn to end. The GM can use `/gm turn`.")
        if len({piece.owner for piece in pieces}) > 1:
            raise Ambiguous(f"Say whose turn to end, with `piece:` {listed(names, 'or')}.")
        ending = {piece.name for piece in pieces}
        others = [
            p for p in map(context.state.pieces.__getitem__, context.state.active) if not p.secret
        ]
        goes_on = any(piece.name not in ending for piece in others)
        # Otherwise the next turn's post says it all.
        if not context.system.rivals and (
            goes_on or pieces[0].owner not in (None, context.seat.id)
        ):
            for piece in pieces:
                context.say(f"{piece.name}'s turn ends.", piece, style="note")
        context.system.end(context, pieces)


def answerable(context: AnyParseContext) -> list[Question]:
    """The open questions that are the sender's own or, for a GM with none, anyone's."""
    known, seat = context.known, context.seat
    owners = [None if q.for_gm else known.pieces[q.piece].owner for q in known.waiting]
    own = [
        question
        for question, owner in zip(known.waiting, owners, strict=True)
        if owner == seat.id or (seat.gm and owner is None)
    ]
    return own or (known.waiting if seat.gm else [])


def _answers(context: AnyParseContext) -> Iterable[str]:
    return dict.fromkeys(option for question in answerable(context) for option in question.options)


def settle_question(context: AnyContext, number: int, text: str) -> None:
    question = next((q for q in context.state.waiting if q.number == number), None)
    if question is None:
        raise Illegal("That question is no longer open.")
    owner = None if question.for_gm else context.state.pieces[question.piece].owner
    if not context.seat.gm and owner != context.seat.id:
        whose = f"whoever plays {question.piece}" if owner else "the GM"
        raise Forbidden(f"That question is for {whose}.")
    question.answer = context.system.read_answer(context.known, question, text)
    if context.state.waiting and context.state.pending[-1].question is not question:
        who = "The GM" if question.for_gm else question.piece
        context.announce(f"{who} has answered.", "note")


class React(Action[AnyState]):
    """Answer the question that the game is waiting on."""

    path = "react"
    when = "always"

    answer: Annotated[
        str, Text("yes, no, or one of the question's options", rest=True, completer=_answers)
    ]
    piece: Annotated[str | None, PieceName("Which piece answers", which="mine")] = None

    def run(self, context: AnyContext) -> None:
        waiting = context.state.waiting
        if not waiting:
            raise Illegal("No question is open.")
        answer, piece = self.answer, self.piece
        # An answer can have several words, so a piece after it is told by its name.
        for question in () if piece else waiting:
            first, _, name = answer.partition(" ")
            if name and fold(question.piece).startswith(fold(name.strip('"“”'))):
                answer, piece = first, question.piece
        asked = [q for q in waiting if q.piece == piece] if piece else waiting
        if not asked:
            raise Illegal(f"{self.piece} has not been asked. {waiting[0].piece} has.")
        numbers = {question.number for question in answerable(context.parse_context)}
        question = next((q for q in asked if q.number in numbers), asked[0])
        settle_question(context, question.number, answer)


class Orders(Action[AnyState]):
    """Say ahead how a piece reacts, so that nobody waits for you.

    With no `reaction`, it shows the present orders. Without `piece`, it covers all of your pieces.
    """

    path = "orders"
    when = "always"

    reaction: Annotated[
        Policy | None, Choice("React always, never, or ask each time", get_args(Policy), "policy")
    ] = None
    piece: Annotated[str | None, PieceName("Which piece", which="mine")] = None
    kind: Annotated[
        str | None,
        Choice("One kind of reaction; by default all", lambda s: s.system.reactions, "reaction"),
    ] = None

    def run(self, context: AnyContext) -> None:
        seat, reactions = context.seat, context.system.reactions
        known = context.known.pieces.values()
        own = [p.name for p in known if p.owner == seat.id] or [
            p.name for p in known if seat.gm and not p.owner and not p.claimable
        ]
        names = [self.piece] if self.piece else own
        by_orders: dict[str, list[str]] = {}
        for piece in [context.controlled(name) for name in names] or [context.controlled(None)]:
            if self.reaction:
                kept = piece.orders if self.kind else {}
                piece.orders = kept | {self.kind or "all": self.reaction}
            policies = (
                f"{kind} {piece.orders.get(kind) or piece.orders.get('all') or reaction.policy}"
                for kind, reaction in reactions.items()
            )
            by_orders.setdefault(", ".join(policies), []).append(piece.name)
        for orders, whose in by_orders.items():
            context.whisper(
                f"Standing orders for {listed(whose)}: {orders}.", Audience(seat=seat.id)
            )
