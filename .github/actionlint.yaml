paths:
  .github/workflows/judge.yml:
    ignore:
      # The key is newer than this release of actionlint.
      - unexpected key "cache-mode"
