"""The probes pass the system that the manual builds, and catch each leak that is planted in it."""

import sys

import pytest

import rules.systems
from tests.docs.brawl import SOURCE
from tests.secrets.leaks import Search
from tests.secrets.test_probes import assert_the_probes_ran

PLANNING = "        return self.find_route(context, Planner(context.known, mover, self.to.piece))\n"
# mypy forbids both the override and the new attribute, but Python allows them.
BACK_DOOR = """
    def perform(self, context, planning):
        planning.truth = context.state
        super().perform(context, planning)
"""
REFUSES_ON_THE_TRUTH = f"""
        for other in context.truth.pieces.values():
            where = context.truth.board.grid.name(other.at)
            context.require(other.at != self.to.cell, f"{{other.name}} is in the way at {{where}}.")
{PLANNING}{BACK_DOOR}"""
BENDS_AROUND_THE_TRUTH = f"""
        planner = Planner(context.known, mover, self.to.piece)
        taken = [other.at for other in context.truth.pieces.values()]
        if self.to.cell not in taken and not self.via:
            planner.battlefield = Battlefield(context.truth)
        return self.find_route(context, planner)
{BACK_DOOR}"""
# The system keeps its own record of where each piece came in.
REMEMBERS = {
    "TurnOptions]):\n    pass\n": "TurnOptions]):\n    entered: dict[str, tuple[int, int]] = {}\n",
    "    actions = (Move, Attack)\n": """    actions = (Move, Attack)

    def added(self, context, piece):
        context.state.entered[piece.name] = tuple(piece.at)
        super().added(context, piece)
""",
}
COMPLETES = {'which="foe")': "completer=lambda context: context.known.state.entered)"}
CONCEALS_EXCEPT_UNDER_SIGHT_FOG = """
    def conceal(self, state, viewer):
        if state.options.fog != "sight" or state.phase == "setup":
            state.entered = {n: at for n, at in state.entered.items() if n in state.pieces}

    def overlay(self, known):
        from rules.geometry.cells import Cell
        from rules.view.model import Mark, Overlay

        return Overlay(marks=tuple(Mark(Cell(*at), "in") for at in known.state.entered.values()))

    def refresh("""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts Brawl in the bot as the manual says to, with some of its source replaced."""

    def install(changes):
        source = SOURCE
        for old, new in changes.items():
            assert source.count(old) == 1, f"The manual no longer has {old!r}."
            source = source.replace(old, new)
        (tmp_path / "brawl" / "scenarios").mkdir(parents=True)
        (tmp_path / "brawl" / "__init__.py").write_text(source, encoding="utf-8")
        monkeypatch.setattr(rules.systems, "__path__", [*rules.systems.__path__, str(tmp_path)])
        ids = (*rules.systems.SYSTEM_IDS, "brawl")
        for module in _modules_with_systems():
            monkeypatch.setattr(module, "SYSTEM_IDS", ids)
        _forget_the_systems()

    yield install
    sys.modules.pop("rules.systems.brawl", None)
    _forget_the_systems()


def _modules_with_systems():
    ours = (m for name, m in sys.modules.items() if name.startswith(("bot.", "rules.")))
    return [module for module in ours if "SYSTEM_IDS" in vars(module)]


def _forget_the_systems():
    for module in _modules_with_systems():
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def first_leak(twins, fog="off"):
    return next(Search(twins, "brawl", fog).leaks())


@pytest.mark.parametrize("fog", ["off", "sight"])
def test_the_clean_system_passes(install, twins, fog):
    install({})
    search = Search(twins, "brawl", fog)
    assert list(map(str, search.leaks())) == []
    assert_the_probes_ran(search.ran, fog)


def test_a_refusal_that_rests_on_the_true_state_is_caught(install, twins):
    install({PLANNING: REFUSES_ON_THE_TRUTH})
    leak = first_leak(twins)
    assert (leak.where, leak.typed) == ("real", "move piece:Hero to:C4")
    assert "Spy is in the way at C4." in leak.detail


def test_a_route_that_bends_around_a_hidden_foe_is_caught(install, twins):
    install({PLANNING: BENDS_AROUND_THE_TRUTH})
    leak = first_leak(twins)
    assert (leak.where, leak.typed) == ("real", "move piece:Hero to:B4")
    assert leak.detail.startswith("nothing was revealed")


def test_a_collision_that_can_be_undone_is_caught(install, twins):
    forgets = "    def settle(self, context):\n        context.revealed = False\n"
    goes_on = "        super().settle(context)\n\n    def refresh("
    install({"    def refresh(": forgets + goes_on})
    leak = first_leak(twins)
    assert leak.detail.startswith("it can be undone")


def test_a_collision_that_costs_nothing_is_caught(install, twins):
    refunds = """    def resume(self, context, pending):
        super().resume(context, pending)
        context.state.pieces[pending.piece].moved = not context.revealed

    def refresh("""
    install({"    def refresh(": refunds})
    assert first_leak(twins).detail.startswith("it cost nothing")


def test_a_completer_that_names_a_hidden_piece_is_caught(install, twins):
    install(REMEMBERS | COMPLETES)
    leak = first_leak(twins)
    assert (leak.where, leak.typed) == ("autocomplete", "attack target:")
    assert "Spy" in leak.detail


def test_a_field_that_conceal_forgets_is_caught_in_the_export(install, twins):
    install(REMEMBERS)
    leak = first_leak(twins)
    assert leak.where == "export"
    assert leak.detail.startswith(".state.entered")
    assert "Spy" in leak.detail


def test_an_overlay_that_leaks_only_under_sight_fog_is_caught(install, twins):
    install(REMEMBERS | {"    def refresh(": CONCEALS_EXCEPT_UNDER_SIGHT_FOG})
    assert list(Search(twins, "brawl", "manual").leaks_by_looking()) == []
    twins.clear()
    assert ".overlay.marks" in first_leak(twins, "sight").detail
