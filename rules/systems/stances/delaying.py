"""Delay: putting off a turn, to take it just before a foe's."""

from collections.abc import Sequence

from rules.refusals import Illegal
from rules.systems.stances.deed import Deed, foes_named
from rules.systems.stances.scene import Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import CuttingIn, Effect, Fight, Intent


class Delay(Deed):
    """Its target, if it has one, is the only foe that is waited for."""

    id = "delay"
    overt = False

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        if piece.secret or piece.name not in scene.state.active:
            raise Illegal(f"{piece.name} has no turn in the open to put off.")
        if any(foe.secret for foe in foes_named(scene, piece, intent)):
            raise Illegal("Only a foe who is in the open can be waited for.")
        if not piece.ap:
            raise Illegal(f"{piece.name} has no AP to wait with. `end` the turn.")
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        state = play.state
        foes = intent.targets or [foe.name for foe in Scene(state).foes(piece)]
        # When the foes have had their turns, the wait is for those of the next round.
        until = state.round + all(name in state.done for name in foes)
        awaited = next(iter(intent.targets), None)
        state.impose(
            Effect(
                kind="delaying",
                piece=piece.name,
                other=awaited,
                until=until,
                until_turn_of=piece.name,
            )
        )
        piece.spent.put_off = True
        state.active.remove(piece.name)
        state.done.append(piece.name)
        play.say(f"{piece.name} waits for {awaited or 'a foe'} to act.", piece)


def _waiting(play: Fight) -> list[tuple[Combatant, str | None]]:
    state = play.state
    waits = [effect for effect in state.effects if effect.kind == "delaying"]
    return [(hero, wait.other) for wait in waits for hero in state.standing((wait.piece,))]


def offer_to_cut_in(play: Fight, block: Sequence[Combatant]) -> None:
    state = play.state
    coming = [piece for piece in block if piece.name not in state.awaited]
    waiting = _waiting(play)
    if waiting:
        state.awaited += [piece.name for piece in coming]
    for hero, awaited in reversed(waiting):
        foes = [p.name for p in coming if p.side != hero.side and awaited in (None, p.name)]
        if foes and not hero.secret:
            prompt = f"{foes[0]} is about to act. Cut in first, with {hero.ap} AP?"
            question = play.ask(hero, "delay", prompt)
            state.frames.append(CuttingIn(piece=hero.name, other=foes[0], question=question))


def charge_for_waiting(play: Fight, acted: Combatant) -> None:
    for hero, _ in _waiting(play) if not acted.secret else ():
        hero.ap = max(0, hero.ap - 1)
        if not hero.ap:
            play.state.lift("delaying", hero)
            play.say(f"{hero.name} has waited their AP away.", hero, style="note")
