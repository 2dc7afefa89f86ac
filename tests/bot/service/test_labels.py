"""Discord's clients may send back a suggestion's label in place of its value."""

import pytest

from bot.commands.autocomplete import without_labels
from bot.importers.scenarios import bundled_scenarios
from bot.service.completion import completion_context
from rules.commands.command import Call

ONE_FOR_EACH_SYSTEM = {found.system: name for name, found in bundled_scenarios().items()}


def understood(desk, path, **options):
    context = completion_context(desk.service.context(desk.request("gm", "")))
    return without_labels(context, Call(path=path, options=options)).options


@pytest.mark.parametrize("scenario", ONE_FOR_EACH_SYSTEM.values())
def test_every_options_labels_stand_for_their_values(desk, scenario):
    desk.start(scenario)
    context = desk.service.context(desk.request("gm", ""))
    completing, labelled = completion_context(context), 0
    for path, command in context.registry.commands.items():
        for name in (parameter.name for parameter in command.parameters()):
            found = desk.service.suggest(desk.request("gm", Call(path=path)), name)
            for value, label in [pair for pair in found if pair[0] != pair[1]][:3]:
                labelled += 1
                call = without_labels(completing, Call(path=path, options={name: label}))
                assert call.options == {name: value}, path
    assert labelled > 20


def test_a_label_works_in_a_command_even_after_its_piece_has_moved(desk):
    desk.start("bridge")
    desk.do(Call(path="gm place", options={"piece": "Goblin1 (foes, A1)", "to": "B2"}))
    assert desk["Goblin1"].at == "B2"


@pytest.mark.parametrize(
    ("path", "option", "sent", "meant"),
    [
        ("gm damage", "piece", "Ogre (foes, G5), Goblin1 (foes, H5)", "Ogre, Goblin1"),
        ("do", "command", "gm remove Ogre (foes, G5); end", "gm remove Ogre; end"),
        ("gm remove", "piece", "Ogre (big)", "Ogre (big)"),
        ("gm remove", "piece", "Ogre (big) (foes, B2)", "Ogre (big)"),
        ("roll", "dice", "2d6 + (1d4)", "2d6 + (1d4)"),
        ("join", "name", "Aria (the bold)", "Aria (the bold)"),
    ],
)
def test_only_a_suggestions_own_note_is_dropped(desk, path, option, sent, meant):
    desk.start("bridge")
    desk.do('gm add "Ogre (big)" B2')
    assert understood(desk, path, **{option: sent}) == {option: meant}
