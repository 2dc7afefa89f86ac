"""`/encounter history`: the encounters that a channel has held."""

from datetime import UTC, datetime
from typing import Annotated

from bot.commands.base import TableCommand
from bot.store.records import Record
from bot.table.buttons import full_rows
from bot.table.context import RequestContext
from bot.table.earlier import ENCOUNTER_NUMBER, load, numbered
from bot.table.messages import Button
from renderers.narration import Line
from rules.commands.parameters import Number
from rules.words import listed

ON_A_PAGE = 10


class History(TableCommand):
    """List this channel's encounters, to export, replay or forget one by its number."""

    path = "encounter history"

    number: Annotated[int | None, ENCOUNTER_NUMBER] = None
    before: Annotated[int | None, Number("List those before this number", 1, 999_999)] = None

    def run(self, context: RequestContext) -> None:
        reply = context.reply
        if self.number:
            reply.lines.append(_line(context, numbered(context, self.number)))
            actions = (("Export", "export"), ("Replay", "replay"))
            reply.rows.append(
                tuple(_button(label, f"{verb} number:{self.number}") for label, verb in actions)
            )
            reply.tell(f"Its GM can delete it with `/encounter forget number:{self.number}`.")
            return
        stored = context.store.encounters.in_channel(context.request.channel)
        records = [r for r in reversed(stored) if not self.before or r.number < self.before]
        if not records:
            reply.tell("There are no encounters to list. `/encounter start` starts one.")
            return
        page = records[:ON_A_PAGE]
        reply.head("This channel's encounters")
        reply.lines += (_line(context, record) for record in page)
        reply.tell(
            "`/encounter export`, `/encounter replay` and `/encounter forget` take a `number:`."
        )
        buttons = [_button(f"No. {r.number}", f"history number:{r.number}") for r in page]
        if len(records) > len(page):
            buttons.append(_button("Older", f"history before:{page[-1].number}"))
        reply.rows += full_rows(buttons)


def _button(label: str, command: str) -> Button:
    return Button(id=f"any::encounter {command}", label=label)


def _line(context: RequestContext, record: Record) -> Line:
    encounter = load(context, record)
    state = encounter.state
    started = datetime.fromtimestamp(context.store.encounters.entry(record.id, 1).at, UTC)
    facts = [state.system, f"{started.day} {started:%b %Y}"]
    if gms := [encounter.seat(gm).name for gm in record.seating.gms]:
        facts.append(f"run by {listed(gms)}")
    if state.outcome or state.phase != "ended":
        facts.append(state.outcome if state.outcome and state.phase == "ended" else "still going")
    return Line(
        text=f"No. {record.number}: {state.title}", detail=" · ".join(facts), style="action"
    )
