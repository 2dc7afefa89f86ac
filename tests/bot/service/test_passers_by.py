"""`joining`, `pieces_per_player`, `/gm kick`, and names that pass for someone else's."""

import pytest

from tests.bot.store.contents import readable


@pytest.fixture
def fight(desk):
    desk.start("bridge")
    return desk


def owned_by(desk, seat):
    return [piece.name for piece in desk.state.pieces.values() if piece.owner == seat]


def test_sixty_joins_in_one_list_bring_three_pieces(fight):
    heard = fight.do("@eve " + "; ".join(f"join Pest{n}" for n in range(60)))
    assert owned_by(fight, "eve") == ["Pest0", "Pest1", "Pest2"]
    assert "can join with 3 pieces" in heard.private


def test_the_limit_is_an_option_and_does_not_bind_the_gm_or_a_scenario(desk):
    pieces = ", ".join(f'{{name = "P{n}", at = "A{n}", owner = "alice"}}' for n in range(1, 6))
    desk.start(
        f'system = "d20"\npieces = [{pieces}]\n[options]\npieces_per_player = 1', begin=False
    )
    desk.do("gm add Dog C3 owner:alice")
    desk.do("gm add Cat C4")
    desk.do("gm assign Cat alice")
    assert len(owned_by(desk, "alice")) == 7
    desk.do("@bob join One")
    assert "1 piece" in desk.refused("@bob join Two")
    desk.do("gm option pieces_per_player 2")
    desk.do("@bob join Two")


def test_a_side_is_joined_whole_unless_joining_is_closed(desk):
    desk.start("river-crossing", begin=False)
    lead = desk.state.pieces[owned_by(desk, "alice")[0]]
    side = owned_by(desk, "alice")
    desk.do(f'gm assign "{lead.name}"')
    desk.do("gm option joining closed")
    assert "Joining is closed" in desk.refused("@eve join")
    desk.do("gm option joining open")
    desk.do("@eve join")
    assert owned_by(desk, "eve") == side
    assert len(side) > 3


def test_with_joining_closed_only_the_gm_gives_out_pieces(desk):
    opening = desk.start("bridge", begin=False)
    desk.do("gm option joining closed")
    assert "Joining is closed" in desk.refused("@eve join Eve")
    assert "Joining is closed" in desk.refused(opening.button("Join"), seat="eve")
    desk.do("gm assign Ogre eve")
    assert owned_by(desk, "eve") == ["Ogre"]


def test_a_kicked_player_can_only_watch_until_given_a_piece(fight):
    fight.do("@alice queue end")
    told = fight.do("gm kick alice").channel
    assert "alice is put out" in told
    assert (fight.state.pieces["Aria"].owner, fight.state.pieces["Aria"].claimable) == (None, False)
    assert not fight.record.seating.queued
    assert "alice" not in [deadline.seat for deadline in fight.record.seating.deadlines]
    for line in ("join Again", "roll 1d20"):
        assert "put you out" in fight.refused(f"@alice {line}")
    assert "Aria" in fight.do("@alice status").private
    assert not fight.do("@alice map").posts
    fight.do("gm assign Aria alice")
    assert "Aria moves" in fight.do("@alice move D4").channel


def test_a_kick_can_take_the_pieces_away_and_be_undone(fight):
    fight.do("@eve join Pest")
    fight.do("gm kick eve remove:true")
    assert "Pest" not in [*fight.state.pieces, *fight.state.order]
    fight.do("undo")
    assert owned_by(fight, "eve") == ["Pest"]
    fight.do("@eve roll 1d6")


def test_a_kick_is_the_gms_and_not_for_a_gm(fight):
    assert "GM" in fight.refused("@alice gm kick bob")
    assert "is a GM" in fight.refused("gm kick gm")
    fight.do("gm kick eve")
    assert "already out" in fight.refused("gm kick eve")


@pytest.mark.parametrize("remove", ["true", "false"])
def test_a_kick_does_not_name_a_hidden_piece(fight, remove):
    fight.do("gm add Shade L8 hidden:true owner:alice")
    assert "Shade" not in fight.do(f"gm kick alice remove:{remove}").channel


@pytest.mark.parametrize("remove", ["true", "false"])
def test_a_war_goes_on_after_the_acting_side_is_kicked(desk, remove):
    desk.start("river-crossing")
    seat = desk.state.pieces[desk.state.active[0]].owner
    desk.do(f"gm kick {seat} remove:{remove}")
    assert not owned_by(desk, seat)
    assert desk.state.outcome or desk.do("end").channel


def test_forget_me_erases_a_kicked_person_too(fight):
    fight.do("@quillon join Pest")
    fight.do("gm kick quillon")
    fight.do("@quillon forget-me confirm:true")
    assert b"quillon" not in readable(fight.service.store.database)
    assert "put you out" in fight.refused("@quillon join Again")
    assert b"quillon" not in readable(fight.service.store.database)
    fight.do("gm assign Ogre quillon")
    fight.do("@quillon roll 1d6")


def test_someone_let_back_in_is_not_put_out_again_by_losing_their_piece(fight):
    fight.do("gm kick alice")
    fight.do("gm assign Aria alice")
    fight.do("gm remove Aria")
    fight.do("@alice join Second")
    assert owned_by(fight, "alice") == ["Second"]


# Zero-width space, word joiner, soft hyphen, Hangul filler, a tag; Cyrillic and Greek letters.
@pytest.mark.parametrize(
    "name",
    [
        *("Aria\u200b", "Ar\u2060ia", "A\u00adria", "\u3164Aria", "Aria\U000e0041"),
        *("\u0410ria", "Ari\u0430", "\u0391ri\u03b1"),
    ],
)
def test_a_name_that_looks_like_another_is_refused(fight, name):
    refusal = fight.refused(f"@eve join {name} at:A1")
    assert "is taken" in refusal or "already played" in refusal


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800", "\ufe0f\u200d", "\u0301"])
def test_a_name_that_cannot_be_seen_is_refused(fight, name):
    for line in (
        *(f"@eve join {name}", f"@eve join Eve side:{name}", f"gm add {name} A1"),
        *(f"gm set Ogre side {name}", f"gm save {name}", f"character {name} stats:melee:1"),
    ):
        assert "can be seen" in fight.refused(line), line


@pytest.mark.parametrize("name", ["👩\u200d🚀", "علی\u200cرضا", "Ария", "李", "?"])
def test_names_in_any_script_are_kept_as_typed(fight, name):
    fight.do(f"@eve join {name}")
    assert owned_by(fight, "eve") == [name]
