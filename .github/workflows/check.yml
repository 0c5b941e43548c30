# Runs a pull request's code with no rights. It yields numbers, never a verdict.
name: check

on:
  pull_request:
    branches: [main]
    # A run that ends wakes the judge, which is how it hears of a closed pull request.
    # An edit may be a change of base.
    types: [opened, synchronize, reopened, ready_for_review, edited, closed]

permissions:
  contents: read

jobs:
  examine:
    if: >-
      github.event.action != 'closed'
      && (github.event.action != 'edited' || github.event.changes.base)
    runs-on: ubuntu-latest
    timeout-minutes: 300 # After a change to shared code, every accepted module runs.
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ".[contribute]"
      - run: metafeatures examine --base HEAD^1 --output examination
        env:
          # For a feature project whose table is private. A fork gets no secret.
          METAFEATURES_TABLE: ${{ secrets.METAFEATURES_TABLE }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: examination
          path: examination
          if-no-files-found: ignore
