# Every target sets up what it needs in .venv. All that it takes is Python 3.11 or later.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

.PHONY: demo test test-slow lint format check-package clean

demo: .venv/installed
	$(BIN)/sqlchord demo

# Many tests wait on servers, so three processes keep two cores busy.
test: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist loadfile -m 'not slow'

test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m slow

# mypy and import-linter cannot follow the mapping of folders in pyproject.toml, so they read
# an installed copy. That also checks what ships.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --target build/site .
	cd build/site && $(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p sqlchord
	cd build/site && $(BIN)/lint-imports --no-cache ../../pyproject.toml

format: .venv/installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

check-package: .venv/installed-dev
	PYTHON=$(BIN)/python .ci/check-package

clean:
	rm -rf .venv build dist sqlchord.egg-info

.venv/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sqlchord needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | .venv/bin/python
	@echo "Installing sqlchord into .venv, which takes a minute or two the first time."
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/bin/python
	@echo "Installing sqlchord, its extras and the test tools into .venv."
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
