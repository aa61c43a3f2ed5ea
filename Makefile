PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench snapshots screenshots

run: .venv/installed
	@$(BIN)/perceptron

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ONLY)

snapshots: .venv/installed-dev
	$(BIN)/pytest -q --snapshot-update -m snapshot

screenshots: .venv/installed-dev
	$(BIN)/python scripts/screenshots.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. This takes about a minute, once."
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@ .venv/installed
