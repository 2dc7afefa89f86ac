"""What the channel is shown around exploring: its buttons, and the call to the GM."""

from bot.table.buttons import epoch_stamp, turn_stamp
from bot.table.encounter import Encounter
from bot.table.messages import Button
from renderers.narration import Line
from rules.state.position import AnyState

MOST_GMS_PINGED = 10
CALLS = {
    "fight": "Is this a fight? The party waits for the GM's answer.",
    "trap": "A trap was sprung. The party can go on, unless the GM begins a fight.",
}


def call_to_gm(encounter: Encounter, before: AnyState | None) -> Line | None:
    """A ping, if this request raised an alert or went back to one."""
    state = encounter.state
    if not state.alert or state.phase != "playing" or (before and before.turn == state.turn):
        return None
    gms = tuple(encounter.seating.gms[:MOST_GMS_PINGED])
    return Line(text=CALLS[state.alert], style="action", seats=gms)


def exploring_buttons(encounter: Encounter) -> tuple[Button, ...]:
    """For the players, and then any for the GM to answer an alert with."""
    stamp, alert = turn_stamp(encounter), encounter.state.alert
    # There are no turns, so Act works from any of the party's messages.
    act = Button(id=f"era:{epoch_stamp(encounter)}:panel", label="Act", style="main")
    catch_up = Button(id=f"any:{stamp}:log", label="Catch up")
    begin = Button(id=f"turn:{stamp}:encounter begin", label="Begin (GM)")
    if alert == "fight":
        go_on = Button(id=f"turn:{stamp}:encounter explore", label="No fight (GM)")
        return begin.model_copy(update={"style": "main"}), go_on, catch_up
    return (act, catch_up, begin) if alert else (act, catch_up)


def explore_button(encounter: Encounter) -> tuple[Button, ...]:
    """Before the first fight and after a victory, in a system that explores."""
    state = encounter.state
    if not encounter.system.explores or not (state.phase == "setup" or state.outcome):
        return ()
    return (Button(id=f"turn:{turn_stamp(encounter)}:encounter explore", label="Explore (GM)"),)
