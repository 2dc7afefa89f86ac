import pytest

from tests.rules.systems.wuxia.arena import arena, foe, hero


def rolled(*faces, **sheet):
    """One hex next to Hero, so that the difficulty is the roll itself."""
    game = arena(hero(tactics=len(faces), **sheet), foe())
    game.do("@alice constrain C2", *faces)
    return game


def outcome(game):
    return game.facts["difficulty"].get("C2"), game["Hero"].stats["river"]


@pytest.mark.parametrize(
    ("faces", "sheet"),
    [((1, 2, 3), {}), ((5, 5), {"river_size": 0}), ((2, 9), {"river": [4]})],
)
def test_nobody_is_asked_when_there_is_nothing_to_gain(faces, sheet):
    assert rolled(*faces, **sheet).waiting == []


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        ("best", (28, [1])),
        ("none", (25, [1, 8])),
        ("keep", (25, [1, 8])),
        ("draw 8", (28, [1])),
        ("discard 1 store 5", (18, [8, 5])),
        ("discard 1 store 5 draw 8", (28, [5])),
        ('"Discard 1, 8 and store 55"', (18, [5, 5])),
        ('"draw 1 8"', (28, [])),
        ('"use 3"', (13, [1, 8])),
    ],
)
def test_a_player_discards_then_stores_then_draws(answer, result):
    game = rolled(5, 5, 8, 3, river=[1, 8])
    assert game.waiting == [("Hero", "river")]
    game.do(f"@alice react {answer}")
    assert outcome(game) == result


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("store 8", "set of two or more"),
        ("discard 1 8 store 5 5 5", "set of two or more"),
        ("store 5", "room for 2 dice"),
        ("draw 7", "no 7 to draw"),
        ("discard 8 draw 8", "no 8 to draw"),
        ("discard 2", "no 2 to discard"),
        ("use 9", "one set"),
        ("draw 8 draw 1", "each step once"),
        ("store", "not a River choice"),
        ("maybe", "`best`, `none`, or each step"),
        ("full", "the River comes first"),
    ],
)
def test_a_choice_that_the_dice_do_not_allow_is_refused_and_the_roll_stands(answer, why):
    game = rolled(5, 5, 8, 3, river=[1, 8])
    assert why in game.refused(f'@alice react "{answer}"')
    game.do("@alice react none")
    assert (outcome(game), game.counter) == ((25, [1, 8]), 0)


def test_every_option_can_be_chosen_and_reads_as_it_says():
    faces, sheet = (1, 1, 4, 4, 4, 7, 7, 9, 9), {"river": [0, 4, 9], "river_size": 4}
    options = rolled(*faces, **sheet).state.waiting[0].options
    assert (options[0], options[-1]) == ("best", "none")
    assert len(set(options)) == len(options) <= 25
    for option in options[1:-1]:
        game = rolled(*faces, **sheet)
        game.do(f'react "{option}"')
        assert option.endswith(f"(reads {outcome(game)[0]})")


def test_best_draws_only_what_raises_the_result():
    game = arena(hero(tactics=2, river=[2, 9]), foe())
    game.do("constrain C2 river:best", 2, 7)
    assert outcome(game) == (22, [9])


def test_a_pair_in_the_river_can_be_the_whole_set():
    game = rolled(3, river=[6, 6])
    game.do("react best")
    assert outcome(game) == (26, [])


@pytest.mark.parametrize(
    ("policy", "option", "result"),
    [("always", "", (28, [])), ("never", "", (18, [8])), ("never", "river:best", (28, []))],
)
def test_standing_orders_settle_it_unless_the_command_does(policy, option, result):
    game = arena(hero(river=[8]), foe())
    game.do(f"@alice orders {policy} kind:river")
    game.do(f"@alice constrain C2 {option}", 8)
    assert outcome(game) == result


def test_a_deadline_leaves_the_river_alone():
    assert rolled(8, river=[8]).state.waiting[0].default == "none"


def test_the_question_follows_the_gms_changes_to_the_river():
    game = rolled(8, river=[8])
    game.do("gm set Hero river 8,8")
    assert "reads 38" in game.state.waiting[0].prompt
    game.do("gm set Hero river none")
    assert (game.waiting, outcome(game)) == ([], (18, []))


def test_a_river_cannot_be_overfilled_by_hand():
    assert "too small" in arena(hero(), foe()).refused("gm set Hero river 1,2,3")


@pytest.mark.parametrize(("order", "result"), [("best", (28, [])), ("none", (18, [8]))])
def test_orders_take_the_same_words_as_a_command(order, result):
    game = arena(hero(river=[8]), foe())
    game.do(f"@alice orders river:{order}")
    game.do("@alice constrain C2", 8)
    assert outcome(game) == result
