"""A Foundry actor's stored values, with its active effects applied and its formulas worked out."""

import ast
import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from bot.importers.creatures.nodes import Node
from bot.importers.creatures.reading import Reading
from rules.words import quoted

LONGEST_FORMULA = 200
MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
CHANGES: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _, new: new,
}
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
}
REFERENCE = re.compile(r"@([\w.]+(?:-[a-z][\w.]*)*)")
DICE = re.compile(r"(?:^|\+) ?(\d{0,3})d(\d{1,3}) ?(?=[-+]|$)")


class Roll(NamedTuple):
    """Each of `dice` is a count and a number of sides."""

    dice: list[tuple[int, int]]
    bonus: int

    def __str__(self) -> str:
        dice = "+".join(f"{count}d{sides}" for count, sides in self.dice)
        return dice + f"{self.bonus:+}" * bool(self.bonus) if dice else str(self.bonus)


def system_of(document: Node) -> Node:
    return document.first("system", "data")


def is_active(item: Node) -> bool:
    """Whether it is worn or held, if it can be, and attuned, if it must be."""
    return system_of(item).at("equipped").value is not False and is_attuned(item)


def is_attuned(item: Node) -> bool:
    system = system_of(item)
    return system.at("attunement").line not in ("required", "1") or system.at("attuned").is_true


class Actor:
    """`references` holds what formulas can name after an `@`. Readers add to it as they go."""

    def __init__(self, node: Node, reading: Reading) -> None:
        self.system, self.reading = system_of(node), reading
        self.items = node.at("items").children
        self.references: dict[str, float | str] = {}
        self._changes: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._applied: set[str] = set()
        for effect in self._effects(node):
            name = effect.first("name", "label").line
            if effect.first("duration.seconds", "duration.rounds", "duration.value").is_true:
                reading.left_out.append(f"the temporary effect {name}")
                continue
            for change in effect.first("changes", "system.changes").children:
                key = change.at("key").line.removeprefix("system.").removeprefix("data.")
                mode = MODES.get(change.at("mode").line, change.at("type").line)
                value = change.at("value").line
                self._changes[key].append((mode, "1" if value.lower() == "true" else value, name))

    def _effects(self, node: Node) -> list[Node]:
        effects = node.at("effects").children
        # Older versions copy an item's effects to the actor.
        copied = {effect.at("origin").line.rpartition(".")[2] for effect in effects}
        for item in filter(is_active, self.items):
            if (item.at("_id").line or None) not in copied:
                effects += (e for e in item.at("effects").children if e.at("transfer").is_true)
        return [effect for effect in effects if not effect.at("disabled").is_true]

    def unapplied_effects(self) -> list[str]:
        """Those of which nothing has been used."""
        names = (name for changes in self._changes.values() for _, _, name in changes)
        return [name for name in dict.fromkeys(names) if name not in self._applied]

    def of_type(self, *types: str) -> list[Node]:
        return [item for item in self.items if item.at("type").line in types]

    def _changes_to(self, path: str) -> list[tuple[str, str]]:
        changes = [change for change in self._changes.get(path, ()) if change[0] in CHANGES]
        self._applied.update(name for _, _, name in changes)
        return sorted(((m, v) for m, v, _ in changes), key=lambda c: list(CHANGES).index(c[0]))

    def decimal(self, path: str, default: float = 0) -> float:
        stored = self.system.at(path)
        value = self.total(stored.line) if isinstance(stored.value, str) else stored.decimal
        result = value if value is not None and stored.given else default
        for mode, formula in self._changes_to(path):
            if (change := self.total(formula)) is not None:
                result = max(-1e6, min(1e6, CHANGES[mode](result, change)))
        return result

    def number(self, path: str, default: float = 0) -> int:
        return math.floor(self.decimal(path, default))

    def text(self, path: str) -> str:
        """A word, or a formula that effects may add to."""
        text = self.system.at(path).line
        for mode, value in self._changes_to(path):
            text = f"{text} + {value}" if mode == "add" and text else value
        return text

    def words(self, path: str) -> list[str]:
        words = self.system.at(path).lines + [value for _, value in self._changes_to(path)]
        return [w for w in dict.fromkeys(words) if w[:1] != "-" and f"-{w}" not in words]

    def total(self, formula: str) -> float | None:
        """None if it has dice or cannot be worked out, which is then reported as left out."""
        try:
            return _arithmetic(self._filled(formula, 0))
        except ValueError:
            self.reading.left_out.append(f"the formula {quoted(formula)}")
            return None

    def roll(self, formula: str, modifier: int = 0) -> Roll | None:
        """Like `total`, but it may have dice. `modifier` is what `@mod` stands for."""
        try:
            filled = self._filled(formula, modifier)
            dice = [(int(count or 1), int(sides)) for count, sides in DICE.findall(filled)]
            return Roll(dice, math.floor(_arithmetic(DICE.sub("", filled))))
        except ValueError:
            self.reading.left_out.append(f"the formula {quoted(formula)}")
            return None

    def _filled(self, formula: str, modifier: int) -> str:
        if len(formula) > LONGEST_FORMULA:
            raise ValueError(formula)
        values = self.references | {"mod": modifier}
        bare = re.sub(r"\[[^\[\]]*\]", "", formula)
        return REFERENCE.sub(lambda found: str(values.get(found[1], "?")), bare).strip()


def _arithmetic(text: str) -> float:
    if not re.fullmatch(r"(?:[-+*/(), .]|\d+(?![a-z])|floor|ceil|min|max)*+", text):
        raise ValueError(text)
    try:
        value = _evaluated(ast.parse(text.strip() or "0", mode="eval").body)
    except (SyntaxError, ArithmeticError, TypeError, KeyError, AttributeError) as error:
        raise ValueError(text) from error
    if not abs(value) < 1e6:
        raise ValueError(text)
    return value


def _evaluated(node: Any) -> float:
    if isinstance(node, ast.BinOp):
        return OPERATORS[type(node.op)](_evaluated(node.left), _evaluated(node.right))
    if isinstance(node, ast.UnaryOp):
        return OPERATORS[type(node.op)](_evaluated(node.operand))
    if isinstance(node, ast.Call):
        return FUNCTIONS[getattr(node.func, "id", "")](*map(_evaluated, node.args))
    return float(node.value)
