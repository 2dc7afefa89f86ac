"""Thread-safe caches bounded in bytes. What they hold is shared, so never draw on it."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import ParamSpec, TypeVar, cast

from PIL import Image

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")
MEGABYTE = 1 << 20
ENTRY_BYTES = 800
ITEM_BYTES = 100


def weight(value: object) -> int:
    """Roughly the bytes that a key or a value keeps alive."""
    if isinstance(value, Image.Image):
        return ENTRY_BYTES + value.width * value.height * (1 if value.mode in ("L", "P") else 4)
    if isinstance(value, tuple | list):
        return 56 + sum(map(weight, value))
    if isinstance(value, frozenset):
        return ITEM_BYTES * len(value)
    return 32 + (len(value) if isinstance(value, str | bytes) else 0)


class Cache:
    """Drops the least recently used entries to stay within its capacity."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.used = 0
        self._entries: OrderedDict[Hashable, tuple[object, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                return cast(Value, entry[0])
        # Made outside the lock: a slow board must not hold up other threads' maps.
        value = make()
        size = ENTRY_BYTES + weight(key) + weight(value)
        with self._lock:
            if size <= self.capacity and key not in self._entries:
                self._entries[key] = value, size
                self.used += size
                while self.used > self.capacity:
                    self.used -= self._entries.popitem(last=False)[1][1]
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


# Apart, so that one huge board cannot push out every small sprite.
SPRITES = Cache(35 * MEGABYTE)
LAYERS = Cache(95 * MEGABYTE)
