"""Files that hold several Foundry scenes: a `.db` pack, a JSON list, or an adventure."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from bot.importers.limits import check_size, check_values
from bot.importers.maps.parsed_map import choose, numbered
from bot.importers.text import read_json
from rules.refusals import Ambiguous, Unreadable
from rules.scenario.loading import within
from rules.words import counted, one_line

MOST_LINES = MOST_SCENES = 10_000
# The most characters of scene names in a refusal, which has to fit in one message.
LONGEST_LIST = 1500
# The Compendium Folders module stores each folder as an empty scene with this name.
FOLDER = "#[CF_tempEntity]"
Document = dict[str, Any]


class PackedScene(NamedTuple):
    """`load` parses the scene again, so that a big pack is never held whole in memory."""

    name: str
    load: Callable[[], Document]


def is_pack(data: bytes) -> bool:
    """Whether there is a whole JSON object on the first line, and another after it."""
    opening = re.match(rb"(\xef\xbb\xbf)?\s*\{", data)
    end = data.find(b"\n", opening.end()) if opening else -1
    closes = end > 0 and data[max(0, end - 20) : end].rstrip().endswith(b"}")
    return closes and re.compile(rb"\s*\{").match(data, end) is not None


def scenes_in_pack(data: bytes) -> list[PackedScene]:
    """A pack is a log: a later line with the same `_id` replaces or deletes an earlier one."""
    check_size(len(data))
    if data.count(b"\n") > MOST_LINES:
        raise Unreadable(f"That pack has over {MOST_LINES:,} lines. Export one scene from it.")
    latest: dict[str, list[PackedScene]] = {}
    start = 0
    for number, line in enumerate(io.BytesIO(data), 1):
        span, start = slice(start, start + len(line)), start + len(line)
        if not line.strip():
            continue
        with within(f"Line {number}"):
            document = read_json(line)
        if isinstance(document, dict):
            latest[str(document.get("_id", number))] = [
                PackedScene(_name(scene), partial(_reloaded, data, span, index))
                for index, scene in enumerate(_scenes([document]))
            ]
    return [scene for scenes in latest.values() for scene in scenes]


def scenes_in_json(values: Any) -> list[PackedScene]:
    documents = values if isinstance(values, list) else [values]
    return [PackedScene(_name(scene), scene.copy) for scene in _scenes(documents)]


def choose_scene(scenes: Sequence[PackedScene], wanted: str | None) -> PackedScene:
    if len(scenes) > MOST_SCENES:
        raise Unreadable(f"That file has over {MOST_SCENES:,} scenes. Export one scene from it.")
    names = [scene.name for scene in scenes]
    if wanted:
        return scenes[choose(wanted, names, "scene")]
    if len(scenes) == 1:
        return scenes[0]
    choices = ", ".join(numbered(names))
    if len(choices) > LONGEST_LIST:
        choices = choices[: choices.rindex("”, ", 0, LONGEST_LIST)] + "” and more"
    raise Ambiguous(
        f"That file has {counted(len(scenes), 'scene')}. Send it again with `scene:` and a number "
        f"or part of a name: {choices}."
    )


def _scenes(documents: Iterable[Any]) -> Iterator[Document]:
    for document in documents:
        inner = document.get("scenes") if isinstance(document, dict) else None
        for scene in inner if isinstance(inner, list) else [document]:
            is_scene = isinstance(scene, dict) and scene.keys() & {"grid", "walls"}
            if is_scene and scene.get("name") != FOLDER:
                yield scene


def _reloaded(data: bytes, span: slice, index: int) -> Document:
    return list(_scenes([read_json(data[span])]))[index]


def _name(scene: Document) -> str:
    name = str(scene.get("name") or "")
    check_values(name, ("A scene's name",))
    return one_line(name) or "Unnamed"
