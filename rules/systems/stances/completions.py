"""Autocomplete that offers only what the piece can afford now."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rules.commands.parameters import YES, Completer, Completion, PieceName
from rules.commands.parsing import ParseContext
from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.systems.stances.action import NORMAL, Option, StancesAction
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.declaration import Plan, try_plan
from rules.systems.stances.piece import Combatant
from rules.systems.stances.registry import PACES, STYLES, TRAIT_USES
from rules.systems.stances.routes import path_cost
from rules.systems.stances.stance import check_stance
from rules.systems.stances.state import Intent, StancesState
from rules.systems.stances.strikes import usable_weapons
from rules.systems.stances.tables import SHOTS, STANCES
from rules.words import fold

MOST_FOES = 25


@dataclass
class Typing:
    """A half-typed command, and the piece that it is for."""

    context: ParseContext[StancesState]
    battlefield: KnownBattlefield
    piece: Combatant

    def plan(self, intent: Intent) -> Plan | None:
        split = fold(self.context.typed.get("split", "")) in YES
        return try_plan(self.battlefield, self.piece, intent, split=split)

    def priced(self, choices: Iterable[tuple[str, Iterable[Plan | None]]]) -> Iterator[Completion]:
        """Each value that has a plan, with its cost and any change of stance."""
        for value, plans in choices:
            if found := next(filter(None, plans), None):
                change = found.stance_change(self.piece)
                yield value, f"{found.cost} AP" + f", {change}" * bool(change)

    def chosen(self, option: str, among: Iterable[str]) -> list[str]:
        """The value typed for an option, if it is one of these."""
        return [each for each in among if fold(each) == fold(self.context.typed.get(option, ""))]

    @property
    def foes(self) -> list[str]:
        return [foe.name for foe in self.battlefield.foes(self.piece)[:MOST_FOES]]


def completer(suggest: Callable[[Typing], Iterable[Completion]]) -> Completer:
    def complete(context: ParseContext[StancesState]) -> list[Completion]:
        piece = context.known.pieces.get(context.likely_actor() or "")
        if not piece or piece.defeated:
            return []
        return list(suggest(Typing(context, KnownBattlefield(context.known), piece)))

    return complete


def _attacks(typing: Typing, **fixed: str) -> Iterator[Plan | None]:
    """Every way of finishing an `attack` from what is typed, with these options as given."""
    state, piece = typing.battlefield.state, typing.piece

    def values(option: str, among: Iterable[str], otherwise: Iterable[str]) -> list[str]:
        return [fixed[option]] if option in fixed else typing.chosen(option, among) or [*otherwise]

    foes = typing.foes
    styles, shots = values("style", STYLES, ()), values("shot", SHOTS, ())
    ways = [(style, shot) for style in styles or [NORMAL] for shot in shots or [""]]
    if not styles and not shots:
        ways = [(style, "") for style in STYLES] + [(NORMAL, shot) for shot in SHOTS]
    [weapon] = values("with", (w.name for w in usable_weapons(state, piece)), [""])[:1]
    for target in values("target", state.pieces, foes):
        seconds = values("also", state.pieces, islice((f for f in foes if f != target), 1))
        for style, shot in ways:
            paired = "also" in fixed or (shot and SHOTS[shot].targets > 1)
            targets = tuple(dict.fromkeys((target, *seconds))) if paired else (target,)
            if not shot or style == NORMAL:
                action = STYLES[style].id
                yield typing.plan(Intent(action=action, targets=targets, item=weapon, shot=shot))


def attack_option(option: str, among: Callable[[Typing], Iterable[str]]) -> Completer:
    return completer(lambda t: t.priced((v, _attacks(t, **{option: v})) for v in among(t)))


def completer_for(action: StancesAction, option: Option) -> Completer | None:
    """Offers the targets or items that the action would accept. Other options need no help."""

    def suggest(typing: Typing) -> Iterator[Completion]:
        piece, plain = typing.piece, Intent(action=action.id)
        if not isinstance(option.type, PieceName):
            return typing.priced((i, [typing.plan(plain.but(item=i))]) for i in piece.belongings)
        friends = (friend.name for friend in typing.battlefield.companions(piece))
        names = friends if option.type.which == "ally" else typing.foes
        return typing.priced((n, [typing.plan(plain.but(targets=(n,)))]) for n in names)

    return completer(suggest) if option.fills in ("targets", "item") else None


def _invocation(typing: Typing, trait: str, use: str) -> Plan | None:
    return typing.plan(Intent(action=TRAIT_USES[use].id, item=trait, skill="athletics"))


@completer
def traits(typing: Typing) -> Iterator[Completion]:
    uses = typing.chosen("use", TRAIT_USES) or TRAIT_USES
    return typing.priced(
        (t, [_invocation(typing, t, use) for use in uses]) for t in typing.piece.traits
    )


@completer
def trait_uses(typing: Typing) -> Iterator[Completion]:
    owned = typing.piece.traits
    return typing.priced((use, [_invocation(typing, t, use) for t in owned]) for use in TRAIT_USES)


@completer
def stances(typing: Typing) -> Iterator[Completion]:
    for stance in STANCES if typing.piece.hero and not typing.piece.spent.stance else ():
        try:
            check_stance(typing.battlefield, typing.piece, stance)
        except Refusal:
            continue
        yield stance


def _moves(typing: Typing, pace: str) -> Iterator[Plan]:
    piece, board = typing.piece, typing.battlefield.state.board
    paths = [[piece.cell, cell] for cell in board.tiles.neighbours(piece.cell)]
    if pace == NORMAL:
        search = typing.battlefield.planner(piece).search(piece.movement_left)
        ends = sorted(node for node, cost, _ in search if cost)
        paths = [[piece.cell, *(step.to for step in search.steps_to(end))] for end in ends]
    for path in sorted(paths, key=lambda path: path_cost(typing.battlefield.state, path)):
        if found := typing.plan(Intent(action=PACES[pace].id, path=tuple(path))):
            yield found


@completer
def destinations(typing: Typing) -> Iterator[Completion]:
    """Foes that it can get next to, and then squares."""
    battlefield = typing.battlefield
    moves = list(_moves(typing, (typing.chosen("pace", PACES) or [NORMAL])[0]))
    for foe in battlefield.foes(typing.piece)[:MOST_FOES]:
        beside = (move for move in moves if battlefield.within(move.intent.path[-1], foe.cell, 1))
        if battlefield.distance(typing.piece, foe) > 1:
            yield from typing.priced([(foe.name, beside)])
    yield from typing.priced((cell_name(move.intent.path[-1]), [move]) for move in moves)


@completer
def paces(typing: Typing) -> Iterator[Completion]:
    return typing.priced((pace, _moves(typing, pace)) for pace in PACES)
