"""Files that hold IR."""
