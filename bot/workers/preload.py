"""Imported by the fork server, so that each worker starts with all of this loaded and shared."""

import gc

from PIL import Image

from bot.commands.registry import declarations

declarations()
Image.init()
# The collector writes to each object that it scans, which would copy its page into every worker.
gc.freeze()
