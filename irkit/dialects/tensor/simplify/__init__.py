"""The canonicalization patterns of tensor ops."""

from irkit.dialects.tensor.simplify import casts, elements, growing, reshapes, slices, transfers

__all__ = ["casts", "elements", "growing", "reshapes", "slices", "transfers"]
