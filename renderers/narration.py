"""Lines of a report, as plain text or as Discord's Markdown."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from rules.model import Frozen
from rules.state.events import Event, EventStyle

MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|:(?=//)|^[-+]|(?<=^\d)\.|(?<=^\d\d)\.", re.MULTILINE)
CODE_SPAN = re.compile(r"(`[^`\n]+`)")
COMMAND_SPAN = re.compile(r"(`/[a-z][a-z0-9 -]*`)")
LONGEST_LINE = 900
PLAIN_SHAPES = {"ruling": "GM: {}", "speaker": "{}:", "speech": "> {}"}
MARKDOWN_SHAPES = {
    "heading": "**{}**",
    "turn": "**{}**",
    "ruling": "**GM:** {}",
    "note": "-# {}",
    "speaker": "**{}**",
    "speech": "> {}",
}


class Line(Frozen):
    """One line of a message. Only in the `help` style, the bot's own words, is any code marked.

    `seats` are the people to mention, and `due` is their deadline as a Unix time.
    """

    text: str
    style: EventStyle | Literal["help", "heading"] = "help"
    detail: str = ""
    seats: tuple[str, ...] = ()
    due: float | None = None


def event_lines(events: Iterable[Event], *, targets: bool) -> list[Line]:
    lines = []
    for event in events:
        against = event.against if targets else ""
        detail = " against ".join(filter(None, (event.roll, against)))
        lines.append(Line(text=event.text, style=event.style, detail=detail))
    return lines


def plain(lines: Iterable[Line], names: Mapping[str, str]) -> str:
    written = []
    for line in lines:
        called = "".join(f"@{names.get(seat, seat)} " for seat in line.seats)
        written.append(called + PLAIN_SHAPES.get(line.style, "{}").format(line.text))
        if line.detail:
            written.append(f"    {line.detail}")
    return "\n".join(written)


def escape(text: str) -> str:
    """Text that Discord shows letter for letter, and that pings nobody."""
    return MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")


def markdown(
    lines: Iterable[Line], limit: int, commands: Mapping[str, str] | None = None
) -> list[str]:
    """Messages of at most `limit` characters, split between lines.

    `commands` has the mention to show for each command path that a `help` line names.
    """
    return packed((part for line in lines for part in _marked_up(line, commands or {})), limit)


def packed(texts: Iterable[str], limit: int) -> list[str]:
    """The texts in as few messages as will hold them. There is always at least one."""
    messages = [""]
    for written in filter(None, texts):
        if messages[-1] and len(joined(messages[-1], written)) > limit:
            messages.append("")
        messages[-1] = joined(messages[-1], written)
    return messages


def joined(*texts: str) -> str:
    """One below the other. A blank line ends a quote, so that what follows is not read as in it."""
    whole = ""
    for text in filter(None, texts):
        ends_quote = whole.rpartition("\n")[2].startswith("> ") and not text.startswith("> ")
        whole += "\n" * (bool(whole) + ends_quote) + text
    return whole


def _marked_up(line: Line, commands: Mapping[str, str]) -> list[str]:
    parts = [_styled(line, part, commands) for part in _parts(line.text)] or [""]
    parts[0] = "".join(f"<@{seat}> " for seat in line.seats) + parts[0]
    if line.due is not None:
        parts[-1] += f" Due <t:{line.due:.0f}:R>."
    return [*filter(None, parts), *(f"-# {escape(part)}" for part in _parts(line.detail))]


def _styled(line: Line, text: str, commands: Mapping[str, str]) -> str:
    if line.style == "help":
        linked = _help(text, commands)
        return linked if len(linked) <= 2 * LONGEST_LINE else _help(text, {})
    # The rules name commands in these styles. Such a span can hold no markup and no mention.
    spans = COMMAND_SPAN.split(text) if line.style in ("turn", "note") else [text]
    written = "".join(span if index % 2 else escape(span) for index, span in enumerate(spans))
    return MARKDOWN_SHAPES.get(line.style, "{}").format(written)


def _help(text: str, commands: Mapping[str, str]) -> str:
    spans = enumerate(CODE_SPAN.split(text))
    return "".join(_code(span, commands) if index % 2 else escape(span) for index, span in spans)


def _code(span: str, commands: Mapping[str, str]) -> str:
    """A span that starts with a command becomes its mention, followed by the rest as code."""
    words = span[2:-1].split(" ") if span.startswith("`/") else []
    for length in (2, 1):
        if mention := commands.get(" ".join(words[:length])):
            rest = " ".join(words[length:]).strip()
            return f"{mention} `{rest}`" if rest else mention
    return span


def _parts(text: str) -> list[str]:
    """Splits text into parts that each fit in a message, even with every character escaped."""
    return re.findall(rf".{{1,{LONGEST_LINE}}}(?=\s|$)|.{{{LONGEST_LINE}}}", text)
