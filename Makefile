PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: build serve test lint messages benchmark clean

build: .venv/installed
	$(BIN)/regelwerk build --pdf

serve: .venv/installed
	$(BIN)/regelwerk serve

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/installed
	$(BIN)/python tools/update_catalogues.py

benchmark: .venv/installed
	$(BIN)/python benchmarks/run.py

clean:
	rm -rf .venv build .regelwerk

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[pdf]'
	$(BIN)/python -m compileall -q tools
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	$(BIN)/python -m compileall -q tools
	@touch $@ .venv/installed
