"""A whole fight as one web page, with its maps inside it."""

import base64
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from renderers.describe import describe
from renderers.narration import Line
from renderers.picture import draw_map
from rules.view.model import View

STYLE = """
body { background: #1b1d26; color: #e8eaf0; font: 17px/1.45 sans-serif; margin: auto;
       max-width: 44em; padding: 1em }
section { border-top: 1px solid #343846; padding: .6em 0 }
p { margin: .2em 0 } img { max-width: 100%; margin-top: .5em }
small, .note { color: #a5abba } small { display: block }
.turn, .heading, .speaker { font-weight: bold }
.speech { border-left: 4px solid #5b6070; padding-left: .7em }
.ruling::before { content: "GM: "; color: #ffc233; font-weight: bold }
"""
MOST_MAPS = 150


class Moment(NamedTuple):
    """`view` makes the position after these lines. It is called only for the maps that are kept."""

    lines: Sequence[Line]
    view: Callable[[], View]


def transcript(
    title: str, moments: Sequence[Moment], limit_bytes: int, art: Callable[[str], bytes]
) -> bytes:
    """All of the text, and as many maps as fit, evenly spread and ending with the last."""
    texts = ["".join(map(_paragraph, moment.lines)) for moment in moments]
    room = limit_bytes - sum(len(text.encode()) + 30 for text in texts) - 2000
    images: dict[int, str] = {}
    index = len(moments) - 1
    while index >= 0:
        image = _image(moments[index].view(), art)
        if len(image.encode()) > room:
            break
        images[index] = image
        room -= len(image.encode())
        more = max(1, min(room // len(image), MOST_MAPS - len(images)))
        index -= max(1, -(-index // more))
    body = "".join(f"<section>{t}{images.get(i, '')}</section>\n" for i, t in enumerate(texts))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{STYLE}</style><h1>{escape(title)}</h1>\n{body}"
    ).encode()


def _paragraph(line: Line) -> str:
    detail = f"<small>{escape(line.detail)}</small>" if line.detail else ""
    return f'<p class="{line.style}">{escape(line.text)}{detail}</p>'


def _image(view: View, art: Callable[[str], bytes]) -> str:
    picture = draw_map(view, art=art)
    kind = "jpeg" if picture.extension == "jpg" else picture.extension
    data = base64.b64encode(picture.data).decode()
    return f'<img alt="{escape(describe(view))}" src="data:image/{kind};base64,{data}">'
