"""Maps, whole moves and autocomplete, against the time that Pillow takes to write a JPEG."""

import io
import random
from collections.abc import Iterator
from statistics import median, quantiles
from typing import NamedTuple

from bot.table.messages import Post
from renderers.paint.encoding import ART_BYTES, PLAIN_BYTES
from renderers.picture import compose_map, draw_map
from rules.commands.command import Call
from rules.view.model import Focus
from tests.bench.figures import Figure, timed, times
from tests.bench.scenes import as_toml, load_tomb, new_desk, scenario, tomb_file
from tests.bench.walks import exploring, wandering

MOVES = 120
PLAIN_LIMIT, ART_LIMIT, MOVE_LIMIT, AUTOCOMPLETE_LIMIT = 2, 2.5, 4, 1
# For the 90th percentile of whole moves. The other limits are for medians.
SLOW_MOVE_LIMIT = 6
PLAIN_SCENES = {
    "26x14, 12 pieces": (scenario("d20", 26, 14, 12), False),
    "40x40, 50 pieces, whole": (scenario("d20", 40, 40, 50), True),
    "26x14 hexes": (scenario("d20", 26, 14, 12, grid="hex"), False),
    "26x14 gridless": (scenario("d20", 26, 14, 12, grid="gridless"), False),
}


class Sample(NamedTuple):
    """One move's seconds, and its picture's bytes."""

    baseline: float
    picture: float
    move: float
    autocomplete: float
    size: int
    uncovered: bool


def run() -> Iterator[Figure]:
    for name, (tables, whole) in PLAIN_SCENES.items():
        with new_desk() as desk:
            desk.start(as_toml(tables), *_initiative(len(tables["pieces"])))
            yield from _figures(name, _play(desk, wandering(desk), whole), PLAIN_LIMIT, PLAIN_BYTES)
    if tomb_file():
        with new_desk() as desk:
            load_tomb(desk)
            desk.do("encounter begin", *_initiative(len(desk.state.pieces)))
            samples = _play(desk, exploring(desk), whole=False)
        uncovering = [sample for sample in samples if sample.uncovered]
        yield from _figures("Tomb with fog", samples, ART_LIMIT, ART_BYTES)
        name = f"Tomb, the {len(uncovering)} moves that uncover fog"
        yield _ratio(f"{name}: map", uncovering, "picture", ART_LIMIT)
        yield from _whole_moves(name, uncovering)


def _initiative(pieces):
    return random.Random(0).choices(range(1, 21), k=pieces)


def _play(desk, moves, whole):
    """The map from before each move has been drawn, as the channel's last post. No more is warm."""
    samples = []
    while len(samples) < MOVES:
        seat, place = next(moves)
        last = Post(lines=(), encounter=desk.record.id, sequence=desk.record.head)
        draw_map(
            desk.service.view_in(last), Focus(whole=whole), desk.service.art_of(last.encounter)
        )
        if sample := _move(desk, seat, place, whole):
            samples.append(sample)
    return samples


def _move(desk, seat, place, whole):
    """As the bot does it: suggestions, the command, then its post out of the outbox."""
    table, fog = desk.service, desk.state.explored
    typing = [Call(path="move", options={"to": typed}) for typed in ("", place[0])]
    autocomplete = max(timed(table.suggest, desk.request(seat, call), "to")[0] for call in typing)
    command, heard = timed(lambda: desk.send(Call(path="move", options={"to": place}), seat=seat))
    if heard.reply.error or not heard.posts:
        return None
    post = heard.posts[-1]
    focus, art = Focus(whole=True) if whole else post.focus, table.art_of(post.encounter)
    viewing, view = timed(table.view_in, post)
    drawing, picture = timed(draw_map, view, focus, art)
    baseline, _ = timed(_as_jpeg, compose_map(view, focus, art))
    move, uncovered = command + viewing + drawing, desk.state.explored != fog
    return Sample(baseline, drawing, move, autocomplete, len(picture.data), uncovered)


def _as_jpeg(image):
    image.save(io.BytesIO(), "JPEG", quality=90, subsampling=0)


def _figures(name, samples, map_limit, most_bytes):
    yield _ratio(f"{name}: map", samples, "picture", map_limit)
    yield from _whole_moves(name, samples)
    yield _ratio(f"{name}: autocomplete", samples, "autocomplete", AUTOCOMPLETE_LIMIT)
    largest = max(sample.size for sample in samples)
    yield Figure(f"{name}: largest picture", round(largest / 1000), most_bytes / 1000, "kB")


def _whole_moves(name, samples):
    yield _ratio(f"{name}: whole /move", samples, "move", MOVE_LIMIT)
    yield _ratio(f"{name}: the same, 90th percentile", samples, "move", SLOW_MOVE_LIMIT, _slow)


def _slow(ratios):
    return quantiles(ratios, n=10, method="inclusive")[-1]


def _ratio(what, samples, part, limit, summary=median):
    ratios = [getattr(sample, part) / sample.baseline for sample in samples]
    baseline = times(median(sample.baseline for sample in samples), "for the JPEG")
    return Figure(what, summary(ratios), limit, baseline)
