"""The canonicalization patterns of affine ops."""

from irkit.dialects.affine.simplify import conditions, coordinates, maps

__all__ = ["conditions", "coordinates", "maps"]
