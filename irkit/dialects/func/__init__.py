"""Functions and calls."""

from irkit.dialects.func.ops import *
