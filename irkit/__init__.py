"""A debugger for compiler IR that lives in Jupyter."""

from irkit import substrait
from irkit.api import apply, diagnose, load, load_dump, parse, run, save, trace
from irkit.debugging import blame, changes_result, diff, fails, leftovers, reduce, why_not
from irkit.display import disassemble, edit, graph, listing, load_ipython_extension
from irkit.ir import Diagnostic, Error

__all__ = [
    "Diagnostic",
    "Error",
    "apply",
    "blame",
    "changes_result",
    "diagnose",
    "diff",
    "disassemble",
    "edit",
    "fails",
    "graph",
    "leftovers",
    "listing",
    "load",
    "load_dump",
    "load_ipython_extension",
    "parse",
    "reduce",
    "run",
    "save",
    "substrait",
    "trace",
    "why_not",
]
