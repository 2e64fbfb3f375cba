"""Pygments lexers for compiler IR."""

from irkit_lexers.dump import DumpLexer
from irkit_lexers.mlir import MlirLexer
from irkit_lexers.pipeline import PipelineLexer
from irkit_lexers.spirv import SpirvLexer

__all__ = ["DumpLexer", "MlirLexer", "PipelineLexer", "SpirvLexer"]
