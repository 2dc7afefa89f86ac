"""Answering the game's questions: one at a time, or ahead with standing orders."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple, get_args

from rules.commands.parameters import AnyParseContext, Choice, PieceName, Text
from rules.engine.action import Action
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.refusals import Forbidden, Illegal
from rules.state.pieces import Policy
from rules.state.position import AnyState, Question
from rules.state.seats import Audience
from rules.words import fold, listed


class Answer(NamedTuple):
    number: int
    option: str


def _owner(context: AnyParseContext, question: Question) -> str | None:
    """The seat that the question is for, or None for the GM."""
    piece = None if question.for_gm else context.known.pieces.get(question.piece)
    return piece.owner if piece else None


def answerable(context: AnyParseContext) -> list[Question]:
    """The open questions that are the sender's own or, for a GM with none, anyone's."""
    seat, waiting = context.seat, list(context.known.waiting)
    seats = (seat.id, None) if seat.gm else (seat.id,)
    own = [question for question in waiting if _owner(context, question) in seats]
    return own or (waiting if seat.gm else [])


def _options(context: AnyParseContext) -> Iterable[str]:
    return dict.fromkeys(option for question in answerable(context) for option in question.options)


def answer_question(context: AnyContext, number: int, text: str) -> None:
    """Answers the question with that number, for a button or a missed deadline."""
    _record(context, _read(context.planning(), number, text))


def _read(context: AnyPlanContext, number: int, text: str) -> Answer:
    question = next((q for q in context.known.waiting if q.number == number), None)
    if question is None:
        raise Illegal("That question is no longer open.")
    owner = _owner(context, question)
    if not context.seat.gm and owner != context.seat.id:
        whose = f"whoever plays {question.piece}" if owner else "the GM"
        raise Forbidden(f"That question is for {whose}.")
    return Answer(number, context.system.read_answer(context.known, question, text))


def _record(context: AnyContext, answer: Answer) -> None:
    state = context.state
    question = next(q for q in state.waiting if q.number == answer.number)
    question.answer = answer.option
    if state.waiting and state.pending[-1].question is not question:
        who = "The GM" if question.for_gm else question.piece
        context.announce(f"{who} has answered.", "note")


class React(Action[AnyState, Answer]):
    """Answer the question that the game is waiting on."""

    path = "react"
    when = "always"

    answer: Annotated[
        str, Text("yes, no, or one of the question's options", rest=True, completer=_options)
    ]
    piece: Annotated[str | None, PieceName("Which piece answers", which="mine")] = None

    def plan(self, context: AnyPlanContext) -> Answer:
        waiting = context.known.waiting
        if not waiting:
            raise Illegal("No question is open.")
        answer, piece = self.answer, self.piece
        # An answer can have several words, so the last counts as a piece only if it names one.
        for question in () if piece else waiting:
            first, _, name = answer.partition(" ")
            if name and fold(question.piece).startswith(fold(name.strip('"“”'))):
                answer, piece = first, question.piece
        asked = [q for q in waiting if q.piece == piece] if piece else waiting
        if not asked:
            raise Illegal(f"{self.piece} has not been asked. {waiting[0].piece} has.")
        numbers = {question.number for question in answerable(context)}
        question = next((q for q in asked if q.number in numbers), asked[0])
        return _read(context, question.number, answer)

    def apply(self, context: AnyContext, plan: Answer) -> None:
        _record(context, plan)


class Orders(Action[AnyState, list[str]]):
    """Say ahead how a piece reacts, so that nobody waits for you.

    With no `reaction`, it shows the present orders. Without `piece`, it covers all of your pieces.
    With `auto` you are asked while you are playing, and at other times the bot answers sensibly.
    """

    path = "orders"
    when = "always"

    reaction: Annotated[
        Policy | None,
        Choice(
            "Always, never, ask each time, or auto: ask only in your own turn",
            get_args(Policy),
            "policy",
        ),
    ] = None
    piece: Annotated[str | None, PieceName("Which piece", which="mine")] = None
    kind: Annotated[
        str | None,
        Choice("One kind of reaction; by default all", lambda s: s.system.reactions, "reaction"),
    ] = None

    def plan(self, context: AnyPlanContext) -> list[str]:
        known = context.known.pieces.values()
        own = context.owned() or [p.name for p in known if context.seat.gm and not p.in_party]
        names = [self.piece] if self.piece else own
        return [context.controlled(name).name for name in names] or [context.controlled(None).name]

    def apply(self, context: AnyContext, plan: list[str]) -> None:
        by_orders: dict[str, list[str]] = {}
        reactions, options = context.system.reactions, context.state.options
        usual = {kind: reaction.usual_policy(options) for kind, reaction in reactions.items()}
        for piece in map(context.state.pieces.__getitem__, plan):
            if self.reaction:
                kept = piece.orders if self.kind else {}
                piece.orders = kept | {self.kind or "all": self.reaction}
            policies = (
                f"{kind} {piece.orders.get(kind) or piece.orders.get('all') or usual[kind]}"
                for kind in usual
            )
            by_orders.setdefault(", ".join(policies), []).append(piece.name)
        sender = Audience(seat=context.seat.id)
        for orders, whose in by_orders.items():
            context.whisper(f"Standing orders for {listed(whose)}: {orders}.", sender)
