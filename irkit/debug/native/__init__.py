"""The native engine: irkit's own lowering to LLVM IR, compiled and run in another process.

It has no semantics of its own. Arguments, results and the runner's functions are the
interpreter's, working on the other process's memory.
"""

from irkit.debug.native.process import Crashed
from irkit.debug.native.running import TIMEOUT, NativeProgram, run_natively

__all__ = ["TIMEOUT", "Crashed", "NativeProgram", "run_natively"]
