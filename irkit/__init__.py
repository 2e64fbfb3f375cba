"""A debugger for compiler IR that lives in Jupyter."""

from irkit.api import apply, diagnose, load, parse, save, trace
from irkit.ir import Diagnostic, Error

__all__ = ["Diagnostic", "Error", "apply", "diagnose", "load", "parse", "save", "trace"]
