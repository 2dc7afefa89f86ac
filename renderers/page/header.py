"""The headline and its subline. The header's height is fixed, so the board never shifts."""

from PIL import Image

from renderers.page.dimensions import Page, stamp_from_left
from renderers.paint.text import fitted, text, text_width
from renderers.paint.theme import BRIGHT, MUTED
from rules.view.model import View
from rules.view.short_names import spoken

HEIGHT = 84


def draw_header(image: Image.Image, view: View, page: Page) -> None:
    headline, subline = view.overlay.headline or view.title, view.overlay.subline
    headline, subline = _with_names_spoken(view, headline), _with_names_spoken(view, subline)
    large, small = page.px(40), page.px(28)
    together = text_width(headline, large) + page.px(32) + text_width(subline, small, False)
    if subline and together > page.inner:
        stamp_from_left(
            image, fitted(headline, page.px(35), page.inner, BRIGHT), page.margin, page.px(28)
        )
        aside = fitted(subline, page.px(26), page.inner, MUTED, bold=False)
        stamp_from_left(image, aside, page.margin, page.px(66))
        return
    stamp_from_left(image, fitted(headline, large, page.inner, BRIGHT), page.margin, page.px(46))
    aside = text(subline, small, MUTED, bold=False)
    stamp_from_left(image, aside, page.width - page.margin - aside.width, page.px(50))


def _with_names_spoken(view: View, words: str) -> str:
    """Emoji are left out of a sentence, which would lose a name that has nothing else."""
    if words.replace("·", "").isascii():
        return words
    for name in sorted((t.name for t in view.tokens if t.name in words), key=len, reverse=True):
        words = words.replace(name, spoken(name))
    return words
