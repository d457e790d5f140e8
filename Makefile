PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint bench screenshots wheel-check setup

demo: setup
	$(BIN)/offkey demo

test: setup
	$(BIN)/python -m pytest -q -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench ONLY=anafora` runs one module of tests/benchmarks. Compiling first is what an install does.
bench: setup
	$(BIN)/python -m compileall -q scoring gui resources
	$(BIN)/python -m tests.benchmarks $(ONLY)

screenshots: setup
	$(BIN)/python scripts/screenshots.py

wheel-check: setup
	PYTHON=$(PYTHON) sh scripts/check-wheel.sh

setup: $(READY)

$(READY): pyproject.toml constraints.txt scripts/system-packages.sh
	PYTHON=$(PYTHON) sh scripts/system-packages.sh
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@
