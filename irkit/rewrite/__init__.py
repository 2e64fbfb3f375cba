"""Patterns, the drivers that apply them, and passes."""

from irkit.rewrite.conversion import convert
from irkit.rewrite.conversion_rewriter import ConversionRewriter
from irkit.rewrite.greedy import apply_greedily
from irkit.rewrite.legality import Target, TypeConverter
from irkit.rewrite.passes import define_pass
from irkit.rewrite.patterns import Decline, Declined, Folded, PatternSet, Rewrite, folds, simplify
from irkit.rewrite.rehearsal import asked, leave
from irkit.rewrite.rewriter import Rewriter
from irkit.rewrite.steps import explain, step

__all__ = [
    "ConversionRewriter",
    "Decline",
    "Declined",
    "Folded",
    "PatternSet",
    "Rewrite",
    "Rewriter",
    "Target",
    "TypeConverter",
    "apply_greedily",
    "asked",
    "convert",
    "define_pass",
    "explain",
    "folds",
    "leave",
    "simplify",
    "step",
]
