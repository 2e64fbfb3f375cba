"""The canonicalization patterns of affine ops."""

from irkit.dialects.affine.simplify import control, coordinates, maps

__all__ = ["control", "coordinates", "maps"]
