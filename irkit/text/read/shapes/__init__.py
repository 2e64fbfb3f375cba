"""The parser's shortcut for a line that differs from an earlier one only in its names."""
