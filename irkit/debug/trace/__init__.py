"""A pipeline's run, step by step: the protocol, and its two engines."""
