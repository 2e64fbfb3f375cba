"""Branches between blocks."""

from irkit.dialects.cf.ops import *
