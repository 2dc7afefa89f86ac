"""Autocomplete that offers only what the piece can afford now."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rules.commands.parameters import YES, Completer, Completion
from rules.commands.parsing import ParseContext
from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.choices import PACES, STYLES, TRAIT_USES, attack_intent, planned
from rules.systems.stances.declaring import Plan
from rules.systems.stances.piece import Combatant
from rules.systems.stances.routes import Routes, path_cost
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
    battlefield: Battlefield
    piece: Combatant

    def plan(self, intent: Intent) -> Plan | None:
        split = fold(self.context.typed.get("split", "")) in YES
        return planned(self.battlefield, self.piece, intent, split=split)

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


def suggester(suggest: Callable[[Typing], Iterable[Completion]]) -> Completer:
    def suggestions(context: ParseContext[StancesState]) -> list[Completion]:
        piece = context.known.pieces.get(context.likely_actor() or "")
        if not piece or piece.defeated:
            return []
        return list(suggest(Typing(context, Battlefield(context.known), piece)))

    return suggestions


def _attacks(typing: Typing, **fixed: str) -> Iterator[Plan | None]:
    """Every way of finishing an `attack` from what is typed, with these options as given."""
    state, piece = typing.battlefield.state, typing.piece

    def values(option: str, among: Iterable[str], otherwise: Iterable[str]) -> list[str]:
        return [fixed[option]] if option in fixed else typing.chosen(option, among) or [*otherwise]

    foes = typing.foes
    styles, shots = values("style", STYLES, ()), values("shot", SHOTS, ())
    ways = [(style, shot) for style in styles or ["normal"] for shot in shots or [""]]
    if not styles and not shots:
        ways = [(style, "") for style in STYLES] + [("normal", shot) for shot in SHOTS]
    [weapon] = values("with", (w.name for w in usable_weapons(state, piece)), [""])[:1]
    for target in values("target", state.pieces, foes):
        seconds = values("also", state.pieces, islice((f for f in foes if f != target), 1))
        for style, shot in ways:
            paired = "also" in fixed or (shot and SHOTS[shot].targets > 1)
            targets = tuple(dict.fromkeys((target, *seconds))) if paired else (target,)
            try:
                yield typing.plan(attack_intent(state, piece, targets, weapon, style, shot))
            except Refusal:
                continue


def attack_option(option: str, among: Callable[[Typing], Iterable[str]]) -> Completer:
    return suggester(lambda t: t.priced((v, _attacks(t, **{option: v})) for v in among(t)))


def targets_for(deed: str, *, allies: bool = False) -> Completer:
    def suggest(typing: Typing) -> Iterator[Completion]:
        friends = (friend.name for friend in typing.battlefield.companions(typing.piece))
        names = friends if allies else typing.foes
        return typing.priced((n, [typing.plan(Intent(deed=deed, targets=(n,)))]) for n in names)

    return suggester(suggest)


def items_for(deed: str) -> Completer:
    return suggester(
        lambda t: t.priced((i, [t.plan(Intent(deed=deed, item=i))]) for i in t.piece.belongings)
    )


def _invocation(typing: Typing, trait: str, use: str) -> Plan | None:
    return typing.plan(Intent(deed=f"trait-{use}", item=trait, skill="athletics"))


@suggester
def traits(typing: Typing) -> Iterator[Completion]:
    uses = typing.chosen("use", TRAIT_USES) or TRAIT_USES
    return typing.priced(
        (t, [_invocation(typing, t, use) for use in uses]) for t in typing.piece.traits
    )


@suggester
def trait_uses(typing: Typing) -> Iterator[Completion]:
    owned = typing.piece.traits
    return typing.priced((use, [_invocation(typing, t, use) for t in owned]) for use in TRAIT_USES)


@suggester
def stances(typing: Typing) -> Iterator[Completion]:
    for stance in STANCES if typing.piece.hero and not typing.piece.spent.stance else ():
        try:
            check_stance(typing.battlefield, typing.piece, stance)
        except Refusal:
            continue
        yield stance


def _moves(typing: Typing, pace: str) -> Iterator[Plan]:
    piece, board = typing.piece, typing.battlefield.state.board
    routes = Routes(typing.battlefield.state, piece)
    paths = [[piece.cell, cell] for cell in board.tiles.neighbours(piece.cell)]
    if pace == "normal":
        cells = routes.reachable(piece.movement_left).keys() - {piece.cell}
        paths = [path for cell in sorted(cells) if (path := routes.through([cell]))]
    for path in sorted(paths, key=lambda path: path_cost(board, path)):
        if found := typing.plan(Intent(deed=PACES[pace], path=tuple(path))):
            yield found


@suggester
def destinations(typing: Typing) -> Iterator[Completion]:
    """Foes that it can get next to, and then squares."""
    battlefield = typing.battlefield
    moves = list(_moves(typing, (typing.chosen("pace", PACES) or ["normal"])[0]))
    for foe in battlefield.foes(typing.piece)[:MOST_FOES]:
        beside = (move for move in moves if battlefield.within(move.intent.path[-1], foe.cell, 1))
        if battlefield.apart(typing.piece, foe) > 1:
            yield from typing.priced([(foe.name, beside)])
    yield from typing.priced((cell_name(move.intent.path[-1]), [move]) for move in moves)


@suggester
def paces(typing: Typing) -> Iterator[Completion]:
    return typing.priced((pace, _moves(typing, pace)) for pace in PACES)
