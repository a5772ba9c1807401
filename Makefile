PYTHON ?= python3
BIN := .venv/bin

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
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml requirements.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/tests: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[test]"
	@touch $@ .venv/app
