"""Matching the ops of two states, keeping their names steady, and lining up their text."""
