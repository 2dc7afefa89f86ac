"""How a field can ask for its typed values to be read or checked in a way of its own."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, get_args, get_origin

from pydantic import BaseModel

from rules.model import Model
from rules.refusals import Unreadable
from rules.state.reasons import described
from rules.words import fold


@dataclass(frozen=True)
class EntryCheck:
    """Marks a field of dice with a check on new values. Stored values are not put through it."""

    check: Callable[[str], None]


class LineModel(Model):
    """An entry of a list that can also be typed as one plain line."""

    examples: ClassVar[tuple[str, ...]]

    @classmethod
    @abstractmethod
    def read_lines(cls, text: str) -> list[dict[str, Any]]:
        """The fields of each entry in the text."""

    @classmethod
    def how_to_write(cls) -> str:
        """The sentence that ends the refusal of a line."""
        examples = " or ".join(f"`{example}`" for example in cls.examples[:2])
        return f"Write one to a line, like {examples}."

    @abstractmethod
    def line(self) -> str:
        """The entry as text that `read_lines` reads back."""


def line_model(model: type[BaseModel], name: str) -> type[LineModel] | None:
    """What the field is a list of, if its entries can be typed as lines."""
    info = model.model_fields.get(name)
    inner = get_args(info.annotation)[0] if info and get_origin(info.annotation) is list else None
    return inner if isinstance(inner, type) and issubclass(inner, LineModel) else None


def read_entries(entry: type[LineModel], name: str, value: Any) -> list[Any]:
    """The entries of a field that was given as lines, or as a list of lines and tables."""
    entries: list[Any] = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str):
            entries += [] if fold(item) == "none" else entry.read_lines(item)
        elif isinstance(item, dict | entry) and item is not value:
            entries.append(item)
        else:
            raise Unreadable(
                f"{name} cannot be given as {described(item)}. "
                f"Write one to a line, like `{entry.examples[0]}`."
            )
    return entries
