"""The renderer's caches. What they hold is shared, so never draw on it."""

from PIL import Image

from rules.caching import MEGABYTE, Cache, weight

IMAGE_BYTES = 800


@weight.register
def _of_image(image: Image.Image) -> int:
    return IMAGE_BYTES + image.width * image.height * (1 if image.mode in ("L", "P") else 4)


# Two caches, so that one huge board cannot evict every small sprite.
SPRITES = Cache(35 * MEGABYTE)
LAYERS = Cache(95 * MEGABYTE)
