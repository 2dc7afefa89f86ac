"""The one deadline of a side that acts together, which a question stops but does not restart."""

from bot.store.records import Deadline
from bot.table.encounter import Encounter
from rules.view.turn_order import by_side


def kept_deadlines(encounter: Encounter) -> list[Deadline]:
    """The deadlines that may go on. While a question is open, it puts the turns' ones aside.

    Otherwise each player's own question would give the whole side its full time again.
    """
    seating, now = encounter.seating, encounter.now
    stopped, seating.stopped_deadlines = seating.stopped_deadlines, []
    if seating.paused or not by_side(encounter.state):
        return seating.deadlines
    if not encounter.state.waiting:
        return [*(_restarted(deadline, now) for deadline in stopped), *seating.deadlines]
    turns = (deadline for deadline in seating.deadlines if deadline.key.startswith("turn "))
    seating.stopped_deadlines = stopped + [d.model_copy(update={"stopped_at": now}) for d in turns]
    return seating.deadlines


def _restarted(deadline: Deadline, now: float) -> Deadline:
    lost = now - (deadline.stopped_at or now)
    later = {
        "due": deadline.due + lost,
        "remind_at": deadline.remind_at and deadline.remind_at + lost,
    }
    return deadline.model_copy(update=later | {"stopped_at": None})
