"""What knows nothing of IR."""
