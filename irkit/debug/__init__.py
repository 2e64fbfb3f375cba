"""Traces of pipelines, the diffs between their steps, and the hunt for a fault in them."""
