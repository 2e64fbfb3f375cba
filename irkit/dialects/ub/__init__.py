"""Undefined behaviour."""

from irkit.dialects.ub.ops import *
