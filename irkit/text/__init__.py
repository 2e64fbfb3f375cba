"""MLIR's text: the parser, the printer, and syntax strings."""

from irkit.text.read.parser import Argument, Parser, Use
from irkit.text.syntax.index_lists import DynamicIndexList, merge_indices, split_indices
from irkit.text.syntax.language import Directive
from irkit.text.write.printer import Printer, PrintOptions

__all__ = [
    "Argument",
    "Directive",
    "DynamicIndexList",
    "Parser",
    "PrintOptions",
    "Printer",
    "Use",
    "merge_indices",
    "split_indices",
]
