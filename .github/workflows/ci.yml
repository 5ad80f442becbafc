name: CI
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
      - run: .ci/run
