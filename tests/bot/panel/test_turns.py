"""A turn in three taps, and the turn that ends by itself."""

import pytest

from tests.bot.desk import Desk
from tests.bot.panel.phone import ALICE, BOB, Phone, fight

SWORD = 'attacks = "Sword +4 1d8"'
ARIA, BORIN = ("Aria", "B2", ALICE, "melee = 4"), ("Borin", "B8", BOB)
ORC, WOLF = ("Orc", "E2", "defense = 2"), ("Wolf", "K9")


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
@pytest.mark.parametrize("system", ["d20", "freeform"])
def test_attack_moves_first_if_it_must(desk, alice, system, grid):
    board = f'size = "12x10"\ngrid = "{grid}"'
    desk.start(fight(("Aria", "B2", ALICE, SWORD), ("Orc", "E2"), system=system, board=board))
    start = desk["Aria"].at
    label = "Sword at Orc" if system == "d20" else "Attack Orc"
    assert "ft first" in alice.open().text
    alice.tap(label, faces=(2, 2, 2))
    assert desk["Aria"].at != start
    assert "Aria attacks Orc" in alice.heard.channel


@pytest.mark.parametrize(
    ("system", "board", "far"),
    [("wuxia", 'grid = "hex"', "B4"), ("stances", "", "B5")],
)
def test_attack_moves_first_in_other_systems(desk, alice, system, board, far):
    desk.start(
        fight(("Aria", "B2", ALICE), ("Orc", far), system=system, board=f'size = "9x9"\n{board}')
    )
    while desk.state.waiting:
        desk.do(f"react {desk.state.waiting[0].default}")
    desk.do("gm turn Aria")
    if system == "stances":
        desk.do("gm set Aria ap 7")
    alice.open().tap("Attack Orc")
    assert desk["Aria"].at != "B2"
    assert "attack" in alice.heard.channel.lower()


def test_the_panel_shows_what_is_left_and_the_chance_unless_targets_are_hidden(desk, alice):
    desk.start(fight(ARIA, ("Orc", "C2", "defense = 2")))
    # +4 against Defense 12 hits on an 8.
    assert alice.open().text.splitlines()[:2] == ["Aria: 2 actions left", "Attack Orc: 65% chance"]
    desk.do("gm option hide_targets true")
    assert "%" not in alice.open().text + str(alice.heard.reply.rows)
    assert "%" not in alice.tap("Attack…", "Orc").text


def test_an_attack_warns_when_the_way_there_provokes(desk, alice):
    desk.start(fight(("Aria", "B2", ALICE), ("Orc", "C2"), ("Wolf", "B6"), system="freeform"))
    warning = next(line for line in alice.open().text.splitlines() if "Attack Wolf" in line)
    assert "provokes Orc" in warning


def test_the_attack_follows_once_a_reaction_is_answered(desk, alice):
    desk.start(fight(("Aria", "B2", ALICE), ("Orc", "C2"), ("Wolf", "B6")))
    desk.do("orders reaction:ask")
    command = "move to:Wolf pace:full piece:Aria; attack target:Wolf piece:Aria"
    button = alice.open().heard.button("End turn")
    tapped = desk.do(type(button)(button.id.replace("end piece:Aria", command)), seat="alice")
    assert desk.state.waiting
    assert "Wolf" not in tapped.channel.partition("attacks")[2]
    while desk.state.waiting:
        heard = desk.do("react no", 2)
    assert "Aria attacks Wolf" in heard.channel


def test_a_button_tapped_twice_acts_once(desk, alice):
    desk.start(fight(ARIA, ORC))
    button = alice.open().heard.button("Move next to Orc")
    desk.do(button, seat="alice")
    again = desk.do(button, seat="alice")
    assert "earlier moment" in again.private
    assert (desk["Aria"].stats["actions"], again.reply.panel) == (1, True)


def test_a_typed_turn_ends_by_itself_and_a_late_end_is_harmless(desk):
    desk.start(fight(ARIA, BORIN, ORC))
    desk.do("@alice move Orc; maneuver Orc fast:true", 2, 20)
    assert desk.active == ["Aria"]
    desk.do("@alice attack Orc", 2)
    assert desk.active == ["Borin"]
    late = desk.do("@alice end say:Phew")
    assert "already ended" in late.private
    assert "Phew" in late.channel
    assert desk.active == ["Borin"]


def test_a_list_that_ends_the_turn_ends_only_that_one(desk):
    desk.start(fight(ORC, WOLF, ARIA))
    desk.do("move Aria; attack Aria; end", 2)
    assert desk.active == ["Wolf"]
    desk.do("end")
    assert desk.active == ["Aria"]


@pytest.mark.parametrize("following", [(WOLF, ARIA), (ARIA, WOLF)])
def test_a_gms_late_end_spares_the_next_turn_until_it_is_sent_again(desk, following):
    desk.start(fight(ORC, *following, BORIN))
    desk.do("move E3; move E4")
    desk.do("end")
    assert desk.active == [following[0][0]]
    desk.do("end")
    assert desk.active == [following[1][0]]


def test_an_end_in_a_later_turn_of_ones_own_is_meant(desk):
    desk.start(fight(ARIA, ORC))
    desk.do("@alice move B3; move B4")
    desk.do("end")
    desk.do("@alice end")
    assert desk.active == ["Orc"]


def test_undo_takes_back_the_last_command_with_the_ending_that_it_caused(desk):
    desk.start(fight(ARIA, ORC))
    desk.do("@alice move B3")
    desk.do("@alice move B4")
    desk.do("@alice undo")
    assert (desk.active, desk["Aria"].at, desk["Aria"].stats["actions"]) == (["Aria"], "B3", 1)
    desk.do("gm place Orc C3")
    desk.do("@alice attack Orc", 2)
    assert "Dice were rolled" in desk.refused("@alice undo")


def test_a_queued_turn_follows_one_that_ended_by_itself(desk):
    desk.start(fight(ARIA, BORIN, ORC, WOLF))
    desk.do("@bob queue move B7; move B6")
    desk.do("@alice move B3; move B4")
    assert (desk["Borin"].at, desk.active) == ("B6", ["Orc"])


def test_a_turn_waits_while_a_door_is_in_reach(desk):
    desk.start(fight(ARIA, ORC, board='size = "12x10"\ndoors = ["B5-C5"]'))
    desk.do("@alice move B3; move B4")
    assert desk.active == ["Aria"]


@pytest.mark.parametrize("lurker", [(), (("Lurker", "H8", "hidden = true"),)])
def test_a_hidden_piece_neither_delays_an_ending_nor_loses_its_turn(desk, lurker):
    desk.start(fight(*lurker, ORC, ARIA, WOLF))
    desk.do("move E3; move E4")
    assert desk.active == ["Aria"]
    desk.do("@alice end")
    desk.do("move K8; move K7")
    assert "Wolf" in desk.active
    if lurker:
        desk.do("move H7 piece:Lurker")


def test_at_the_terminal_a_turn_waits_for_end(database_url):
    terminal = Desk(database_url)
    terminal.start(fight(ARIA, ORC))
    terminal.do("@alice move B3; move B4")
    assert terminal.active == ["Aria"]
    terminal.close()


def test_a_gm_goes_from_piece_to_piece_on_one_panel(desk):
    orcs = [(f"Orc{n}", f"{'FGHIJ'[n % 5]}{n // 5 + 1}") for n in range(30)]
    desk.start(fight(*orcs, ARIA), begin=False)
    desk.do("gm option block_initiative true")
    desk.do("encounter begin")
    gm = Phone(desk, "gm").open()
    assert gm.text.startswith("Orc0:")
    assert gm.find("Orc29", "pieces").text.startswith("Orc29:")
    assert gm.tap("End turn").text.startswith("Orc0:")
    assert not gm.tap("End all turns").heard.reply.rows
    assert desk.active == ["Aria"]


def test_a_gm_is_not_offered_one_ending_for_several_players(desk):
    desk.start(fight(ARIA, BORIN, ORC), begin=False)
    desk.do("gm option block_initiative true")
    desk.do("encounter begin")
    assert desk.active == ["Aria", "Borin"]
    assert "End all turns" not in Phone(desk, "gm").open().labels


def test_in_fifth_edition_a_turn_is_act_attack_and_end(desk, alice):
    desk.start(fight(("Aria", "B2", ALICE), ("Orc", "E2"), system="5e"))
    assert "Aria misses Orc" in alice.open().tap("Attack Orc", faces=(2,)).heard.channel
    alice.tap("End turn")
    assert desk.active == ["Orc"]


def test_in_fifth_edition_attack_warns_of_a_reaction_and_goes_on_after_it(desk, alice):
    desk.start(fight(("Aria", "B2", ALICE), ("Orc", "C2"), ("Wolf", "B7"), system="5e"))
    desk.do("orders reaction:ask")
    assert "provokes Orc" in alice.open().text
    assert not alice.tap("Attack Wolf").heard.reply.rows
    assert "Aria misses Wolf" in desk.do("react yes", 2, 2).channel


def test_a_d20_turn_waits_for_its_free_maneuver_and_offers_it(desk, alice):
    desk.start(fight(ARIA, ORC))
    desk.do("@alice move Orc; attack Orc", 2)
    assert desk.active == ["Aria"]
    alice.open().tap("Fast maneuver on Orc", faces=(2, 20))
    assert desk.active == ["Orc"]


def test_a_wizards_panel_has_six_quick_buttons_and_a_menu_with_the_other_chances(desk):
    desk.start("goblin-ford")
    desk.do("gm turn Wren")
    rows = Phone(desk, "dave").open("Wren").heard.reply.rows
    first_menu = next(number for number, row in enumerate(rows) if row[0].choices)
    quick = [button.label for row in rows[:first_menu] for button in row]
    assert len(quick) == 6
    assert sum(label.startswith("Attack") for label in quick) == 2
    assert any(label.startswith("Fire Bolt at") for label in quick)
    (others,) = rows[first_menu]
    assert others.choices[0].startswith("Attack")
    assert "% chance" in others.notes[0]
    assert "Undo" in rows[first_menu + 1][0].choices


@pytest.mark.parametrize("following", [(WOLF, ARIA), (ARIA, WOLF)])
def test_a_ruling_before_a_gms_late_end_does_not_cost_the_next_piece_its_turn(desk, following):
    desk.start(fight(ORC, *following, BORIN))
    desk.do("move E3; move E4")
    desk.do("gm condition Aria prone")
    assert "already ended" in desk.do("end").private
    assert desk.active == [following[0][0]]


def test_an_end_after_the_gm_has_given_out_a_turn_is_meant(desk):
    desk.start(fight(ORC, ARIA, BORIN, WOLF))
    desk.do("move E3; move E4")
    desk.do("gm turn Borin")
    desk.do("end")
    assert "Borin" not in desk.active


def share_a_turn(desk, *pieces, system="d20"):
    desk.start(fight(*pieces, system=system), begin=False)
    desk.do("gm option side_initiative true")
    desk.do("encounter begin")


def test_an_allys_move_keeps_a_draft_and_asks_again(desk, alice):
    share_a_turn(desk, ARIA, BORIN, ORC)
    alice.open().tap("Move…", "Column C", "C3", "say").write("Follow me!")
    desk.do("@bob move B7")
    assert "position has changed" in alice.tap("Confirm").text
    assert desk["Aria"].at == "B2"
    assert "Follow me!" in alice.tap("Confirm").heard.channel
    assert desk["Aria"].at == "C3"


def test_a_confirmed_blast_asks_again_if_an_ally_has_walked_into_it(desk, alice):
    mage = ("Aria", "B2", ALICE, 'attacks = "Fireball +4 1d8 range 60 burst 10"')
    share_a_turn(desk, mage, ("Borin", "G8", BOB), ("Orc", "H2"), system="freeform")
    assert "Borin" not in alice.open().tap("Fireball…", "Orc").text
    desk.do("@bob move G3")
    assert "harm your own side: Borin" in alice.tap("Confirm").text
    assert not alice.heard.channel


def test_end_turn_still_works_after_an_allys_move(desk, alice):
    share_a_turn(desk, ARIA, BORIN, ORC)
    alice.open()
    desk.do("@bob move B7")
    alice.tap("End turn")
    assert desk.active == ["Borin"]


def test_a_second_tap_on_a_miss_that_changed_nothing_does_not_attack_again(desk, alice):
    desk.start(fight(("Aria", "B2", ALICE, SWORD), ("Orc", "C2", "ac = 15"), system="freeform"))
    button = alice.open().heard.button("Sword at Orc")
    assert "a miss" in desk.do(button, 2, seat="alice").channel
    assert not desk.do(button, seat="alice").channel
