"""Results that a user already has, as a meta-dataset."""
