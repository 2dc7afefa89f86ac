"""A state as compressed JSON. A large set of walls is kept apart, once, under its hash."""

import hashlib
import json
import zlib
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import TypeAdapter

from bot.store.upgrades import FORMAT, upgraded
from rules.caching import MEGABYTE, Cache
from rules.geometry.walls import DOOR_KINDS, Wall
from rules.refusals import Unreadable
from rules.state.position import AnyState
from rules.systems import SYSTEM_IDS, system_named

WALLS_KEPT_INLINE = 100
WALL_SETS = Cache(16 * MEGABYTE, least=2)
WALLS = TypeAdapter(tuple[Wall, ...])


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def pack(state: AnyState) -> tuple[bytes, dict[str, bytes]]:
    """The snapshot, and the blobs that it refers to."""
    walls = state.board.walls
    fixed = tuple(wall for wall in walls if wall.kind not in DOOR_KINDS)
    blobs, door_places = {}, []
    if len(fixed) > WALLS_KEPT_INLINE:
        blobs = dict([_pack_walls(fixed)])
        door_places = [place for place, wall in enumerate(walls) if wall.kind in DOOR_KINDS]
        doors = tuple(walls[place] for place in door_places)
        state = state.model_copy(update={"board": state.board.rearranged(walls=doors)})
    written = (
        f'{{"walls":{json.dumps(next(iter(blobs), None))},"door_places":{door_places},'
        f'"state":{state.model_dump_json()}}}'
    )
    return zlib.compress(written.encode(), 3), blobs


def state_bytes(state: AnyState) -> int:
    """Its size as JSON, without the walls, which have a limit of their own."""
    return len(state.model_dump_json(exclude={"board": {"walls"}}).encode())


def unpack(snapshot: bytes, blob: Callable[[str], bytes]) -> AnyState:
    saved = json.loads(zlib.decompress(snapshot))
    state = read_state(saved["state"])
    if saved["walls"]:
        walls = list(_unpack_walls(blob(saved["walls"])))
        for place, door in zip(saved["door_places"], state.board.walls, strict=True):
            walls.insert(place, door)
        state.board = state.board.rearranged(walls=tuple(walls))
    return state


def read_state(saved: Mapping[str, Any]) -> AnyState:
    saved = upgraded(saved)
    if saved.get("format") != FORMAT or saved.get("system") not in SYSTEM_IDS:
        raise Unreadable("This encounter was saved by a newer Gridmarshal. Upgrade to open it.")
    state: AnyState = system_named(saved["system"]).state_type.model_validate(saved)
    return state


@WALL_SETS.keep
def _pack_walls(walls: tuple[Wall, ...]) -> tuple[str, bytes]:
    written = WALLS.dump_json(walls)
    return content_hash(written), zlib.compress(written)


@WALL_SETS.keep
def _unpack_walls(data: bytes) -> tuple[Wall, ...]:
    return WALLS.validate_json(zlib.decompress(data))
