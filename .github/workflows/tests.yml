name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}, ${{ matrix.versions }} dependencies
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
        include:
          - {python: "3.11", versions: lowest}
          - {python: "3.14", versions: highest}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "${{ matrix.python }}"}
      - run: python -m pip install uv
      - name: Choose the versions of our dependencies
        run: >-
          uv pip compile pyproject.toml --extra cluster --extra play --no-deps
          --resolution ${{ matrix.versions }} --output-file versions.txt
      - run: uv pip install --system --constraints versions.txt -e ".[test]"
      - run: pytest

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - run: python -m pip install -e ".[test,lint]"
      - run: pre-commit run --all-files --show-diff-on-failure
