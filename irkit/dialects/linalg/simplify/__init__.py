"""The canonical forms of linalg ops."""

from irkit.dialects.linalg.simplify import fills, nests, packing, shapes

__all__ = ["fills", "nests", "packing", "shapes"]
