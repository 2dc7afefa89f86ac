"""`/help` explains everything in each system's tables. Skirmish has a test of its own."""

from functools import cache

import pytest

from rules.systems import SYSTEM_IDS, system_named
from rules.systems.d20.battlefield import SOURCES
from rules.systems.d20.state import LEVELS
from rules.systems.fifth.features import FEATURES
from rules.systems.fifth.hits import MASTERY_HELP
from rules.systems.stances.display import SHOWN
from rules.systems.stances.harm import KNOCKBACK
from rules.systems.stances.registry import ACTIONS, PACES, STYLES, TRAIT_USES
from rules.systems.stances.tables import SHOTS, STANCES, WEAPONS
from rules.systems.wars import tables as wars

TABLES = {
    "d20": [*(source for source in SOURCES if source != "gm"), *LEVELS, "trip", "disarm"],
    "wuxia": ["lightfoot", "river"],
    "stances": [
        *(*SHOTS, *STANCES, *SHOWN, *(weapon.name for weapon in WEAPONS)),
        *({*PACES, *STYLES, *TRAIT_USES} - {"normal"}),
    ],
    "wars": [
        *(*wars.KINDS, *wars.FEATS, *wars.WEATHER, *wars.POWERS),
        *{ability for profile in wars.KINDS.values() for ability in profile.abilities},
    ],
    "freeform": ["flanking", "advantage"],
    "5e": [*(name.lower() for name in (*FEATURES, *MASTERY_HELP)), "advantage"],
}


@pytest.fixture
def ask(desk):
    @cache
    def start(system):
        desk.do(f"encounter start system:{system}")

    def answer(system, topic):
        start(system)
        return desk.do(f"help {topic}").private

    return answer


@pytest.mark.parametrize("system", TABLES)
def test_everything_in_the_tables_has_a_topic_of_its_own(ask, system):
    rules = system_named(system)
    assert {*TABLES[system], *rules.conditions} <= rules.help_topics(None).keys()
    for name in [*TABLES[system], *rules.conditions, *rules.reactions]:
        text = ask(system, name)
        assert len(text.split()) >= 5, name
        assert "{" not in text, name
    for kind, effect in rules.terrain.items():
        assert effect in ask(system, kind)


@pytest.mark.parametrize("system", ["5e", "d20", "wuxia", "stances", "wars"])
def test_every_action_gives_its_cost_and_what_it_does(ask, system):
    for action in system_named(system).actions:
        if action.path in ("move", "attack") or action.path.startswith(f"{system} "):
            text = ask(system, action.path)
            assert action.summary() in text
            assert action.gm_only or "Cost: " in text, action.path


@pytest.mark.parametrize("system", [name for name in SYSTEM_IDS if name != "stances"])
def test_actions_lists_a_players_commands(ask, system):
    """Stances has a list of its own, by the names in its rules."""
    text = ask(system, "actions")
    for action in system_named(system).actions:
        assert (f"`/{action.path}` " in text) != action.gm_only, action.path


@pytest.mark.parametrize(
    ("topic", "rule", "spell"),
    [
        ("shield", "/orders", "+5 bonus to AC"),
        ("slow", "10 ft", "level 3"),
        ("darkness", "terrain", "level 2"),
    ],
)
def test_a_spell_is_not_hidden_by_a_rule_of_the_same_name(ask, topic, rule, spell):
    text = ask("5e", topic)
    assert rule in text
    assert spell in text


def test_every_stances_action_gives_its_own_terms(ask):
    for terms in [*(action.terms for action in ACTIONS.values()), KNOCKBACK]:
        costs = [line for line in ask("stances", terms.name).splitlines() if "Cost: " in line]
        wanted = [*map(str.title, terms.stances), *[str(terms.cost)] * bool(terms.cost)]
        assert any(all(word in line for word in wanted) for line in costs), terms.name


def test_every_wars_piece_gives_its_figures(ask):
    for kind, profile in wars.KINDS.items():
        start = (
            f"Costs {wars.HOUSE_FIGURES.cost[kind]} · {profile.hp} hp · defense {profile.defense}"
        )
        assert start in ask("wars", kind)


def test_a_game_of_wars_shows_its_own_figures(desk):
    figures = "cost = { artillery = 777 }\nrange = { artillery = [3, 9] }\nheal = 8\ntrade = 5"
    desk.start(f'system = "wars"\n[figures]\n{figures}', begin=False)
    for topic, words in [
        ("artillery", "Costs 777"),
        ("artillery", "range 3"),
        ("units", "777: artillery"),
        ("heal", "restores 8"),
        ("reckless attack", "+5 attack"),
    ]:
        assert words in desk.do(f"help {topic}").private


@pytest.mark.parametrize(
    ("system", "topic", "words"),
    [
        ("5e", "cover", "three-quarters cover +5"),
        ("5e", "death saves", "three of 10 or more"),
        ("5e", "opportunity attacks", "Cost: your reaction"),
        ("5e", "reaction", "`shield`"),
        ("5e", "short rest", "Hit Dice"),
        ("d20", "actions", "Cost: one action"),
        ("wuxia", "free action", "10 less"),
        ("stances", "action points", "twice Valour"),
        ("d20", "flanking", "opposite sides"),
        ("d20", "high ground", "3 ft"),
        ("d20", "off-balance", "-2 Defense"),
        ("d20", "hard cover", "-4 to hit"),
        ("wuxia", "water", "roll 20"),
        ("stances", "knockback", "halves"),
        ("stances", "feint", "5 AP, or 3 for a hobbit"),
        ("stances", "pummel", "4 higher"),
        ("wars", "flanking", "2 more damage"),
        ("wars", "artillery", "can hit flyers"),
        ("wars", "forest", "+3 defense"),
        ("d20", "skirmish pike-square", "double damage"),
    ],
)
def test_the_figures_are_those_of_the_rules(ask, system, topic, words):
    assert words in ask(system, topic)


@pytest.mark.parametrize(
    ("system", "typed", "offered"),
    [
        ("stances", "nockback", "knockback"),
        ("wars", "heavy tank", "heavy-armor"),
        ("d20", "toughness", "harm"),
    ],
)
def test_an_unknown_topic_suggests_near_ones(desk, system, typed, offered):
    desk.do(f"encounter start system:{system}")
    assert f"`/help {offered}`" in desk.refused(f"help {typed}")


def test_another_systems_topic_is_neither_shown_nor_suggested(desk):
    desk.do("encounter start system:d20")
    assert "/help artillery" not in desk.refused("help artillery")


def test_with_no_encounter_a_topic_says_whose_rules_it_is_from(desk):
    assert "under the stances rules" in desk.do("help knockback").private
    assert "`/help wars flanking`" in desk.do("help flanking").private
    for system in SYSTEM_IDS:
        assert system_named(system).help_topics(None)[system] in desk.do(f"help {system}").private
