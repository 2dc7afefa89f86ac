"""The rules' time for a turn, with ten times the pieces and with ten times the cells."""

import random
from collections.abc import Iterator
from contextlib import suppress
from statistics import mean, median

from rules.actions.dispatch import actions_of, operation_for
from rules.dice.source import SeededDice
from rules.engine.execute import execute
from rules.engine.views import view_of
from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.scenario.loading import load_scenario
from rules.state.seats import PUBLIC, Seat
from rules.systems import SYSTEM_IDS, system_named
from tests.bench.figures import Figure, timed, times
from tests.bench.scenes import scenario

LIMIT = 12
TURNS = 20
GM = Seat("gm", "GM", gm=True)
# Each is the columns, rows and pieces of a fight, then of the greater one, and their fog.
PAIRS = {
    "500 pieces against 50": ((64, 64, 50), (64, 64, 500), "off"),
    "40,000 cells against 4,000": ((80, 50, 50), (200, 200, 50), "off"),
    "the same cells under fog": ((80, 50, 50), (200, 200, 50), "sight"),
}


def run() -> Iterator[Figure]:
    for system in SYSTEM_IDS:
        for name, (*sizes, fog) in PAIRS.items():
            fights = [Fight(scenario(system, *size, fog=fog)) for size in sizes]
            turns = [[fight.turn() for fight in fights] for _ in range(TURNS)]
            # The garbage collector's pauses count against the greater fight, and never for it.
            small, large = median(pair[0] for pair in turns), mean(pair[1] for pair in turns)
            yield Figure(f"{system}: {name}", large / small, LIMIT, times(small, "a turn"))


class Fight:
    def __init__(self, tables):
        self.system, self.chance = system_named(tables["system"]), random.Random(0)
        self.state, self.dice_used = load_scenario(self.system, tables, seated=True), 0
        self._do("encounter begin")

    def turn(self):
        """The seconds for a move and for `end`, each with the channel's view of the result."""
        while True:
            name, seconds = self.chance.choice(self.state.active), None
            at = self.state.pieces[name].at
            for cell in self.chance.sample(self.state.board.tiles.within(at, 2), 5):
                with suppress(Refusal):
                    seconds = self._do(f"move {cell_name(cell)} piece:{name}")
                    break
            ending = self._do("end") if name in self.state.active else 0
            if seconds:
                return seconds + ending

    def _do(self, line):
        seconds = self._step(line)
        while self.state.waiting:
            question = self.state.waiting[0]
            self._step(f'react "{question.default}" piece:{question.piece}')
        return seconds

    def _step(self, line):
        step = operation_for(self.system, actions_of(self.system).read(line))
        dice = SeededDice("seed", self.dice_used)
        playing, play = timed(execute, self.system, self._reloaded(self.state), GM, step, dice)
        self.state, self.dice_used = play.state, dice.counter
        return playing + timed(view_of, self.system, self._reloaded(self.state), PUBLIC)[0]

    def _reloaded(self, state):
        """As it would come from the database, with none of its board's geometry worked out."""
        return self.system.state_type.model_validate_json(state.model_dump_json())
