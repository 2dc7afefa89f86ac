"""A small table for rule tests: set up a board, type commands, and read what a player sees."""

import tomllib

import pytest

from rules.actions.dispatch import actions_of, legal_suggestions, operation_for
from rules.dice.source import SeededDice
from rules.engine.execute import execute, rehearse
from rules.engine.views import view_of
from rules.refusals import Refusal
from rules.scenario.loading import load_scenario
from rules.state.seats import ALL_SEEING, PUBLIC, Seat
from rules.systems import system_named
from rules.visibility.redaction import known_to_seat
from tests.plays import read_script

GM = Seat("gm", "GM", gm=True)


def piece(name, side, at=None, **fields):
    return {"name": name, "side": side, **({"at": at} if at else {}), **fields}


class Game:
    """A line is the GM's unless it starts with a seat, as in `@alice move D4`."""

    def __init__(self, system, *pieces, begin=True, dice=(), seed="seed", **tables):
        self.system = system_named(system)
        self.state = load_scenario(self.system, {"pieces": list(pieces), **tables}, seated=True)
        self.seed, self.counter = seed, 0
        self.events = []
        if begin:
            self.do("encounter begin", *dice)

    @classmethod
    def from_toml(cls, text, **more):
        tables = tomllib.loads(text)
        return cls(tables.pop("system"), *tables.pop("pieces"), **tables, **more)

    def _read(self, line):
        seat = GM
        if line.startswith("@"):
            name, line = line[1:].split(" ", 1)
            seat = Seat(name, name)
        return seat, operation_for(self.system, actions_of(self.system).read(line))

    def do(self, line, *faces, waived=False):
        """Returns what the channel is told. Every face given must be used."""
        seat, operation = self._read(line)
        dice = SeededDice(self.seed, self.counter, faces)
        people = {name: name for name in ("alice", "bob", "carol")}
        play = execute(self.system, self.state, seat, operation, dice, people=people, waived=waived)
        assert not dice.queued, f"{line!r} left dice unused: {dice.queued}"
        # Through JSON, as the database does, so that every test also proves that it saves.
        self.state = self.system.state_type.model_validate_json(play.state.model_dump_json())
        assert self.state == play.state
        self.counter, self.events = dice.counter, play.events
        return self.told()

    def play(self, script):
        """Plays a script from `tests/plays`, checking what it says the channel is told."""
        for line, faces, expected in read_script(script):
            told = self.do(line, *faces)
            for words in expected:
                assert words in told, f"after {line!r}"

    def told(self, viewer=PUBLIC):
        heard = (event for event in self.events if viewer.hears(event.audience))
        return "\n".join(" ".join(filter(None, (e.text, e.roll, e.against))) for e in heard)

    def refused(self, line):
        """Returns the refusal, having checked that it changed nothing."""
        before = self.state.model_dump_json()
        with pytest.raises(Refusal) as refusal:
            self.do(line)
        assert self.state.model_dump_json() == before
        return str(refusal.value)

    def known(self, seat=GM):
        return known_to_seat(self.system, self.state, seat)

    def preview(self, line):
        seat, operation = self._read(line)
        return rehearse(self.system, self.known(seat), seat, operation).forecast

    def suggestions(self, name):
        return list(legal_suggestions(self.system, self.known(), GM, name))

    def view(self, viewer=ALL_SEEING):
        return view_of(self.system, self.state, viewer)

    def __getitem__(self, name):
        """The piece's token, with its `at`, `conditions` and `stats`."""
        return {token.name: token for token in self.view().tokens}[name]

    @property
    def active(self):
        return list(self.view().active)

    @property
    def waiting(self):
        return [(waiting.piece, waiting.kind) for waiting in self.view().waiting]

    @property
    def facts(self):
        return self.view().overlay.facts
