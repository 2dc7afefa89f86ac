from PIL import Image

from renderers.paint.cache import Cache


def test_a_cache_drops_the_least_recently_used_to_stay_within_its_bytes():
    cache, made = Cache(100_000), []

    @cache.keep
    def sprite(name, side=100):
        made.append(name)
        return Image.new("RGBA", (side, side))

    for name in "abacab":
        sprite(name)
    sprite("too big to keep", 1000)
    sprite("b")
    assert made == [*"abcb", "too big to keep"]
    assert cache.used <= cache.capacity
