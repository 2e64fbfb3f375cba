"""Finding a fault: blame, reduction, comparison, and why a pattern declines."""
