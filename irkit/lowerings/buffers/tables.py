"""The three things that bufferization asks of an op, each a table of functions by op class.

The dialects are below this package, so their ops cannot be `Bufferizable` themselves. `models`
answers for them, and for the ops that are.
"""

from __future__ import annotations

from irkit.rewrite import PatternSet

accesses = PatternSet()
"""`(op, flow)` gives the op's `Accesses`, or None if it cannot be bufferized."""

layouts = PatternSet()
"""`(op, value, types)` gives the memref for a result or block argument, or None for the default."""

lowerings = PatternSet()
"""Patterns, which get a `BufferRewriter`."""
