"""A command is declared once. Its slash form, text form, autocomplete and help derive from it."""

import inspect
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from rules.commands.lexer import quote
from rules.commands.parameters import AnyParseContext, ParameterType
from rules.model import Frozen
from rules.refusals import Forbidden, Unreadable
from rules.state.seats import Seat
from rules.words import listed


class Call(Frozen):
    """A command as typed: its path, and its options still as text."""

    path: str
    options: dict[str, str] = {}

    def __str__(self) -> str:
        return " ".join([self.path, *(f"{k}:{quote(v)}" for k, v in self.options.items())])


class Suggestion(NamedTuple):
    """A ready-made command, as text, with a label for its button."""

    label: str
    command: str


@dataclass(frozen=True)
class Parameter:
    name: str
    field: str
    type: ParameterType
    required: bool


class Command(BaseModel):
    """Each field is `Annotated[type, ParameterType]`; a trailing `_` is not part of its name.

    `path` is what users type, such as `move` or `d20 maneuver`. The docstring's first line, at
    most 100 characters, is the description, and any more of it is shown by `/help`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)

    path: ClassVar[str]
    gm_only: ClassVar[bool] = False
    # Whether its text form takes `say:` even if it does not list that option.
    narratable: ClassVar[bool] = False
    # Whether its text form takes a monster's name of several words with no quotes.
    names_monster: ClassVar[bool] = False

    @classmethod
    @cache
    def parameters(cls) -> tuple[Parameter, ...]:
        """In declared order, but with the required ones first, as Discord demands."""
        declared = [
            Parameter(name.rstrip("_"), name, marker, info.is_required())
            for name, info in cls.model_fields.items()
            for marker in info.metadata
            if isinstance(marker, ParameterType)
        ]
        return tuple(sorted(declared, key=lambda parameter: not parameter.required))

    @classmethod
    def explanation(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def summary(cls) -> str:
        return cls.explanation().partition("\n")[0]

    @classmethod
    def usage(cls) -> str:
        options = (p.name if p.required else f"[{p.name}]" for p in cls.parameters())
        return " ".join([f"/{cls.path}", *options])

    @classmethod
    def check_sender(cls, seat: Seat) -> None:
        if cls.gm_only and not seat.gm:
            raise Forbidden(f"Only this encounter's GM can use `/{cls.path}`. Ask them for it.")

    @classmethod
    def read(cls, call: Call, context: AnyParseContext) -> Self:
        cls.check_sender(context.seat)
        typed = {name: text.strip() for name, text in call.options.items() if text.strip()}
        if unknown := typed.keys() - {parameter.name for parameter in cls.parameters()}:
            raise Unreadable(f"There is no option {listed(sorted(unknown))} in `{cls.usage()}`.")
        context = replace(context, typed=typed)
        values = {}
        for parameter in cls.parameters():
            if parameter.name in typed:
                values[parameter.field] = parameter.type.read(typed[parameter.name], context)
            elif parameter.required:
                wanted = f"{parameter.name} ({parameter.type.help})"
                raise Unreadable(f"`{cls.usage()}` needs {wanted}.")
        return cls.model_validate(values)
