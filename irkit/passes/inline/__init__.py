"""Replaces calls with the bodies of their callees."""

from irkit.passes.inline.driver import inline_calls

__all__ = ["inline_calls"]
