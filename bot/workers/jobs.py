"""The jobs that workers run. Bind all but `service` with `partial`, and give that to the pool."""

import io
import pickle
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel

from bot.commands.character import Form, form_for
from bot.service.pipeline import GameService
from bot.table.messages import Post, Reply, Request, no_file
from renderers.describe import describe
from renderers.picture import draw_map
from rules.refusals import Refusal
from rules.view.model import Focus, View


class Answer(NamedTuple):
    """The reply's view is pickled, so that the Discord process passes it on without reading it."""

    reply: Reply
    view: bytes | None = None


class MapSource(NamedTuple):
    """What to draw: a post's position, or the view in an `Answer`."""

    subject: Post | bytes
    encounter: str | None
    focus: Focus


class DrawnMap(NamedTuple):
    description: str
    filename: str = ""
    data: bytes = b""


class NotDownloaded(BaseException):
    """Not an `Exception`, so that no importer mistakes it for a damaged file."""


class FieldPickler(pickle.Pickler):
    """Pickles a model's fields alone. Its cached properties are large, and some cannot be."""

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, BaseModel):
            return NotImplemented
        fields = {name: getattr(value, name) for name in type(value).model_fields}
        return _construct, (type(value), fields)


def _construct(model: type[BaseModel], fields: dict[str, Any]) -> BaseModel:
    return model.model_construct(**fields)


def _pickled(view: View) -> bytes:
    FieldPickler(file := io.BytesIO()).dump(view)
    return file.getvalue()


def command(
    request: Request,
    files: Mapping[str, bytes | None],
    service: GameService,
    *,
    queues: bool = True,
) -> Answer | None:
    """None if the command got as far as reading a file that has yet to be downloaded."""
    try:
        reply = service.handle(replace(request, read_file=partial(_read, files)), queues=queues)
    except NotDownloaded:
        return None
    return Answer(replace(reply, view=None), _pickled(reply.view) if reply.view else None)


def _read(files: Mapping[str, bytes | None], name: str) -> bytes:
    if name not in files:
        return no_file(name)
    if (data := files[name]) is None:
        raise NotDownloaded
    return data


def deadlines(channel: str, service: GameService) -> bool:
    """Whether they ran. If not, the rules refused what a deadline called for."""
    return service.tick(channel).error is None


def suggestions(request: Request, option: str, service: GameService) -> list[tuple[str, str]]:
    return service.suggest(request, option)


def form(request: Request, options: Mapping[str, str], service: GameService) -> Form | str:
    """The character form, or the reason for refusing it."""
    try:
        return form_for(service.context(request), options.get("name"), options.get("system"))
    except Refusal as refusal:
        return str(refusal)


def draw(source: MapSource, service: GameService, *, picture: bool = True) -> DrawnMap:
    """Without `picture`, it gives only the position in words."""
    subject = source.subject
    view = service.view_in(subject) if isinstance(subject, Post) else pickle.loads(subject)
    assert view is not None
    if not picture:
        return DrawnMap(describe(view))
    drawn = draw_map(view, source.focus, service.art_of(source.encounter))
    return DrawnMap(describe(view), f"map.{drawn.extension}", drawn.data)
