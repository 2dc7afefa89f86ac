"""Two tables that differ only in secrets give a player the same bytes everywhere."""

import random
from dataclasses import replace

import pytest

from bot.table.encounter import Encounter
from renderers.describe import describe
from renderers.picture import draw_map
from rules.commands.command import Call
from rules.dice.source import SeededDice
from rules.geometry.cells import Cell, cell_name
from tests.bot.desk import Desk, seats_in
from tests.bot.service.chaos import SCENARIOS, sensible, wild
from tests.bot.service.duel import DUEL

STEPS = 25
LOOKS = (
    "status",
    "map",
    "map private",
    "map all",
    "log last:30",
    "panel",
    "status Assassin",
    "measure Assassin A1",
    "help options",
)
ASKED = (
    ("attack", "target"),
    ("move", "to"),
    ("status", "piece"),
    ("map", "focus"),
    ("join", "name"),
)


def outputs(desk, heard, seat):
    """All that reaches the seat, less the entry numbers that only the outbox uses."""
    posts = [(p.lines, p.rows, p.focus, p.merge_key, desk.service.view_in(p)) for p in heard.posts]
    suggested = [
        desk.service.suggest(desk.request(seat, Call(path=p)), option) for p, option in ASKED
    ]
    return replace(heard.reply), posts, suggested, desk.view(seat)


def plant_secrets(desk, rng, side):
    board = desk.state.board
    cells = [board.tiles.name(cell) for cell in board.tiles.cells()]
    rng.shuffle(cells)
    small = {"skirmish": "soldiers:4"}.get(desk.state.system, "")
    adding = (f"gm add Assassin {cell} side:{side} hidden:true {small}" for cell in cells)
    assert any(not desk.send(line).reply.error for line in adding)
    desk.do("gm wall A1-B1 secret-door")
    desk.do("gm condition Assassin poisoned")


def fog_a_corner(plain, secret):
    """Covers the bottom-right cells of both tables, and builds something there on one."""
    board = plain.state.board
    corner, inner = (cell_name(Cell(board.columns - n, board.rows - n)) for n in (3, 1))
    for desk in (plain, secret):
        desk.do(f"gm fog {corner}:{inner} cover")
    secret.do(f"gm terrain {inner} elevation:5")
    secret.do(f"gm wall {inner}-{cell_name(Cell(board.columns, board.rows - 1))} door")


@pytest.mark.parametrize("game", ["clear", "foggy"])
@pytest.mark.parametrize("system", SCENARIOS)
def test_a_hidden_piece_a_secret_door_fog_and_private_rolls_leave_no_trace(
    tmp_path, monkeypatch, system, game
):
    rng, step = random.Random(f"{system} {game}"), [0]
    monkeypatch.setattr("secrets.token_hex", lambda size=32: "7" * 2 * size)
    monkeypatch.setattr(Encounter, "dice", lambda _: SeededDice(str(step[0])))
    scenario = SCENARIOS[system][0]
    watcher, *others = seats_in(scenario)
    plain, secret = desks = [Desk(f"sqlite:///{tmp_path / name}") for name in "ab"]
    for desk in desks:
        desk.start(scenario, begin=False)
        desk.do("gm wall A1-B1")
    own = plain[seats_in(scenario)[watcher][0]["name"]].side
    plant_secrets(secret, rng, next(s for s in plain.view().sides if s not in (own, "neutral")))
    if game == "foggy":
        fog_a_corner(plain, secret)
    compared, line, seat = 0, "encounter begin", "gm"
    for step[0] in range(STEPS):
        knowing = secret.send(line, seat=seat)
        if knowing.reply.error and seat != watcher:
            # Its keeper can be refused because of the secret, and is then free to do otherwise.
            seat, line = sensible(plain, rng)
            continue
        heard = [plain.send(line, seat=seat), knowing]
        if "Assassin is revealed" in heard[1].channel:
            break
        if seat != watcher:
            heard = [replace(each, reply=heard[0].reply) for each in heard]
        assert outputs(plain, heard[0], watcher) == outputs(secret, heard[1], watcher), line
        compared += 1
        assert not secret.do("roll 1d20 private:true", seat=others[0]).posts
        seat, line = rng.choice(
            [sensible(plain, rng)] * 2
            + [(watcher, rng.choice(LOOKS)), (watcher, wild(plain, rng, watcher))]
        )
    else:
        views = [desk.view(watcher) for desk in desks]
        assert len({(draw_map(view).data, describe(view)) for view in views}) == 1
        for what in ("export", "replay"):
            files = [desk.do(f"encounter {what}", seat=watcher).reply.files for desk in desks]
            assert files[0] == files[1]
    assert compared > 3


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


def test_joining_under_a_hidden_pieces_name_does_not_give_it_away(duel):
    duel.do("gm add Spy J8 hidden initiative:12")
    duel.do("gm advantage Spy Aria")
    heard = duel.do("@carol join Spy A1", 5)
    assert heard.channel.startswith("carol joins as Spy at A1.")
    assert heard.private == ""
    assert (duel["Spy-2"].at, duel["Spy-2"].hidden) == ("J8", True)
    assert duel.view().overlay.facts["advantage"][0]["holder"] == "Spy-2"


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


def test_hiding_a_piece_settles_the_questions_about_it(duel):
    for line in ("@alice orders ask", "gm place Orc C2", "gm turn Orc", "move H2 pace:full"):
        duel.do(line)
    duel.do("gm hide Orc", 1)
    assert (duel.view().waiting, duel.active[0]) == ((), "Aria")
