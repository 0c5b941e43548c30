"""The untrusted stage: run a contribution in child processes, and report what it does."""
