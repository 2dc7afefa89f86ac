"""What a GM keeps from the party: preparations, sheets, private rolls and hidden pieces."""

from tests.bot.service.duel import DUEL


def test_the_gm_prepares_unseen(desk):
    opening = desk.start(DUEL, begin=False)
    assert [t.name for t in desk.service.view_in(opening.posts[0]).tokens] == ["Aria", "Borin"]
    heard = desk.do("gm add Troll H2")
    assert heard.posts == []
    assert "Troll" in {token.name for token in heard.reply.view.tokens}
    assert "no piece called" in desk.refused("@alice status Troll")
    assert "Troll" in desk.do("encounter begin").channel


def test_a_gms_piece_keeps_its_sheet_private_and_shows_health_as_words(duel):
    duel.do("gm option harm hit_points")
    assert "37" not in duel.do("gm set Orc hp 37").channel
    shown = duel.do("@alice status Orc").private
    assert "unhurt" in shown
    assert "defense" not in shown.lower()
    assert "hp 37" in duel.do("status Orc").private
    exported = duel.do("@alice encounter export").reply.files["encounter.json"]
    assert b'"hp":37' not in exported
    assert b'"defense":2' not in exported


def test_a_private_roll_is_for_the_roller_and_the_gm(duel):
    assert "rolls 17" in duel.do("@alice roll d20 private:true", 17).private
    assert "rolls 17" in duel.do("log").private
    assert "rolls" not in duel.do("@bob log").private


def test_a_map_of_a_hidden_piece_is_never_posted(duel):
    duel.do("gm add Spy J8 hidden")
    heard = duel.do("map Spy")
    assert heard.posts == []
    assert heard.reply.view


def test_joining_under_a_hidden_pieces_name_does_not_give_it_away(duel):
    duel.do("gm add Spy J8 hidden initiative:12")
    duel.do("gm advantage Spy Aria")
    heard = duel.do("@carol join Spy A1", 5)
    assert heard.channel.startswith("carol joins as Spy at A1.")
    assert heard.private == ""
    assert (duel["Spy-2"].at, duel["Spy-2"].hidden) == ("J8", True)
    assert duel.view().overlay.facts["advantage"][0]["holder"] == "Spy-2"


def test_hiding_a_piece_settles_the_questions_about_it(duel):
    for line in ("@alice orders ask", "gm place Orc C2", "gm turn Orc", "move H2 pace:full"):
        duel.do(line)
    duel.do("gm hide Orc", 1)
    assert (duel.view().waiting, duel.active[0]) == ((), "Aria")
