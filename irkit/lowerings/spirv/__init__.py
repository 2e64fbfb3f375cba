"""Lowerings to `spirv`: a `from_` module for each source dialect, and what they share."""
