name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x
      - name: Install what the Linux tests use
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends bubblewrap zsh wine wine64 binutils ntfs-3g exfat-fuse exfatprogs trash-cli
          # Ubuntu lets only root make the namespaces that bubblewrap needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: goreleaser/goreleaser-action@v6
        if: runner.os != 'Windows'
        with:
          version: v2.11.2
          install-only: true
      - run: go vet ./...
      - run: go test -timeout 30m ./...
      - name: Test the resolver on mounts that ignore case
        if: runner.os == 'Linux'
        run: go test -exec 'sudo env RMGUARD_NO_SKIP=1' -run 'NTFS|ExFAT' ./cmd/internal/host
      - name: Measure the hook
        run: |
          CGO_ENABLED=0 go build -o bin/ ./cmd/...
          {
            echo '```'
            bin/rmguard bench
            echo '```'
          } | tee -a "$GITHUB_STEP_SUMMARY"
