name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - name: Let the sandboxes make user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - name: Build the app
        run: |
          make app
          plutil -lint bin/Eki.app/Contents/Info.plist
      - run: make test
      - name: Run the drill under launchd
        if: ${{ !cancelled() }}
        run: make drill-launchd
      - name: Install, try the menu, and uninstall
        if: ${{ !cancelled() }}
        run: |
          make install
          export PATH=$HOME/.local/bin:$PATH
          plutil -lint "$HOME/Library/LaunchAgents/dev.eki.engine.plist"
          eki service status | grep 'running as process'
          run=$(eki run -d -- sleep 10)
          until eki show "$run" --json | grep -q '"worker_pid":[1-9]'; do sleep 0.1; done
          launchctl kickstart -k "gui/$(id -u)/dev.eki.engine"
          eki wait "$run"
          eki-menu --self-test
          eki service uninstall
      - name: Install through Homebrew
        if: ${{ !cancelled() }}
        run: |
          make release VERSION=0.0.0 TARGETS=darwin/arm64
          brew tap-new --no-git eki/local
          cp dist/eki.rb "$(brew --repository eki/local)/Formula/"
          brew install eki/local/eki
          brew test eki/local/eki
