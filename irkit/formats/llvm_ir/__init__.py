"""Writes the llvm dialect as the text of LLVM IR, as LLVM 22 reads it.

Debug info is dropped, and so are hints that cannot change what a program computes: alias scopes,
TBAA, loop annotations, branch weights, profiles and the like. Anything else with no translation is
an error at its op. LLVM's own verifier is not run: `llvm-as` has the last word.
"""

from irkit.formats.llvm_ir.modules import to_llvm_ir

__all__ = ["to_llvm_ir"]
