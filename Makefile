PYTHON ?= python3
BIN := .venv/bin
IS_NEW_ENOUGH := import sys; sys.version_info >= (3, 11) or sys.exit( \
  "Person Index needs Python 3.11 or later, and this is %d.%d. Name a newer one: make run PYTHON=python3.12" \
  % sys.version_info[:2])

.PHONY: run test check

run: .venv/app  ## ARGS="--port 8001" passes options on
	@exec $(BIN)/personindex serve --data "$${PERSONINDEX_DATA:-data}" $(ARGS)

test: check
	$(BIN)/pytest $(ARGS)

check: .venv/tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c '$(IS_NEW_ENOUGH)'
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml requirements.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/tests: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[test]"
	@touch $@ .venv/app
