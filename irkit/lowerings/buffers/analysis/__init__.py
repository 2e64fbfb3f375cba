"""Decides which operands are updated in place, and which get a copy."""
