"""The folds of vector ops. Those on constants come first."""

from irkit.dialects.vector.folds import constants, elements, extracts, memory, rearranging

__all__ = ["constants", "elements", "extracts", "memory", "rearranging"]
