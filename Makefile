PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS = -s -w -X eki/backend/api.Version=$(VERSION)
# The revisions that `make bench` measures beside this one: by default, the last release.
AGAINST ?= 318b437
PROGRAMS = ./app/cmd/eki-worker ./app/cmd/eki-engine ./app/cmd/eki
export CGO_ENABLED = 0
export RAPID_SEED ?= 1

.PHONY: build build-darwin tools demo check test test-contract drill-long lint bench clean

build:
	go build -ldflags '$(LDFLAGS)' -o bin/ $(PROGRAMS)

# Only shows that they link without cgo, so it skips the optimiser.
build-darwin:
	GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l -dwarf=false' -ldflags '$(LDFLAGS)' -o bin/darwin-arm64/ $(PROGRAMS)

tools:
	test/tools/install claude codex llama-server ollama gh git-lfs actionlint golangci-lint

demo: build
	go run ./test/demo bin/eki

# What a task on this repository must pass. It starts no agent, and so runs inside the sandbox.
check:
	go build ./...
	go test ./agentkit/... ./backend/... ./test/architecture -skip 'Release|StartUp'

test:
	test/tools/install claude
	go test -count=1 ./...

test-contract: tools
	go test -count=1 -tags contract ./test/contract/... ./launchd

drill-long:
	test/tools/install claude
	go test -count=1 -timeout 2h -v ./test/drill -run Storm -long -kills 1000 -workers 32 -seed $(or $(SEED),1)

lint:
	test/tools/install golangci-lint
	.tools/golangci-lint/bin/golangci-lint run ./...

bench:
	test/tools/install pueue
	go test -count=1 -tags bench -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 2h ./test/bench -against '$(AGAINST)' $(BENCHFLAGS)
	go test -count=1 -tags contract -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x ./test/contract/menu ./test/contract/pages -p 1
	go test -count=1 -run '^$$' -bench '$(or $(BENCH),Decision|Recall)' ./backend/route ./backend/symbols

clean:
	rm -rf bin dist

-include packaging/*.mk
