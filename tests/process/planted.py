"""Faults planted in the test bot's workers. They stand for costly inputs that nobody has found.

A command sets one off by holding its name, as in `roll 1d20 planted-loop`.
"""

import os
import signal

from bot.store.encounters import Encounters
from bot.table.encounter import Encounter
from bot.workers import jobs

# With a piece of this name on the board, that work never ends.
UNDRAWABLE, UNPASSABLE = "Undrawable", "Unpassable"


def loop():
    while True:
        pass


def stuck():
    """One call into C, which neither handles signals nor lets other threads run."""
    sum(range(10**15))


def hog():
    held = []
    while True:
        held.append(b"x" * 2**20)


def leap():
    return b"x" * 2**33


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise ValueError


def plant():
    note, apply, commit, draw_map = (
        Encounter.note,
        Encounter.apply,
        Encounters.commit,
        jobs.draw_map,
    )

    def noting(self, seat, command, *more):
        note(self, seat, command, *more)
        for fault in (loop, stuck, hog, leap, die):
            if f"planted-{fault.__name__}" in command:
                fault()

    def applying(self, seat, operation, command, **more):
        queued = "planted-queue" in command and command.endswith("(queued)")
        if queued or (command == "pass" and UNPASSABLE in self.state.pieces):
            loop()
        return apply(self, seat, operation, command, **more)

    def committing(self, change):
        commit(self, change)
        for fault in (die, loop, fail):
            if any(f"committed-{fault.__name__}" in entry.command for entry, _ in change.entries):
                fault()

    def drawing(view, *more):
        if any(token.name == UNDRAWABLE for token in view.tokens):
            loop()
        return draw_map(view, *more)

    Encounter.note, Encounter.apply, Encounters.commit = noting, applying, committing
    jobs.draw_map = drawing
