PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint bench docs

lab: .venv/has-all
	$(BIN)/irkit lab

test: .venv/has-test
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each script replaces its tables in the page. `make bench ONLY=text` runs one.
ONLY ?= text passes interpreter tensors models tasks blame plans scaling saving views
bench: .venv/has-bench
	cd benchmarks && for script in $(ONLY); do PAGE="$(CURDIR)/docs/performance.md" ../$(BIN)/python $$script.py || exit 1; done

docs: .venv/has-test
	$(BIN)/python -m irkit.reference docs/reference
	$(BIN)/python notebooks/refresh.py

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "irkit needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
