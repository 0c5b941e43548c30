# Holds a write token, so it runs the default branch's code only and imports no contribution.
# It has no concurrency group, which would drop waiting runs: the ledger branch orders them.
name: judge

on: # zizmor: ignore[dangerous-triggers] A fork's commit and artifact are only read, as data.
  workflow_run:
    workflows: [check, audit]
    types: [completed]
  workflow_dispatch:
    inputs:
      run:
        description: The id of a run of the check workflow. Without one, only settle the ledger.

permissions: {}

jobs:
  judge:
    runs-on: ubuntu-latest
    timeout-minutes: 90 # It waits out the hourly rate limit.
    permissions:
      actions: read # The run and its artifact.
      contents: write # The ledger branch.
      pull-requests: write # The comment.
      statuses: write # The verdict.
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
      - run: metafeatures judge ${RUN:+"$RUN"}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          RUN: ${{ github.event.workflow_run.id || inputs.run }}
