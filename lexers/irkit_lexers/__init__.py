"""Pygments lexers for compiler IR."""

from irkit_lexers.mlir import MlirLexer

__all__ = ["MlirLexer"]
