PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: venv demo test test-data lint gate lock
demo: $(READY)
	$(BIN)/codekeep index .
	$(BIN)/codekeep callers extractor.py:extract

test: $(READY)
	$(BIN)/pytest -q -n auto -m "not (shipped or agents or arm64 or runners)"

# Downloads the public test sets. The tests that use them skip without them, except in CI.
test-data:
	sh .github/fetch-test-data.sh "$${CODEKEEP_SHARED:?name a folder for the test sets}"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(wildcard src audit release bench fuzz)
	$(BIN)/lint-imports

BASE ?= HEAD~1
gate: $(READY)
	$(BIN)/codekeep impact $(BASE) --fail-on broken

venv: $(READY)
$(READY): requirements/dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --require-hashes --no-deps -r requirements/dev.txt
	$(BIN)/pip install -q --no-deps --no-build-isolation -e .
	touch $@

# Needs uv. The development set is held to the versions that ship.
COMPILE := uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
lock:
	$(COMPILE) pyproject.toml -o requirements/runtime.txt
	$(COMPILE) pyproject.toml --group dev -c requirements/runtime.txt -o requirements/dev.txt
	$(COMPILE) requirements/fuzz.in -o requirements/fuzz.txt

-include release/targets.mk audit/targets.mk bench/targets.mk fuzz/targets.mk tests/targets.mk
