"""The commands `irkit` and `irkit-opt`."""
