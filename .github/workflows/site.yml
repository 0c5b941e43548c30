name: site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: site

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install --editable ".[contribute,site]"
      - run: metafeatures ledger --export build/ledger.jsonl
      - run: metafeatures site site --ledger build/ledger.jsonl
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: github-pages
    permissions:
      id-token: write # Proves where the deployment comes from.
      pages: write # The deployment.
    steps:
      - uses: actions/deploy-pages@v5
