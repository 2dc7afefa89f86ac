"""Thread-safe caches bounded in bytes, for values that can be large. What they hold is shared."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import singledispatch, wraps
from threading import Lock
from typing import ParamSpec, TypeVar, cast

import shapely

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")
MEGABYTE = 1 << 20
ENTRY_BYTES = 400
SAMPLE = 4
# These live in GEOS, where Python cannot see them. They allow for a prepared shape's index.
PART_BYTES, COORDINATE_BYTES = 250, 100


@singledispatch
def weight(value: object) -> int:
    """Roughly the bytes that a value keeps alive. A class may give its own, as `weight`."""
    return getattr(value, "weight", 0) or sys.getsizeof(value)


@weight.register(tuple)
@weight.register(list)
def _of_sequence(items: Sequence[object]) -> int:
    # A long run of tuples is points, cells or walls, and a few speak for the rest.
    alike = len(items) > 2 * SAMPLE and isinstance(items[0], tuple)
    step = len(items) // SAMPLE if alike else 1
    return sys.getsizeof(items) + step * sum(map(weight, items[::step]))


@weight.register(frozenset)
@weight.register(dict)
def _of_table(keys: Collection[object]) -> int:
    return sys.getsizeof(keys) + len(keys) * sys.getsizeof(next(iter(keys), None))


@weight.register
def _of_shape(shape: shapely.Geometry) -> int:
    parts, coordinates = shapely.get_num_geometries(shape), shapely.get_num_coordinates(shape)
    return int(parts) * PART_BYTES + int(coordinates) * COORDINATE_BYTES


class _Key:
    """Hashed once, since a key can hold thousands of walls."""

    __slots__ = ("_hash", "parts")

    def __init__(self, parts: Hashable) -> None:
        self.parts, self._hash = parts, hash(parts)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self.parts == other.parts


class Cache:
    """Drops the least recently used entries to stay within its capacity.

    The `least` newest stay whatever they weigh, for values that one command needs many times.
    """

    def __init__(self, capacity: int, *, least: int = 0) -> None:
        self.capacity = capacity
        self.used = 0
        self._least = least
        self._entries: OrderedDict[_Key, tuple[_Key, object, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        hashed = _Key(key)
        with self._lock:
            if entry := self._entries.get(hashed):
                self._entries.move_to_end(entry[0])
                return cast(Value, entry[1])
        # Made outside the lock: a slow board must not hold up other threads.
        value = make()
        size = ENTRY_BYTES + weight(key) + weight(value)
        with self._lock:
            if (size <= self.capacity or self._least) and hashed not in self._entries:
                self._entries[hashed] = hashed, value, size
                self.used += size
                while self.used > self.capacity and len(self._entries) > self._least:
                    self.used -= self._entries.popitem(last=False)[1][2]
        return value

    def keep(self, function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        """Decorates a pure function whose arguments are hashable values."""

        @wraps(function)
        def kept(*args: Arguments.args, **named: Arguments.kwargs) -> Value:
            return self.get((function, args, *named.items()), lambda: function(*args, **named))

        return kept

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.used = 0
