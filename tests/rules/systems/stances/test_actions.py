"""What derives from an action's one declaration, and the facts that actions emit."""

import pytest

from rules.state.facts import Damaged, Healed
from rules.systems.stances import SYSTEM
from rules.systems.stances.registry import PACES, STYLES, TRAIT_USES
from tests.rules.systems.stances.company import HIT, duel, fight, hero, orc

RELEASED_COMMANDS = """\
/move to [via] [pace] [piece] [split]
/attack target [with] [piece] [style] [shot] [also] [split]
/stances stance stance [piece]
/stances strain points [piece]
/stances delay [target] [piece]
/stances maneuver target [take] [tengwars] [piece] [split]
/stances challenge target [piece] [split]
/stances defend [ward] [piece]
/stances protect ward [piece] [split]
/stances stand-ground [piece] [split]
/stances harry targets [piece] [split]
/stances prepare target [piece]
/stances seek target [skill] [piece] [split]
/stances embolden [skill] [piece] [ahead]
/stances rally [skill] [piece] [ahead]
/stances intimidate [skill] [piece] [split]
/stances trait trait use [skill] [difficulty] [piece] [split]
/stances ready item [piece] [split]
/stances stow item [piece] [split]
/stances drop item [piece]
/stances remove-helm [piece] [split]
/stances rise [piece]
/stances escape [piece]
/stances rejoin [to] [piece]"""


@pytest.fixture
def facts(monkeypatch):
    heard = []
    monkeypatch.setattr(SYSTEM, "react", lambda context, fact: heard.append(fact))
    return heard


def test_the_commands_their_options_and_their_words_are_the_released_ones():
    # Narration came later, as the last option.
    usages = [command.usage().removesuffix(" [say]") for command in SYSTEM.actions]
    assert usages == RELEASED_COMMANDS.splitlines()
    assert list(STYLES) == ["normal", "defensive", "charge", "dual", "feint", "blindside"]
    assert list(PACES) == ["normal", "stealth", "climb"]
    assert list(TRAIT_USES) == ["automatic", "unforeseen", "bonus", "experience"]


def test_every_actions_button_gives_a_command_that_is_accepted():
    aria = hero(off_hand="dagger", carried=["bow"], traits=["bold"], helm=4, hope=3)
    game = fight(aria, hero("Bram", "B3", owner="bob"), orc(), orc("Wolf", "C7"))
    offered = list(SYSTEM.suggestions(game.known(), game.state.pieces["Aria"]))
    accepted = {each.label for each in game.suggestions("Aria")}
    # The Orc is too near for Rearward.
    assert [each.label for each in offered if each.label not in accepted] == ["Rearward stance"]
    assert offered[0] == ("Normal Attack Orc (4 AP)", "attack Orc")


def test_an_intent_is_stored_under_its_released_key():
    game = duel()
    game.do("rally ahead")
    assert game.state.model_dump()["promised"]["Aria"]["deed"] == "rally"


def test_a_hit_is_a_fact_that_names_the_attacker(facts):
    duel().do("attack Orc", *HIT)
    [hit] = [fact for fact in facts if isinstance(fact, Damaged)]
    assert (hit.piece.name, hit.amount, hit.source.name) == ("Orc", 5, "Aria")


def test_a_rally_is_a_fact_of_what_was_regained(facts):
    duel(endurance=39, max_endurance=40).do("rally", *HIT)
    assert [(f.piece.name, f.amount) for f in facts if isinstance(f, Healed)] == [("Aria", 1)]
