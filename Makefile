PYTHON ?= python3
BIN := .venv/bin
# The install compiles nothing, so without a cache every start would compile torch and Gradio again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint install

run: install
	$(BIN)/python app.py $(ARGS)

test: install
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@
