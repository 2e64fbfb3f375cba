"""Running someone else's compiler, and reading its messages and logs."""
