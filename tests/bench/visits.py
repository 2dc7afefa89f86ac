"""Counts the visits that rounds cost, when people type what the autoplayer would choose."""

import tempfile
from collections import defaultdict
from contextlib import closing, contextmanager
from hashlib import sha256

from bot.scheduling.waits import waits
from bot.store.schema import encounters
from rules.systems import autoplayer_for
from tests.bot.desk import Desk

MOST_COMMANDS = 400


def start(desk, scenario, seed, *setup):
    desk.start(scenario, begin=False)
    with desk.service.store.database.writing() as connection:
        connection.execute(encounters.update().values(seed=sha256(b"%d" % seed).hexdigest()))
    for line in (*setup, "encounter begin"):
        desk.do(line)


def visits_by_round(desk, rounds):
    """For each round, who had to come and play, in order. Each stays while they are awaited."""
    visits = defaultdict(list)
    for _ in range(MOST_COMMANDS):
        encounter = desk.service.context(desk.request("gm", "")).encounter
        state, awaited = encounter.state, waits(encounter)
        if state.round > rounds or state.outcome:
            return list(visits.values())
        if not awaited:
            # The bot has more to play than fitted in one request.
            desk.wait("1m")
            continue
        so_far = visits[state.round]
        wait = next((w for w in awaited if [w.seat or "gm"] == so_far[-1:]), awaited[0])
        if [wait.seat or "gm"] != so_far[-1:]:
            so_far.append(wait.seat or "gm")
        desk.do(_command(encounter, wait), seat=so_far[-1])
    raise AssertionError("The rounds do not end.")


def _command(encounter, wait):
    if wait.question:
        return f'react "{wait.question.default}" piece:"{wait.question.piece}"'
    choice = autoplayer_for(encounter.system).next_choice(encounter.state, wait.pieces)
    return choice.call if choice else "end"


@contextmanager
def started(scenario, seed, *setup):
    with tempfile.TemporaryDirectory() as folder, closing(Desk(f"sqlite:///{folder}/db")) as desk:
        start(desk, scenario, seed, *setup)
        yield desk
