# "make help" lists the targets.
GO ?= go
# A commit with the last release's API, which includes that of the earlier ones. "make api" holds the code to it.
RELEASED := 37d0a9e
BASE ?= $(RELEASED)
LINT_VERSION := v2.15.0
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
LINT := .tools/lint-$(LINT_VERSION)/golangci-lint
APIDIFF := .tools/apidiff-$(APIDIFF_VERSION)/apidiff
FUZZTIME ?= 20s
SEEDS ?= 3000
BATTLES ?= 100
TURNS ?= 4
CROWD_SECONDS ?= 60
# The compiler takes a fifth less time if it collects its garbage less often.
QUICKLY := GOGC=400
# The other folders of tests/ each build programs of their own, and are left to "make race" and the targets after it.
QUICK_PACKAGES := ./clock/... ./proto/... ./world/... ./lockstep/... ./examples/... ./cmd/... ./tests/commands ./tests/determinism ./tests/structure
export CGO_ENABLED := 1

.PHONY: help run build test race lint bench big capacity fuzz soak cross nat deploy dist api compiler

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-8s %s\n", $$1, $$2 }' Makefile

compiler:
	@command -v $(GO) >/dev/null || { echo "Tickbase needs Go: install it, and run make again."; exit 1; }
	@command -v $$($(GO) env CC | cut -d ' ' -f 1) >/dev/null || { echo "Tickbase needs a C compiler, for SQLite: install gcc or clang, and run make again."; exit 1; }
	@test -d bin || echo "The first build compiles SQLite, which takes a while."

run: build ## Play skirmish with two bots; ARGS adds flags, as in ARGS='--game colony'
	bin/client --game skirmish --listen 127.0.0.1:0 --bots 2 --or-headless $(ARGS)

build: compiler ## Build the commands in bin/
	$(QUICKLY) $(GO) build -o bin/ ./cmd/...

# No result is cached, since Go cannot see that some tests build the commands. Many tests mostly wait, so more run at once than there are cores.
test: compiler ## Run the quick tests
	$(QUICKLY) $(GO) test -exec 'env GOGC=' -short -vet=off -count 1 -p 4 -parallel 4 $(QUICK_PACKAGES)

race: compiler ## Run the long tests too, with the race detector. Those of the window need Xvfb and xdotool
	$(GO) test -race -count 1 -timeout 30m ./...

lint: compiler $(LINT) ## Check formatting, go vet, tickvet and golangci-lint
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "Run gofmt -w on:"; echo "$$unformatted"; exit 1; }
	$(GO) vet ./...
	$(GO) run ./cmd/tickvet ./examples/... ./cmd/...
	$(LINT) run

bench: compiler ## Measure speed against baselines, and the network targets in virtual time
	$(GO) test -p 1 -run '^$$' -bench . -benchtime 3s ./world ./lockstep/internal/triage ./lockstep/internal/simulator ./examples/skirmish
	$(GO) test -run '^$$' -bench . -benchtime 10s ./lockstep/internal/present
	$(GO) test -run '^$$' -bench '64x|Join|Million' ./lockstep
	$(GO) test -run '^$$' -bench 'Recording|Replay' -benchtime 40x ./lockstep
	$(GO) test -count 1 -timeout 0 -v -run Target ./lockstep -full | grep -v '^=== '
	$(GO) test -count 1 -parallel 1 -v -run MeasureTheRelays ./tests/commands -relay-cost

big: compiler ## Measure worlds of 20 and 200 MB, and crash the recorder at every write
	$(GO) test -count 1 -timeout 30m -run EveryFileOpens ./lockstep/internal/statedir -every-point
	$(GO) test -count 1 -timeout 30m -v -run BigWorld ./tests/commands -big

capacity: compiler ## Measure what hosts cost, TURNS times, and have 1,000 players agree for CROWD_SECONDS of virtual time
	$(GO) test -count 1 -timeout 30m -v ./tests/capacity -turns $(TURNS)
	$(GO) test -count 1 -timeout 0 -parallel 1 -v -run 'TestACrowdAgrees|TestInACrowd' ./lockstep -full -crowd 1000 -crowd-seconds $(CROWD_SECONDS)

fuzz: compiler ## Fuzz the parsers, each for FUZZTIME
	$(GO) test -run '^$$' -fuzz FuzzMessage -fuzztime $(FUZZTIME) ./proto
	$(GO) test -run '^$$' -fuzz FuzzLog -fuzztime $(FUZZTIME) ./proto
	$(GO) test -run '^$$' -fuzz FuzzFormats -fuzztime $(FUZZTIME) ./proto/stored
	$(GO) test -run '^$$' -fuzz FuzzInvite -fuzztime $(FUZZTIME) ./lockstep/internal/transport
	$(GO) test -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME) ./world/gamefile
	$(GO) test -run '^$$' -fuzz FuzzFile -fuzztime $(FUZZTIME) -fuzzminimizetime 100x ./world/asset
	$(GO) test -run '^$$' -fuzz FuzzRead -fuzztime $(FUZZTIME) ./world/internal/columns
	$(GO) test -run '^$$' -fuzz FuzzStatement -fuzztime $(FUZZTIME) ./world/internal/store

soak: compiler ## Run the network simulator and compare components with tables, on SEEDS seeds, and play BATTLES with every trouble at once
	$(GO) test -count 1 -timeout 0 -run 'Trouble|LostHosts' ./lockstep/internal/simulator -seeds $(SEEDS)
	$(GO) test -count 1 -timeout 0 -run StrictTable ./world/internal/store -seeds $(SEEDS)
	$(GO) test -count 1 -timeout 0 -run AllTroublesTogether ./lockstep -seeds $(BATTLES)

cross: compiler ## Check that amd64, amd64 v3 and arm64 give the same hashes, and Windows the same SQL
	$(GO) test -count 1 -timeout 30m -v -run EveryCPU ./tests/commands -cross

# These tests mostly wait, so many run at once.
nat: compiler ## Test the relay, port mapping and the LAN in network namespaces. It needs root, or AS_ROOT=sudo
	$(GO) test -count 1 -timeout 20m -parallel 6 ./tests/nat -nat -as-root '$(AS_ROOT)'

deploy: compiler ## Check the files in deploy/, and the metrics. It needs systemd-analyze, Prometheus, and root or AS_ROOT=sudo
	$(GO) test -count 1 ./tests/deploy -deploy -as-root '$(AS_ROOT)'

dist: compiler ## Build release archives in dist/, run the Linux ones, and try "go install"
	sh scripts/dist.sh
	$(GO) test -count 1 -timeout 20m -run GoInstall ./tests/commands -install

api: compiler $(APIDIFF) ## Fail if the exported API would break a program written against the last release
	@sh scripts/api.sh $(abspath $(APIDIFF)) '$(BASE)'

$(LINT):
	GOBIN=$(abspath $(@D)) $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(APIDIFF):
	GOBIN=$(abspath $(@D)) $(GO) install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
