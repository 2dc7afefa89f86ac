from PIL import Image

from renderers.paint.cache import weight


def test_a_picture_weighs_its_pixels_wherever_it_lies_in_a_value():
    layer = [(Image.new("RGBA", (100, 100)), (0, 0)), (Image.new("L", (100, 100)), (0, 0))]
    assert 50_000 < weight(layer) < 55_000
