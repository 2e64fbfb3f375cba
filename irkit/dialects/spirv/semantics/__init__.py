"""What the dialect's ops do in the interpreter."""

from irkit.dialects.spirv.semantics import control, launch, memory, numbers, values

__all__ = ["control", "launch", "memory", "numbers", "values"]
