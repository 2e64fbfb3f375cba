"""The folds of vector ops. Identities come first, and then those on constants."""

from irkit.dialects.vector.folds import constants, elements, extracts, memory, rearranging

__all__ = ["constants", "elements", "extracts", "memory", "rearranging"]
