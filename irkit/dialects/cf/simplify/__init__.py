"""The canonicalization patterns of branches."""

from irkit.dialects.cf.simplify import branches, switches

__all__ = ["branches", "switches"]
