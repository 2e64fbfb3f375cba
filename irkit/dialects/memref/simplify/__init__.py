"""The canonicalization patterns of memref ops."""

from irkit.dialects.memref.simplify import buffers, reshapes, scopes, slices

__all__ = ["buffers", "reshapes", "scopes", "slices"]
