"""Lowerings to loops and branches."""
