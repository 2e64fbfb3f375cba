"""What the LLVM ops do. Those that mean the same as an arith or math op share its function."""

from irkit.dialects.llvm.semantics import control, memory, numbers, values, vectors

__all__ = ["control", "memory", "numbers", "values", "vectors"]
