"""Posting ahead, trying a command first, and sending several at once."""


def test_a_queued_turn_is_private_and_plays_when_its_time_comes(duel):
    assert duel.do("@bob queue move Orc; attack Orc").posts == []
    duel.restart()
    told = duel.do("@alice end", 1).channel
    assert "Borin moves" in told
    assert "Borin attacks Orc" in told
    assert "@bob" not in told
    assert duel.active == ["Orc"]
    assert "nothing queued" in duel.do("@bob queue").private


def test_a_queued_turn_that_has_become_illegal_is_not_begun_and_its_player_is_asked(duel):
    duel.do("@bob queue move D5; attack Orc")
    duel.do("gm place Orc J1")
    told = duel.do("@alice end").channel
    assert "@bob The turn queued for Borin no longer works" in told
    assert "D5" not in told
    assert (duel["Borin"].at, duel.active) == ("B6", ["Borin"])
    assert "reach" in duel.do("@bob queue").private


def test_the_fallback_is_played_in_place_of_an_illegal_turn(duel):
    duel.do('@bob queue "move D5; attack Orc" fallback:"move A8"')
    duel.do("gm place Orc J1")
    duel.do("@alice end")
    assert (duel["Borin"].at, duel.active) == ("A8", ["Orc"])


def test_a_queued_move_that_would_provoke_someone_new_is_held(duel):
    duel.do("@bob queue move G6 pace:full")
    duel.do("gm place Orc C7")
    duel.do("@alice end")
    assert duel["Borin"].at == "B6"
    assert "would now provoke Orc" in duel.do("@bob queue").private


def test_a_provocation_that_was_accepted_goes_ahead_and_waits_for_its_question(duel):
    duel.do("gm place Orc C7")
    duel.do("orders ask")
    assert "provokes Orc" in duel.do("@bob queue move G6 pace:full; move H6").private
    duel.do("@alice end")
    assert duel.view().waiting
    duel.do("react yes", 1)
    assert (duel["Borin"].at, duel.active) == ("H6", ["Orc"])


def test_a_turn_queued_during_ones_own_turn_is_for_the_next_or_for_the_deadline(duel):
    duel.do("@alice queue move A1")
    assert duel["Aria"].at == "B2"
    duel.wait("24h")
    assert (duel["Aria"].at, duel.active) == ("A1", ["Borin"])


def test_a_queue_refuses_what_it_cannot_read_and_can_be_cleared(duel):
    assert "Orc" in duel.refused("@bob queue attack Ork")
    assert "not yours" in duel.refused("@bob queue move A1 piece:Aria")
    assert "cannot be queued" in duel.refused("@bob queue gm remove Orc")
    duel.do("@bob queue move A8")
    duel.do("@bob queue clear")
    duel.do("@alice end")
    assert duel.active == ["Borin"]


def test_a_preview_gives_the_path_the_cost_and_who_is_provoked_and_changes_nothing(duel):
    duel.do("gm place Orc C3")
    head = duel.record.head
    heard = duel.do("@alice preview move D2 pace:full")
    assert heard.reply.result == {"cost": 10, "path": ["B2", "C2", "D2"], "provokes": ["Orc"]}
    assert "Orc over Aria: off-balance (movement)" in heard.private
    assert (heard.posts, duel.record.head, duel.record.dice_used) == ([], head, 0)


def test_a_preview_gives_the_exact_chance_unless_the_gm_hides_targets(duel):
    duel.do("gm place Orc C3")
    # d20 + 4 against 12 needs an 8: 13 faces of 20.
    assert duel.do("@alice preview attack Orc").reply.result["chance"] == 13 / 20
    duel.do("gm option hide_targets on")
    hidden = duel.do("@alice preview attack Orc")
    assert "chance" not in hidden.reply.result
    assert "12" not in hidden.private + duel.do("@alice attack Orc", 2).channel
    assert "Defense 12" in duel.do("log").private


def test_a_player_can_preview_before_their_turn_but_not_confirm(duel):
    heard = duel.do("@bob preview move D6")
    assert heard.reply.result["cost"] == 10
    assert heard.reply.rows == []


def test_the_map_shades_where_a_piece_can_get_safely_and_not(duel):
    duel.do("gm place Orc C3")
    zones = {z.style: z.cells for z in duel.do("@alice map reach:Aria").reply.view.overlay.zones}
    # Along row 2, the steps out of B2, C2 and D2 are doubled: 30 ft ends at E2, or by row 1 at F1.
    assert (4, 1) in zones["safe"]
    assert (7, 1) in zones["risky"]
    assert (8, 1) not in zones["safe"] | zones["risky"]
    assert "GM" in duel.refused("@alice map reach:Orc")


def test_a_list_of_commands_is_one_post(duel):
    assert len(duel.do("@alice do move D3; attack Orc; end", 1).posts) == 1
    assert duel.active == ["Borin"]


def test_a_list_with_a_refusal_before_any_dice_does_nothing(duel):
    assert "Nothing was done" in duel.refused("@alice move B3; attack Orc")
    assert duel["Aria"].at == "B2"


def test_a_list_with_a_refusal_after_dice_keeps_what_was_rolled(duel):
    heard = duel.do("@alice move D3; attack Orc; attack Orc; end", 1)
    assert "Not done: `attack target:Orc; end`" in heard.private
    assert (duel["Aria"].at, duel.active) == ("D3", ["Aria"])


def test_measure_is_private(duel):
    heard = duel.do("@bob measure A1 D3")
    assert (heard.reply.result, heard.posts) == ({"feet": 25}, [])


def test_a_player_queues_a_turn_for_several_units_of_their_side(desk):
    desk.do("encounter start system:wars")
    desk.do("gm add Red A1 side:red kind:infantry owner:alice initiative:9")
    desk.do("gm add Blue H4,H6 side:blue kind:infantry owner:bob initiative:1")
    desk.do("encounter begin")
    desk.do("@bob queue move G4 piece:Blue1; move G6 piece:Blue2")
    desk.do("@alice end")
    assert (desk["Blue1"].at, desk["Blue2"].at, desk.active) == ("G4", "G6", ["Red"])


def test_half_a_queued_turn_is_not_played_in_a_later_one(duel):
    for line in ("gm place Orc C7", "orders ask", "@bob queue move G6 pace:full; move A1"):
        duel.do(line)
    for line in ("@alice end", "gm turn Aria", "@alice end"):
        duel.do(line)
    assert (duel["Borin"].at, duel.active) == ("B6", ["Borin"])
    assert "nothing queued" in duel.do("@bob queue").private


def test_a_gms_doubled_click_does_not_end_a_players_turn_in_the_same_block(duel):
    for line in ("gm option block_initiative on", "gm assign Borin", "gm turn Orc"):
        duel.do(line)
    button = duel.do("end").button("End turn")
    assert duel.do(button).channel == "Borin's turn ends.\nStill to act: Aria."
    assert "None of your own" in duel.refused(button)
