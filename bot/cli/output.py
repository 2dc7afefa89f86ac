"""What the terminal table prints: for a person, or as a line of JSON."""

import json

from pydantic import JsonValue
from rich.console import Console
from rich.text import Text

from bot.cli.terminal import Outcome
from rules.view.model import View


def as_json(outcome: Outcome, view: View | None) -> str:
    line: dict[str, object] = {
        "ok": outcome.error is None,
        "error": outcome.error,
        "messages": [
            {k: v for k, v in vars(m).items() if v or k != "files"} for m in outcome.messages
        ],
        "view": _view(view) if view else None,
    }
    return json.dumps(line if outcome.result is None else line | {"result": outcome.result})


def _view(view: View) -> dict[str, JsonValue]:
    return {
        "round": view.round,
        "active": list(view.active),
        "waiting": [{"piece": waiting.piece, "kind": waiting.kind} for waiting in view.waiting],
        "pieces": {
            token.name: {
                "at": token.at,
                "side": token.side,
                "label": token.label,
                "health": token.health.words if token.health else None,
                "conditions": list(token.conditions),
                "stats": dict(token.stats),
            }
            for token in view.tokens
        },
        **({"exploring": True} if view.exploring else {}),
        **view.overlay.facts,
    }


def show(console: Console, outcome: Outcome) -> None:
    if outcome.error:
        console.print(Text(outcome.error, "red"))
    for message in outcome.messages:
        if message.to != "channel":
            console.print(Text(f"To {message.to} alone:", "cyan"))
        if message.text:
            console.print(Text(message.text))
        for path in dict.fromkeys([*message.images, *message.files]):
            console.print(Text(f"→ {path}", "dim"))
