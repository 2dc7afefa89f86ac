"""Where players run rival sides, even the GM cannot look at their secrets unannounced."""

from rules.commands.command import Call
from tests.bot.desk import seats_in
from tests.bot.service.chaos import SCENARIOS


def test_among_rivals_a_gm_who_plays_sees_one_side_and_a_look_at_all_is_announced(desk):
    desk.start(SCENARIOS["wars"][0])
    first, second = (pieces[0] for pieces in list(seats_in(SCENARIOS["wars"][0]).values())[:2])
    unit = next(t for t in desk.view().tokens if t.side == second["side"] and t.form == "unit")
    desk.do(f'gm hide "{unit.name}"')
    looked = desk.do("map private")
    assert "looked at every side's secrets" in looked.channel
    assert unit.name in {token.name for token in looked.reply.view.tokens}
    desk.do(f'gm assign "{first["name"]}" gm')
    assert unit.name not in {t.name for t in desk.do("map private").reply.view.tokens}
    assert unit.name in {
        t.name for t in desk.do("map private", seat=second["owner"]).reply.view.tokens
    }


def test_among_rivals_a_gm_learns_of_a_hidden_unit_only_with_a_notice(desk):
    desk.do("encounter start system:wars")
    desk.do("gm add Pike A1 side:red kind:infantry owner:alice")
    desk.do("gm add Reed H6 side:blue kind:infantry owner:bob")
    desk.do("gm add Ghost C3 side:red kind:stealth hidden")
    assert "looked" in desk.do("map private").channel
    desk.do("encounter begin")
    assert "looked" in desk.do("measure Ghost A1").channel
    assert "looked" in desk.send("gm place Reed C3").channel
    assert "Ghost" not in dict(
        desk.service.suggest(desk.request("gm", Call(path="status")), "piece")
    )
    assert "red is now played by carol" in desk.do("gm assign Ghost carol").channel


def test_the_gms_pieces_under_the_fog_are_unseen_before_the_fight(desk):
    desk.do("encounter start system:wars")
    desk.do("gm add Pike A1 side:red kind:infantry owner:alice")
    desk.do("gm add Near B2 side:blue kind:infantry")
    desk.do("gm add Far H6 side:blue kind:infantry")
    desk.do("gm fog A1:C3")
    assert [token.name for token in desk.view("alice").tokens] == ["Pike", "Near"]
    assert "no piece called" in desk.refused("@alice status Far")
