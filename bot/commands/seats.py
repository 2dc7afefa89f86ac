"""Commands about who is GM, who is away or put out, pausing, and waiving a rule."""

from typing import Annotated

from bot.commands.base import TableCommand
from bot.scheduling.auto_turns import play_turn_of
from bot.table.context import RequestContext
from rules.actions.dispatch import operation_for
from rules.commands.parameters import Flag, Person
from rules.engine.context import AnyContext
from rules.refusals import Forbidden, Illegal, Refusal
from rules.scenario.roster import remove_piece
from rules.state.events import Event
from rules.systems import autoplayer_for


class Away(TableCommand):
    """Step away, or come back. While you are away, nobody waits for you.

    Your turns play their queued orders or are passed, and your questions take their defaults.
    With `auto:true` the bot plays them instead, and also whenever you run out of time. Any move of
    yours brings you back.
    """

    path = "away"

    away: Annotated[bool | None, Flag("By default it switches")] = None
    auto: Annotated[bool | None, Flag("Have the bot play when you are away or out of time")] = None

    def run(self, context: RequestContext) -> None:
        encounter, seat = context.running, context.seat
        if seat.gm or not context.viewer.sides:
            raise Illegal("`/away` is for players with a piece. A GM can `/encounter pause`.")
        others = [other for other in encounter.seating.away if other != seat.id]
        leaving = seat.id not in encounter.seating.away if self.away is None else self.away
        if self.auto is not None:
            self._choose_auto(context)
            was_away = seat.id in encounter.seating.away
            leaving = (self.auto or was_away) if self.away is None else self.away
            if leaving == was_away:
                return
        encounter.seating.away = [*others, seat.id] if leaving else others
        encounter.seating.passed, autoplay = [], encounter.seating.autoplay
        if leaving and autoplay.hold and seat.id in autoplay.players:
            # An earlier `/undo` left this turn to people, but this player has now given theirs up.
            play_turn_of(encounter, seat.id)
        encounter.announce(seat, self.path, f"{seat.name} is {'away' if leaving else 'back'}.")

    def _choose_auto(self, context: RequestContext) -> None:
        encounter, seat = context.encounter, context.seat.id
        autoplay = encounter.seating.autoplay
        autoplay.drop_player(seat)
        if self.auto:
            autoplayer_for(encounter.system)
            autoplay.players.append(seat)
            autoplay.attended_round = encounter.state.round
        does = "the bot plays for you" if self.auto else "your turn is passed"
        context.reply.tell(f"When you are away or out of time, {does}.")


class Pause(TableCommand):
    """Stop the deadlines, the pings and the players' moves."""

    path = "encounter pause"
    gm_only = True

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        if encounter.seating.paused == "by the GM":
            raise Illegal("The encounter is already paused. `/encounter resume` continues it.")
        encounter.seating.paused = "by the GM"
        encounter.announce(context.seat, self.path, "The GM has paused the encounter.")


class Resume(TableCommand):
    """Go on after a pause, with fresh deadlines."""

    path = "encounter resume"

    def run(self, context: RequestContext) -> None:
        encounter, seating = context.running, context.running.seating
        if not seating.paused:
            raise Illegal("The encounter is not paused.")
        if not context.seat.gm and (seating.paused == "by the GM" or not context.viewer.sides):
            raise Forbidden("Only this encounter's GM can resume it.")
        seating.paused, seating.passed, seating.autoplay.hold = None, [], None
        encounter.announce(context.seat, self.path, "The encounter is running again.")


class CoGm(TableCommand):
    """Name another GM for this encounter, or remove one."""

    path = "gm cogm"
    gm_only = True

    player: Annotated[str, Person("Who")]
    remove: Annotated[bool, Flag("Take their GM rights away")] = False

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        gms, name = encounter.seating.gms, encounter.seating.names[self.player]
        if self.remove != (self.player in gms):
            raise Illegal(f"{name} is {'not' if self.remove else 'already'} a GM here.")
        if self.remove and self.player == gms[0] and (len(gms) == 1 or context.seat.id != gms[0]):
            raise Illegal(
                f"{name} is the lead GM. Only they can give that up, once there is another GM."
            )
        encounter.seating.gms = [gm for gm in gms if gm != self.player] + [self.player] * (
            not self.remove
        )
        text = f"{name} is {'no longer' if self.remove else 'now'} a GM."
        encounter.note(context.seat, self.path, [Event(text=text, style="ruling")])


class Kick(TableCommand):
    """Put someone out of this encounter.

    Their pieces become the GM's. They can only watch, until the GM gives them a piece.
    """

    path = "gm kick"
    gm_only = True

    player: Annotated[str, Person("Who")]
    remove: Annotated[bool, Flag("Remove their pieces too")] = False

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        seating, name = encounter.seating, encounter.seating.names[self.player]
        if self.player in seating.gms:
            raise Illegal(f"{name} is a GM here. First use `/gm cogm remove:true`.")
        if encounter.is_kicked(self.player):
            raise Illegal(f"{name} is already out. `/gm assign` a piece to let them back in.")
        if any(piece.owner == self.player for piece in encounter.state.pieces.values()):
            context.act(self._take_pieces, self.path)
        seating.drop_arrangements(self.player)
        seating.kicked = sorted({*seating.kicked, encounter.record.kick_code(self.player)})
        # The person is named in a note of its own, which is where `/forget-me` looks for names.
        event = Event(text=f"{name} is put out of this encounter.", style="ruling")
        encounter.note(context.seat, self.path, [event])

    def _take_pieces(self, action: AnyContext) -> None:
        pieces, seats = action.state.pieces, action.system.seats
        theirs = [piece for piece in pieces.values() if piece.owner == self.player]
        for piece in theirs:
            piece.owner, piece.claimable = None, False
        for piece in theirs:
            if self.remove and piece.name in pieces:
                action.rule(f"{piece.name} is removed.", piece)
                remove_piece(action, piece)
            elif not self.remove and seats.turn_piece(piece):
                action.rule(f"{piece.name} is now played by the GM.", piece)


class TakeOver(TableCommand):
    """With Manage Server: become this encounter's GM. The channel is told."""

    path = "encounter takeover"

    def run(self, context: RequestContext) -> None:
        encounter, seat = context.encounter, context.seat
        if not context.request.manages_server:
            raise Forbidden("Taking an encounter over needs the Manage Server permission.")
        if encounter.seating.gms[:1] == [seat.id]:
            raise Illegal("You already lead this encounter.")
        encounter.seating.gms = [seat.id, *(gm for gm in encounter.seating.gms if gm != seat.id)]
        encounter.announce(seat, self.path, f"{seat.name} has taken over as GM.")


class Waive(TableCommand):
    """Let the last refused command through, whatever rule it broke."""

    path = "gm waive"
    gm_only = True

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        refused = encounter.seating.refused
        if refused is None or refused.turn != encounter.state.turn:
            raise Illegal("No command has been refused by the rules in this turn.")
        seat, operation = (
            encounter.seat(refused.seat),
            operation_for(encounter.system, refused.call),
        )

        def let_through(action: AnyContext) -> None:
            operation(action)
            text = f"The rules are waived for {seat.name}'s {refused.call.path}."
            audience = action.audience(action.commanded) if action.commanded else None
            action.events.insert(0, Event(text=text, style="ruling", audience=audience))

        try:
            encounter.apply(seat, let_through, f"{refused.call} (waived)", waived=True)
        except Refusal as refusal:
            # A GM who plays a side is not told why, since the reason may name another's secret.
            why = f" {refusal}" if context.viewer.all_seeing else ""
            raise Illegal(f"That command cannot be done even with a waiver.{why}") from refusal
        encounter.seating.refused, encounter.seating.passed = None, []
