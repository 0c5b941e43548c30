"""The sub-commands that use the package; those of the gate live beside the gate."""
