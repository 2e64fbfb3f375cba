"""Shrinks a module for as long as it keeps showing a fault."""
