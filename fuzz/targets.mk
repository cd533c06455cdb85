# `make fuzz [TARGETS="cypher json5"] [DURATION=600] [REPLAY=file]`. Linux on x86-64. See docs/audit.md.
FUZZER := PYTHONPATH="$(CURDIR)/build/fuzzer" $(BIN)/python

.PHONY: fuzz
fuzz: build/fuzzer/.ready
	$(FUZZER) -m pytest -q tests/fuzzing/planted_fault.py
	$(FUZZER) -m fuzz $(TARGETS) --seconds $(or $(DURATION),0) $(if $(REPLAY),--replay "$(REPLAY)")

# It stays out of .venv, which every platform has to be able to make.
build/fuzzer/.ready: requirements/fuzz.txt $(READY)
	rm -rf $(@D)
	$(BIN)/pip install -q --require-hashes --no-deps --only-binary :all: --target $(@D) -r $<
	@touch $@
