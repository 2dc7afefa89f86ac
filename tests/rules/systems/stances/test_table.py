"""What players are shown and offered, secrets, and whole fights."""

import random
import time
from contextlib import suppress
from importlib.resources import files

import pytest

from rules.actions.dispatch import actions_of
from rules.commands.lexer import quote
from rules.commands.parsing import ParseContext
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Refusal
from rules.state.seats import PUBLIC, Seat
from rules.systems.stances import SYSTEM
from tests.rules.systems.stances.company import HIT, MISS, ap, duel, fight, hero, orc
from tests.rules.table import Game

OLD_ROAD = (files("rules.systems.stances") / "scenarios/old-road.toml").read_text()


def suggested(game, path, option, **typed):
    scope = ParseContext(Seat("alice", "alice"), (SYSTEM, game.known()), typed)
    [kind] = [p.type for p in actions_of(SYSTEM).find(path).parameters() if p.name == option]
    return [each if isinstance(each, str) else each[0] for each in kind.suggest("", scope)]


def status(game, name="Aria"):
    return SYSTEM.status(game.known(), game.state.pieces[name])[-1]


def test_status_lists_only_what_the_hero_can_afford():
    game = duel()
    assert "Normal Attack (4 AP)" in status(game)
    assert "Maneuver (4 AP, Forward)" in status(game)
    game.do("attack Orc", *MISS)
    assert status(game) == "Can afford now: Drop, Move (1 AP a square)"


def test_autocomplete_offers_only_what_the_hero_can_afford():
    game = fight(hero(weapon="spear"), orc(), orc("Far", "J9"))
    assert suggested(game, "attack", "target") == ["Orc"]
    assert suggested(game, "attack", "style") == ["normal", "defensive", "feint", "blindside"]
    assert suggested(game, "attack", "shot") == ["hold-back", "pummel", "savage-blow", "pierce"]
    assert suggested(game, "stances stance", "stance") == ["forward", "open", "defensive"]
    game.do("attack Orc shot:pummel", *MISS)
    assert suggested(game, "attack", "target") == suggested(game, "attack", "shot") == []
    assert suggested(game, "attack", "target", split="true") == ["Orc"]
    assert sorted(suggested(game, "move", "to")) == ["B3", "C2", "C4"]


def test_the_commands_fit_discords_limits():
    own = [action for action in SYSTEM.actions if action.path.startswith("stances ")]
    texts = [a.summary() for a in SYSTEM.actions]
    texts += [p.type.help for a in SYSTEM.actions for p in a.parameters()]
    names = [a.path for a in own] + [p.name for a in own for p in a.parameters()]
    assert len(own) <= 25
    assert max(map(len, texts)) <= 100
    assert sum(map(len, texts + names)) <= 8000


def test_the_map_shows_stance_points_reach_weariness_and_wounds():
    game = duel(endurance=19)
    game.do("gm condition Aria wounded")
    assert (game["Aria"].stance, game["Aria"].badges) == ("open", ("6",))
    assert set(game["Aria"].conditions) == {"weary", "wounded"}
    overlay = game.view(PUBLIC).overlay
    assert {len(zone.cells) for zone in overlay.zones} == {25}
    assert [(link.source, link.target) for link in overlay.links] == [("Aria", "Orc")]


def test_movement_and_measure_go_by_reach():
    game = duel({"at": "H3"})
    aria, foe = game.state.pieces.values()
    safe, risky = SYSTEM.movement(game.known(), aria)
    assert {cell_name(cell) for cell in risky.cells} == {"F2", "F3", "F4", "G3"}
    assert Cell(4, 2) in safe.cells
    assert SYSTEM.measure(game.known(), aria, foe)[1]["feet"] == 25


def test_a_hidden_piece_leaves_no_trace():
    seen = hero(weapon="bow"), orc(at="J3")
    games = fight(*seen), fight(*seen, orc("Lurker", "C4", hidden=True))
    games[1].do("move B4 piece:Lurker", waived=True)
    script = [
        *("@alice stance rearward", "@alice rally", "@alice end", "end Orc"),
        *("@alice delay", "@alice react no", "end Orc", "@alice move D3", "@alice attack Orc"),
    ]
    for line in script:
        assert games[0].do(line) == games[1].do(line)
        assert games[0].view(PUBLIC) == games[1].view(PUBLIC)
        for refused in ("@alice attack Lurker", "@alice intimidate", "@alice move N10"):
            assert games[0].refused(refused) == games[1].refused(refused)


def test_a_hidden_piece_listed_first_does_not_put_its_side_first():
    assert fight(orc("Lurker", "C4", hidden=True), hero(), orc()).active == ["Aria"]


def test_walking_into_a_hidden_piece_reveals_it_and_stops_the_move():
    game = fight(hero(), orc(at="N9"), orc("Lurker", "F3", hidden=True))
    assert "Lurker is revealed" in game.do("@alice move G3")
    assert (game["Aria"].at, ap(game)) == ("E3", 4)


def test_a_hidden_attacker_is_revealed():
    game = fight(hero(), orc(at="N9"), orc("Lurker", "D3", hidden=True))
    game.do("end")
    assert "Lurker is revealed" in game.do("attack Aria piece:Lurker", *HIT)


def meddling(game, chance):
    name = quote(chance.choice(list(game.state.pieces)))
    cell = cell_name(Cell(chance.randrange(14), chance.randrange(9)))
    return chance.choice(
        [
            *(f"gm {verb} {name}" for verb in ("hide", "reveal", "reveal", "turn", "remove")),
            *(f"gm place {name} {cell}", f"gm add Imp {cell} attribute:2", f"rejoin piece:{name}"),
            *(f"gm set {name} {change}" for change in ("endurance 0", "endurance 9", "ap 12")),
            *(f"gm set {name} {change}" for change in ("weapon none", "attribute 3", "side orcs")),
            *(
                f"orders always {name}",
                f"rally piece:{name} ahead",
                "gm option block_initiative on",
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_fight_played_from_offers_survives_a_meddling_gm(seed):
    chance, game = random.Random(seed), Game.from_toml(OLD_ROAD, seed=str(seed))
    for _ in range(70):
        if chance.random() < 0.15:
            with suppress(Refusal):
                game.do(meddling(game, chance))
        elif game.state.waiting:
            question = game.state.waiting[0]
            game.do(f"react {quote(chance.choice(question.options))} piece:{quote(question.piece)}")
        elif game.active:
            name = game.active[0]
            offers = [] if chance.random() < 0.25 else game.suggestions(name)
            game.do(chance.choice(offers).command if offers else f"end {quote(name)}")
        else:
            assert all(piece.defeated or piece.secret for piece in game.state.pieces.values())
        game.view(PUBLIC)
    assert game.state.round > 1


def test_five_hundred_pieces_on_the_largest_board_stay_quick():
    cells = [cell_name(Cell(4 * (n % 25), 2 * (n // 25))) for n in range(500)]
    pieces = [(orc if n // 25 % 2 else hero)(f"P{n}", at) for n, at in enumerate(cells)]
    game = fight(*pieces, quiet=False, map={"size": "200x200"})
    start = time.process_time()
    game.view(PUBLIC)
    status(game, "P0")
    game.do("attack P25", *MISS)
    assert time.process_time() - start < 2


def test_the_company_fights_the_ambush_to_its_end():
    game = Game.from_toml(OLD_ROAD, begin=False)
    game.play("old-road")
    assert game.state.outcome == "Victory: company"
