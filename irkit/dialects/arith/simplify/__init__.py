"""The canonicalization patterns of arithmetic ops."""

from irkit.dialects.arith.simplify import casts, comparisons, products, sums

__all__ = ["casts", "comparisons", "products", "sums"]
