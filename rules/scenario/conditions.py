"""Reading a condition from words like `blessed, 3 rounds, +1d4 attack`, and giving it."""

import re

from rules.dice.notation import read_dice
from rules.engine.context import AnyContext
from rules.refusals import Illegal, Unreadable
from rules.ruleset import AnyRuleset
from rules.state.options import TurnOptions
from rules.state.pieces import Condition, Edge, Piece, Timed
from rules.state.position import AnyState
from rules.state.stats import build
from rules.words import counted, fold, listed, pick, quoted

MOST_CONDITIONS = 20
LARGEST_BONUS = 999
# The highest total of a condition's dice. It keeps exact chances quick to work out.
MOST_ADDED = 120
NAME_ENDS = re.compile(r',|\s(?=(?:for )?["+-]*\d|[+-] ?d\d)|(?<=[^\W\d])(?=[+-]\d*d\d)')
# `blessed (+1d4 attack)` is how a condition is shown, so people type it that way too.
BRACKETED = re.compile(r"\s*\(((?:[-+] ?d?\d|\d+ rounds?\b)[^()]*)\)")
CLAUSE = re.compile(
    r"(?P<terms>(?:[-+] ?(?:\d{0,2}d\d{1,3}|\d{1,2}) ?)+)(?:to |on )?"
    r"(?P<stats>[a-z_]+(?: rolls?\b)?(?: and (?!for\b)[a-z_]+(?: rolls?\b)?)*)(?!\w)"
    r"|(?<![\w.+-])(?:for )?(?P<rounds>[1-9]\d{0,2})(?: rounds?)?\b"
)
TERM = re.compile(r"([-+]) ?(\w+)")


def read_condition(system: AnyRuleset, text: str, bonus: str = "") -> Condition:
    text, bonus = (re.sub("[−–—]", "-", words) for words in (text, bonus))
    text = BRACKETED.sub(r", \1", text)
    # With no name, as in `+1d4 attack`, the first bonus is its name too.
    nameless = CLAUSE.match(text.lower()) if text.startswith(("+", "-")) else None
    name, *rest = [nameless[0], text] if nameless else NAME_ENDS.split(text, 1)
    name = name.strip('" ')
    clauses = ",".join([*rest, bonus]).lower()
    for part in clauses.split(","):
        if re.sub(r"\band\b", "", CLAUSE.sub("", part)).strip(' "'):
            part = quoted(part.strip(' "'))
            raise Unreadable(
                f"{part} is not like `3 rounds`, `+1 attack` or `+1d4 attack`. "
                "A bonus is a whole number up to 99, or dice."
            )
    name = next((known for known in system.conditions if fold(known) == fold(name)), name)
    held = build(Condition, {"name": name}, "The condition")
    for found in CLAUSE.finditer(clauses):
        if not found["rounds"]:
            for stat in re.sub(r" rolls?\b", "", found["stats"]).split(" and "):
                _add_terms(system, held, stat, found["terms"])
        elif held.rounds:
            raise Unreadable(f"That gives both {held.rounds} and {found['rounds']} as its rounds.")
        else:
            held.rounds = int(found["rounds"])
    check_bonuses(held)
    return held


def _add_terms(system: AnyRuleset, held: Condition, typed_stat: str, terms: str) -> None:
    for sign, amount in TERM.findall(terms):
        if amount.isdigit():
            stat = _stat(system, typed_stat)
            held.bonuses[stat] = held.bonuses.get(stat, 0) + int(sign + amount)
        else:
            _add_dice(held, _rolled_stat(system, typed_stat), sign, amount)


def check_bonuses(held: Condition) -> None:
    if any(abs(amount) > LARGEST_BONUS for amount in held.bonuses.values()):
        raise Unreadable(f"{quoted(held.name)} adds or takes over {LARGEST_BONUS}.")


def check_added_dice(dice: str) -> None:
    if read_dice(dice).maximum > MOST_ADDED:
        raise Unreadable(f"A condition's dice can total {MOST_ADDED} at most, so not {dice}.")


def _add_dice(held: Condition, stat: str, sign: str, dice: str) -> None:
    check_added_dice(dice)
    if stat in held.dice:
        raise Unreadable(f"That adds dice to {stat} twice. Make it two conditions.")
    held.dice[stat] = sign + dice


def _stat(system: AnyRuleset, text: str) -> str:
    stats = system.bonus_stats
    singular = next((stat for stat in stats if f"{stat}s" == text), text)
    return pick(singular, stats, "bonus to")


def _rolled_stat(system: AnyRuleset, text: str) -> str:
    stat = _stat(system, text)
    if stat not in system.dice_stats:
        raise Unreadable(
            f"Dice can be added to {listed(system.dice_stats, 'or')}. Give {stat} a plain number."
        )
    return stat


def describe(held: Condition) -> str:
    parts = [f"{amount:+} {stat}" for stat, amount in held.bonuses.items()]
    parts += [f"{dice} {stat}" for stat, dice in held.dice.items()]
    parts = [part for part in parts if part != held.name]
    if held.rounds:
        parts.append(counted(held.rounds, "round"))
    return f"{held.name} ({', '.join(parts)})" if parts else held.name


def has_room_for(piece: Piece, held: Condition) -> bool:
    return len(_kept_beside(piece, held)) < MOST_CONDITIONS


def _kept_beside(piece: Piece, held: Condition) -> list[Condition]:
    return [other for other in piece.conditions if fold(other.name) != fold(held.name)]


def check_room_for(piece: Piece, held: Condition) -> None:
    if not has_room_for(piece, held):
        raise Illegal(f"{piece.name} has {MOST_CONDITIONS} conditions. Remove one first.")


def give_condition(
    context: AnyContext,
    piece: Piece,
    held: Condition,
    edge: Edge = "start",
    turn: str | None = None,
) -> str:
    """Gives the piece a copy, in place of any of the same name. Returns the words to report."""
    held = held.model_copy(deep=True)
    words = f"{piece.name} {'has' if held.name[0] in '+-' else 'is'} {describe(held)}"
    if held.rounds:
        anchor = context.state.pieces[turn or now_acting(context.state) or piece.name]
        start_counting(context.state, held, anchor.name, edge)
        if not anchor.secret:
            words += f", counted at the {edge} of {anchor.name}'s turns"
    piece.conditions = [*_kept_beside(piece, held), held]
    return f"{words}."


def now_acting(state: AnyState) -> str | None:
    return next((name for name in state.active if not state.pieces[name].secret), None)


def start_counting(state: AnyState, timed: Timed, anchor: str | None, edge: Edge = "start") -> None:
    timed.anchor, timed.edge = anchor, edge
    # A turn that is already under way is not one of its rounds.
    if timed.rounds and edge == "end" and anchor in state.active:
        timed.rounds += 1


def pass_on_counting(state: AnyState, piece: Piece) -> None:
    """Before a piece is removed: what its turns timed is timed by another's, and lasts as long."""
    index = state.order.index(piece.name) if piece.name in state.order else len(state.order)
    after = [state.pieces[name] for name in state.order[index + 1 :] + state.order[:index]]
    seen = [other for other in after if not other.secret]
    by_sides = isinstance(state.options, TurnOptions) and state.options.side_initiative
    allies = [other for other in seen if by_sides and other.side == piece.side]
    heir = next((other.name for other in allies or seen or after), None)
    # An heir whose turn is about to start would count this round a second time.
    twice = piece.name in state.active and not allies and heir not in state.active
    timers: list[tuple[Timed, str | None]] = [(zone, heir) for zone in state.zones]
    timers += [(held, heir or p.name) for p in state.pieces.values() for held in p.conditions]
    for timed, anchor in timers:
        if timed.anchor == piece.name:
            if timed.rounds and timed.edge == "start":
                timed.rounds += twice
            # An ally's turn starts before this one ends, so the two edges cannot be swapped.
            if not allies:
                timed.edge = "start"
            elif timed.rounds and timed.edge == "end":
                lag = (piece.name in state.done) - (heir in state.done)
                timed.rounds = max(1, timed.rounds + lag)
            timed.anchor = anchor
