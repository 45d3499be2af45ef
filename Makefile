# Each target sets up what it needs in .venv. Only Python 3.11 or newer and make are required.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
BENCHMARKS ?= $(basename $(notdir $(shell grep -l __main__ benchmarks/*.py)))

.PHONY: help demo test lint typecheck bench install install-dev

help:
	@echo "make demo       load the starter set, predict complexes, open the dashboard"
	@echo "make test       run the tests and doctests (ARGS='-k name' picks some)"
	@echo "make lint       check style with ruff, and the layers with import-linter"
	@echo "make typecheck  check types with mypy"
	@echo "make bench      run the benchmarks (BENCHMARKS='name ...' picks some)"

demo: install
	$(BIN)/ppikb demo $(ARGS)

test: install-dev
	$(BIN)/python -m pytest $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/as_installed.py lint-imports --no-cache

typecheck: install-dev
	$(BIN)/python scripts/as_installed.py mypy --cache-dir=$(CURDIR)/.mypy_cache kb $(ARGS)

bench: install-dev
	@for name in $(BENCHMARKS); do echo "## $$name"; $(BIN)/python -m benchmarks.$$name || exit 1; done

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ppikb needs Python 3.11 or newer; name one, as in: make demo PYTHON=python3.12")'
	@$(PYTHON) -c 'import platform, sys; sys.exit((sys.platform, platform.machine()) == ("darwin", "x86_64") and sys.version_info >= (3, 14) and "On an Intel Mac ppikb needs Python 3.11 to 3.13; name one, as in: make demo PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

install: | $(BIN)/pip
	@test .venv/installed -nt pyproject.toml || { \
		echo "Installing ppikb into .venv; this takes a minute or two." && \
		$(PIP) --editable . && touch .venv/installed; }

# biotraj has no wheel for some platforms; its tests are then skipped.
install-dev: | $(BIN)/pip
	@test .venv/installed-dev -nt pyproject.toml || { \
		echo "Installing ppikb and its development tools into .venv; this takes a minute or two." && \
		{ $(PIP) --only-binary biotraj --editable '.[dev,trajectories]' || $(PIP) --editable '.[dev]'; } && \
		touch .venv/installed .venv/installed-dev; }
