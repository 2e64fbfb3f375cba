"""Modules, and the casts that stand between two dialects' types."""

from irkit.dialects.builtin.ops import *
