PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo run test lint bench soak docs pictures

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/gridmarshal demo

run: setup
	$(BIN)/gridmarshal run

test: setup
	$(BIN)/pytest --quiet --numprocesses auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m tests.bench

# The long runs: 100,000 commands of self-play, and 1,000 kills on each database.
soak: setup
	GRIDMARSHAL_SOAK=1 $(BIN)/pytest --quiet --numprocesses auto -rP tests/bot/service/test_self_play.py tests/bot/chat/test_fifth_by_buttons.py tests/process
	GRIDMARSHAL_SOAK=1 .ci/with-postgres $(BIN)/pytest --quiet --numprocesses auto -rP tests/process

docs: setup
	$(BIN)/python -m bot.commands.reference > docs/commands.md

# The screenshot needs chromium on the path.
pictures: setup
	$(BIN)/python -m tests.docs.pictures
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[pictures]'
	$(BIN)/python -m tests.docs.screenshot
