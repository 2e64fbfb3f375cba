"""A debugger for compiler IR."""

from irkit.api import diagnose, parse
from irkit.ir import Diagnostic, Error

__all__ = ["Diagnostic", "Error", "diagnose", "parse"]
