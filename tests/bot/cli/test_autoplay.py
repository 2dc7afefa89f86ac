"""Playing against the bot at the terminal."""

from bot.cli.terminal import Terminal
from bot.scheduling import auto_turns
from bot.store.store import Store


def test_a_long_run_of_turns_needs_no_wait(tmp_path, monkeypatch):
    monkeypatch.setattr(auto_turns, "MOST_STEPS", 4)
    store = Store(f"sqlite:///{tmp_path / 'game.db'}")
    terminal = Terminal(store, tmp_path)
    terminal.start("bridge")
    for line in ("gm auto foes guard", "gm auto Borin guard", "gm set Aria toughness 99"):
        assert terminal.enter(line).error is None
    terminal.enter("orders never piece:Aria")
    terminal.enter("encounter begin")
    messages = terminal.enter("@alice end").messages
    store.database.close()
    assert len(messages) > 1
    assert "Aria" in messages[-1].text.splitlines()[-1]
