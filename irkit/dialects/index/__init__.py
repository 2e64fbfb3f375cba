"""Arithmetic on `index`, whose width is the target's. irkit runs it at 64 bits."""

from irkit.dialects.index.ops import *
