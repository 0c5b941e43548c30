# After a merge: is the default branch what the ledger accepted, and has anything become redundant?
name: audit

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ".[contribute]"
      - run: metafeatures audit --since "$BEFORE"
        env:
          BEFORE: ${{ github.event.before }}
          METAFEATURES_TABLE: ${{ secrets.METAFEATURES_TABLE }}

  prune:
    needs: audit
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # The proposal's branch.
      pull-requests: write # The proposal.
    steps:
      - uses: actions/checkout@v7
        with:
          ref: main
          fetch-depth: 0
          persist-credentials: true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ".[contribute]"
      - run: metafeatures prune --propose
        env:
          GITHUB_TOKEN: ${{ github.token }}
          METAFEATURES_TABLE: ${{ secrets.METAFEATURES_TABLE }}
