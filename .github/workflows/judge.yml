# Its steps are the default branch's, so it is trusted to draw a seed and to record a verdict.
# Only `trial` runs a contribution, and it has no write token, no secret and no cache.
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

env:
  RUN: ${{ github.event.workflow_run.id || inputs.run }}

jobs:
  draw:
    if: github.event.workflow_run.event == 'pull_request' || inputs.run
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      actions: read # The run and its artifact.
      contents: read
      pull-requests: read
    outputs:
      trial: ${{ steps.draw.outputs.trial }}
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
      - id: draw
        run: |
          trial=$(metafeatures draw "$RUN")
          echo "trial=$trial" >> "$GITHUB_OUTPUT"
        env:
          GITHUB_TOKEN: ${{ github.token }}

  trial:
    needs: draw
    if: needs.draw.outputs.trial
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    cache-mode: none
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
      - run: metafeatures examine --base HEAD --trial "$TRIAL" --output examination
        env:
          TRIAL: ${{ needs.draw.outputs.trial }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: examination
          path: examination
          if-no-files-found: ignore
          overwrite: true

  judge:
    needs: [draw, trial]
    if: always()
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
      - run: metafeatures judge ${RUN:+"$RUN"} --trial "$TRIAL"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          METAFEATURES_TABLE: ${{ secrets.METAFEATURES_TABLE }}
          TRIAL: ${{ needs.draw.outputs.trial }}
