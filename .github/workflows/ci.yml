name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |  # the last is the default
            3.13
            3.11
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: .ci/run
