"""Feature projects: row-level features of one table, on the gate that measures use."""
