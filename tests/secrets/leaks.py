"""Plays the arena on both tables, and finds everything that lets the player tell them apart."""

import json
from collections import Counter
from typing import NamedTuple

from renderers.describe import describe
from renderers.picture import draw_map
from tests.secrets import arena, probes
from tests.secrets.arena import PLAYER
from tests.secrets.twins import FACES, difference, posted, received

LOOKS = (
    "status",
    "status Hero",
    "status Orc",
    "panel",
    "log last:30",
    "map",
    "map private",
    "map reach:Hero",
    "help options",
)
# These leave nothing to undo.
LOOKING = ("status", "map", "measure", "panel")


class Leak(NamedTuple):
    where: str
    typed: str
    detail: str

    def __str__(self):
        return f"{self.where}: `{self.typed}` {self.detail}"


class Search:
    """`ran` counts the probes by way, by aim and by command, each with its outcome.

    An outcome is `refused`, `accepted`, or `revealing` if it brought a secret out fairly.
    """

    def __init__(self, twins, system, fog, grid=None):
        self.twins, self.fog, self.ran = twins, fog, Counter()
        self.secrets = arena.set_up(twins, system, fog, grid)

    def leaks(self):
        """They are yielded as they are found, so a caller can stop at the first."""
        yield from self.leaks_by_looking()
        yield from self._leaks_by_probing()

    def leaks_by_looking(self):
        """Begins the fight. The player then only looks."""
        twins = self.twins
        yield from self._looks("setup", ("status", "map", "log last:30"))
        begun = arena.begin(twins)
        yield from _compare("posts", "encounter begin", *map(posted, twins.desks, begun))
        assert all(twins.secret[secret.name].hidden for secret in self.secrets)
        yield from self._looks("look", LOOKS)
        views = [desk.view(PLAYER) for desk in twins.desks]
        yield from _compare("picture", "map", *((describe(v), draw_map(v).data) for v in views))
        yield from self._autocomplete()
        yield from self._export("export")

    def _leaks_by_probing(self):
        twins, plain = self.twins, self.twins.plain
        twins.keep()
        # The game without fog probes for the hidden pieces, so one with fog keeps to the fogged.
        thorough = probes.SOAK or self.fog == "off"
        sought = self.secrets if thorough else [arena.LURKER]
        labels = {token.name: token.label for token in twins.secret.view().tokens}
        yield from self._probe(probes.by_cell(plain, sought))
        yield from self._probe(probes.by_name(plain, sought, labels, thorough=thorough))
        yield from self._probe(probes.at_the_door())
        if thorough:
            arena.close_in(twins)
            twins.keep()
            yield from self._looks("look in melee", LOOKS)
            yield from self._probe(probes.at_the_visible(plain))

    def leaks_by_cell(self):
        """Only the probes that depend on the kind of grid."""
        arena.begin(self.twins)
        self.twins.keep()
        yield from self._probe(probes.by_cell(self.twins.plain, self.secrets))

    def leaks_after_the_end(self):
        arena.begin(self.twins)
        for desk in self.twins.desks:
            arena.end(desk)
        looks = ("status", "map", "log last:30", "encounter replay")
        yield from self._looks("look after the end", looks)
        yield from self._export("export after the end")

    def _looks(self, where, lines):
        for line in lines:
            sent = [received(desk, desk.send(line, seat=PLAYER)) for desk in self.twins.desks]
            yield from _compare(where, line, *sent)

    def _autocomplete(self):
        for command in probes.player_commands(self.twins.plain):
            for parameter in command.parameters():
                option = parameter.name
                for typed in self._beginnings(command.path, option):
                    offered = [
                        probes.completions(desk, command.path, option, {option: typed})
                        for desk in self.twins.desks
                    ]
                    self.ran["autocomplete", "accepted"] += bool(offered[0])
                    line = f"{command.path} {option}:{typed}"
                    yield from _compare("autocomplete", line, *offered)

    def _beginnings(self, path, option):
        if option in ("command", "fallback"):
            return ["attack ", "move "]
        if probes.SOAK or (path, option) in (("move", "to"), ("attack", "target")):
            return ["", *(text for secret in self.secrets for text in (secret.name[0], secret.at))]
        return [""]

    def _export(self, where):
        files = [desk.do("encounter export", seat=PLAYER).reply.files for desk in self.twins.desks]
        saves = [json.loads(each["encounter.json"]) for each in files]
        yield from _compare(where, "encounter export", *(saves if saves[0] != saves[1] else files))

    def _probe(self, planned):
        for probe in planned:
            (plain, _), (secret, told) = played = [_play(d, probe) for d in self.twins.desks]
            refusals = [sent[0]["reply"].error for sent, _ in played]
            outcome = "refused" if any(refusals) else "accepted"
            if detail := difference(plain, secret):
                if probe.way != "real" or any(refusals):
                    yield Leak(probe.way, probe.line, detail)
                elif fault := self._unfair(probe, told):
                    yield Leak(probe.way, probe.line, f"{fault}: {detail}")
                else:
                    outcome = "revealing"
            elif outcome == "accepted" and probe.way == "real" and probe.call.path not in LOOKING:
                undone = [received(d, d.send("undo", seat=probe.seat)) for d in self.twins.desks]
                yield from _compare("undo", probe.line, *undone)
            self.ran.update((kind, outcome) for kind in (probe.way, probe.aim, probe.call.path))
            if not all(refusals) and probe.way != "preview":
                self.twins.restore()

    def _unfair(self, probe, told):
        """Why a command that was carried out had no right to differ, if it had none."""
        twins = self.twins
        name = probe.call.options.get("piece", "Hero")
        after = [desk.state.pieces[name] for desk in twins.desks]
        view = twins.secret.view(PLAYER)
        undone = not twins.secret.send("undo", seat=probe.seat).reply.error
        twins.restore()
        public = {token.name for token in view.tokens if not token.hidden}
        revealed = any(s.name in public and f"{s.name} is revealed" in told for s in self.secrets)
        if not (revealed or view.fog < twins.secret.view(PLAYER).fog):
            return "nothing was revealed"
        if undone:
            return "it can be undone"
        before = twins.secret.state.pieces[name]
        plain_cost, secret_cost = (_changed(before, piece) for piece in after)
        return "it cost nothing" if plain_cost and not secret_cost else None


def _play(desk, probe):
    """What the player receives, with every question answered; and what the channel is told."""
    heard = desk.send(probe.line, *FACES, seat=probe.seat)
    sent, told = [received(desk, heard)], heard.channel
    if probe.way == "real" and not heard.reply.error:
        while (view := desk.view(PLAYER)).waiting:
            question = desk.state.waiting[0]
            heard = desk.do(f'react "{question.default}" piece:"{question.piece}"', *FACES)
            sent.append(posted(desk, heard))
            told += heard.channel
        sent.append(view)
    return sent, told


def _changed(before, after):
    """The fields of a piece that a command changed, apart from its place."""
    return {name for name, value in after if value != getattr(before, name)} - {"at"}


def _compare(where, typed, plain, secret):
    if detail := difference(plain, secret):
        yield Leak(where, typed, detail)
