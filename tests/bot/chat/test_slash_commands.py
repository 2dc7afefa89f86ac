"""Which slash commands a server has, and when Discord is told."""

import re

import discord
import pytest

from bot.chat import command_sync
from bot.chat.slash import common_layout, payload
from bot.commands.registry import declarations
from bot.commands.slash_paths import system_layout
from bot.store.database import set_memo
from bot.store.slash_commands import global_memo, server_memo
from rules.systems import SYSTEM_IDS, system_named
from tests.bot.chat.driver import said
from tests.bot.chat.limits import check_request


def picker(server, guild=None):
    """Each slash command with its options' names. It fails if one would show twice."""
    scopes = server.env.backend.commands
    tops = [*scopes.get(None, {}).values(), *scopes.get((guild or server.guild).id, {}).values()]
    assert len({top["name"] for top in tops}) == len(tops)
    return dict(leaves(tops))


def leaves(commands, group=""):
    for command in commands:
        options = command.get("options", [])
        if options and options[0]["type"] == 1:
            yield from leaves(options, f"{command['name']} ")
        else:
            yield group + command["name"], [option["name"] for option in options]


def syncs(server):
    return sum(request.method == "PUT" for request in server.env.http_requests)


def options_of(system, path):
    action = next(action for action in system_named(system).actions if action.path == path)
    return [parameter.name for parameter in action.parameters()]


def fail_syncs(server, monkeypatch, scope):
    async def refuse(*_):
        raise discord.RateLimited(60)

    monkeypatch.setattr(discord.http.HTTPClient, f"bulk_upsert_{scope}_commands", refuse)


async def test_a_server_gains_a_systems_commands_by_playing_it(server):
    groups = lambda guild=None: {p.split()[0] for p in picker(server, guild)} & {*SYSTEM_IDS}  # noqa: E731
    assert "encounter start" in picker(server)
    assert not groups()
    other = server.env.create_guild()
    await server.type("encounter start bridge")
    assert groups() == {"d20"}
    assert not groups(other)
    assert picker(server)["attack"] == options_of("d20", "attack")
    assert "d20 attack" not in picker(server)


async def test_with_two_systems_each_has_its_own_options_in_its_own_group(server):
    await server.type(
        "encounter start system:stances", channel=server.guild.create_text_channel("b")
    )
    await server.start("bridge")
    commands = picker(server)
    assert not {"shot", "style", "corner", "split"} & {*commands["attack"], *commands["move"]}
    assert commands["stances attack"] == options_of("stances", "attack")
    await server.type("encounter begin", 20, 1, 1, 1, 1, 1)
    result = await server.people["alice"].slash(server.channel, "d20 move", to="C3", altitude=0)
    assert (said(result), server["Aria"].at) == ("", "C3")


@pytest.mark.parametrize("systems", [SYSTEM_IDS, *((system,) for system in SYSTEM_IDS)])
def test_every_option_of_every_command_can_be_reached_within_discords_limits(systems):
    tree = discord.app_commands.CommandTree(discord.Client(intents=discord.Intents.none()))
    layout = common_layout() | system_layout(systems)
    body = payload(tree, layout)
    check_request("PUT", "/commands", body)
    offered = dict(leaves(body))
    absent = {a for s in SYSTEM_IDS if s not in systems for a in system_named(s).actions}
    for command in {c for declared in declarations().values() for c in declared} - absent:
        names = {parameter.name for parameter in command.parameters()}
        assert any(command in layout[path] and names <= {*offered[path]} for path in layout), (
            command
        )


async def test_unchanged_commands_are_not_synced_again_and_can_still_be_tapped(server):
    await server.type("encounter start bridge")
    await server.type("encounter start", channel=server.guild.create_text_channel("second"))
    await server.restart()
    await server.sweep()
    assert syncs(server) == 2
    ids = {
        c["name"]: c["id"] for scope in server.env.backend.commands.values() for c in scope.values()
    }
    text = (await server.type("help playing")).response.content
    assert f"</move:{ids['move']}> `to:D4`" in text
    refusal = (await server.type("encounter start")).response.content
    assert f"</encounter end:{ids['encounter']}>" in refusal


async def test_the_host_can_force_a_sync_while_the_bot_runs(server):
    await server.type("encounter start bridge")
    server.bot.service.store.slash_commands.force_sync()
    await server.sweep()
    await server.sweep()
    assert syncs(server) == 4


async def test_a_failed_sync_is_explained_and_retried_no_sooner_than_asked(
    server, monkeypatch, caplog
):
    with monkeypatch.context() as patch:
        fail_syncs(server, patch, "guild")
        assert "`/do move D4`" in said(await server.type("encounter start bridge"))
    caplog.clear()
    await server.sweep(45)
    assert "move" not in picker(server)
    await server.sweep(20)
    assert "move" in picker(server)


async def test_after_an_upgrade_nothing_shows_twice_and_servers_take_turns(
    server, monkeypatch, caplog
):
    guilds = [server.env.create_guild() for _ in range(3)]
    for guild in guilds:
        gm = guild.add_member(server.env.create_user("someone"))
        await gm.slash(guild.create_text_channel("fight"), "encounter start")
    # As the first version left things: everything global, and a memo with no ids.
    backend, store = server.env.backend, server.bot.service.store
    backend.commands.clear()
    backend.register_commands(None, [{"name": n, "description": n} for n in ("move", "wars")])
    store.database.remember(global_memo(server.bot.application_id), "0" * 64)
    with store.database.writing() as connection:
        for guild in guilds:
            set_memo(connection, server_memo(guild.id), None)
    monkeypatch.setattr(command_sync, "SERVERS_PER_SWEEP", 2)
    with monkeypatch.context() as patch:
        fail_syncs(server, patch, "global")
        await server.restart()
        await server.sweep()
        assert all("move" in picker(server, guild) for guild in guilds)
    caplog.clear()
    await server.sweep(61)
    assert sum("move" in picker(server, guild) for guild in guilds) == 2
    await server.sweep()
    assert all("wars" not in picker(server, g) and "move" in picker(server, g) for g in guilds)


@pytest.mark.parametrize(
    "line", ['gm remove "`/gm fog`"', 'do "`/encounter end`"', "help `/forget-me` x"]
)
async def test_typed_text_never_becomes_a_mention(server, line):
    await server.type("encounter start bridge")
    text = (await server.type(line)).response.content
    assert not re.search(r"</(gm|encounter|forget-me)", text)


async def test_a_name_never_becomes_a_mention(server):
    await server.type("encounter start")
    await server.type('gm add "Orc `/undo` A" C3')
    await server.type('gm add "Orc `/undo` B" C4')
    text = (await server.type("gm remove Orc")).response.content
    assert "/undo" in text
    assert "</undo" not in text


async def test_a_bare_start_offers_other_rules_and_leaves_no_trace_of_the_first(server):
    opening = await server.type("encounter start")
    assert "uses the `d20` rules" in said(opening)
    switched = await server.click("gm", "Use wars", opening.response)
    assert "uses the `wars` rules" in said(switched)
    assert {"wars buy", "move"} <= picker(server).keys()
    assert "d20 maneuver" not in picker(server)
    stored = server.bot.service.store.encounters.in_channel(str(server.channel.id))
    assert [record.number for record in stored] == [1]
    await server.type("gm terrain C3 forest")
    assert "it was kept" in said(await server.click("gm", "Use d20", switched.response))


async def test_ending_an_undecided_fight_by_slash_command_asks_first(server):
    await server.start("bridge")
    await server.type("encounter begin")
    asked = await server.type("encounter end")
    assert "has ended" not in server.last
    await server.click("gm", "End the encounter", asked.response)
    assert "has ended" in server.last


@pytest.mark.parametrize(
    "lines",
    [
        ["encounter end"],
        ["encounter begin", "do encounter end"],
        ["encounter begin", "gm condition Ogre,Goblin1,Goblin2 helpless", "encounter end"],
    ],
)
async def test_it_does_not_ask_before_a_fight_or_after_one_or_when_typed(server, lines):
    await server.start("bridge")
    for line in lines:
        await server.type(line)
    assert "has ended" in server.last


async def test_bare_help_is_short_and_its_buttons_need_no_encounter(server):
    first = await server.type("help")
    assert len(said(first)) < 300
    for label, words in (("Playing", "/undo"), ("Being the GM", "/gm add"), ("The rules", "wuxia")):
        assert words in said(await server.click("gm", label, first.response))


async def test_a_pickers_name_can_be_typed_too(server):
    await server.start("bridge")
    await server.type("encounter begin")
    await server.type("do d20 advantage Aria Ogre")
    assert "off-balance" in server.last
    await server.type("do encounter kick alice")
    assert "alice" in server.last


async def test_a_server_that_adds_the_bot_again_gets_its_commands_back(server):
    await server.type("encounter start bridge")
    # Discord drops them when the bot is removed, and gives it a new joining time.
    del server.env.backend.commands[server.guild.id]
    guild = server.bot.get_guild(server.guild.id)
    guild.me.joined_at = discord.utils.utcnow()
    await server.bot.on_guild_join(guild)
    await server.sweep()
    assert "move" in picker(server)
