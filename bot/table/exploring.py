"""What the channel is shown around exploring: its buttons, and whom it pings."""

from bot.table.buttons import epoch_stamp, turn_stamp
from bot.table.encounter import Encounter
from bot.table.messages import Button
from renderers.narration import Line
from rules.state.position import AnyState

MOST_PINGED = 10
CALLS = {
    "fight": "Is this a fight? The party waits for the GM's answer.",
    "trap": "A trap was sprung. The party can go on, unless the GM begins a fight.",
}


def exploring_pings(encounter: Encounter, sender: str, before: AnyState | None) -> list[Line]:
    """The GM is called by an alert, and the players when the GM lets them explore."""
    state, gms = encounter.state, encounter.seating.gms
    if not state.exploring or state.phase != "playing" or (before and before.turn == state.turn):
        return []
    if state.alert:
        return [Line(text=CALLS[state.alert], style="action", seats=tuple(gms[:MOST_PINGED]))]
    owners = dict.fromkeys(p.owner for p in state.pieces.values() if p.owner and not p.secret)
    players = [owner for owner in owners if owner != sender and owner not in encounter.seating.away]
    if not players or sender not in gms:
        return []
    return [Line(text="Act when you like.", style="action", seats=tuple(players[:MOST_PINGED]))]


def exploring_buttons(encounter: Encounter) -> tuple[Button, ...]:
    """For the players, and then any for the GM to answer an alert with."""
    stamp, alert = turn_stamp(encounter), encounter.state.alert
    # There are no turns, so Act works from any of the party's messages.
    act = Button(id=f"era:{epoch_stamp(encounter)}:panel", label="Act", style="main")
    catch_up = Button(id=f"any:{stamp}:log", label="Catch up")
    begin = Button(id=f"turn:{stamp}:encounter begin", label="Begin (GM)")
    if alert == "fight":
        go_on = Button(id=f"turn:{stamp}:encounter explore", label="No fight (GM)")
        allow = Button(id=f"turn:{stamp}:gm waive", label="Allow it (GM)")
        answers = (allow, go_on) if encounter.seating.held_in(encounter.state.turn) else (go_on,)
        return begin.model_copy(update={"style": "main"}), *answers, catch_up
    return (act, catch_up, begin) if alert else (act, catch_up)


def explore_button(encounter: Encounter) -> tuple[Button, ...]:
    """Before the first fight and after a victory, in a system that explores."""
    state = encounter.state
    decided = state.outcome and state.phase == "playing"
    if not encounter.system.explores or not (state.phase == "setup" or decided):
        return ()
    return (Button(id=f"turn:{turn_stamp(encounter)}:encounter explore", label="Explore (GM)"),)
