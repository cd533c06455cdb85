# `make audit [STAGES="1 2"] [BINARY=path]`. See docs/audit.md.
.PHONY: audit
# Stage 1 reads only the source, so it alone needs no build.
audit: $(READY) $(if $(BINARY),,$(if $(filter-out 1,$(or $(STAGES),all)),binary))
	$(BIN)/python -m audit "$(or $(BINARY),dist/codekeep)" --stages $(STAGES)

.PHONY: review
review: $(READY) binary
	$(BIN)/python -m audit.review dist/codekeep

# Every canary, with the slow ones that `make test-shipped` leaves out. ONLY= is for pytest's -k.
.PHONY: canaries
canaries: $(READY) binary
	ALL_CANARIES=1 $(BIN)/pytest -q -n auto -k "$(ONLY)" tests/audit/test_canaries.py
