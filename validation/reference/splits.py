"""Which families of tables are open, which are sealed, and which are kept for the audit."""

from metafeatures.running import result_key

_AUDIT_ONE_IN = 5


def is_audit(family: str) -> bool:
    """Whether a family belongs to the fifth that the gate never sees."""
    return int(result_key(family), 16) % _AUDIT_ONE_IN == 0


def is_sealed(family: str) -> bool:
    """Whether a family outside the audit split is in the half that only recorded trials see."""
    return int(result_key("sealed", family), 16) % 2 == 0
