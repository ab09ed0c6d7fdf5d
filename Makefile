# pyRDDLGym and Mimir, which the tests need, have no build for Python 3.15 yet.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4

.PHONY: demo test test-bounds lint bench gallery reproduce-paper reproduce-quick install

demo: install
	$(BIN)/rrl run configs/demo.yaml --overwrite
	$(BIN)/rrl plot results/demo
	@echo "The learning curves are in results/demo/plots/score.png"

test: lint
	$(PYTEST)

# Numba would load cached kernels without the checks, so these get a cache of their own.
test-bounds: $(VENV)/.with-dev
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR="$(CURDIR)/build/numba-bounds" $(PYTEST)

lint: $(VENV)/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The peers pin old libraries, so they get an environment of their own.
bench:
	$(MAKE) VENV=build/bench build/bench/.with-bench
	build/bench/bin/python -m pip install --quiet --disable-pip-version-check --no-deps pddlgym
	build/bench/bin/python -m experiments.bench $(OPTIONS)

gallery: install
	$(BIN)/python -m experiments.gallery $(OPTIONS)

reproduce-paper: install
	$(BIN)/python -m experiments.reproduce $(OPTIONS)

reproduce-quick: install
	$(BIN)/python -m experiments.reproduce --quick --overwrite $(OPTIONS)

install: $(VENV)/.installed

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@ $(VENV)/.installed
