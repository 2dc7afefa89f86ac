"""`gridmarshal simulate`."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app

KNIGHT = '{ name = "Knight", side = "heroes", at = "A1", melee = 30, damage = "99", hp = 999 }'
RAT = '{ name = "[red]Rat", at = "H1", hp = 1 }'


@pytest.fixture
def scenario(tmp_path):
    def write(*pieces, walls="[]"):
        file = tmp_path / "fight.toml"
        file.write_text(
            f'system = "d20"\noptions.harm = "hit_points"\nmap.walls = {walls}\n'
            f"pieces = [{', '.join(pieces)}]"
        )
        return str(file)

    return write


def simulate(*arguments):
    return CliRunner().invoke(app, ["simulate", *arguments], catch_exceptions=False)


def test_a_one_sided_fight_is_always_won(scenario):
    result = json.loads(simulate(scenario(KNIGHT, RAT), "--games", "5", "--json").stdout)
    assert result.pop("rounds") <= 2
    assert result == {
        "games": 5,
        "wins": {"heroes": 5, "foes": 0},
        "undecided": 0,
        "falls": {"Knight": 0, "[red]Rat": 5},
    }


def test_the_report_gives_chances_and_keeps_names_as_text(scenario):
    words = " ".join(simulate(scenario(KNIGHT, RAT), "--games", "2").stdout.split())
    assert "heroes 100% foes 0%" in words
    assert "[red]Rat (foes) 100%" in words


def test_sides_that_cannot_meet_are_undecided_at_the_cap(scenario):
    file = scenario(KNIGHT, RAT, walls='["D1-D9"]')
    result = json.loads(simulate(file, "--games", "2", "--rounds", "3", "--json").stdout)
    assert (result["undecided"], result["rounds"]) == (2, 3)


def test_the_seed_decides_the_games():
    first, again, other = (
        simulate("taproom", "--games", "6", "--seed", seed, "--json").stdout for seed in "112"
    )
    assert first == again != other


def test_bad_input_is_refused_with_its_cause(scenario):
    for arguments, cause in (
        (["nowhere"], "nowhere"),
        (["missing.toml"], "Cannot read missing.toml"),
        ([scenario(KNIGHT)], "two sides"),
        (["bridge", "--games", "0"], "games"),
    ):
        result = simulate(*arguments)
        assert result.exit_code
        assert cause in result.stderr
