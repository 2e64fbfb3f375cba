"""Running IR."""
