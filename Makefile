PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench reproduce-paper reproduce-quick install

demo: install
	$(BIN)/rrl run configs/demo.yaml --overwrite
	$(BIN)/rrl plot results/demo
	@echo "The learning curves are in results/demo/plots/score.png"

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: $(VENV)/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.with-bench
	$(BIN)/python -m experiments.bench

reproduce-paper: install
	$(BIN)/python -m experiments.reproduce

reproduce-quick: install
	$(BIN)/python -m experiments.reproduce --quick

install: $(VENV)/.installed

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@ $(VENV)/.installed
