"""The `say:` option, which adds a person's own words to a command."""

from dataclasses import dataclass

from rules.commands.parameters import AnyParseContext, Text
from rules.refusals import Unreadable
from rules.words import one_line

OPTION = "say"
LONGEST_NARRATION = 1000
MOST_PARAGRAPHS = 8


@dataclass(frozen=True)
class Narration(Text):
    """Text that keeps its paragraphs. Unless it has `rest`, no bare word fills it."""

    longest: int = LONGEST_NARRATION

    def read(self, text: str, context: AnyParseContext) -> str:
        if len(text) > self.longest:
            raise Unreadable(
                f"Narration can be {self.longest} characters long at most, and that is {len(text)}."
            )
        paragraphs = list(filter(None, map(one_line, text.splitlines())))
        last = " ".join(paragraphs[MOST_PARAGRAPHS - 1 :])
        return "\n".join([*paragraphs[: MOST_PARAGRAPHS - 1], last]).strip()


NARRATION = Narration("Narration, posted as a quote under your piece's name")
