"""What the vector ops do. A vector is a flat row-major list, and `vscale` is 1."""

from irkit.dialects.vector.semantics import arithmetic, elements, memory, output

__all__ = ["arithmetic", "elements", "memory", "output"]
