# Installing and releasing. app.mk, which is read first, builds the menu.

DIST ?= dist
TARGETS ?= darwin/arm64 darwin/amd64 linux/arm64 linux/amd64
TRIMPATH ?= true

.PHONY: completions install release

completions: build
	mkdir -p bin/completions
	bin/eki completion bash >bin/completions/eki.bash
	bin/eki completion zsh >bin/completions/_eki
	bin/eki completion fish >bin/completions/eki.fish

install release: completions $(if $(filter Darwin,$(SYSTEM)),app)

install: menu
	PREFIX='$(PREFIX)' packaging/install bin

release:
	DIST='$(DIST)' VERSION='$(VERSION)' LDFLAGS='$(LDFLAGS)' TRIMPATH='$(TRIMPATH)' packaging/release $(TARGETS)

# On a Mac: the drill with each engine under the real launchd, in services of its own that it removes again.
.PHONY: drill-launchd
drill-launchd:
	test/tools/install claude
	go test -count=1 -timeout 30m ./test/drill -run 'KillAtEachPoint|NeverRepeated|RandomKills' -launchd
