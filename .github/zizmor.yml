rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions may follow a release tag: it runs the jobs, so it is trusted anyway.
        "actions/*": ref-pin
        "*": hash-pin
