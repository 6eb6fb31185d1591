PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test test-all lint

demo: .venv/demo-ready
	$(BIN)/phylovault demo

test: .venv/test-ready
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m 'not slow'

test-all: .venv/test-ready
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/lint-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/demo-ready: EXTRAS =
.venv/test-ready: EXTRAS = [dev]
.venv/lint-ready: EXTRAS = [dev,lint]
.venv/%-ready: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --disable-pip-version-check --editable '.$(EXTRAS)'
	touch $@
