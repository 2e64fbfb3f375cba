"""MLIR's text: the parser, the printer, and syntax strings."""

from irkit.text.index_lists import DynamicIndexList, merge_indices, split_indices
from irkit.text.parser import Argument, Parser, Use
from irkit.text.printer import Printer, PrintOptions
from irkit.text.syntax import Directive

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
