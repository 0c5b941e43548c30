# Run by hand, it proposes to prune newcomers that do harm on the audit split, and to freeze the
# curated set. A tag then builds and publishes the wheel.
name: release

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  freeze:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 180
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
      - run: pip install --editable ".[contribute]"
      - run: metafeatures prune --harmful --propose
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - run: metafeatures freeze --propose
        env:
          GITHUB_TOKEN: ${{ github.token }}

  publish:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: write # The release.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install --editable ".[contribute]"
      - run: metafeatures release "$GITHUB_REF_NAME" --publish
        env:
          GITHUB_TOKEN: ${{ github.token }}
