# Building, signing and checking a release. See docs/releasing.md and docs/verifying.md.
CONDA_PLATFORM := linux-$(subst x86_64,64,$(shell uname -m))
TOOLCHAIN_PYTHON := build/toolchain/bin/python -s
SHIPPED_PYTHON := PYTHONPATH=src:build/runtime/packages $(TOOLCHAIN_PYTHON) -B
# A folder's time changes when a file leaves it.
SOURCES := $(shell find src/codekeep -name __pycache__ -prune -o -print)
RECIPE := $(addprefix release/,binary.py binary.toml codekeep.spec elf.py grammars.py imports.py steps.py)

OSV := https://storage.googleapis.com/osv-vulnerabilities

# With the folder of `make inputs`, pip and micromamba see that folder and none of their caches.
ifdef INPUTS
override INPUTS := $(abspath $(INPUTS))
export INPUTS
export PATH := $(INPUTS)/bin:$(PATH)
export PIP_NO_INDEX := 1
export PIP_FIND_LINKS := $(INPUTS)/wheels
export CONDA_PKGS_DIRS := $(CURDIR)/build/conda-packages
endif

.PHONY: toolchain signer binary packages unsigned sign release verify reproduce rehearse
.PHONY: test-shipped scan lint-workflows lock-toolchain
.PHONY: wheel inputs advisories check-advisories check-sbom merge draft publish latest-sbom locate-findings
toolchain: build/runtime/.ready
signer: build/signer/.ready
binary: dist/codekeep
# Stage 8 compares the binary with the locked packages, also when the binary was downloaded.
audit: $(if $(filter 8,$(or $(STAGES),8)),toolchain)

dist/codekeep: build/runtime/.ready $(SOURCES) $(RECIPE)
	$(SHIPPED_PYTHON) -m release.binary

# The wheel and the sdist hold the commit's files, never what merely lies in the folder.
wheel: build/toolchain/.ready
	rm -rf build/export dist/packages && mkdir build/export
	git archive HEAD | tar -x -C build/export
	cd build/export && env -i ../../$(TOOLCHAIN_PYTHON) -m hatchling build -d ../../dist/packages

packages: wheel binary
	$(SHIPPED_PYTHON) -m release.fleet

inputs: $(READY) toolchain $(if $(filter linux-64,$(CONDA_PLATFORM)),signer)
	$(BIN)/python -m release.inputs

# Needs curl. GIT holds the advisories for C libraries and CPython.
advisories:
	mkdir -p dist/advisories
	for each in PyPI crates.io GIT; do curl --fail --silent --show-error \
		--output "dist/advisories/$$each.zip" "$(OSV)/$$each/all.zip" || exit; done

check-advisories: $(READY)
	$(BIN)/python -m release.scan "$${RELEASE:?}"

check-sbom: build/checkers/.ready
	for each in "$${RELEASE:?}"/*.spdx.json; do \
		build/checkers/bin/ntia-checker "$$each" || exit; done

unsigned: $(READY)
	rm -rf dist/unsigned dist/release
	@$(PYTHON) -m release.source
	$(MAKE) packages audit STAGES= BINARY=
	$(BIN)/python -m release.assemble

merge:
	rm -rf dist/unsigned
	$(PYTHON) -m release.merge

sign: signer
	rm -rf dist/release dist/rehearsal.pub
	$(PYTHON) -m release.sign --key "$$KEY" --identity "$$IDENTITY" --builder "$$BUILDER"

# Said before the build, which takes minutes. `make sign` holds the rule.
release:
	@[ -z "$$KEY$$IDENTITY" ] || [ -n "$$ADVISORIES" ] || { echo "FAILED: Name a vulnerability" \
		"database: run make advisories, and add ADVISORIES=dist/advisories. ADVISORIES=none" \
		"signs a release that says it had no scan." >&2; exit 1; }
	$(MAKE) unsigned
	$(MAKE) sign

# It depends on nothing, because setting something up would need the network.
verify:
	@$(firstword $(wildcard $(BIN)/python) $(PYTHON)) -m release.verify --release "$$RELEASE" \
		--key "$$KEY" --identity "$$IDENTITY" --issuer "$$ISSUER" \
		--version "$$VERSION" --commit "$$COMMIT"

reproduce: $(READY)
	$(BIN)/python -m release.reproduce --release "$$RELEASE" $(if $(SHORT),--once)

OFFLINE := unshare --user --map-current-user --net
rehearse: signer unsigned
	rm -rf dist/built && mkdir dist/built && mv dist/unsigned dist/built/here && $(MAKE) merge
	$(OFFLINE) $(MAKE) sign KEY= IDENTITY=
	$(OFFLINE) $(MAKE) verify RELEASE=dist/release KEY=dist/rehearsal.pub COMMIT=$$(git rev-parse HEAD)
	$(BIN)/python -m release.rehearsal dist/release dist/rehearsal.pub
	$(MAKE) check-sbom inputs RELEASE=dist/release
	$(OFFLINE) $(MAKE) reproduce RELEASE=dist/release INPUTS=dist/inputs

test-shipped: $(READY) binary packages signer build/mcpb/.ready build/checkers/.ready
	$(BIN)/pytest -q -n auto -m shipped

# Needs ClamAV with current signatures, and the network if VIRUSTOTAL_API_KEY is set.
scan:
	clamscan --recursive --alert-exceeds-max --max-filesize=200M --max-scansize=1000M "$${RELEASE:?}"
	$(PYTHON) -m release.virustotal "$$RELEASE"/codekeep-linux-*64 "$$RELEASE"/*.whl

# These three need gh, with GH_REPO and GH_TOKEN.
draft:
	sh release/github.sh draft "$${TAG:?}" "$${RELEASE:?}" "$${FETCHED:?}"

publish:
	sh release/github.sh publish "$${TAG:?}" "$${RELEASE:?}"

latest-sbom:
	sh release/github.sh latest "codekeep-linux-$${MACHINE:?}.cdx.json" "$${SBOM:?}"

locate-findings:
	$(PYTHON) -m release.findings "$${SARIF:?}"

lint-workflows: build/linters/.ready
	PATH="$(CURDIR)/build/linters/bin:$$PATH" actionlint
	build/linters/bin/zizmor --offline --persona=pedantic --quiet .github
	build/linters/bin/shellcheck release/*.sh .github/*.sh tests/platforms/*.sh .ci/run .github/actions/*/*.sh

# Needs uv.
lock-toolchain:
	$(PYTHON) -m release.toolchain lock
	uv pip compile -q --python-version 3.13 --python-platform linux --generate-hashes \
		--no-header --no-annotate release/locks/build.in -o release/locks/build.txt
	$(COMPILE) release/locks/checkers.in -o release/locks/checkers.txt

build/toolchain/.ready: release/locks/build.txt
$(patsubst %,build/%/.ready,toolchain compiler signer linters): build/%/.ready: \
		$(wildcard release/locks/*-$(CONDA_PLATFORM).txt) release/toolchain.py
	$(PYTHON) -m release.toolchain $*
	@touch $@

NATIVE := $(addprefix release/,grammars.py native.py native.toml hardened.h locks/npm-sources.lock)
build/runtime/.ready: build/toolchain/.ready build/compiler/.ready requirements/runtime.txt $(NATIVE)
	$(PYTHON) -m release.toolchain runtime
	$(SHIPPED_PYTHON) -m release.native
	@touch $@

# Other people's checkers, which judge what we ship.
build/checkers/.ready: release/locks/checkers.txt
	$(PYTHON) -m venv --clear build/checkers
	build/checkers/bin/pip install -q --require-hashes --no-deps -r $<
	@touch $@

build/mcpb/.ready: tests/release/mcpb/package.json tests/release/mcpb/package-lock.json
	mkdir -p build/mcpb && cp $^ build/mcpb
	npm ci --prefix build/mcpb --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@
