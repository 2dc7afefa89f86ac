"""The `gridmarshal` program, as scripts and newcomers use it."""

import base64
import json
import re
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.commands.reference import reference
from bot.importers.scenarios import bundled_scenarios
from bot.settings import Settings
from tests.bot.service.duel import DUEL

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRIDMARSHAL_TOKEN", raising=False)
    Path("duel.toml").write_text(DUEL)


def gridmarshal(*arguments, lines=()):
    typed = "".join(f"{line}\n" for line in lines)
    return CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)


def play(*lines, arguments=("duel.toml",)):
    printed = gridmarshal("play", *arguments, "--json", lines=lines).stdout.splitlines()
    assert len(printed) == len(lines)
    return [json.loads(line) for line in printed]


def test_each_line_gets_one_line_of_json_with_what_its_sender_may_know():
    lines = "encounter begin", "", "@alice move D3", "!dice 8 10", "@alice attack Orc", "status"
    _, blank, moved, _, attacked, status = play(*lines)
    assert (blank["ok"], blank["messages"]) == (True, [])
    assert moved["messages"][0]["to"] == "channel"
    assert Path(moved["messages"][0]["images"][0]).read_bytes().startswith(b"\x89PNG")
    assert moved["view"]["pieces"]["Aria"]["stats"]["actions"] == 1
    assert attacked["view"]["pieces"]["Orc"]["conditions"] == ["injured"]
    assert "defense" not in attacked["view"]["pieces"]["Orc"]["stats"]
    assert status["view"]["pieces"]["Orc"]["stats"]["defense"] == 2
    assert status["messages"][0]["to"] == "gm"


def test_a_refusal_keeps_the_queued_dice_and_an_impossible_face_is_named():
    lines = "encounter begin", "!dice 20", "@alice attack Orc", "roll d20", "!dice 7", "roll d6"
    _, _, refused, rolled, _, impossible = play(*lines)
    assert (refused["ok"], refused["messages"]) == (False, [])
    assert rolled["result"] == {"total": 20}
    assert "7 is not on a d6" in impossible["error"]


def test_a_wait_fires_what_falls_due_and_a_bad_directive_is_refused():
    _, waited, *bad = play("encounter begin", "!wait 25h", "!wait soon", "!dice x", "!jump")
    assert waited["view"]["active"] == ["Borin"]
    assert len(waited["messages"]) == 2
    assert not any(line["ok"] for line in bad)


def test_a_game_in_a_database_resumes_and_is_not_overwritten():
    play("encounter begin", "@alice move C2", "!wait 20h", arguments=("duel.toml", "--db", "g.db"))
    assert "already has an encounter" in gridmarshal("play", "bridge", "--db", "g.db").stderr
    status, waited = play("status", "!wait 4h", arguments=("--db", "g.db"))
    assert status["view"]["pieces"]["Aria"]["at"] == "C2"
    assert waited["view"]["active"] == ["Borin"]


def test_the_same_position_gives_the_same_picture_in_another_game():
    games = [play("encounter begin", "@alice move C2")[-1] for _ in range(2)]
    first, second = (Path(game["messages"][0]["images"][0]) for game in games)
    assert first != second
    assert first.read_bytes() == second.read_bytes()


def test_the_demo_plays_to_a_victory_and_writes_maps_and_a_transcript():
    assert gridmarshal("demo").exit_code == 0
    assert "Victory: heroes" in Path("out/demo/transcript.txt").read_text(encoding="utf-8")
    assert len(list(Path("out/demo").glob("*.png"))) > 20


@pytest.mark.parametrize("name", bundled_scenarios())
def test_every_bundled_scenario_passes_the_check(name):
    assert (
        bundled_scenarios()[name].system
        in gridmarshal("check", str(bundled_scenarios()[name].file)).stdout
    )


def test_the_check_names_what_is_wrong():
    Path("bad.toml").write_text(DUEL.replace("melee = 4", "mellee = 4"))
    result = gridmarshal("check", "bad.toml")
    assert result.exit_code == 1
    assert "Did you mean melee" in result.stderr
    assert "No such file" in gridmarshal("check", "absent.toml").stderr


def test_verify_checks_an_export():
    exported = play("encounter begin", "roll 3d6", "encounter end", "encounter export")[-1]
    file = next(path for path in exported["messages"][0]["files"] if path.endswith(".json"))
    assert "All 3 dice match" in gridmarshal("verify", file).stdout
    assert gridmarshal("verify", file, "--hash", "abc").exit_code == 1


def test_without_a_token_run_prints_the_steps_to_get_one():
    result = gridmarshal("run")
    assert result.exit_code == 1
    assert "Reset Token" in result.stderr


def test_the_invite_link_comes_from_the_token_and_the_environment_beats_the_file(monkeypatch):
    def token(application):
        return f"{base64.b64encode(application).decode().rstrip('=')}.secret.secret"

    Path("config.toml").write_text(f'token = "{token(b"1111")}"')
    assert "client_id=1111" in gridmarshal("invite").stdout
    monkeypatch.setenv("GRIDMARSHAL_TOKEN", token(b"2222"))
    link = gridmarshal("invite").stdout
    assert "client_id=2222" in link
    assert "secret" not in link


def test_a_misspelt_setting_is_named_and_its_value_is_not():
    Path("config.toml").write_text('tokn = "hunter2"')
    error = gridmarshal("run").stderr
    assert "tokn" in error
    assert "hunter2" not in error


def test_the_example_configuration_shows_every_setting():
    text = (ROOT / "config.example.toml").read_text()
    assert set(re.findall(r"^(?:# )?(\w+) = ", text, re.MULTILINE)) == set(Settings.model_fields)
    assert Settings(**tomllib.loads(text)) == Settings()


def test_the_command_reference_is_up_to_date():
    written = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert written == reference() + "\n", "Run `make docs`."


@pytest.mark.parametrize("command", ["check", "verify", "backup", "restore"])
def test_a_missing_argument_is_named(command):
    """Some pairs of Typer and Click passed None instead. `.ci/lower-bounds` tries the oldest."""
    result = gridmarshal(command)
    assert result.exit_code == 2
    assert "Missing argument" in result.output
