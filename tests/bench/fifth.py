"""A whole fifth edition move, and a Fireball on ten creatures, against writing the JPEG."""

import io
from collections.abc import Iterator
from itertools import cycle
from statistics import median

from bot.table.messages import Post
from renderers.picture import compose_map, draw_map
from rules.view.model import Focus
from tests.bench.figures import Figure, timed, times
from tests.bench.scenes import as_toml, new_desk

SAMPLES, LIMIT = 30, 5
WIZARD = {"name": "Mirel", "at": "C7", "owner": "alice", "level": 5, "initiative": 30}
SPELLS = {"spells": "Fire Bolt, Shield, Misty Step, Fireball", "slots": [4, 3, 2]}
PLACES = ("N5", "P5", "R5", "M7", "O7", "Q7", "S7", "N9", "P9", "R9")
FOES = cycle(("Goblin Warrior", "Bandit Captain", "Mage", "Wight", "Hobgoblin Captain"))


def run() -> Iterator[Figure]:
    foes = [
        {"name": f"Foe{number}", "at": at, "monster": next(FOES), "hp": 9999}
        for number, at in enumerate(PLACES, 1)
    ]
    board = {"size": "26x14", "walls": ["H1-H4"], "terrain": [{"kind": "cover", "cells": "J9:K10"}]}
    with new_desk() as desk:
        desk.start(as_toml({"system": "5e", "map": board, "pieces": [WIZARD | SPELLS, *foes]}))
        desk.do("orders never")
        moves = cycle(("move H9", "move C7", "move F12", "move B8"))
        yield _figure(desk, "5e: whole /move", moves)
        yield _figure(desk, "5e: Fireball on ten creatures", cycle(["5e cast Fireball P7"]))


def _figure(desk, what, lines):
    ratios, baselines = [], []
    for _ in range(SAMPLES):
        desk.do("gm set Mirel slots 4,3,2")
        desk.do("gm turn Mirel")
        last = Post(lines=(), encounter=desk.record.id, sequence=desk.record.head)
        draw_map(desk.service.view_in(last), Focus(), None)
        command, heard = timed(lambda: desk.do(next(lines), seat="alice"))
        assert "Fireball" not in what or heard.channel.count("fire damage") == len(PLACES)
        post = heard.posts[-1]
        viewing, view = timed(desk.service.view_in, post)
        drawing, _ = timed(draw_map, view, post.focus, None)
        baselines.append(timed(_as_jpeg, compose_map(view, post.focus, None))[0])
        ratios.append((command + viewing + drawing) / baselines[-1])
    return Figure(what, median(ratios), LIMIT, times(median(baselines), "for the JPEG"))


def _as_jpeg(image):
    image.save(io.BytesIO(), "JPEG", quality=90, subsampling=0)
