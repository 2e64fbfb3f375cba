"""Pygments lexers for compiler IR."""

from irkit_lexers.mlir import MlirLexer
from irkit_lexers.spirv import SpirvLexer

__all__ = ["MlirLexer", "SpirvLexer"]
