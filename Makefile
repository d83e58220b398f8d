PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS = -s -w -X eki/backend/api.Version=$(VERSION)
export CGO_ENABLED = 0
export RAPID_SEED ?= 1

.PHONY: build demo check test test-contract drill-long lint bench clean

build:
	go build -ldflags '$(LDFLAGS)' -o bin/eki ./app/cmd/eki

demo: build
	go run ./test/demo bin/eki

# What a task on this repository must pass. It starts no agent, and so runs inside the sandbox.
check:
	go build ./...
	go test ./agentkit/... ./backend/... ./test/architecture -skip 'Release|StartUp'

test:
	test/tools/install claude
	go test -count=1 ./...

test-contract:
	test/tools/install claude codex llama-server ollama gh
	go test -count=1 -tags contract ./test/contract/... ./launchd

drill-long:
	test/tools/install claude
	go test -count=1 -timeout 2h -v ./test/drill -run Storm -long -kills 1000 -workers 32 -seed $(or $(SEED),1)

lint:
	test/tools/install golangci-lint
	.tools/golangci-lint/bin/golangci-lint run ./...

bench:
	test/tools/install pueue
	go test -count=1 -tags bench -run '^$$' -bench . -benchtime 1x -timeout 30m ./test/bench

clean:
	rm -rf bin dist

-include packaging/*.mk
