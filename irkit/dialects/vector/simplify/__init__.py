"""The canonicalization patterns of vector ops."""

from irkit.dialects.vector.simplify import (
    broadcasts,
    elements,
    masks,
    memory,
    rearranging,
    reductions,
)

__all__ = ["broadcasts", "elements", "masks", "memory", "rearranging", "reductions"]
