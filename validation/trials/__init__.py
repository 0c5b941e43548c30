"""The trusted stage: judge numbers, keep the ledger, give feedback. It runs no contribution."""
