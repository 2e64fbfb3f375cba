"""Patterns that rewrite vector ops into simpler vector ops, ahead of a conversion."""
