"""Pictures as bytes: a palette PNG for drawn maps, and JPEG for those over art."""

import io

from PIL import Image

from renderers.paint import theme

PLAIN_BYTES = 200_000
ART_BYTES = 700_000
SAMPLE_PIXELS = 16_000
LARGE_PIXELS = 2_000_000
# Sampling can miss thin borders and small text, so their colours are always in the palette.
RESERVED_COLOURS = (
    *(theme.PAGE, theme.INK, theme.WHITE, theme.GOLD, theme.MUTED, theme.BRIGHT),
    *theme.HEALTH_COLOURS,
    *(side.light for side in theme.SIDE_STYLES),
)


def as_png(image: Image.Image) -> bytes:
    """Tries fast compression, then stronger, then fewer colours, until the PNG is small enough."""
    indexed = with_palette(image)
    data = _saved(
        indexed, "PNG", compress_level=1 if image.height * image.width < LARGE_PIXELS else 2
    )
    if len(data) >= PLAIN_BYTES:
        data = _saved(indexed, "PNG", compress_level=7)
    if len(data) >= PLAIN_BYTES:
        data = _saved(with_palette(image, 96), "PNG", compress_level=9)
    return data


def as_jpeg(image: Image.Image) -> bytes:
    """Lowers quality until the JPEG fits."""
    for quality in (88, 75, 60, 40, 25):
        data = _saved(image, "JPEG", quality=quality)
        if len(data) < ART_BYTES:
            break
    return data


def with_palette(image: Image.Image, colours: int = 256) -> Image.Image:
    """Choosing colours from a sample is several times faster than from every pixel."""
    step = max(1, round((image.width * image.height / SAMPLE_PIXELS) ** 0.5))
    size = max(1, image.width // step - 1), max(1, image.height // step - 1)
    # Skew the sample slightly, or it could miss all of the evenly spaced grid lines.
    skew = step, step / size[1], 0, step / size[0], step, 0
    sample = image.transform(size, Image.Transform.AFFINE, skew)
    # Keep the commonest colours exact: the octree's averages would vary from map to map.
    counted = sorted(sample.getcolors(size[0] * size[1]) or [], reverse=True)[: colours // 3]
    exact = [*RESERVED_COLOURS, *(colour for _, colour in counted if isinstance(colour, tuple))]
    blends = sample.quantize(colours - len(exact), Image.Quantize.FASTOCTREE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for colour in exact for level in colour] + blends)
    return image.quantize(palette=palette, dither=Image.Dither.NONE)


def _saved(image: Image.Image, kind: str, **options: int) -> bytes:
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()
