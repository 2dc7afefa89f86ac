from PIL import Image

from renderers.paint.cache import weight


def test_cache_weight_counts_the_pixels_of_nested_images():
    layer = [(Image.new("RGBA", (100, 100)), (0, 0)), (Image.new("L", (100, 100)), (0, 0))]
    assert 50_000 < weight(layer) < 55_000
