"""The sub-commands that belong to the gate."""
