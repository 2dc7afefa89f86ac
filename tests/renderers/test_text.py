import pytest
from PIL import ImageFont

from renderers.paint.fonts import BOLD, FALLBACKS, font, has_glyph, runs
from renderers.paint.glyphs import font_and_character
from renderers.paint.text import text
from renderers.paint.theme import WHITE
from renderers.picture import draw_map
from renderers.pieces.icons import CONDITION_GLYPHS, PIECE_GLYPHS
from rules.state.icons import ICONS
from tests.rules.table import Game, piece

NAMES = ["孙悟空", "關羽", "さくら", "カイ", "홍길동", "Ζωή", "Орк", "שרה", "علي", "ไทย", "Nguyễn"]


@pytest.mark.parametrize("name", [*NAMES, "≈9 ↑2 → × − · …"])
@pytest.mark.parametrize("bold", [True, False])
def test_names_in_many_scripts_keep_every_character(name, bold):
    assert "".join(part for _, part in runs(name, bold)) == name
    drawn = {text(letter, 24, WHITE, bold).tobytes() for letter in set(name)}
    assert len(drawn) == len(set(name))


def test_no_character_is_drawn_as_a_box():
    for code in range(0x21, 0x21000, 97):
        for name, part in runs(chr(code), bold=True):
            face = font(name, 20).font_variant(layout_engine=ImageFont.Layout.BASIC)
            assert bytes(face.getmask(part)) != bytes(face.getmask("\U0010fffd")), hex(code)


def test_an_emoji_is_left_out_and_an_unknown_letter_is_a_question_mark():
    assert runs("🐺Wolf த", bold=True) == [(BOLD, "Wolf ?")]


def test_latin_text_needs_no_other_font():
    assert not {name for name, _ in runs("Zoë · 5 ft", bold=True)} & set(FALLBACKS)


def test_every_icon_and_condition_has_a_glyph():
    assert sorted(PIECE_GLYPHS) == list(ICONS)
    for name in {*PIECE_GLYPHS.values(), *CONDITION_GLYPHS.values()}:
        assert has_glyph(*font_and_character(name)), name


def test_a_name_of_emoji_alone_is_drawn_in_words():
    assert runs("🐺2", bold=True) == [(BOLD, "Wolf2")]
    game = Game("freeform", piece("🐺", "foes", "A1"))
    assert (game["🐺"].short_name, game["🐺"].icon) == ("Wolf", "wolf")
    assert draw_map(game.view()) == draw_map(Game("freeform", piece("Wolf", "foes", "A1")).view())
    assert "A2" in game.do("gm place Wolf A2")
