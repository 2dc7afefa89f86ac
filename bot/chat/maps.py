"""Getting a map from the workers, or failing that, something to say in its place."""

from functools import partial
from typing import NamedTuple

from bot.chat.message_parts import Attachment, log_failure
from bot.workers import jobs
from bot.workers.errors import Busy, DatabaseFailed, JobFailed, Stopped
from bot.workers.jobs import MapSource
from bot.workers.lane import Owner
from bot.workers.pool import Workers
from renderers.narration import Line


class MapParts(NamedTuple):
    """A map or, if it could not be drawn, the position in words."""

    attachments: tuple[Attachment, ...] = ()
    lines: tuple[Line, ...] = ()


def in_words(description: str | None) -> MapParts:
    text = f"The map cannot be shown. {description or '`/status` lists the pieces.'}"
    return MapParts(lines=(Line(text=text, style="action"),))


async def map_parts(workers: Workers, source: MapSource, owner: Owner) -> MapParts:
    for picture in (True, False):
        try:
            drawn = await workers.run(partial(jobs.draw, source, picture=picture), owner)
        except DatabaseFailed:
            raise
        except Busy:
            break
        except (Stopped, JobFailed) as error:
            log_failure(f"A map could not be made for channel {owner.channel}", error)
        else:
            if not picture:
                return in_words(drawn.description)
            return MapParts((Attachment(drawn.filename, drawn.data, drawn.description),))
    return in_words(None)
