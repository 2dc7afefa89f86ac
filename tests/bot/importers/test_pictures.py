"""Pictures as cameras and paint programs save them."""

import struct
import zlib

import pytest
from PIL import Image

from bot.importers.pictures import read_backdrop, read_portrait
from renderers.paint.theme import FOG
from rules.refusals import Refusal
from tests.bot.importers.samples import BLUE, RED, encoded, opened, picture

pytestmark = pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")


def near(colour):
    return pytest.approx(colour, abs=30)


@pytest.mark.parametrize(
    ("form", "mode"),
    [("PNG", "P"), ("JPEG", "CMYK"), ("WEBP", "RGB"), ("WEBP", "RGBA"), ("GIF", "P")],
)
def test_art_is_stored_no_wider_than_4096_pixels(form, mode):
    backdrop = read_backdrop(picture(5000, 100, form, mode))
    stored = opened(backdrop.data)
    assert (stored.format, stored.size, backdrop.width) == ("JPEG", (4096, 82), 5000)
    assert stored.resize((4, 1), Image.Resampling.BOX).getpixel((0, 0)) == near(RED)


def test_the_strips_in_which_art_is_scaled_leave_no_seams():
    ramp = Image.linear_gradient("L").resize((16, 9000))
    column = opened(read_backdrop(encoded(ramp)).data).convert("L")
    assert all(abs(column.getpixel((2, y)) - y / 16) < 3 for y in range(4096))


@pytest.mark.parametrize("form", ["JPEG", "WEBP", "PNG"])
def test_a_photograph_is_turned_the_right_way_up(form):
    exif = Image.Exif()
    exif[0x0112] = 6
    backdrop = read_backdrop(picture(form=form, exif=exif))
    assert (backdrop.width, backdrop.height) == (80, 120)
    assert opened(backdrop.data).getpixel((40, 110)) == near(BLUE)


def test_transparency_is_dark_on_a_map_and_kept_on_a_token():
    clear = encoded(Image.new("RGBA", (300, 600), (255, 255, 255, 0)))
    assert opened(read_backdrop(clear).data).getpixel((5, 5)) == near(FOG)
    token = opened(read_portrait(clear))
    assert (token.size, token.getpixel((5, 5))[3]) == ((256, 256), 0)


def test_sixteen_bit_grey_keeps_its_tone():
    grey = encoded(Image.new("I;16", (8, 8), 32768))
    assert opened(read_backdrop(grey).data).getpixel((4, 4)) == near((128, 128, 128))


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    small = picture()
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    claimed = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    with pytest.raises(Refusal, match="100 megapixels"):
        read_backdrop(claimed)


def test_too_many_bytes_are_refused():
    with pytest.raises(Refusal, match="50 MB"):
        read_portrait(bytes(51 * 2**20))
