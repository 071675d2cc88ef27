PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# `make test EXTRAS=dev,pdf,dask,torch` also runs the tests that need the optional packages.
EXTRAS ?= dev
comma := ,
TOOLS := $(VENV)/.installed-$(subst $(comma),-,$(EXTRAS))

.PHONY: demo test lint

demo: $(VENV)/.installed
	$(BIN)/grader demo

test: $(TOOLS)
	$(BIN)/pytest -q -rs -n auto

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(TOOLS): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@ $(VENV)/.installed
