"""A debugger for compiler IR that lives in Jupyter."""

from irkit.api import apply, diagnose, load, parse, run, save, trace
from irkit.display import graph, load_ipython_extension
from irkit.ir import Diagnostic, Error

__all__ = [
    "Diagnostic",
    "Error",
    "apply",
    "diagnose",
    "graph",
    "load",
    "load_ipython_extension",
    "parse",
    "run",
    "save",
    "trace",
]
