# Runs what a change must pass.  This workflow has not yet run on GitHub Actions.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30 # twice what .ci/run may take
    container:
      image: debian:12
      options: --init # to reap what the tests leave behind
    steps:
      # Without git, the checkout would be a tarball with no history.  ./dev installs the rest.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends git ca-certificates
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # ./dev fixtures reads the earlier releases
          persist-credentials: false
      # The workspace belongs to the runner's user, and the container runs as root.
      - name: Let git use the clone
        run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
